skip_if_not_installed("lmtest")

assumptions <- function(fit) {
  list(
    lmtest::bptest(fit),
    lmtest::dwtest(fit),
    lmtest::resettest(fit),
    lmtest::resettest(fit, type = "regressor")
  )
}

test_that("tests equal lm()'s", {
  tests <- function(fit) {
    list(
      lmtest::coeftest(fit),
      lmtest::lrtest(fit),
      lmtest::waldtest(fit),
      lmtest::waldtest(fit, . ~ . - 1, test = "Chisq"),
      assumptions(fit)
    )
  }
  expect_equal(tests(slrmle(dist ~ speed, cars)), tests(lm(dist ~ speed, cars)))
  expect_equal(
    lmtest::bptest(slrmle(mpg ~ gappy, motors, weights = w))$p.value,
    lmtest::bptest(lm(mpg ~ gappy, motors, weights = w))$p.value
  )
})

test_that("timestamps give the p-values of the shifted data", {
  p_values <- function(fit) sapply(assumptions(fit), `[[`, "p.value")
  expect_equal(
    p_values(slrmle(new_year + cars$speed, cars$dist)),
    p_values(lm(dist ~ speed, cars))
  )
  expect_equal(
    p_values(slrmle(mpg ~ wt + offset(qsec), motors))[1:3],
    p_values(lm(I(mpg - qsec) ~ wt, motors))[1:3]
  )
})
