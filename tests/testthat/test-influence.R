measures <- function(fit) {
  list(
    hatvalues(fit),
    rstandard(fit),
    rstandard(fit, type = "predictive"),
    rstudent(fit),
    cooks.distance(fit),
    dfbeta(fit),
    dfbetas(fit),
    influence(fit),
    cooks.distance(fit, sd = 2),
    rstandard(fit, sd = 2)
  )
}

test_that("influence measures equal lm()'s", {
  expect_like_lm(measures)
})

test_that("a row of leverage 1 is treated as lm() treats it", {
  data <- data.frame(x = c(0, 0, 0, 0, 1), y = five$y)
  expect_equal(measures(slrmle(y ~ x, data)), measures(lm(y ~ x, data)))
})

test_that("timestamps give the base data's measures", {
  ours <- measures(slrmle(y ~ x, five_seconds))
  theirs <- measures(lm(y ~ x, five))
  expect_equal(ours[1:5], theirs[1:5], tolerance = 1e-13)
  expect_equal(ours[[7L]][, "x"], theirs[[7L]][, "x"], tolerance = 1e-13)
})

test_that("padding stays aligned when rows of zero weight are left out", {
  fit <- slrmle(mpg ~ gappy, motors, weights = w0, na.action = na.exclude)
  expect_equal(measures(fit), measures(update(fit, subset = w0 > 0)))
})
