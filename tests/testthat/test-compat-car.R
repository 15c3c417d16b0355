skip_if_not_installed("car")

test_that("tests are lm()'s F tests", {
  tests <- function(fit) {
    list(
      car::Anova(fit),
      car::Anova(fit, type = 3),
      suppressMessages(car::Anova(fit, white.adjust = TRUE)),
      car::linearHypothesis(fit, "x = 1"),
      car::linearHypothesis(fit, diag(2), 0:1),
      car::linearHypothesis(
        fit,
        "(Intercept) + 2 * x = 1",
        white.adjust = "hc0"
      )
    )
  }
  expect_equal(tests(slrmle(y ~ x, five)), tests(lm(y ~ x, five)))
})

test_that("on timestamps a test is right or stops", {
  fit <- slrmle(y ~ x, five_seconds)
  p <- anova(lm(y ~ x, five))[1L, "Pr(>F)"]
  expect_equal(car::Anova(fit)[1L, "Pr(>F)"], p)
  expect_equal(car::linearHypothesis(fit, "x = 0")[2L, "Pr(>F)"], p)
  expect_refusal(car::linearHypothesis(fit, c(1, 1767225603), 3), "Centre it")
  expect_refusal(car::Anova(fit, white.adjust = TRUE), "Centre it")
})

test_that("deltaMethod() and confidenceEllipse() equal lm()'s, or stop", {
  results <- function(fit) {
    at <- 3
    list(
      car::deltaMethod(fit, "b0 + at * b1", parameterNames = c("b0", "b1")),
      car::confidenceEllipse(fit, draw = FALSE)
    )
  }
  fit <- slrmle(y ~ x, five)
  expect_equal(results(fit), results(lm(y ~ x, five)))
  # As a fit that version 0.1.0 saved
  expect_equal(results(`class<-`(fit, "slrmle")), results(fit))
  far <- slrmle(y ~ x, five_seconds)
  expect_refusal(car::deltaMethod(far, "1 / x"), "Centre it")
  expect_refusal(car::confidenceEllipse(far), "Centre it")
})

test_that("Confint() takes t with a given covariance, also far from zero", {
  slope <- function(fit) {
    capture.output(limits <- car::Confint(fit, vcov. = 2 * vcov(fit)))
    limits[2L, ]
  }
  expect_equal(slope(slrmle(y ~ x, five_seconds)), slope(lm(y ~ x, five)))
})
