# Key i of `keys` gets five rows whose slope is 0.8 * i.
fit_keys <- function(...) {
  keys <- list(...)
  group <- rep(seq_along(keys[[1L]]), 5L)
  at <- rep(1:5, each = length(keys[[1L]]))
  columns <- c(
    lapply(keys, function(key) key[group]),
    list(x = at, y = five$y[at] * group)
  )
  as.data.frame(slrmle_by(y ~ x, list2DF(columns), names(keys)))
}

test_that("keys of every type are sorted and kept, with NA last", {
  keys <- list(
    c(3L, NA, -2L),
    c(2e9, NA, -2e9),
    as.integer(c(2e9, NA, -2e9)),
    c(TRUE, NA, FALSE),
    c("b", NA, "B"),
    factor(c("a", NA, "z"), c("z", "q", "a")),
    ordered(c("b", NA, "a")),
    as.Date(c("2026-01-02", NA, "2026-01-01")),
    .Date(c(9L, NA, 1L)),
    new_year + c(1, NA, 0),
    c(2i, NA, 1i),
    as.difftime(c(2, NA, 1), units = "mins"),
    as.raw(c(2, 3, 1)),
    c(.Machine$integer.max, NA, .Machine$integer.max - 1L),
    c(1L - .Machine$integer.max, NA, -.Machine$integer.max)
  )
  for (key in keys) {
    table <- fit_keys(g = key)
    expect_identical(table$g, key[c(3L, 1L, 2L)])
    expect_equal(table$slope, 0.8 * c(3, 1, 2))
  }
  expect_identical(fit_keys(g = NA_integer_)$n, 5L)
})

test_that("integer64 keys that are one double stay apart", {
  skip_if_not_installed("bit64")
  key <- bit64::as.integer64(c(
    "9007199254740993",
    NA,
    "9007199254740992",
    "0",
    "-1"
  ))
  table <- fit_keys(g = key)
  expect_identical(as.character(table$g), as.character(key[c(5, 4, 3, 1, 2)]))
  expect_equal(table$slope, 0.8 * c(5, 4, 3, 1, 2))
})

test_that("equal keys are one group, whatever their bits", {
  text <- "caf\u00e9"
  expect_identical(fit_keys(g = c(text, iconv(text, "UTF-8", "latin1")))$n, 10L)
  expect_identical(fit_keys(g = c(0, -0, NA, NaN))$n, c(10L, 10L))
})

test_that("several keys sort in order, however many pairs there could be", {
  table <- fit_keys(
    a = c("y", "x", "x", NA),
    b = c(1, 2, NA, 1),
    n = rep(TRUE, 4L)
  )
  expect_identical(table$a, c("x", "x", "y", NA))
  expect_identical(table$b, c(2, NA, 1, 1))
  expect_identical(table$n_key, rep(TRUE, 4L))
  expect_equal(table$slope, 0.8 * c(2, 3, 1, 4))
  table <- fit_keys(a = 50000:1, b = 1:50000 / 2)
  expect_identical(table$b, 50000:1 / 2)
  expect_equal(table$slope, 0.8 * 50000:1)
})

test_that("text sorts by code point, by table or by hash, on any threads", {
  withr::local_seed(1)
  stems <- c("", "a", "a long shared beginning ", "a long s", "\u00e9", "Z")
  texts <- c(NA, "NA", stems, outer(stems, sample(1e6, 4000), paste0))
  expected <- sort(texts, method = "radix", na.last = TRUE)
  for (size in c(length(texts), 4e6)) {
    key <- rep_len(sample(texts), size)
    for (threads in 1:2) {
      grouping <- on_threads(threads, group_one(key))
      expect_length(grouping$fit_of_slot, 0L)
      expect_identical(grouping$keys, expected)
      expect_true(identical(grouping$keys[fit_of_row(grouping)], key))
    }
  }
  twice <- c(texts, iconv("\u00e9", "UTF-8", "latin1"))
  expect_identical(group_one(twice)$fits, length(texts))
})

test_that("several keys are found by label, even if they hold a colon", {
  data <- data.frame(
    five,
    a = c("x:y", "x:y", "x", "x", NA),
    b = c(1, 1, 2, 2, 2)
  )
  fits <- slrmle_by(y ~ x, data, c("a", "b"))
  expect_identical(names(fits[c("x:y:1", "x:2")]), c("x:y:1", "x:2"))
  expect_identical(names(fits[list(NA_character_, 2)]), "NA:2")
})
