skip_if_not_installed("sandwich")

test_that("robust covariances equal lm()'s", {
  covariances <- function(fit) {
    c(
      lapply(c("const", "HC0", "HC1", "HC3", "HC4"), sandwich::vcovHC, x = fit),
      list(
        sandwich::vcovHC(fit, sandwich = FALSE),
        sandwich::NeweyWest(fit),
        sandwich::vcovCL(fit, motors$carb, type = "HC1"),
        sandwich::estfun(fit),
        sandwich::vcovJK(fit),
        sandwich::vcovHC(fit, omega = rep(2, nobs(fit)))
      )
    )
  }
  for (formula in c(
    mpg ~ wt,
    mpg ~ 0 + wt,
    mpg ~ gappy,
    mpg ~ box + offset(wt)
  )) {
    for (options in list(list(), alist(weights = w, na.action = na.exclude))) {
      arguments <- c(formula, list(motors), options)
      expect_equal(
        covariances(do.call(slrmle, arguments)),
        covariances(do.call(lm, arguments))
      )
    }
  }
  fit <- slrmle(mpg ~ wt, motors, weights = w)
  expect_equal(
    sandwich::vcovCL(fit, ~carb, type = "HC1"),
    sandwich::vcovCL(lm(mpg ~ wt, motors, weights = w), ~carb)
  )
})

test_that("vcovHC() is right on timestamps, tiny units and zero weights", {
  hc0 <- function(...) sandwich::vcovHC(slrmle(...), type = "HC0")[2L, 2L]
  expect_equal(hc0(y ~ x, five_seconds), 0.0416)
  expect_equal(hc0(I(y * 1e-20) ~ x, five) * 1e40, 0.0416)
  expect_equal(
    sqrt(hc0(y ~ x, five_seconds, weights = c(1, 1, 1, 1, 0))),
    0.2379075,
    tolerance = 1e-6
  )
  expect_equal(
    sandwich::NeweyWest(slrmle(mpg ~ wt, motors, weights = w0)),
    sandwich::NeweyWest(lm(mpg ~ wt, motors, weights = w0, subset = w0 > 0))
  )
})

test_that("products that would lose their digits stop", {
  fit <- slrmle(y ~ x, five_seconds)
  expect_refusal(sandwich::bread(fit), "Centre it")
  expect_refusal(sandwich::vcovCL(fit, c(1, 1, 2, 2, 3)), "Centre it")
  expect_refusal(sandwich::NeweyWest(fit), "Centre it")
})
