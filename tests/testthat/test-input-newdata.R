test_that("times are converted or refused, never misread", {
  days <- data.frame(x = as.Date("2026-01-01") + 1:5, y = five$y)
  both <- "Date in the fit, but is POSIXct"
  expect_refusal(predict(slrmle(y ~ x, days), new_year), both)
  expect_refusal(predict(slrmle(y ~ as.numeric(x), days), new_year), both)
  expect_refusal(predict(slrmle(y ~ x, five), new_year), "numeric.*POSIXct")
  hours <- slrmle(as.difftime(1:5, units = "hours"), five$y)
  expect_equal(predict(hours, as.difftime(360, units = "mins")), c("1" = 5.4))
  elapsed <- slrmle(y ~ I(x - new_year), five_seconds)
  expect_equal(predict(elapsed, new_year + 600), c("1" = 480.6))
})

test_that("a column is never taken from the workspace", {
  x <- 1:5
  y <- five$y
  for (fit in list(slrmle(y ~ x, five), slrmle(y ~ log(x)), slrmle(x, y))) {
    expect_refusal(predict(fit, data.frame(z = 1:5)), "no column `x`")
  }
  expect_refusal(
    predict(slrmle(five$y ~ five$x), data.frame(x = 11)),
    "slrmle\\(y ~ x, data = five\\)"
  )
})

test_that("a constant keeps the value that it had in the fit", {
  k <- 2
  fit <- slrmle(y ~ I(x / k), five)
  k <- 100
  expect_equal(predict(fit, data.frame(x = 6, k = 7)), c("1" = 5.4))
})

test_that("a term that depends on other rows is refused by name", {
  centre <- function(x) x - mean(x)
  formulas <- c(
    y ~ I(x - mean(x)),
    y ~ centre(x),
    y ~ I(x - x[1L]),
    y ~ I(2 * scale(x)),
    y ~ seq_along(x),
    y ~ I(1:5),
    y ~ as.numeric(factor(x)),
    y ~ scale(rank(x)),
    y ~ x + offset(x / max(x))
  )
  for (formula in formulas) {
    expect_refusal(predict(slrmle(formula, five), 6), "The term `.*` depends")
  }
  halve <- function(x) x / 2
  for (formula in c(y ~ scale(x), y ~ poly(x, 1), y ~ halve(x))) {
    expect_equal(predict(slrmle(formula, five), 6), c("1" = 5.4))
  }
})

test_that("levels are matched by label, and an unseen one is an error", {
  fit <- slrmle(y ~ x, data.frame(x = c("a", "a", "b", "b", "b"), y = five$y))
  expect_equal(predict(fit, "b"), c("1" = 11 / 3))
  expect_equal(predict(fit, factor("b", c("z", "b", "a"))), c("1" = 11 / 3))
  expect_refusal(predict(fit, "c"), "new level \"c\"")
})

test_that("imputing, clipping and unnamed time units depend on other rows", {
  impute <- function(v) replace(v, is.na(v), mean(v, na.rm = TRUE))
  clip <- function(v) pmin(v, mean(v) + 3 * sd(v), na.rm = TRUE)
  data <- data.frame(
    x = replace(sin(1:50), 7L, 99),
    y = cos(1:50),
    t = new_year + 1:50
  )
  data$gappy <- replace(data$x, 9L, NA)
  for (formula in c(
    y ~ impute(gappy),
    y ~ clip(x),
    y ~ as.numeric(t - new_year)
  )) {
    expect_refusal(predict(slrmle(formula, data), data), "depends on rows")
  }
  fit <- slrmle(y ~ as.numeric(x - new_year, units = "mins"), five_seconds)
  expect_equal(predict(fit, new_year + 1e6), c("1" = 800000.6))
})

test_that("a term sees the levels and the time zone of the fit", {
  data <- data.frame(
    g = factor(letters[1:5]),
    t = new_year + 3600 * 1:5,
    y = five$y
  )
  expect_equal(
    predict(slrmle(y ~ as.numeric(g), data), factor("e")),
    c("1" = 4.6)
  )
  tokyo <- .POSIXct(data$t[5L], "Asia/Tokyo")
  expect_equal(
    predict(slrmle(y ~ as.numeric(format(t, "%H")), data), tokyo),
    c("1" = 4.6)
  )
})

test_that("a constant with as many elements as there are rows is a constant", {
  settings <- as.list(c(k = 2, 1:4))
  formulas <- c(
    y ~ I(x - mean(five$x)),
    y ~ I(x / settings$k),
    y ~ poly(x, 1, raw = TRUE),
    y ~ I(scale(x, 3, 2))
  )
  for (formula in formulas) {
    expect_equal(predict(slrmle(formula, five), 6), c("1" = 5.4))
  }
})
