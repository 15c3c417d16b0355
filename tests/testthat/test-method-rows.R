test_that("per-row results equal lm()'s", {
  expect_like_lm(function(fit) {
    list(
      fitted(fit),
      residuals(fit),
      residuals(fit, type = "pearson"),
      resid(fit, "response"),
      weights(fit),
      model.matrix(fit),
      case.names(fit)
    )
  })
  expect_equal(
    residuals(slrmle(mpg ~ wt, motors), "partial"),
    residuals(lm(mpg ~ wt, motors), "partial")
  )
})

test_that("the model frame equals lm()'s", {
  expect_like_lm(model.frame)
  expect_equal(
    model.frame(slrmle(mpg ~ gears, motors, subset = gear < 5)),
    model.frame(lm(mpg ~ gears, motors, subset = gear < 5))
  )
})

test_that("residuals on timestamps are those of the base data", {
  expect_equal(
    unname(residuals(slrmle(y ~ x, five_seconds))),
    c(-0.4, 0.8, -1, 1.2, -0.6),
    tolerance = 1e-14
  )
})

test_that("simulate() draws what lm()'s draws, and restores the seed", {
  withr::local_seed(1)
  seed <- .Random.seed
  expect_like_lm(function(fit) simulate(fit, 2, seed = 7))
  expect_identical(.Random.seed, seed)
  expect_identical(attr(simulate(slrmle(y ~ x, five)), "seed"), seed)
  expect_false(identical(.Random.seed, seed))
})

test_that("a fit without rows says so, and answers what needs none", {
  whole <- slrmle(mpg ~ wt, motors, weights = w)
  bare <- update(whole, model = FALSE)
  needing <- c(
    fitted,
    residuals,
    weights,
    model.frame,
    model.matrix,
    simulate,
    hatvalues,
    rstandard,
    rstudent,
    cooks.distance,
    dfbetas,
    as_lm,
    function(fit) fit$residuals,
    function(fit) summary(fit)$residuals
  )
  for (method in needing) {
    expect_refusal(method(bare), "model = TRUE")
  }
  for (method in c(vcov, confint, anova, drop1, logLik, slrmle_information)) {
    expect_identical(method(bare), method(whole))
  }
  expect_output(print(summary(bare)), "R-squared")
})
