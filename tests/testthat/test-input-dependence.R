test_that("a row-wise function works everywhere, whatever its name", {
  shift <- function(x) x + 1
  mean <- function(x) 2 * x
  data <- data.frame(five, g = 1L)
  for (formula in c(y ~ shift(x), y ~ mean(x), y ~ scale(x, 5, 2))) {
    fit <- slrmle(formula, data)
    expect_equal(predict(fit, 6), c("1" = 5.4))
    fits <- slrmle_by(formula, data, "g")
    expect_equal(predict(fits, data.frame(x = 6, g = 1L)), c("1" = 5.4))
  }
  pieces <- lapply(list(1:3, 4:5), function(rows) {
    suppressWarnings(slrmle(y ~ scale(x, 5, 2), five[rows, ]))
  })
  expect_equal(slope_of(slrmle_combine(pieces)), 1.6)
  expect_equal(predict(slrmle(y ~ scale(x, 5), five), 6), c("1" = 5.4))
})

test_that("a function that reads other rows is found, whatever its name", {
  log <- function(x) x - base::mean(x)
  centre <- function(x) x - base::mean(x)
  elapsed <- function(t) as.numeric(t - new_year)
  tiny <- transform(five, x = x * 1e-14)
  expect_refusal(predict(slrmle(y ~ log(x), five), 6), "`log\\(x\\)`")
  expect_refusal(predict(slrmle(y ~ centre(x), tiny), 6e-14), "`centre\\(x\\)`")
  for (step in c(1, 86400)) {
    fit <- slrmle(y ~ elapsed(x), transform(five, x = new_year + step * x))
    expect_refusal(predict(fit, new_year + 600), "`elapsed\\(x\\)`")
  }
})

test_that("new rows can show a dependence that the fit's did not", {
  impute <- function(v) replace(v, is.na(v), mean(v, na.rm = TRUE))
  fit <- slrmle(y ~ impute(x), five)
  expect_equal(predict(fit, 6), c("1" = 5.4))
  expect_refusal(predict(fit, c(6, NA)), "`impute\\(x\\)`")
})

test_that("a function that fails on a few rows is still judged rightly", {
  data <- data.frame(g = c("a", "a", "b", "b", "b"), five)
  fit <- slrmle(y ~ relevel(factor(g), "b"), data)
  expect_equal(unname(predict(fit, data[2:3, ])), c(2, 11 / 3))
  expect_refusal(
    predict(slrmle(y ~ c(filter(x, c(1, 1))), five), 1:4),
    "depends on rows"
  )
})

test_that("pieces whose subset or weights read other rows do not combine", {
  fitters <- list(
    function(rows) slrmle(mpg ~ wt, rows, subset = abs(scale(wt)) < 1),
    function(rows) slrmle(mpg ~ wt, rows, weights = proportions(hp)),
    function(rows) slrmle(mpg ~ wt, rows, subset = !duplicated(qsec)),
    function(rows) slrmle_by(mpg ~ wt, rows, "am", weights = proportions(hp)),
    function(rows) slrmle(mpg ~ I(wt - mean(wt)), rows[1L, ])
  )
  for (fitter in fitters) {
    pieces <- suppressWarnings(lapply(split(mtcars, mtcars$cyl), fitter))
    expect_refusal(slrmle_combine(pieces), "depends on other rows")
  }
})

test_that("a column that is read without being named is still a column", {
  name <- "x"
  expect_equal(
    predict(slrmle(y ~ get(name), five), data.frame(x = 6)),
    c("1" = 5.4)
  )
  piece <- slrmle(y ~ x, five, subset = get(name) > min(get(name)))
  expect_refusal(slrmle_combine(piece, piece), "depends on other rows")
})

test_that("a function of a zoo series is row-wise", {
  skip_if_not_installed("zoo")
  x <- zoo::zoo(five$x)
  y <- zoo::zoo(five$y)
  expect_equal(predict(slrmle(y ~ I(2 * x)), data.frame(x = 6)), c("1" = 5.4))
})
