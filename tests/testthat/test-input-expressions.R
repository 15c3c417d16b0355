skip_if_not_installed("bit64")

test_that("an integer64 within 2^53 enters every expression as a double", {
  data <- transform(five, x = bit64::as.integer64(x), g = 1L)
  expect_identical(nobs(slrmle(y ~ x, data, subset = x >= 2.5)), 3L)
  expect_equal(nobs(slrmle_by(y ~ x, data, "g", subset = x >= 2.5)), c("1" = 3))
  for (formula in c(
    y ~ I(1.5 / x),
    data$y ~ I(1.5 / data$x),
    y ~ I(1.5 / data[1:5, ]$x),
    y ~ I(1.5 / get("x"))
  )) {
    expect_equal(slope_of(slrmle(formula, data)), -2.5871172, tolerance = 1e-7)
  }
  for (formula in c(
    y ~ I(x * 0.5),
    y ~ exp(x),
    y ~ I((x - 1)^0.5),
    y ~ scale(x)
  )) {
    fit <- slrmle(formula, data, weights = 1.5 / x)
    plain <- lm(formula, five, weights = 1.5 / x)
    expect_equal(coef(fit), coef(plain))
    expect_equal(predict(fit, data), predict(plain, five))
  }
  expect_equal(
    predict(slrmle(y ~ I(x * 0.5), five), data$x[5L] + 2L),
    c("1" = 6.2)
  )
})

test_that("larger ones allow only what is exact", {
  origin <- bit64::as.integer64("1700000000000000001")
  data <- transform(five, t = origin + x)
  expect_equal(slope_of(slrmle(y ~ I((t - origin) / 2), data)), 1.6)
  expect_equal(slope_of(slrmle(y ~ I(0.5 * (t - min(t))), data)), 1.6)
  expect_equal(
    predict(slrmle(y ~ I(t - origin), data), origin + 6L),
    c("1" = 5.4)
  )
  expect_identical(nobs(slrmle(y ~ t, data, subset = t > origin + 2L)), 3L)
  expect_equal(slope_of(slrmle(I(t + y) ~ x + offset(t), data)), 0.8)
  for (formula in c(
    y ~ I(t / 1e9),
    y ~ log(t),
    y ~ I(t + 0.5),
    y ~ t:x,
    y ~ I(data$t * 2)
  )) {
    expect_refusal(slrmle(formula, data), "not be exact on integer64")
  }
  expect_refusal(slrmle(y ~ x, data, subset = t > 2.5), "`t > 2.5`")
})
