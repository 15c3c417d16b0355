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
