data <- errors_data()

test_that("broom gives the model's own tests and results", {
  skip_if_not_installed("broom")
  for_each_case(function(case, name) {
    fit <- fit_case(case, data)
    tidied <- as.matrix(broom::tidy(fit, conf.int = TRUE)[-1L])
    expect_equal(
      unname(tidied),
      unname(cbind(coef(summary(fit)), confint(fit)))
    )
    glanced <- broom::glance(fit)
    expect_false("r.squared" %in% names(glanced))
    expect_equal(
      unlist(glanced[c(names(fit$parameters), "AIC")]),
      c(fit$parameters, AIC = AIC(fit))
    )
    expect_equal(broom::augment(fit)$.std.resid, unname(rstandard(fit)))
    expect_equal(
      broom::augment(fit, newdata = data, interval = "prediction")$.upper,
      unname(predict(fit, data, interval = "prediction")[, "upr"])
    )
  })
})

test_that("emmeans gives the fit's intervals", {
  skip_if_not_installed("emmeans")
  for_each_case(function(case, name) {
    fit <- fit_case(case, data)
    means <- confint(emmeans::emmeans(fit, ~x, at = list(x = c(0, 5))))
    expected <- predict(fit, c(0, 5), interval = "confidence")
    expect_equal(
      unname(as.matrix(means[c(2L, 5L, 6L)])),
      unname(expected),
      label = name
    )
    trend <- confint(emmeans::emtrends(fit, ~1, var = "x"))
    expect_equal(unname(unlist(trend[5:6])), unname(confint(fit)[2L, ]))
  })
})

test_that("geom_smooth draws the model's band", {
  skip_if_not_installed("ggplot2")
  for (errors in list(errors_ar1(), errors_known(2))) {
    plot <- ggplot2::ggplot(data, ggplot2::aes(x, y)) +
      ggplot2::geom_smooth(
        method = slrmle,
        formula = y ~ x,
        method.args = list(errors = errors)
      )
    drawn <- ggplot2::layer_data(plot)
    expected <- predict(
      slrmle(y ~ x, data, errors = errors),
      drawn$x,
      interval = "confidence"
    )
    expect_equal(
      unname(as.matrix(drawn[c("y", "ymin", "ymax")])),
      unname(expected)
    )
  }
})

test_that("lmtest tests on the model's degrees of freedom, and the rest refuse", {
  for (package in c("lmtest", "sandwich", "car")) {
    skip_if_not_installed(package)
  }
  for (case in error_cases[c("known", "ar1")]) {
    fit <- fit_case(case, data)
    expect_equal(lmtest::coeftest(fit)[, 4L], coef(summary(fit))[, 4L])
    expect_equal(lmtest::coefci(fit), confint(fit))
    expect_equal(lmtest::coefci(fit, "x"), confint(fit, "x"))
    expect_equal(confint(lmtest::coeftest(fit)), confint(fit))
    calls <- alist(
      aov(fit),
      lmtest::bptest(fit),
      sandwich::vcovHC(fit),
      sandwich::NeweyWest(fit),
      car::Anova(fit),
      car::linearHypothesis(fit, "x = 0")
    )
    for (call in calls) {
      expect_refusal(eval(call), "rests on least squares")
    }
  }
})

test_that("profile() follows each estimated parameter", {
  curves <- profile(fit_case(error_cases$t, data), points = 3)
  expect_identical(unique(curves$parameter), c("(Intercept)", "x", "sigma2"))
  expect_false(anyNA(curves$z))
})

test_that("lrtest() refuses likelihoods that it cannot compare", {
  skip_if_not_installed("lmtest")
  plain <- slrmle(dist ~ speed, cars)
  joint <- update(plain, errors = errors_deming())
  serial <- update(plain, errors = errors_ar1())
  heavy <- update(plain, errors = errors_t())
  expect_refusal(lmtest::lrtest(plain, joint), "x and y together")
  expect_warning(
    expect_refusal(lmtest::lrtest(as_lm(plain), joint), "x and y together"),
    "of class"
  )
  expect_refusal(lmtest::lrtest(serial, heavy), "not a special case")
  expect_equal(lmtest::lrtest(plain, serial)$Chisq, anova(plain, serial)$LR)
})
