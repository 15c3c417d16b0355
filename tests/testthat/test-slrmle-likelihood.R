fit <- slrmle(mpg ~ wt + offset(drat), motors, weights = w)

by_rows <- function(p) {
  mean <- p[1L] + p[2L] * motors$wt + motors$drat
  sum(dnorm(motors$mpg, mean, sqrt(p[3L] / motors$w), log = TRUE))
}

derivative <- function(f, p) {
  sapply(seq_along(p), function(i) {
    step <- replace(0 * p, i, 1e-4 * abs(p[i]))
    (f(p + step) - f(p - step)) / (2 * step[i])
  })
}

points <- list(c(coef(fit), fit$sigma2), c(20, -1, 3), c(45, -9, 200))

test_that("the log-likelihood is the sum of the rows' log densities", {
  p <- do.call(rbind, points)
  expect_equal(
    slrmle_loglik(fit, p[, 1L], p[, 2L], p[, 3L]),
    sapply(points, by_rows)
  )
  expect_equal(slrmle_loglik(fit), c(logLik(fit)))
})

test_that("the score and information are its derivatives", {
  score <- function(p) unname(slrmle_score(fit, p[1L], p[2L], p[3L]))
  for (p in lapply(points, unname)) {
    expect_equal(score(p), derivative(by_rows, p), tolerance = 1e-6)
    expect_equal(
      unname(slrmle_information(fit, p[1L], p[2L], p[3L])),
      -derivative(score, p),
      tolerance = 1e-6
    )
  }
  expect_equal(slrmle_score(fit), c(intercept = 0, slope = 0, sigma2 = 0))
  expect_equal(
    unname(solve(slrmle_information(fit))[1:2, 1:2]),
    unname(vcov(fit, type = "mle"))
  )
})

test_that("a parameter that is left out is maximised over", {
  held <- function(formula) c(logLik(lm(formula, motors, weights = w)))
  expect_equal(
    slrmle_loglik(fit, slope = -3),
    held(mpg ~ offset(drat - 3 * wt))
  )
  expect_equal(
    slrmle_loglik(fit, intercept = 25),
    held(mpg ~ 0 + wt + offset(drat + 25))
  )
  expect_equal(slrmle_score(fit, intercept = 25)[2:3], c(slope = 0, sigma2 = 0))
  expect_equal(slrmle_loglik(fit, sigma2 = 4), by_rows(c(coef(fit), 4)))
})

test_that("smaller models and timestamps have the right likelihood", {
  by_five <- function(mean) sum(dnorm(five$y, mean, 2, log = TRUE))
  origin <- slrmle(y ~ 0 + x, five)
  expect_equal(
    slrmle_loglik(origin, slope = 2, sigma2 = 4),
    by_five(2 * five$x)
  )
  expect_equal(slrmle_loglik(slrmle(y ~ 1, five), 1, sigma2 = 4), by_five(1))
  expect_named(slrmle_score(origin), c("slope", "sigma2"))
  expect_equal(
    slrmle_loglik(slrmle(y ~ x, five_seconds), slope = 0:2),
    slrmle_loglik(slrmle(y ~ x, five), slope = 0:2)
  )
  expect_refusal(slrmle_loglik(origin, intercept = 1), "no intercept")
})

test_that("bad parameters are named", {
  expect_refusal(slrmle_score(fit, sigma2 = 0), "`sigma2` must be positive")
  expect_refusal(slrmle_loglik(fit, 1:2, 1:3), "`intercept`")
  expect_refusal(slrmle_score(fit, slope = 1:2), "`slope` must be one")
  expect_refusal(slrmle_loglik(lm(y ~ x, five)), "`fit`")
  expect_refusal(slrmle_test(fit), "to test")
})

test_that("the test's p-value is that of the nested F test", {
  full <- lm(mpg ~ wt + offset(drat), motors, weights = w)
  nulls <- list(
    list(list(slope = -5), mpg ~ offset(drat - 5 * wt)),
    list(list(intercept = 30), mpg ~ 0 + wt + offset(drat + 30)),
    list(list(36, -6), mpg ~ 0 + offset(drat + 36 - 6 * wt))
  )
  for (null in nulls) {
    test <- do.call(slrmle_test, c(list(fit), null[[1L]]))
    small <- lm(null[[2L]], motors, weights = w)
    expect_equal(test$p.value, anova(small, full)[2L, "Pr(>F)"])
    expect_equal(test$statistic[["LR"]], 2 * c(logLik(full) - logLik(small)))
  }
  expect_output(print(test), "LR = ")
})

test_that("a variance that is not positive has no likelihood", {
  expect_identical(slrmle_loglik(fit, sigma2 = c(-1, 0)), c(-Inf, -Inf))
  small <- slrmle(y ~ x, five)
  best <- optim(
    c(5, -3, 0.1),
    function(p) -slrmle_loglik(small, p[1L], p[2L], p[3L]),
    control = list(reltol = 1e-14, maxit = 5000L)
  )
  expect_equal(best$par, c(0.6, 0.8, 0.72), tolerance = 1e-5)
})

test_that("a line is judged exactly where its intercept has been rounded", {
  skip_if_not_installed("bit64")
  t <- bit64::as.integer64("1700000000000000000") + 1000L * five$x
  fit <- slrmle(t, t + as.integer(five$y - 3))
  errors <- five$y - 3
  expect_equal(slrmle_test(fit, 0, 1)$p.value, 0.216)
  expect_equal(
    slrmle_loglik(fit, 0, 1, 2),
    sum(dnorm(errors, 0, sqrt(2), TRUE))
  )
  expect_equal(
    slrmle_score(fit, 0, 1, 2),
    c(intercept = 0, slope = 4000, sigma2 = 0)
  )
})
