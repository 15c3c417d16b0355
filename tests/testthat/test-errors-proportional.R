test_that("the stopping distances give the reference fit", {
  fit <- slrmle(dist ~ speed, cars, errors = errors_proportional())
  expect_digits(
    c(coef(fit), sqrt(fit$sigma2), fit$parameters[["cv"]], logLik(fit)),
    c("-10.645", "3.4474", "3.320", "0.9308", "-202.64227")
  )
})

test_that("it agrees with nlme", {
  skip_if_not_installed("nlme")
  for (seed in 1:3) {
    data <- withr::with_seed(seed, {
      data.frame(
        x = 1:80 / 4,
        y = 1:80 / 4 + rnorm(80, 0, sqrt(1 + (1:80 / 20)^2))
      )
    })
    fit <- slrmle(y ~ x, data, errors = errors_proportional())
    theirs <- nlme::gls(
      y ~ x,
      data,
      weights = nlme::varConstProp(form = ~x),
      method = "ML",
      control = nlme::glsControl(sigma = 1)
    )
    expect_equal(coef(fit), coef(theirs), tolerance = 1e-4)
    expect_equal(c(logLik(fit)), c(logLik(theirs)), tolerance = 1e-8)
    expect_gte(c(logLik(fit)), c(logLik(theirs)) - 1e-10)
  }
})

test_that("no ratio of the two parts has a higher likelihood", {
  withr::local_seed(2)
  grid <- c(0, exp(seq(-20, 15, 0.1)))
  shortfall <- replicate(150L, {
    n <- sample(5:15, 1L)
    x <- exp(rnorm(n, 0, 2))
    y <- x + rt(n, 3) * sqrt(runif(1L)^4 + x^2 * runif(1L)^4)
    fit <- slrmle(x, y, errors = errors_proportional())
    max(profile_over(cbind(1, outer(x^2, grid, "+")), x, y, TRUE)) - logLik(fit)
  })
  expect_lt(max(shortfall), 1e-9)
})

test_that("with no noise floor it is weighted least squares, over nine decades", {
  x <- 10^seq(-4, 5, length.out = 30L)
  y <- 2 * x * (1 + rep(c(0.01, -0.01), 15L) * seq(0.2, 1, length.out = 30L))
  fit <- slrmle(x, y, errors = errors_proportional())
  expect_identical(fit$sigma2, 0)
  expect_relative(coef(fit), coef(slrmle(x, y, 1 / x^2)), 1e-9)
})

test_that("a lone blank is no maximum, and a repeated one is fitted", {
  x <- c(0, 1, 2, 4, 8, 16, 32)
  y <- x * (1 + c(0, 1, -1, 1, -1, 1, -1) / 10)
  expect_refusal(slrmle(x, y, errors = errors_proportional()), "two or more")
  fit <- slrmle(c(0, x), c(1e-5, y), errors = errors_proportional())
  expect_equal(fit$sigma2, 5e-6^2, tolerance = 1e-4)
})

test_that("a `to` that does not vary leaves cv at 0", {
  for (to in c(0, 3)) {
    fit <- slrmle(dist ~ speed, cars, errors = errors_proportional(to))
    expect_equal(
      fit$parameters,
      c(sigma2 = slrmle(dist ~ speed, cars)$sigma2, cv = 0)
    )
  }
  expect_refusal(
    slrmle(dist ~ 1, cars, errors = errors_proportional()),
    "needs a predictor"
  )
})
