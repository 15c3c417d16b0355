test_that("intervals equal lm()'s", {
  expect_like_lm(function(fit) {
    list(confint(fit), confint(fit, 1, level = 0.999))
  })
  expect_refusal(confint(slrmle(y ~ x, five), "z"), "`parm`")
})

test_that("the variance's interval comes from chi-square", {
  limits <- confint(slrmle(y ~ x, five), "sigma2", level = 0.9)
  expect_equal(c(limits), 3.6 / qchisq(c(0.95, 0.05), 3))
})

test_that("at a profile limit the likelihood has fallen by the quantile", {
  for (fit in list(
    slrmle(y ~ x, five),
    slrmle(mpg ~ wt, motors, weights = w)
  )) {
    limits <- confint(fit, method = "profile")
    at_limits <- c(
      slrmle_loglik(fit, intercept = limits[1L, ]),
      slrmle_loglik(fit, slope = limits[2L, ]),
      slrmle_loglik(fit, sigma2 = limits[3L, ])
    )
    expect_equal(2 * (c(logLik(fit)) - at_limits), rep(qchisq(0.95, 1), 6L))
    expect_output(print(limits), "asymptotic")
  }
})

test_that("the default intervals have their coverage at n = 5", {
  withr::local_seed(5)
  x <- c(1, 2, 4, 7, 8)
  w <- c(1, 2, 1, 4, 0.5)
  covers <- function(limits, truth) {
    limits[, 1L] <= truth & truth <= limits[, 2L]
  }
  trials <- 3000L
  covered <- replicate(trials, {
    fit <- slrmle(x, 1 + 2 * x + rnorm(5L, sd = 3 / sqrt(w)), w)
    new <- 1 + 2 * 6 + rnorm(1L, sd = 3 / sqrt(2))
    region <- slrmle_calibrate(fit, new, weights = 2)
    c(
      covers(confint(fit, 1:3), c(1, 2, 9)),
      covers(predict(fit, 6, interval = "confidence")[, -1L, drop = FALSE], 13),
      covers(
        predict(fit, 6, interval = "pred", weights = 2)[, -1L, drop = FALSE],
        new
      ),
      xor(
        covers(cbind(region$lower, region$upper), 6),
        region$region == "outside"
      ),
      slrmle_test(fit, 1, 2)$p.value > 0.05,
      profile = covers(confint(fit, 2L, method = "profile"), 2)
    )
  })
  rates <- rowMeans(covered)
  expect_lt(max(abs(rates[1:7] - 0.95)), 3.5 * sqrt(0.95 * 0.05 / trials))
  expect_lt(rates[[8L]], 0.9)
})
