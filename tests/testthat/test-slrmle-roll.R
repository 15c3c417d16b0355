withr::local_seed(1)
n <- 1500L
x <- cumsum(rnorm(n))
y <- replace(x + rnorm(n), c(40L, 700L), NA)
w <- rexp(n)

# The windows that end at rows `at` equal lm() on the rows that rows_of() gives.
expect_windows <- function(roll, at, rows_of, w = NULL) {
  singles <- lapply(at, function(i) lm(y ~ x, subset = rows_of(i), weights = w))
  for_each_path(function(path) expect_lines(roll()[at], singles))
}

test_that("each window equals lm() on its rows", {
  for (width in c(5, 64, 257, 600, 1500, 1e15, Inf)) {
    at <- unique(c(4:12, pmin(n, width + -1:2), sample(20:n, 12L), n))
    rows_of <- function(i) max(1, i - width + 1):i
    expect_windows(
      function() slrmle_roll(x, y, width, min_obs = 3),
      at,
      rows_of
    )
    expect_windows(
      function() slrmle_roll(x, y, width, NULL, 3, w),
      at,
      rows_of,
      w
    )
  }
})

test_that("an index covers (t - width, t], and ties share a window", {
  index <- sort(c(sample(400L, n - 300L, TRUE), rep(200L, 300L))) +
    1000L * (1:n > 1400L)
  for (width in c(6, 90.5, Inf)) {
    at <- c(sample(30:1390, 25L), 1440:1445, n)
    rows_of <- function(i) which(index > index[i] - width & index <= index[i])
    expect_windows(function() slrmle_roll(x, y, width, index), at, rows_of)
  }
})

test_that("a difftime width is converted to the index's units", {
  expected <- coef(slrmle_roll(x, y, 14, min_obs = 2))
  weeks <- as.difftime(2, units = "weeks")
  indexes <- list(
    as.Date("2026-01-01") + 1:n,
    new_year + 86400 * 1:n,
    as.difftime(24 * 1:n, units = "hours")
  )
  for (index in indexes) {
    fits <- slrmle_roll(x, y, weeks, index)
    expect_equal(coef(fits), expected)
    expect_identical(as.data.frame(fits)$index, index)
  }
  expect_identical(
    as.data.frame(slrmle_roll(time(Nile), Nile, 10))$index,
    as.double(1871:1970)
  )
})

test_that("an integer64 index and x keep their last digits", {
  skip_if_not_installed("bit64")
  ticks <- bit64::as.integer64("1767225600000000000") + 1:n
  expect_equal(
    coef(slrmle_roll(ticks, y, 300, ticks))[, 2L],
    coef(slrmle_roll(1:n, y, 300, min_obs = 2))[, 2L]
  )
})

test_that("`min_obs` counts complete rows", {
  table <- as.data.frame(slrmle_roll(1:7, c(1, 3, 2, NA, 4, 6, 5), 3))
  expect_identical(table$n, c(1L, 2L, 3L, 2L, 2L, 2L, 3L))
  expect_identical(table$status == "too few rows", table$n < 3L)
  expect_equal(table$slope, c(NA, NA, 0.5, NA, NA, NA, 0.5))
})

test_that("a value that has left the window leaves no trace", {
  for (outlier in c(1e9, 1e200, Inf)) {
    x <- c(1, 2, outlier, 4:12)
    expect_identical(
      unname(coef(slrmle_roll(x, 2 * x, 3))[6:12, 2L]),
      rep(2, 7L)
    )
  }
})

test_that("a window of constant x has no slope", {
  x <- c(1, 7, 0.3, 0.1 + 0.2, 0.3, 5)
  table <- as.data.frame(slrmle_roll(x, c(five$y, 9), 3))
  expect_identical(table$status[4:6], c("ok", "constant x", "ok"))
  expect_identical(table$slope[5L], NA_real_)
})

test_that("one thread and two give identical bits", {
  x <- rnorm(1e5)
  index <- cumsum(rpois(1e5, 1))
  roll <- function() {
    list(slrmle_roll(x, sin(x), 300), slrmle_roll(x, sin(x), 50, index, 2, x^2))
  }
  expect_identical(on_threads(1L, roll()), on_threads(2L, roll()))
})

test_that("a bad width, index or shape is refused", {
  for (width in list(1, 2.5, -1, NA, "3", 2:3)) {
    expect_refusal(slrmle_roll(x, y, width), "`width`")
  }
  expect_refusal(slrmle_roll(x, y, 0, 1:n), "`width`")
  expect_refusal(slrmle_roll(x, y, as.difftime(1, units = "days")), "Date")
  expect_refusal(slrmle_roll(1:3, 1:3, 2, c(1, 3, 2)), "row 3 is 2 after 3")
  expect_refusal(slrmle_roll(1:3, 1:3, 2, c(1, NA, 2)), "row 2 is NA")
  expect_refusal(slrmle_roll(x, y, 2, 1:3), "`index` has 3 rows")
  expect_refusal(slrmle_roll(x, y[-1L], 2), "pair up")
  expect_refusal(slrmle_roll(x, y, 5, min_obs = 6), "`min_obs`")
  expect_refusal(slrmle_roll(x, y, 5, weights = -w), "`weights`")
  expect_length(slrmle_roll(numeric(), numeric(), 3), 0L)
})

test_that("even steps of a fractional index give even windows", {
  for (index in list(
    1:n / 10,
    seq(0, by = 0.1, length.out = n),
    new_year + 1:n / 10
  )) {
    expect_identical(unique(nobs(slrmle_roll(x, x, 0.3, index))[-(1:2)]), 3)
  }
})

test_that("even steps give even windows", {
  for (index in list(seq(-10, 10, 0.1), seq(0, 100, 0.1), (-999:999) / 10)) {
    fits <- slrmle_roll(index, sin(index), 0.3, index)
    expect_identical(unique(nobs(fits)[-(1:2)]), 3)
  }
})
