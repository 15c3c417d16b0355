huron <- slrmle(level ~ year, lake, errors = errors_ar1())

test_that("Lake Huron gives the reference fit, and loses its false certainty", {
  expect_digits(
    c(coef(huron), huron$parameters, logLik(huron)),
    c("618.29379", "-0.02038447", "1.28576", "0.783475", "-105.22507")
  )
  expect_gt(coef(summary(huron))[2L, 4L], 0.05)
  expect_identical(
    confint(huron, c("rho", "sigma2"))[, 2L],
    c(rho = 1, sigma2 = Inf)
  )
})

test_that("it agrees with nlme, at even and uneven times", {
  skip_if_not_installed("nlme")
  for (seed in 1:3) {
    data <- transform(errors_data(60L, seed), row = 1:60)[-c(7L, 20L, 21L), ]
    peers <- list(
      row = nlme::corAR1(0.3, ~row),
      time = nlme::corCAR1(form = ~time)
    )
    for (name in names(peers)) {
      fit <- slrmle(y ~ x, data, errors = errors_ar1(data[[name]]))
      theirs <- nlme::gls(y ~ x, data, peers[[name]], method = "ML")
      expect_equal(coef(fit), coef(theirs), tolerance = 1e-5)
      expect_equal(c(logLik(fit)), c(logLik(theirs)), tolerance = 1e-9)
      restricted <- nlme::gls(y ~ x, data, peers[[name]], method = "REML")
      expect_equal(vcov(fit), vcov(restricted), tolerance = 1e-4)
      expect_equal(sigma(fit), sigma(restricted), tolerance = 1e-5)
    }
  }
})

test_that("no value of rho has a higher likelihood", {
  withr::local_seed(3)
  shortfall <- replicate(80L, {
    n <- sample(6:15, 1L)
    time <- if (runif(1L) < 0.5) {
      cumsum(rexp(n))
    } else {
      cumsum(c(rep(1, n - 2L), 2, 3))
    }
    y <- rnorm(n) + cumsum(rnorm(n)) * rbinom(1L, 1L, 0.5)
    fit <- slrmle(rnorm(n), y, errors = errors_ar1(time))
    rho <- c(tanh(seq(-4, 4, 0.05)), exp(-exp(seq(0, 6, 0.1))))
    max(slrmle_loglik(fit, rho = rho)) - logLik(fit)
  })
  expect_lt(max(shortfall), 1e-9)
})

test_that("rows may be in any order, and times of any class", {
  shuffled <- lake[withr::with_seed(1, sample(98L)), ]
  times <- alist(year, as.Date("2020-01-01") + 7 * year, new_year + year / 10)
  for (time in times) {
    fit <- eval(bquote(slrmle(
      level ~ year,
      shuffled,
      errors = errors_ar1(.(time))
    )))
    expect_equal(c(coef(fit), fit$parameters), c(coef(huron), huron$parameters))
    expect_equal(rstandard(fit)[rownames(lake)], rstandard(huron))
  }
  weekly <- update(huron, errors = errors_ar1(as.Date("2020-01-01") + 7 * year))
  expect_output(print(weekly), "Step: +7 days")
  skip_if_not_installed("bit64")
  ticks <- bit64::as.integer64("1700000000000000001") + 1:98
  expect_equal(
    update(huron, errors = errors_ar1(ticks))$parameters,
    huron$parameters
  )
})

test_that("a dropped row leaves a gap, however it is dropped", {
  gappy <- transform(lake, level = replace(level, c(5L, 40:60), NA))
  timed <- slrmle(level ~ year, na.omit(gappy), errors = errors_ar1(year))
  for (action in list(na.omit, na.exclude, function(frame) na.omit(frame))) {
    fit <- slrmle(
      level ~ year,
      gappy,
      na.action = action,
      errors = errors_ar1()
    )
    expect_equal(c(coef(fit), fit$parameters), c(coef(timed), timed$parameters))
    expect_equal(c(na.omit(rstandard(fit))), rstandard(timed))
  }
})

