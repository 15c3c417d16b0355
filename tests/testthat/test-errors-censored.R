test_that("distances below 20 give the reference fit", {
  fit <- slrmle(
    pmax(dist, 20) ~ speed,
    cars,
    errors = errors_censored(dist <= 20)
  )
  expect_digits(
    c(coef(fit), fit$sigma2, logLik(fit)),
    c("-28.667837", "4.5071866", "280.44151", "-174.99985")
  )
  expect_identical(
    summary(fit)[c("n_below", "n_above")],
    list(n_below = 10, n_above = 0)
  )
})

test_that("it agrees with survival, censored on both sides and heavily", {
  skip_if_not_installed("survival")
  for (share in c(0.05, 0.25, 0.45)) {
    data <- errors_data(if (share > 0.4) 10000L else 200L)
    limits <- quantile(data$y, c(share, 1 - share))
    data <- transform(data, low = y < limits[1L], high = y > limits[2L])
    data$y <- pmin(pmax(data$y, limits[1L]), limits[2L])
    fit <- slrmle(y ~ x, data, errors = errors_censored(low, high))
    theirs <- survival::survreg(
      survival::Surv(
        ifelse(low, NA, y),
        ifelse(high, NA, y),
        type = "interval2"
      ) ~ x,
      data,
      dist = "gaussian"
    )
    expect_relative(
      c(coef(fit), sigma(fit, "mle"), logLik(fit), vcov(fit, type = "mle")),
      c(coef(theirs), theirs$scale, logLik(theirs), vcov(theirs)[1:2, 1:2]),
      1e-6
    )
  }
})

test_that("with nothing censored, or only idle limits, it is least squares", {
  plain <- slrmle(dist ~ speed, cars)
  fit <- update(plain, errors = errors_censored())
  expect_equal(confint(fit), confint(plain))
  expect_equal(
    predict(fit, 9, interval = "prediction"),
    predict(plain, 9, interval = "prediction")
  )
  idle <- slrmle(
    c(cars$speed, 9),
    c(cars$dist, 1e12),
    errors = errors_censored(1:51 == 51L)
  )
  expect_relative(
    c(coef(idle), logLik(idle)),
    c(coef(plain), logLik(plain)),
    1e-11
  )
})

test_that("a limit far into the tail keeps its likelihood", {
  data <- transform(errors_data(), w = 1)
  fit <- fit_case(error_cases$censored, data)
  at <- c(intercept = 2, slope = 0.7, sigma2 = 1e-3)
  loglik <- function(values) density_at(error_cases$censored, data, values)
  expect_equal(at_values(slrmle_loglik, fit, at), loglik(at), tolerance = 1e-13)
  expect_relative(
    at_values(slrmle_score, fit, at),
    derivative_of(loglik, at),
    1e-7
  )
})

test_that("flags that leave no maximum, or contradict, are errors", {
  censored <- function(y, ...) {
    slrmle(rep(1:4, each = 2L), y, errors = errors_censored(...))
  }
  expect_refusal(censored(c(1:7, 3), TRUE), "Every row is censored")
  expect_refusal(censored(c(rep(0, 6L), 1, 2), 1:8 <= 6L), "has no maximum")
  expect_refusal(
    censored(c(2, 2, 2, 2, 3, 3, 4, 4), 1:8 <= 2L),
    "has no maximum"
  )
  expect_refusal(
    censored(c(1:7, 3), 1:8 == 3L, 1:8 %in% 3:4),
    "both TRUE in row 3"
  )
  expect_refusal(
    censored(c(1:7, 3), 20),
    "`below` must be TRUE or FALSE in each row"
  )
})

test_that("a flagged row needs its limit", {
  data <- transform(cars, y = replace(dist, dist <= 20, NA), g = 1:2)
  errors <- errors_censored(dist <= 20)
  expect_refusal(slrmle(y ~ speed, data, errors = errors), "TRUE in row 1,")
  expect_refusal(slrmle_by(y ~ speed, data, "g", errors = errors), "its limit")
  y <- cbind(data$dist, data$y)
  expect_refusal(
    slrmle_cols(data$speed, y, errors = errors_censored(data$dist <= 20)),
    "its limit"
  )
  left_out <- slrmle(y ~ speed, data, errors = errors_censored(y <= 20))
  expect_equal(coef(left_out), coef(lm(y ~ speed, data)))
})

test_that("flags may be computed from a sparse matrix", {
  skip_if_not_installed("Matrix")
  dense <- pmax(cbind(cars$dist - 20, cars$dist - 30), 0)
  fit <- function(y) {
    coef(slrmle_cols(cars$speed, y, errors = errors_censored(y == 0)))
  }
  expect_equal(fit(Matrix::Matrix(dense, sparse = TRUE)), fit(dense))
})
