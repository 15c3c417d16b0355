test_that("constant y has slope exactly 0 and variance 0", {
  for (y in list(rep(3.3, 6L), rep(0, 6L), rep(c(0.3, 0.1 + 0.2), 3L))) {
    expect_warning(fit <- slrmle(sqrt(1:6), y), "`y` is constant")
    expect_identical(c(slope_of(fit), fit$sigma2), c(0, 0))
    expect_equal(coef(fit)[[1L]], y[1L], tolerance = 1e-15)
  }
})

test_that("an exact fit has infinite likelihood and says why", {
  expect_warning(two <- slrmle(c(1, 2), c(0.1, 0.7)), "as many rows")
  expect_equal(slope_of(two), 0.6)
  expect_identical(as.numeric(logLik(two)), Inf)
  expect_true(all(is.nan(vcov(two))))
  for (n in c(5, 1000, 1e5)) {
    x <- seq(0.1, 7, length.out = n)
    expect_warning(fit <- slrmle(x, 0.3 - x / 3), "lie on a line")
    expect_identical(as.numeric(logLik(fit)), Inf)
  }
})

test_that("constant x gives the mean, and no prediction elsewhere", {
  for (x in list(rep(0.3, 5L), c(0.3, 0.1 + 0.2, 0.3, 0.3, 0.1 + 0.2))) {
    expect_warning(fit <- slrmle(x, five$y), "`x` is constant")
    expect_equal(coef(fit), c("(Intercept)" = 3, x = NA))
    expect_equal(fit$sigma2, 2)
    expect_equal(unname(predict(fit, c(0.3, 0.1 + 0.2, 0, 1))), c(3, 3, NA, NA))
    expect_equal(coef(slrmle(five$y ~ 0 + x)), c(x = 10))
  }
  expect_warning(fit <- slrmle(y ~ 0 + I(0 * x), five), "constant")
  expect_equal(fit$sigma2, 11)
})

test_that("missing values follow `na.action`", {
  data <- transform(five, y = replace(y, 5L, NA))
  expect_equal(slope_of(slrmle(y ~ x, data)), 1.1)
  expect_equal(slope_of(slrmle(c(1:4, NaN), five$y)), 1.1)
  expect_equal(slope_of(slrmle(five$x, five$y, c(1, 1, 1, 1, NA))), 1.1)
  padded <- predict(slrmle(y ~ x, data, na.action = na.exclude))
  expect_equal(unname(padded), c(1.1, 2.2, 3.3, 4.4, NA))
  expect_refusal(slrmle(y ~ x, data, na.action = na.fail), "missing values")
  expect_refusal(slrmle(y ~ x, data, na.action = na.pass), "missing values")
  zero_fill <- function(frame) replace(frame, is.na(frame), 0)
  expect_equal(
    coef(slrmle(y ~ x, data, na.action = zero_fill)),
    coef(lm(y ~ x, data, na.action = zero_fill))
  )
  withr::local_options(na.action = "na.fail")
  expect_refusal(slrmle(y ~ x, data), "missing values")
})

test_that("a row of zero weight has no effect, however large", {
  for (value in c(5, 1e300, Inf)) {
    fit <- slrmle(c(1:4, value), c(five$y[1:4], -value), c(1, 1, 1, 1, 0))
    expect_equal(slope_of(fit), 1.1)
    expect_identical(nobs(fit), 4L)
  }
})

test_that("invalid values are named with their first row", {
  expect_refusal(slrmle(c(1, 2, Inf, -Inf), 1:4), "`x` is Inf in row 3")
  expect_refusal(
    slrmle(log(y - 1) ~ x, five),
    "`log\\(y - 1\\)` is -Inf in row 1"
  )
  expect_refusal(slrmle(1:3, 1:3, c(1, -2, 1)), "`weights` is -2 in row 2")
  expect_refusal(slrmle(1:3, 1:3, c(1, 1, Inf)), "`weights` is Inf in row 3")
  expect_refusal(slrmle(y ~ x, five, offset = 1 / (x - 2)), "`offset` is Inf")
  expect_refusal(slrmle(replace(sqrt(1:7e4), 69999, Inf), 1:7e4), "row 69999")
  expect_refusal(slrmle(1:3, 1:4), "3 rows.*4")
  expect_refusal(slrmle(1:3, 1:3, 1:2), "`weights` has 2")
  expect_refusal(slrmle(c(1, NA), c(NA, 1)), "no complete rows")
  expect_refusal(slrmle(numeric(), numeric()), "no complete rows")
})

test_that("extreme scales are right or an error", {
  powers <- c(-320, -200, -160, -140, -100, 0, 100, 140, 160, 200, 307)
  for (a in 10^powers) {
    for (b in 10^powers) {
      fit <- tryCatch(
        slrmle((five$x - 3) * a, (five$y - 3) * b),
        slrmle_error_range = function(error) NULL
      )
      if (all(abs(log10(c(a, b))) <= 100) || !is.null(fit)) {
        expect_equal(c(slope_of(fit) * a / b, fit$sigma2 / b / b), c(0.8, 0.72))
      }
    }
  }
  expect_refusal(slrmle(1:8, c(1, 0, -2, 0, 1, 0, 0, 0) * 1e-200), "too small")
  for (scale in c(1e-200, 1e200)) {
    fit <- slrmle(five$x, five$y, rep(scale, 5L))
    expect_equal(as.numeric(logLik(fit)), -6.2734324986)
  }
})