test_that("rho is negative only in whole steps", {
  y <- rep(c(1, -1), 15L) + errors_data(30L)$r
  rho <- function(time) {
    slrmle(1:30, y, errors = errors_ar1(time))$parameters[["rho"]]
  }
  expect_lt(rho(seq(0.1, 3, 0.1)), -0.8)
  expect_identical(rho(c(1:29, 30.5)), 0)
  expect_refusal(rho(c(1, 1:29)), "tied values")
  expect_refusal(rho(c(1:29, Inf)), "`time` is Inf in row 30")
})

test_that("forecasts use the last residual", {
  theirs <- arima(lake$level, c(1L, 0L, 0L), xreg = lake$year, method = "ML")
  expected <- predict(theirs, 5L, newxreg = 1973:1977)
  forecast <- function(fit, rows) {
    predict(fit, rows, interval = "prediction")
  }
  ahead <- forecast(huron, 1973:1977)
  expect_equal(unname(ahead[, "fit"]), c(expected$pred), tolerance = 1e-6)
  stretch <- (ahead[, "upr"] - ahead[, "fit"]) / (qnorm(0.975) * c(expected$se))
  expect_true(all(stretch > 1 & stretch < 1.5))
  timed <- update(huron, errors = errors_ar1(year))
  expect_equal(forecast(timed, 1973:1977), ahead)
  expect_equal(c(forecast(huron, 1977)), unname(ahead[5L, ]))
  expect_equal(forecast(huron, 1900)[, "fit"], predict(huron, 1900)[[1L]])
  expect_equal(forecast(update(huron, model = FALSE), 1973:1977), ahead)

  data <- transform(errors_data(), y = replace(y, 40L, NA))
  fit <- slrmle(y ~ x, data, errors = errors_ar1())
  carried <- forecast(fit, c(3, 1))[, "fit"] - predict(fit, c(3, 1))
  expect_equal(
    unname(carried),
    residuals(fit)[["39"]] * fit$parameters[["rho"]]^(2:3)
  )
})

test_that("a long random walk and a smooth curve are fitted", {
  withr::local_seed(4)
  x <- 1:20000
  for (y in list(cumsum(rnorm(20000L)), (x / 1000)^2)) {
    fit <- slrmle(x, y, errors = errors_ar1())
    rho <- 1 - (1 - fit$parameters[["rho"]]) * c(0.9, 1.1)
    expect_true(all(slrmle_loglik(fit, rho = rho) < c(logLik(fit))))
    expect_gt(slope_se(fit), slope_se(slrmle(x, y)))
  }
})

test_that("a forecast asks for `time` where x does not count the steps", {
  forecast <- function(data, years, errors = errors_ar1()) {
    fit <- slrmle(level ~ year, data, errors = errors)
    predict(fit, years, interval = "prediction")[, "fit"] - predict(fit, years)
  }
  expect_refusal(forecast(lake[-50L, ], c(1980, 1973)), "rises unevenly")
  expect_equal(unname(forecast(lake[-50L, ], c(1900, 1950))), c(0, 0))
  expect_refusal(forecast(lake[98:1, ], 1973), "`year` falls")
  expect_equal(
    forecast(lake[98:1, ], 1973, errors_ar1(year)),
    forecast(lake, 1973)
  )
})

test_that("print() says when rho cannot be negative", {
  withr::local_seed(1)
  data <- data.frame(
    day = seq(as.Date("2000-01-01"), by = "month", length.out = 98L),
    y = c(arima.sim(list(ar = -0.7), 98L))
  )
  fit <- slrmle(y ~ day, data, errors = errors_ar1(day))
  expect_output(print(fit), "rho is held at 0")
  expect_no_match(capture.output(update(fit, errors = errors_ar1())), "Bound")
})
