skip_if_not_installed("multcomp")

test_that("glht() tests by t, and stops far from zero", {
  p_value <- function(fit, ...) {
    c(summary(multcomp::glht(fit, "x = 0", ...))$test$pvalues)
  }
  fit <- slrmle(y ~ x, five)
  expect_equal(unname(p_value(fit)), 0.1040880, tolerance = 1e-6)
  expect_equal(p_value(fit, df = 10), p_value(lm(y ~ x, five), df = 10))
  expect_refusal(p_value(slrmle(y ~ x, five_seconds)), "Centre it")
})
