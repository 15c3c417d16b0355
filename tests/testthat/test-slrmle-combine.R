pieces_of <- function(data, piece, fit) {
  suppressWarnings(lapply(split(data, piece), fit))
}

test_that("pieces merge to the whole in any order, degenerate ones too", {
  data <- data.frame(
    x = new_year + c(1, 2, 2, 2, 3, 4, 5, 9, 7),
    y = c(1, 3, 2, 5, NA, NA, 4, 8, 6),
    w = 1:9
  )
  whole <- slrmle(y ~ x, data, weights = w)
  pieces <- pieces_of(data, c(1, 2, 2, 2, 3, 3, 4, 4, 4), function(rows) {
    slrmle(y ~ x, rows, weights = w, model = FALSE)
  })
  running <- suppressWarnings(Reduce(slrmle_combine, rev(pieces), NULL))
  for (fit in list(
    slrmle_combine(pieces),
    do.call(slrmle_combine, pieces[c(3, 1, 4, 2)]),
    running
  )) {
    expect_gte(agreement(fit, whole), 14)
    expect_equal(
      predict(fit, new_year),
      predict(whole, new_year),
      tolerance = 1e-14
    )
    expect_output(print(fit), "7 used, 2 dropped")
  }
  expect_refusal(update(running, . ~ 1), "no call to repeat")
})

test_that("a piece whose column was read as all missing is passed over", {
  for (blank in list(NA, NA_character_)) {
    empty <- suppressWarnings(slrmle(
      y ~ x,
      data.frame(x = blank, y = 1),
      model = FALSE
    ))
    expect_equal(
      coef(slrmle_combine(empty, slrmle(y ~ x, five))),
      c("(Intercept)" = 0.6, x = 0.8)
    )
  }
})

test_that("groups merge by key, and columns by position", {
  fit <- function(rows) slrmle_by(mpg ~ gappy, rows, c("box", "gears"), w)
  merged <- slrmle_combine(pieces_of(motors, motors$carb, fit))
  expect_equal(as.data.frame(merged), as.data.frame(fit(motors)))
  fit <- function(rows) slrmle_cols(rows[c("wt", "gappy")], rows$mpg)
  expect_equal(
    coef(slrmle_combine(pieces_of(motors, motors$carb, fit))),
    coef(fit(motors))
  )
})

test_that("different models are refused", {
  fit <- slrmle(y ~ x, five)
  refuse <- function(a, b, pattern) {
    expect_refusal(slrmle_combine(a, b), pattern)
  }
  over <- function(k) slrmle(y ~ I(x / k), five)
  coded <- function(...) {
    slrmle(y ~ x, data.frame(x = rep_len(c(...), 5L), y = five$y))
  }
  lasting <- function(units) slrmle(as.difftime(1:5, units = units), five$y)
  refuse(fit, slrmle(y ~ log(x), five), "terms")
  refuse(fit, slrmle(y ~ x, five, offset = x), "terms")
  refuse(fit, slrmle(y ~ 0 + x, five), "intercepts")
  refuse(fit, slrmle(y ~ x, five, weights = x), "weights")
  refuse(fit, slrmle(y ~ x, five_seconds), "kinds of column")
  refuse(lasting("mins"), lasting("hours"), "kinds of column")
  refuse(over(2), over(3), "constants")
  refuse(coded("a", "b"), coded("a", "c"), "factor levels")
  refuse(fit, lm(y ~ x, five), "`..2`")
  refuse(slrmle_roll(1:5, 1:5, 2), slrmle_roll(1:5, 1:5, 2), "windows")
  refuse(slrmle_roll(1:5, 1:5, 3)[[2L]], fit, "min_obs")
  mixed <- function(units) {
    slrmle_cols(
      data.frame(a = as.difftime(1:5, units = units), b = 1:5),
      five$y
    )
  }
  refuse(mixed("mins"), mixed("hours"), "kinds of column")
  for (formula in c(y ~ scale(x), scale(y) ~ x, y ~ I(x - min(x)))) {
    refuse(
      slrmle(formula, five),
      slrmle(formula, five),
      "depends on other rows"
    )
  }
})

test_that("a file is fitted in chunks, and pieces in parallel", {
  skip_if_not_installed("readr")
  file <- withr::local_tempfile(fileext = ".csv")
  write.csv(airquality, file, row.names = FALSE)
  fit <- function(rows, position) slrmle(Ozone ~ Temp, rows, model = FALSE)
  whole <- slrmle(Ozone ~ Temp, airquality)
  pieces <- suppressWarnings(readr::read_csv_chunked(
    file,
    readr::ListCallback$new(fit),
    4L,
    col_types = readr::cols(.default = "d")
  ))
  expect_gte(agreement(slrmle_combine(pieces), whole), 13)
  cores <- if (.Platform$OS.type == "unix") 2L else 1L
  pieces <- parallel::mclapply(
    split(airquality, airquality$Month),
    fit,
    mc.cores = cores
  )
  expect_gte(agreement(slrmle_combine(pieces), whole), 13)
})

test_that("finer groups roll up into coarser ones", {
  fine <- slrmle_by(mpg ~ gappy, motors, c("cyl", "box", "vs"), weights = w)
  for (by in list("box", c("vs", "cyl"))) {
    expected <- slrmle_by(mpg ~ gappy, motors, by, weights = w)
    expect_equal(
      as.data.frame(slrmle_combine(fine, by = by)),
      as.data.frame(expected)
    )
  }
  expect_equal(
    vcov(slrmle_combine(fine, by = character())),
    vcov(lm(mpg ~ gappy, motors, weights = w))
  )
  expect_refusal(slrmle_combine(fine, by = "am"), "among the fits' keys")
  expect_refusal(slrmle_combine(fine[[1]], by = "cyl"), "have none")
})
