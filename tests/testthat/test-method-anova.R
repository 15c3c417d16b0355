test_that("the table of one fit equals lm()'s", {
  expect_like_lm(anova)
})

test_that("nested fits are compared as lm() compares them", {
  compare <- function(fitter, ...) {
    anova(
      fitter(mpg ~ 1, motors, weights = w),
      fitter(mpg ~ wt, motors, weights = w),
      lm(mpg ~ wt + hp, motors, weights = w),
      ...
    )
  }
  expect_equal(compare(slrmle), compare(lm))
  expect_equal(compare(slrmle, test = "Chisq"), compare(lm, test = "Chisq"))
  expect_equal(compare(slrmle, test = NULL), compare(lm, test = NULL))
  fit <- slrmle(mpg ~ wt, motors)
  expect_refusal(anova(fit, slrmle(mpg ~ gappy, motors)), "numbers of rows")
  expect_refusal(anova(fit, slrmle(hp ~ wt, motors)), "different responses")
  expect_refusal(anova(fit, tset = "F"), "`tset`")
})

test_that("drop1() equals lm()'s", {
  for (formula in c(mpg ~ wt, mpg ~ 0 + wt, mpg ~ 1, mpg ~ box + offset(wt))) {
    tables <- function(fit) {
      list(
        drop1(fit),
        drop1(fit, test = "F"),
        drop1(fit, test = "Chisq", k = 3),
        drop1(fit, scale = 4, test = "Chisq")
      )
    }
    expect_equal(
      tables(slrmle(formula, motors, weights = w)),
      tables(lm(formula, motors, weights = w))
    )
  }
})

test_that("two models give the one-model F where the slope is almost 0", {
  data <- data.frame(x = -2:2, y = c(1, -1, 0, -1, 1) + 2^-30 * (-2:2))
  fit <- slrmle(y ~ x, data)
  f <- 10 * 2^-60 / (4 / 3)
  expect_equal(anova(slrmle(y ~ 1, data), fit)$F[2L] / f, 1, tolerance = 1e-6)
  expect_equal(anova(fit, lm(y ~ 1, data))$F[2L] / anova(fit)$F[1L], 1)
})
