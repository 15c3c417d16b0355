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

test_that("resettest() tests the powers that it was given, or stops", {
  p_value <- function(x, ...) {
    fit <- slrmle(x, as.numeric(Nile))
    lmtest::resettest(fit, type = "regressor", ...)$p.value
  }
  expect_equal(p_value(1871:1970, power = 3), 0.00014274, tolerance = 1e-4)
  expect_equal(p_value(1e6 + 1:100, power = 2:4), p_value(-50:49, power = 2:4))
  expect_refusal(p_value(1e6 + 1:100, power = 3), "Centre it")
  skip_if_not_installed("bit64")
  expect_equal(p_value(bit64::as.integer64(1:100)), p_value(1:100))
})

test_that("bptest() refuses a variance formula that is far from zero", {
  data <- data.frame(t = new_year + cars$speed, cars)
  fit <- slrmle(dist ~ t, data, x = TRUE, y = TRUE)
  expect_refusal(lmtest::bptest(fit, ~t, data = data), "`t`.*Centre it")
  expected <- lmtest::bptest(lm(dist ~ speed, cars))$p.value
  expect_equal(lmtest::bptest(fit, ~speed, data = data)$p.value, expected)
  expect_equal(lmtest::bptest(fit)$p.value, expected)
})

test_that("a smaller model keeps the rows of the fit, and a larger is an lm", {
  data <- transform(motors, mpg = replace(mpg, 1L, NA))
  tests <- function(fit) {
    list(
      lmtest::waldtest(fit)$F,
      lmtest::lrtest(fit)$Chisq,
      lmtest::waldtest(fit, . ~ . + hp)$F,
      lmtest::lrtest(fit, . ~ . + hp)$Chisq
    )
  }
  expect_equal(
    tests(do.call("slrmle", list(mpg ~ gappy, data))),
    tests(do.call("lm", list(mpg ~ gappy, na.omit(data))))
  )
})
