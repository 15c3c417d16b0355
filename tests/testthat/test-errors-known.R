test_that("known errors give the published fit of Pearson's points", {
  fit <- slrmle(y ~ x, pearson, errors = errors_known(sy))
  expect_digits(
    c(coef(fit), slope_se(fit), summary(fit)$chi_square, logLik(fit)),
    c("6.1001093", "-0.6108130", "0.0300874", "34.345207", "-11.681111")
  )
  expect_identical(deviance(fit), summary(fit)$chi_square)
  expect_equal(summary(fit)$reduced_chi_square, deviance(fit) / 8)
  expect_equal(summary(fit)$chi_square_p_value, 1 - pchisq(deviance(fit), 8))
  expect_equal(
    c(confint(fit, "x")),
    slope_of(fit) + qnorm(c(0.025, 0.975)) * slope_se(fit)
  )
  expect_length(fit$parameters, 0L)

  scatter <- update(fit, errors = errors_known(sy, scatter = TRUE))
  expect_digits(
    c(coef(scatter), scatter$parameters[["tau2"]], logLik(scatter)),
    c("5.7043489", "-0.5312516", "0.0518527", "-3.531068")
  )
  expect_equal(deviance(scatter), deviance(fit))
})

test_that("both agree with metafor", {
  skip_if_not_installed("metafor")
  for (seed in 1:4) {
    data <- errors_data(25L, seed)
    peer <- function(method) {
      control <- list(threshold = 1e-11, maxiter = 1000L)
      metafor::rma(
        y,
        sei = sy,
        mods = ~x,
        data = data,
        method = method,
        control = control
      )
    }
    known <- slrmle(y ~ x, data, errors = errors_known(sy))
    expect_relative(
      c(coef(known), vcov(known)),
      c(coef(peer("FE")), vcov(peer("FE"))),
      1e-9
    )
    scatter <- slrmle(y ~ x, data, errors = errors_known(sy, TRUE))
    theirs <- peer("ML")
    expect_relative(
      c(coef(scatter), scatter$parameters, logLik(scatter), deviance(scatter)),
      c(coef(theirs), theirs$tau2, logLik(theirs), theirs$QE),
      1e-8
    )
    restricted <- confint(peer("REML"), type = "PL", control = list(tol = 1e-9))
    expect_relative(confint(scatter, "tau2"), restricted$random[1L, 2:3], 1e-5)
  }
})

test_that("no value of tau2 has a higher likelihood", {
  withr::local_seed(1)
  grid <- c(0, exp(seq(-20, 15, 0.1)))
  shortfall <- replicate(150L, {
    n <- sample(4:12, 1L)
    x <- rnorm(n)
    sd <- exp(rnorm(n, 0, 2))
    y <- x + rt(n, 2) * sd
    fit <- slrmle(x, y, errors = errors_known(sd, scatter = TRUE))
    max(profile_over(outer(sd^2, grid, "+"), x, y, FALSE)) - logLik(fit)
  })
  expect_lt(max(shortfall), 1e-9)
})

test_that("known errors need no spare rows, and allow an exact line", {
  fit <- expect_silent(slrmle(1:2, c(3, 5), errors = errors_known(0.5)))
  expect_equal(unname(c(coef(fit), slope_se(fit))), c(1, 2, sqrt(0.5)))
  expect_identical(summary(fit)$chi_square_p_value, NA_real_)
  exact <- slrmle(1:5, 2 * (1:5), errors = errors_known(0.5, TRUE))
  expect_equal(slope_of(exact), 2)
  expect_gt(slope_se(exact), 0.01)
})

test_that("among many fits, a bad SD spoils only its own", {
  data <- transform(errors_data(30L), g = rep(1:3, each = 10L))
  y <- cbind(data$y, data$y)
  fit_all <- function(s) {
    sds <- cbind(s, data$sy, deparse.level = 0L)
    lapply(
      list(
        slrmle_by(y ~ x, cbind(data, s), "g", errors = errors_known(s)),
        slrmle_cols(data$x, y, errors = errors_known(sds)),
        slrmle_roll(data$x, data$y, 5, errors = errors_known(s))
      ),
      as.data.frame
    )
  }
  clean <- fit_all(data$sy)
  spoiled <- list(1L, 1L, 7:11)
  for (bad in c(0, -1, Inf)) {
    found <- fit_all(replace(data$sy, 7L, bad))
    for (i in 1:3) {
      at <- spoiled[[i]]
      expect_equal(found[[i]][-at, ], clean[[i]][-at, ])
      expect_identical(unique(found[[i]]$status[at]), "infinite value")
      expect_true(all(is.na(found[[i]]$slope[at])))
    }
  }
})

test_that("one computed SD serves a table or a group", {
  fits <- slrmle_by(mpg ~ wt, mtcars, "am", errors = errors_known(sd(mpg)))
  manual <- mtcars[mtcars$am == 1, ]
  given <- slrmle(mpg ~ wt, manual, errors = errors_known(sd(manual$mpg)))
  computed <- slrmle(mpg ~ wt, manual, errors = errors_known(sd(mpg)))
  expect_equal(vcov(fits[[2L]]), vcov(given))
  expect_equal(vcov(computed), vcov(given))
})

test_that("many fits standardise their residuals as one does", {
  fits <- slrmle_by(mpg ~ wt, mtcars, "am", errors = errors_known(drat))
  manual <- mtcars$am == 1
  one <- slrmle(mpg ~ wt, mtcars[manual, ], errors = errors_known(drat))
  expect_equal(rstandard(fits)[manual], rstandard(one))

  windows <- with(mtcars, slrmle_roll(wt, mpg, 9, errors = errors_known(drat)))
  before <- predict(windows[[19L]], mtcars$wt[20L], se.fit = TRUE)
  expect_equal(
    rstandard(windows, lag = 1)[[20L]],
    unname(mtcars$mpg[20L] - before$fit) /
      sqrt(mtcars$drat[20L]^2 + before$se.fit[[1L]]^2)
  )

  heavy <- slrmle_by(mpg ~ wt, mtcars, "am", errors = errors_t())
  expect_refusal(rstandard(heavy), "one fit at a time")
  skip_if_not_installed("broom")
  expect_equal(broom::augment(fits)$.std.resid, unname(rstandard(fits)))
  expect_equal(broom::augment(heavy)$.resid, unname(residuals(heavy)))
})
