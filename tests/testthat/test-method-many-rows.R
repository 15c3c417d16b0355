test_that("groups predict and standardise as their single fits do", {
  fits <- slrmle_by(mpg ~ gappy, motors, "cyl", weights = w0, offset = drat)
  new <- data.frame(cyl = c(8, 4, 5), gappy = 2:4, drat = 3)
  own <- predict(fits, se.fit = TRUE, interval = "prediction", level = 0.9)
  other <- predict(fits, new, interval = "prediction", weights = c(2, 3, 4))
  for (i in 1:2) {
    rows <- motors[motors$cyl == new$cyl[i], ]
    single <- lm(mpg ~ gappy, rows, weights = w0, offset = drat)
    used <- names(rstandard(single))
    expected <- suppressWarnings(
      predict(single, se.fit = TRUE, interval = "prediction", level = 0.9)
    )
    expect_equal(own$fit[used, ], expected$fit[used, ])
    expect_equal(own$se.fit[used], expected$se.fit[used])
    expect_equal(unique(own$df[used]), expected$df)
    expect_equal(rstandard(fits)[used], rstandard(single))
    expect_equal(
      other[i, ],
      predict(single, new[i, ], interval = "prediction", weights = i + 1)[1L, ]
    )
  }
  expect_true(all(is.na(other[3L, ])))
  expect_identical(unname(which(is.na(rstandard(fits)))), c(2L, 3L, 11L, 20L))
})

test_that("a row of extreme leverage keeps its standardised residual", {
  x <- c(five$x, 1e9)
  y <- c(five$y, 3)
  expected <- unname(rstandard(slrmle(x, y)))
  fits <- slrmle_by(y ~ x, data.frame(x, y, g = 1), "g")
  expect_equal(unname(rstandard(fits)), expected)
  expect_equal(
    rstandard(slrmle_cols(x, cbind(y, y), model = TRUE))[, 2L],
    expected
  )
  expect_equal(rstandard(slrmle_roll(x, y, 6))[6L], expected[6L])
  expect_identical(rstandard(slrmle_roll(x, 2 * x, 3))[3:6], rep(NaN, 4L))
  expect_identical(rstandard(slrmle_roll(x, y, 2))[-1L], rep(NaN, 5L))
})

test_that("columns give a matrix, and intervals an array", {
  y <- as.matrix(motors[c("mpg", "gappy")])
  fits <- slrmle_cols(motors$hp, y, model = TRUE)
  single <- lm(gappy ~ hp, motors, na.action = na.exclude)
  expect_equal(residuals(fits)[, "gappy"], residuals(single))
  expect_equal(rstandard(fits)[, "gappy"], rstandard(single))
  expect_equal(fitted(fits) + residuals(fits), y)
  expected <- predict(
    single,
    data.frame(hp = c(a = 1, b = 2)),
    TRUE,
    interval = "conf"
  )
  for (each in list(fits, fits[1:2])) {
    for (new in list(c(a = 1, b = 2), cbind(9, c(a = 1, b = 2)))) {
      ours <- predict(each, new, se.fit = TRUE, interval = "confidence")
      expect_equal(ours$fit[, "gappy", ], expected$fit)
      expect_equal(ours$se.fit[, "gappy"], expected$se.fit)
    }
  }
  expect_refusal(fitted(slrmle_cols(motors$hp, y)), "`model = TRUE`")
  expect_refusal(predict(fits, diag(3)), "one for each fit")
  expect_refusal(predict(fits, y[, 2:1]), "another order")
  expect_refusal(residuals(fits[[1]]), "residuals\\(fits\\)")
})

test_that("a window's own row and its forecast keep their digits", {
  fits <- slrmle_roll(five_seconds$x, five$y, 3)
  expect_equal(residuals(fits)[5L], -2 / 3, tolerance = 1e-14)
  expect_equal(residuals(fits, lag = 1)[5L], -4 / 3, tolerance = 1e-14)
  expect_equal(fitted(fits, lag = 1), c(NA, NA, NA, 3, 16 / 3))
  expect_equal(predict(fits, new_year + 6)[5L], 17 / 3)
  origin <- slrmle_roll(five$x, five$y, 3, intercept = FALSE)
  expect_equal(coef(origin)[[5L, 2L]], 0.92)
  expect_refusal(residuals(fits, lag = 2), "from 0 to 1")
  expect_refusal(residuals(slrmle_cols(1:5, five$y), lag = 1), "slrmle_roll")
})

test_that("a lagged row takes its group's previous distinct index", {
  fits <- with(panel, slrmle_roll(x, y, 60, day, 5, w, by = firm))
  members <- window_members(60, panel$day, panel$id)
  forecasts <- predict(fits, interval = "prediction", lag = 1)
  z <- rstandard(fits, lag = 1)
  own <- rstandard(fits)
  for (i in Filter(function(i) !is.na(z[i]), seq(100, 900, by = 31))) {
    earlier <- which(panel$id == panel$id[i] & panel$day < panel$day[i])
    single <- slrmle(y ~ x, panel[members[[max(earlier)]], ], weights = w)
    expected <- predict(single, panel[i, ], interval = "pred", weights = ~w)[
      1L,
    ]
    expect_equal(forecasts[i, ], expected)
    se <- (expected[["upr"]] - expected[["fit"]]) /
      qt(0.975, df.residual(single))
    expect_equal(z[i], (panel$y[i] - expected[["fit"]]) / se)
    single <- slrmle(y ~ x, panel[members[[i]], ], weights = w)
    expect_equal(own[i], rstandard(single)[[as.character(i)]])
  }
  expect_gt(sum(!is.na(z)), 800)
})
