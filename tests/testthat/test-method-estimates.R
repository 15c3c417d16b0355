test_that("estimates and likelihoods equal lm()'s", {
  expect_like_lm(function(fit) {
    list(
      coef(fit),
      vcov(fit),
      sigma(fit),
      logLik(fit),
      AIC(fit),
      BIC(fit),
      nobs(fit),
      deviance(fit),
      df.residual(fit),
      logLik(fit, REML = TRUE)
    )
  })
})

test_that("extractAIC() equals lm()'s and counts no row of zero weight", {
  ours <- slrmle(mpg ~ wt, motors, weights = w)
  theirs <- lm(mpg ~ wt, motors, weights = w)
  expect_equal(extractAIC(ours), extractAIC(theirs))
  expect_equal(extractAIC(ours, 4, k = 3), extractAIC(theirs, 4, k = 3))
  expect_equal(
    extractAIC(slrmle(mpg ~ wt, motors, weights = w0)),
    extractAIC(lm(mpg ~ wt, motors, weights = w0, subset = w0 > 0))
  )
})

test_that("R's data sets give lm()'s fit", {
  models <- list(
    list(dist ~ ., cars),
    list(Ozone ~ Solar.R, airquality),
    list(eruptions ~ waiting, faithful),
    list(extra ~ group, sleep),
    list(DAX ~ FTSE, EuStockMarkets),
    list(Nile ~ time(Nile), NULL),
    list(Employed ~ Year, longley),
    list(len ~ supp, ToothGrowth),
    list(mpg ~ 0, mtcars),
    list(Ozone ~ Wind + Solar.R - Solar.R, airquality)
  )
  for (model in models) {
    ours <- do.call(slrmle, model)
    theirs <- do.call(lm, model)
    expect_equal(coef(ours), coef(theirs), tolerance = 1e-10)
    expect_equal(logLik(ours), logLik(theirs), tolerance = 1e-10)
  }
})

test_that("`complete` drops or keeps a slope that is NA, as for lm()", {
  data <- data.frame(x = 2, y = five$y)
  ours <- suppressWarnings(slrmle(y ~ x, data))
  for (complete in c(TRUE, FALSE)) {
    expect_equal(coef(ours, complete), coef(lm(y ~ x, data), complete))
    expect_equal(vcov(ours, complete), vcov(lm(y ~ x, data), complete))
  }
})
