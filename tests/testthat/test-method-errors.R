test_that("each model prints what it found", {
  expect_snapshot({
    errors_known(sy, scatter = TRUE)
    summary(
      slrmle(y ~ x, pearson, errors = errors_known(sy)),
      correlation = TRUE
    )
    slrmle(y ~ x, pearson, errors = errors_known(sy, scatter = TRUE))
    slrmle(y ~ x, pearson, errors = errors_xy(sx, sy))
    slrmle(y ~ x, pearson, errors = errors_deming())
    summary(slrmle(level ~ year, lake, errors = errors_ar1(year)))
    slrmle(dist ~ speed, cars, errors = errors_proportional())
    slrmle(dist ~ speed, cars, weights = speed, errors = errors_t())
    slrmle(pmax(dist, 20) ~ speed, cars, errors = errors_censored(dist <= 20))
  })
})

test_that("plots show bars and limits, and diagnose under the model", {
  scene <- function(name, fit) {
    get(paste0(name, "_scene"), asNamespace("slrmle"))(
      slrmle:::open_any(fit),
      0.95
    )
  }
  bars <- scene("line", slrmle(y ~ x, pearson, errors = errors_xy(sx, sy)))
  expect_equal(
    bars$layers$bars[c("sd_x", "sd_y")],
    list(sd_x = pearson$sx, sd_y = pearson$sy)
  )
  expect_equal(bars$x$limits[2L], 8.4)
  expect_null(bars$layers$prediction)

  data <- errors_data()
  censored <- fit_case(error_cases$censored, data)
  expect_equal(scene("line", censored)$layers$points$side, data$high - data$low)

  growing <- slrmle(dist ~ speed, cars, errors = errors_proportional())
  band <- scene("line", growing)$layers$prediction
  expect_equal(
    band$upper,
    unname(predict(growing, band$x, interval = "prediction")[, "upr"])
  )
  expect_equal(
    scene("linearity", growing)$layers$points$y,
    unname(rstandard(growing))
  )

  shuffled <- lake[withr::with_seed(1, sample(98L)), ]
  serial <- slrmle(level ~ year, shuffled, errors = errors_ar1(year))
  ordered <- slrmle(level ~ year, lake, errors = errors_ar1())
  lags <- scene("independence", serial)$layers$points$y
  expect_equal(lags, scene("independence", ordered)$layers$points$y)
  expect_lt(lags[1L], 0.25)

  withr::local_pdf(NULL)
  every <- c(
    "fit",
    "linearity",
    "normality",
    "variance",
    "independence",
    "likelihood"
  )
  for_each_case(function(case, name) {
    expect_silent(plot(fit_case(case, data), every))
    expect_silent(plot(fit_case(case, data, y ~ 0 + x), c("fit", "likelihood")))
  })
})

test_that("with errors in x, residuals show no trend if the model holds", {
  withr::local_seed(1)
  true <- rnorm(2000L)
  data <- data.frame(x = true + rnorm(2000L), y = true + rnorm(2000L))
  for (errors in list(errors_deming(), errors_xy(1, 1))) {
    fit <- slrmle(y ~ x, data, errors = errors)
    points <- linearity_scene(open_any(fit), 0.95)$layers$points
    expect_lt(abs(cor(points$x, points$y)), 0.01)
    expect_refusal(simulate(fit), "x is random too")
  }
  expect_refusal(plot(fit, which = 1), "linearity")
})
