# x = 1:5 and y = 1, 3, 2, 5, 4 both have mean 3. Sxx = 10, Sxy = 8, Syy = 10,
# so the slope is 0.8, the intercept 3 - 2.4 and RSS = 10 - 6.4.
test_that("five points give the values worked by hand", {
  fit <- slrmle(y ~ x, five)
  loglik <- -2.5 * (log(2 * pi * 0.72) + 1)
  expect_equal(coef(fit), c("(Intercept)" = 0.6, x = 0.8))
  expect_equal(fit$sigma2, 3.6 / 5)
  expect_equal(as.numeric(logLik(fit)), loglik)
  expect_equal(attr(logLik(fit), "df"), 3)
  expect_equal(AIC(fit), 18.5468649972)
  expect_equal(BIC(fit), -2 * loglik + 3 * log(5))
  expect_identical(nobs(fit), 5L)
  expect_equal(unname(vcov(fit)), 1.2 * matrix(c(1.1, -0.3, -0.3, 0.1), 2L))
  expect_equal(vcov(fit, type = "mle"), vcov(fit) * 3 / 5)
  expect_equal(sigma(fit, type = "mle"), sqrt(0.72))
})

test_that("a prediction has the standard error worked by hand", {
  prediction <- predict(slrmle(y ~ x, five), 6, se.fit = TRUE)
  expect_equal(prediction$fit, c("1" = 5.4))
  expect_equal(prediction$se.fit, sqrt(1.2 * (1 / 5 + 9 / 10)))
})

test_that("a numerical search finds the same maximum", {
  w <- rep(1:2, 25L)
  loss <- function(p) {
    mean <- p[1L] + p[2L] * cars$speed
    -sum(dnorm(cars$dist, mean, sqrt(exp(p[3L]) / w), log = TRUE))
  }
  found <- nlminb(c(0, 0, 5), loss)
  fit <- slrmle(cars$speed, cars$dist, w)
  expect_equal(
    unname(c(coef(fit), log(fit$sigma2))),
    found$par,
    tolerance = 1e-5
  )
  expect_equal(as.numeric(logLik(fit)), -found$objective, tolerance = 1e-10)
})
