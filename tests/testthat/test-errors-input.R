test_that("columns are found as weights are, from wherever the model was made", {
  expected <- coef(slrmle(y ~ x, pearson, errors = errors_known(sy, TRUE)))
  made_in_function <- function(factor) {
    halve <- function(values) values / 2
    errors_known(halve(sy * factor), TRUE)
  }
  passing_on <- function(given) errors_known(given, TRUE)
  stored <- errors_known(sy, TRUE)
  fits <- list(
    slrmle(y ~ x, pearson, errors = stored),
    slrmle(y ~ x, pearson, errors = made_in_function(2)),
    slrmle(y ~ x, pearson, errors = passing_on(pearson$sy)),
    slrmle(y ~ x, as.list(pearson), errors = stored),
    slrmle(y ~ x, list2env(pearson), errors = stored),
    slrmle(y ~ x, as.matrix(pearson), errors = stored),
    with(pearson, slrmle(y ~ x, errors = errors_known(sy, TRUE))),
    slrmle(pearson$x, pearson$y, errors = errors_known(pearson$sy, TRUE)),
    do.call(slrmle, list(y ~ x, pearson, errors = stored))
  )
  for (fit in fits) {
    expect_equal(coef(fit), expected)
  }
  expect_equal(
    predict(fits[[2L]], data.frame(x = 1, sy = 2), interval = "prediction"),
    predict(fits[[1L]], data.frame(x = 1, sy = 2), interval = "prediction")
  )
})

test_that("a missing value in a model's column drops its row, and subset applies", {
  data <- errors_data()
  gappy <- data
  gappy[40L, c("sy", "to", "time", "low")] <- NA
  for (case in error_cases[c(
    "known",
    "scatter",
    "proportional",
    "timed",
    "censored",
    "xy"
  )]) {
    expected <- fit_case(case, data[-40L, ])
    padded <- fit_case(case, gappy, na.action = na.exclude)
    expect_equal(rstandard(padded), c(rstandard(expected), "40" = NA))
    expect_equal(coef(fit_case(case, data, subset = -40L)), coef(expected))
    vectors <- eval(bquote(slrmle(x, y, errors = .(case$errors))), gappy)
    expect_equal(residuals(vectors), residuals(expected))
    expect_refusal(fit_case(case, gappy, na.action = na.fail), "missing values")
  }
})

test_that("an optional column may be passed on as NULL", {
  passing_on <- function(model, given = NULL) {
    slrmle(dist ~ speed, cars, errors = model(given))$parameters
  }
  for (model in list(errors_ar1, errors_proportional)) {
    expect_identical(
      passing_on(model),
      slrmle(dist ~ speed, cars, errors = model())$parameters
    )
  }
})

test_that("an unusable value is named with its row", {
  for (bad in c(0, -1, Inf)) {
    data <- transform(pearson, sy = replace(sy, 4L, bad))
    message <- paste0("` is ", bad, " in row 4. It must be positive")
    for (case in error_cases[c("known", "scatter")]) {
      expect_refusal(fit_case(case, data), paste0("`sd", message))
      expect_identical(
        nobs(fit_case(case, transform(data, y = replace(y, 4L, NA)))),
        9L
      )
    }
    expect_refusal(
      slrmle(y ~ x, data, errors = errors_xy(sy, sx)),
      paste0("`sd_x", message)
    )
    expect_refusal(
      slrmle(y ~ x, data, errors = errors_known(bad)),
      "must be positive"
    )
  }
  fit <- function(errors, ...) slrmle(y ~ x, pearson, errors = errors, ...)
  expect_refusal(fit(errors_xy(sx, sy, 1)), "`cor` is 1")
  expect_refusal(fit(errors_known(1:3)), "`sd` has 3 rows")
  expect_refusal(fit(errors_known(absent)), "no column `absent`")
  expect_refusal(fit(errors_known(NA)), "no complete rows")
  expect_refusal(fit(errors_known(as.character(sy))), "`sd`")
  expect_refusal(fit(errors_known(sy), weights = sx), "takes no `weights`")
  expect_refusal(fit(errors_xy(sx, sy), weights = sx), "takes no `weights`")
  expect_refusal(fit(errors_known(NULL)), "`sd` must be a vector")
  expect_refusal(
    fit(errors_known(if (any(sy < 0)) sy)),
    "`sd` must be a vector"
  )
  expect_refusal(fit(errors_known(~ sx[0])), "`sd`")
  expect_refusal(fit(errors_known(sd)), "no column `sd`")
  expect_refusal(fit(errors_censored(y < 3, NULL)), "`above` must be a vector")
  expect_refusal(fit(errors_known("sy")), "without quotes: `sd = sy`")
  expect_refusal(fit(errors_t), "`errors` must be a call such as")
  expect_refusal(fit("t"), "`errors` must be a call such as")
  expect_refusal(errors_known(), "needs `sd`")
  expect_refusal(errors_xy(1), "needs `sd_y`")
  expect_refusal(
    slrmle(y ~ 1, pearson, errors = errors_deming()),
    "needs a predictor"
  )
})

