test_that("tests, intervals and predictions agree with one another", {
  data <- errors_data()
  for_each_case(function(case, name) {
    fit <- fit_case(case, data)
    limits <- confint(fit, level = 0.9)
    p_value <- function(...) slrmle_test(fit, ...)$p.value
    expect_equal(p_value(intercept = limits[1L, 1L]), 0.1, label = name)
    expect_equal(p_value(slope = limits[2L, 2L]), 0.1, label = name)
    expect_equal(p_value(slope = 0), coef(summary(fit))[2L, 4L])
    expect_equal(anova(fit)[["Pr(>F)"]], p_value(slope = 0))
    at_zero <- predict(
      fit,
      0,
      interval = "confidence",
      level = 0.9,
      se.fit = TRUE
    )
    expect_equal(
      unname(at_zero$fit[1L, 2:3]),
      unname(limits[1L, ]),
      label = name
    )
    expect_equal(at_zero$se.fit[[1L]], sqrt(vcov(fit)[1L, 1L]))
    gap <- coef(fit) - c(2, 0.7)
    both <- slrmle_test(fit, 2, 0.7)
    expect_equal(
      both$fstatistic[["value"]],
      sum(gap * solve(vcov(fit), gap)) / 2
    )
    expect_equal(
      both$statistic[["LR"]],
      2 * c(logLik(fit) - slrmle_loglik(fit, 2, 0.7))
    )
    expect_equal(fitted(fit) + residuals(fit), setNames(data$y, 1:40))
  })
})

test_that("prediction intervals evaluate the model's columns in newdata", {
  half <- function(fit, new, ...) {
    limits <- predict(fit, new, interval = "prediction", ...)
    unname(limits[, "upr"] - limits[, "fit"])
  }
  known <- slrmle(y ~ x, pearson, errors = errors_known(sy))
  new <- data.frame(x = c(1, 2, NA), sy = c(0.5, NA, 1))
  se <- unname(predict(known, new, se.fit = TRUE)$se.fit)
  expect_equal(half(known, new), qnorm(0.975) * sqrt(se^2 + new$sy^2))
  expect_equal(half(known, 1, pred.var = 0.25), half(known, new)[1L])
  expect_equal(half(known, NULL), half(known, pearson))
  expect_refusal(half(known, 1), "needs `sd = sy`")
  expect_refusal(half(known, transform(new, sy = -1)), "must be positive")
  expect_refusal(half(known, new, weights = 2), "takes no `weights`")
  pooled <- update(known, errors = errors_known(sy / mean(sy)))
  expect_refusal(half(pooled, pearson), "depends on rows other than")

  growing <- slrmle(dist ~ speed, cars, errors = errors_proportional())
  expect_gt(half(growing, 25) / half(growing, 5), 3)
  expect_lt(half(growing, 25, weights = 4), half(growing, 25))
})

test_that("simulated responses are standardised back to independent normals", {
  data <- errors_data(3000L)
  for_each_case(function(case, name) {
    data$w <- if (case$weighs) data$w^3 else 1
    fit <- fit_case(case, data, weights = w)
    if (name %in% c("xy", "deming")) {
      return(expect_refusal(simulate(fit), "x is random too"))
    }
    data$y <- simulate(fit, seed = 1)[[1L]]
    if (name == "censored") {
      data <- transform(
        data,
        low = y < 4,
        high = y > 9,
        y = pmin(pmax(y, 4), 9)
      )
    }
    refit <- fit_case(case, data, weights = w)
    scores <- rstandard(refit)
    expect_gt(ks.test(scores, "pnorm")$p.value, 0.01, label = name)
    expect_lt(abs(cor(scores[-1L], scores[-3000L])), 0.05, label = name)
    expect_equal(
      refit$parameters,
      fit$parameters,
      tolerance = 0.15,
      label = name
    )
  })
})

test_that("what rests on least squares stops and says so", {
  fit <- slrmle(dist ~ speed, cars, errors = errors_t())
  expect_false(inherits(fit, "lm"))
  calls <- alist(
    as_lm(fit),
    hatvalues(fit),
    rstudent(fit),
    rstandard(fit, type = "predictive"),
    cooks.distance(fit),
    dfbeta(fit),
    influence(fit),
    drop1(fit),
    extractAIC(fit),
    deviance(fit),
    effects(fit),
    fit$qr,
    fit$x,
    logLik(fit, REML = TRUE),
    residuals(fit, "deviance"),
    predict(fit, type = "terms"),
    predict(fit, scale = 2),
    anova(fit, scale = 2)
  )
  for (call in calls) {
    expect_refusal(
      eval(call),
      "rests on least squares, and this fit has errors_t"
    )
  }
  expect_refusal(summary(fit)$r.squared, "has no `r.squared`")
  expect_refusal(sigma(update(fit, errors = errors_known(1))), "no `sigma2`")
})

test_that("calibration inverts the prediction interval, at the variance of each x", {
  data <- errors_data(60L)
  models <- list(
    errors_proportional(),
    errors_t(),
    errors_ar1(),
    errors_censored(low),
    errors_known(0.7, TRUE)
  )
  for (errors in models) {
    fit <- slrmle(y ~ x, data, errors = errors)
    found <- slrmle_calibrate(fit, c(4, 8), level = 0.7)
    # pred.var turns a forecast into the interval for any new row.
    variance <- if (identical(errors$model, "ar1")) sigma(fit)^2
    band <- function(x, end) {
      unname(predict(
        fit,
        x,
        interval = "prediction",
        level = 0.7,
        pred.var = variance
      )[, end])
    }
    expect_equal(unname(predict(fit, found$estimate)), c(4, 8))
    expect_equal(
      c(band(found$lower, "upr"), band(found$upper, "lwr")),
      c(4, 8, 4, 8),
      tolerance = 1e-6
    )
  }
  known <- slrmle(y ~ x, pearson, errors = errors_known(sy))
  found <- slrmle_calibrate(known, 4, weights = 1 / 0.2^2)
  edge <- predict(
    known,
    data.frame(x = found$lower, sy = 0.2),
    interval = "prediction"
  )
  expect_equal(edge[, "lwr"], 4)
  expect_refusal(slrmle_calibrate(known, 4), "weights = 1 / sd")
  expect_refusal(
    slrmle_calibrate(slrmle(y ~ x, data, errors = errors_proportional(w)), 4),
    "variance at each x"
  )
})

test_that("prediction intervals hold new observations", {
  withr::local_seed(9)
  x <- 1:31
  draws <- list(
    errors_ar1 = function() {
      c(t(chol(0.6^abs(outer(x, x, "-")))) %*% rnorm(31L))
    },
    errors_t = function() rt(31L, 4),
    errors_proportional = function() rnorm(31L, 0, sqrt(1 + (0.2 * x)^2))
  )
  for (name in names(draws)) {
    holds <- replicate(500L, {
      y <- x + draws[[name]]()
      fit <- slrmle(x[-31L], y[-31L], errors = match.fun(name)())
      limits <- predict(fit, 31, interval = "prediction", level = 0.8)
      limits[2L] <= y[31L] && y[31L] <= limits[3L]
    })
    expect_equal(mean(holds), 0.8, tolerance = 0.08, label = name)
  }
})
