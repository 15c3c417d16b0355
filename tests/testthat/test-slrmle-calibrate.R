# How far y is from the nearer prediction limit at x.
miss <- function(fit, x, y, ...) {
  limits <- predict(fit, x, interval = "prediction", ...)
  unname(pmin(abs(limits[, "lwr"] - y), abs(limits[, "upr"] - y)))
}

test_that("the limits are where a prediction interval just covers y", {
  for (formula in c(mpg ~ wt, mpg ~ 0 + drat)) {
    fit <- slrmle(formula, motors, weights = w)
    y <- c(12, 30)
    region <- slrmle_calibrate(fit, y, 0.9, weights = 1:2)
    expect_equal(unname(predict(fit, region$estimate)), y)
    expect_identical(region$region, rep("interval", 2L))
    expect_true(all(
      region$lower < region$estimate & region$estimate < region$upper
    ))
    for (limit in region[c("lower", "upper")]) {
      expect_equal(miss(fit, limit, y, level = 0.9, weights = 1:2), c(0, 0))
    }
  }
  expect_warning(slrmle_calibrate(fit, 12), "weight 1")
})

test_that("an unbounded region is reported as such", {
  fit <- slrmle(y ~ x, five)
  region <- slrmle_calibrate(fit, c(3, 20, NA))
  expect_identical(region$region, c("everything", "outside", NA))
  expect_identical(c(region$lower[1L], region$upper[1L]), c(-Inf, Inf))
  expect_equal(miss(fit, c(region$lower[2L], region$upper[2L]), 20), c(0, 0))
})

test_that("times come back as times", {
  region <- slrmle_calibrate(slrmle(y ~ x, five_seconds), 3.8, level = 0.5)
  base <- slrmle_calibrate(slrmle(y ~ x, five), 3.8, level = 0.5)
  expect_identical(region$estimate, new_year + 4)
  expect_equal(
    as.numeric(region$lower - new_year),
    base$lower,
    tolerance = 1e-6
  )
})

test_that("a fit that cannot be read backwards is refused", {
  expect_refusal(slrmle_calibrate(slrmle(y ~ 1, five), 1), "needs a slope")
  expect_refusal(slrmle_calibrate(slrmle(y ~ x, five, offset = x), 1), "offset")
})

test_that("samples keep their names, and those beyond the standards are marked", {
  fit <- slrmle(y ~ x, five)
  result <- slrmle_calibrate(fit, c(a = 1.4, a = 4.6, 4.7, b = 1.3, c = NA))
  expect_identical(row.names(result), c("a", "a.1", "3", "b", "c"))
  expect_identical(result$extrapolated, c(FALSE, FALSE, TRUE, TRUE, NA))
  means <- tapply(c(2, 3, 4), c("u", "u", "v"), mean)
  expect_identical(row.names(slrmle_calibrate(fit, means)), c("u", "v"))
  far <- slrmle_calibrate(slrmle(y ~ x, five_seconds), c(4.6, 4.7))
  expect_identical(far$extrapolated, c(FALSE, TRUE))
})

test_that("the standard error is the laboratory's formula", {
  # s / b * sqrt(1 / m + 1 / n + (x - mean(x))^2 / Sxx), at x = 4 and x = -0.75
  expected <- sqrt(1.2) / 0.8 * sqrt(c(1 / 3, 0) + 0.2 + c(1, 3.75^2) / 10)
  for (data in list(five, five_seconds, transform(five, x = -x))) {
    fit <- slrmle(y ~ x, data)
    expect_equal(
      slrmle_calibrate(fit, c(3.8, 0), weights = c(3, Inf))$se,
      expected
    )
  }
})

test_that("a formula for the weights is evaluated at each estimate", {
  y <- c(15, 25)
  replicates <- 2:3
  fit <- slrmle(mpg ~ wt, motors, weights = 1 / wt^2)
  result <- slrmle_calibrate(fit, y, weights = ~ replicates / wt^2)
  expect_identical(
    result,
    slrmle_calibrate(fit, y, weights = replicates / result$estimate^2)
  )
  expect_identical(
    slrmle_calibrate(fit, y, weights = ~ 1 / mpg),
    slrmle_calibrate(fit, y, weights = 1 / y)
  )
  expect_refusal(slrmle_calibrate(fit, 50, weights = ~ 1 / wt), "negative at")
  logged <- slrmle(mpg ~ log(hp), motors)
  result <- slrmle_calibrate(logged, y, weights = ~ 1 / log(hp))
  expect_identical(
    result,
    slrmle_calibrate(logged, y, weights = 1 / result$estimate)
  )
  hp <- 1
  expect_refusal(slrmle_calibrate(logged, y, weights = ~ 1 / hp), "`log")
})
