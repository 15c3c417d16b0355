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

test_that("a row that dwarfs the rest is judged against them", {
  high <- slrmle(c(five$x, 6), c(five$y, 1e12))
  expect_equal(
    rstudent(high)[[6L]],
    (1e12 - 5.4) / sqrt(1.2 * 2.1),
    tolerance = 1e-13
  )
  expect_equal(influence(high)$sigma[[6L]], sqrt(1.2))
  far <- slrmle(c(five$x, 1e9), c(five$y, 3))
  expect_equal(dfbeta(far)[6L, ], coef(far) - c(0.6, 0.8), tolerance = 1e-13)
  moved <- fitted(far) - (0.6 + 0.8 * c(five$x, 1e9))
  expect_equal(cooks.distance(far)[[6L]], sum(moved^2) / (2 * sigma(far)^2))
  expect_equal(rstudent(far)[[6L]], -0.8 / sqrt(0.12), tolerance = 1e-7)
})