test_that("degenerate rows are an error that says why", {
  data <- errors_data()
  for_each_case(function(case, name) {
    expect_refusal(fit_case(case, data[1L, ]), "too few complete rows")
    expect_refusal(fit_case(case, data[0L, ]), "no complete rows")
    expect_refusal(fit_case(case, transform(data, x = 3)), "`x` is constant")
    expect_refusal(
      fit_case(case, transform(data, y = 1 / (x - x[2L]))),
      "`y` is Inf in row 2"
    )
    if (!name %in% c("known", "xy")) {
      expect_refusal(fit_case(case, data[1:2, ]), "too few complete rows")
    }
    if (case$weighs) {
      expect_refusal(
        fit_case(case, transform(data, y = x / 3)),
        "lie on a line"
      )
      expect_refusal(fit_case(case, data, weights = -w), "`weights` is -")
    }
  })
})

test_that("an SD is converted to its variable's unit", {
  hours <- function(values) as.difftime(values, units = "hours")
  minutes <- function(values) as.difftime(60 * values, units = "mins")
  data <- transform(
    pearson,
    y = hours(y),
    sy = minutes(sy),
    x = new_year + 3600 * x,
    sx = minutes(sx)
  )
  expected <- slrmle(y ~ x, pearson, errors = errors_xy(sx, sy))
  fit <- slrmle(y ~ x, data, errors = errors_xy(sx, sy))
  expect_equal(deviance(fit), deviance(expected))
  expect_equal(
    predict(fit, data[3L, ], interval = "prediction"),
    predict(expected, pearson[3L, ], interval = "prediction")
  )
})

test_that("a fit without rows lets go of what only a prediction would need", {
  fit <- local({
    ballast <- runif(1e4)
    halve <- function(values) values / 2
    slrmle(y ~ x, pearson, model = FALSE, errors = errors_known(halve(sy)))
  })
  expect_lt(length(serialize(fit, NULL)), 5000)
  expect_refusal(predict(fit, pearson, interval = "prediction"), "pred.var")
})

test_that("a fit without rows is small, and keeps all that needs none", {
  data <- errors_data(2000L)
  for_each_case(function(case, name) {
    whole <- fit_case(case, data)
    fit <- unserialize(serialize(fit_case(case, data, model = FALSE), NULL))
    expect_lt(length(serialize(fit, NULL)), 5000, label = name)
    found <- function(fit) {
      list(
        confint(fit),
        vcov(fit, type = "mle"),
        fit$parameters,
        AIC(fit),
        predict(fit, data[1:2, ], interval = "prediction"),
        capture.output(fit)
      )
    }
    expect_identical(found(fit), found(whole))
    if (name %in% c("known", "deming")) {
      expect_identical(
        slrmle_loglik(fit, slope = 1),
        slrmle_loglik(whole, slope = 1)
      )
    } else {
      expect_refusal(slrmle_loglik(fit, slope = 1), "needs the rows")
    }
  })
})

test_that("a constructor keeps the values that its variables had", {
  slope_variance <- function(errors) {
    vcov(slrmle(dist ~ speed, cars, errors = errors))[4L]
  }
  models <- list()
  for (v in c(2, 20)) {
    grow <- if (v == 2) sqrt else log
    models <- c(models, list(errors_known(v), errors_known(v * grow(speed))))
  }
  expected <- list(
    errors_known(2),
    errors_known(2 * sqrt(speed)),
    errors_known(20),
    errors_known(20 * log(speed))
  )
  expect_equal(lapply(models, slope_variance), lapply(expected, slope_variance))
})

test_that("a label cannot have errors in x", {
  data <- transform(cars, f = gl(2L, 25L), fast = speed > 15)
  for (errors in list(errors_deming(), errors_xy(1, 1))) {
    expect_refusal(slrmle(dist ~ f, data, errors = errors), "is a label")
    expect_refusal(slrmle(dist ~ fast, data, errors = errors), "is a label")
    expect_refusal(slrmle_cols(data$fast, cars, errors = errors), "is a label")
  }
})
