test_that("five seconds give the base data's results", {
  fit <- slrmle(y ~ x, five_seconds)
  base <- slrmle(y ~ x, five)
  expect_equal(slope_of(fit), 0.8, tolerance = 1e-15)
  expect_equal(sqrt(vcov(fit)[2L, 2L]), 0.3464101615)
  expect_equal(
    predict(fit, new_year + 6, se.fit = TRUE, interval = "prediction"),
    predict(base, 6, se.fit = TRUE, interval = "prediction"),
    tolerance = 1e-14
  )
})

test_that("integer64 keeps the digits that a double would lose", {
  skip_if_not_installed("bit64")
  for (origin in c("0", "1767225600000000001", "-9223372036854775000")) {
    origin <- bit64::as.integer64(origin)
    fit <- slrmle(origin + five$x, five$y)
    expect_equal(c(slope_of(fit), fit$sigma2), c(0.8, 0.72))
    expect_equal(predict(fit, origin + 6L), c("1" = 5.4))
    fit <- slrmle(five$x, origin + as.integer(five$y))
    expect_equal(c(slope_of(fit), fit$sigma2), c(0.8, 0.72))
  }
  data <- data.frame(x = bit64::as.integer64(c(1:4, NA)), y = five$y)
  expect_equal(slope_of(slrmle(y ~ x, data)), 1.1)
  expect_equal(slope_of(slrmle(y ~ x, data, subset = y != 4)), 1.1)
})

test_that("large integers do not overflow", {
  expect_equal(slope_of(slrmle(five$x * 50000L, as.integer(five$y))), 1.6e-5)
})

test_that("a compact sequence is read without being expanded", {
  y <- sin(1:5000)
  for (x in list(1:5000, 5000:1, -10:4989, as.double(1:5000))) {
    expect_identical(coef(slrmle(x, y)), coef(slrmle(x + 0, y)))
  }
  x <- 1:1e7
  before <- gc()["Vcells", "used"]
  expect_warning(slrmle(x, x), class = "slrmle_warning_exact")
  expect_lt(gc()["Vcells", "used"] - before, 1e6)
})

test_that("classed columns are fitted as their numbers", {
  columns <- list(
    as.Date("2026-01-01") + 1:5,
    as.difftime(1:5, units = "hours"),
    ts(1:5),
    matrix(1:5),
    I(1:5),
    array(1:5),
    c(a = 1, b = 2, c = 3, d = 4, e = 5),
    structure(1:5, labels = c(low = 1L), class = "labelled")
  )
  for (column in columns) {
    data <- five
    data$x <- column
    expect_equal(slope_of(slrmle(y ~ x, data)), 0.8)
    expect_equal(slope_of(slrmle(column, five$y)), 0.8)
    expect_equal(slope_of(slrmle(five$y, column)), 0.8)
  }
  expect_equal(slope_of(slrmle(as.POSIXlt(five_seconds$x), five$y)), 0.8)
  expect_equal(
    coef(slrmle(five$x > 2, five$y)),
    c("(Intercept)" = 2, x = 5 / 3)
  )
})

test_that("a units column is fitted and converted", {
  skip_if_not_installed("units")
  fit <- slrmle(units::as_units(1:5, "km"), five$y)
  expect_equal(predict(fit, units::as_units(6000, "m")), c("1" = 5.4))
})

test_that("only the levels of complete rows count", {
  data <- data.frame(x = c("a", "a", "b", "b", "c"), y = c(1, 3, 2, 5, NA))
  expect_equal(coef(slrmle(y ~ x, data)), c("(Intercept)" = 2, xb = 1.5))
  expect_refusal(slrmle(y ~ x, data[1:2, ]), "needs two levels")
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  expect_equal(coef(slrmle(y ~ x, data)), coef(lm(y ~ x, data)))
  expect_equal(coef(slrmle(y ~ I(y > 2), data)), coef(lm(y ~ I(y > 2), data)))
})

test_that("numbers read as text are refused by column and value", {
  for (culprit in c("1,5", "<0.1", "n/a")) {
    data <- data.frame(dose = c("1", "2", culprit, "4", "5"), y = five$y)
    pattern <- paste0("`dose`.*\"", culprit)
    expect_refusal(slrmle(y ~ dose, data), pattern)
    expect_refusal(slrmle(dose ~ y, data), pattern)
    expect_refusal(slrmle(y ~ log(dose), data), pattern)
    expect_refusal(slrmle(y ~ dose, data[c(1, 1, 3, 3), ]), pattern)
    data$dose <- factor(data$dose)
    expect_refusal(slrmle(y ~ dose, data), pattern)
  }
  expect_refusal(slrmle(as.character(1:5), five$y), "as.numeric")
})

test_that("values that a class declares missing are dropped", {
  skip_if_not_installed("haven")
  coded <- haven::labelled_spss(c(1, 2, 3, 4, 99), na_values = 99)
  data <- data.frame(x = coded, y = five$y, g = 1L)
  fits <- list(
    slrmle(y ~ x, data),
    slrmle(coded, five$y),
    slrmle_by(y ~ x, data, "g")[[1L]],
    slrmle_cols(data["x"], five$y)[[1L]],
    slrmle_roll(coded, five$y, Inf)[[5L]]
  )
  for (fit in fits) {
    expect_equal(slope_of(fit), 1.1)
  }
  expect_length(residuals(fits[[1L]]), 4L)
})

test_that("a period counts all its parts, in every role", {
  skip_if_not_installed("lubridate")
  data <- data.frame(five, g = 1L)
  data$p <- lubridate::seconds_to_period(40 * five$x)
  p <- data$p
  fits <- list(
    slrmle(y ~ p, data),
    slrmle(y ~ I(p), data),
    slrmle(p, five$y),
    slrmle(y ~ lubridate::period_to_seconds(p), data),
    slrmle_by(y ~ p, data, "g")[[1L]],
    slrmle_cols(data["p"], five$y)[[1L]],
    slrmle_roll(p, five$y, 5)[[5L]]
  )
  for (fit in fits) {
    expect_equal(slope_of(fit), 0.02)
    expect_equal(predict(fit, lubridate::minutes(4)), c("1" = 5.4))
  }
  expect_equal(slope_of(slrmle(p ~ y, data)), 32)
  expect_equal(slope_of(slrmle(y ~ as.numeric(p, "mins"), data)), 1.2)
  # Their seconds alone are 40, 20, 0, 40, 20.
  expect_equal(
    as.double(as.data.frame(slrmle_by(y ~ x, data, "p"))$p),
    40 * 1:5
  )
  fits <- slrmle_roll(five$x, five$y, lubridate::minutes(2), index = p)
  expect_equal(unname(nobs(fits)), c(1, 2, 3, 3, 3))
})

test_that("any class means what its as.double() and is.na() say", {
  registerS3method("as.double", "tenths", function(x, ...) unclass(x) / 10)
  registerS3method("is.na", "tenths", function(x) unclass(x) < 0)
  data <- list(
    x = structure(c(10, 20, 30, 40, -1), class = "tenths"),
    y = five$y
  )
  expect_equal(slope_of(slrmle(y ~ x, data)), 1.1)
  expect_equal(slope_of(slrmle(y ~ I(x / 2), data)), 2.2)
  expect_equal(slope_of(slrmle(data$y ~ I(data$x / 2))), 2.2)
})

test_that("a missing code is missing inside a term too", {
  skip_if_not_installed("haven")
  data <- five
  data$x <- haven::labelled_spss(c(1, 2, 3, 4, 99), na_values = 99)
  expect_equal(
    coef(slrmle(y ~ log(x), data)),
    coef(lm(y ~ log(x), five[1:4, ]))
  )
})

test_that("dates as text are told to become dates", {
  for (form in c("%Y-%m-%d", "%d/%m/%Y", "%d %b %Y", "%Y-%m-%d %H:%M:%S")) {
    text <- format(new_year + 86400 * 1:5, form)
    expect_refusal(slrmle(text, five$y), "as.Date\\(\\) or as.POSIXct")
  }
})

test_that("a period that moves a date follows the calendar", {
  skip_if_not_installed("lubridate")
  data <- data.frame(day = as.Date("2021-01-01") + 0:89, y = sin(1:90))
  month <- lubridate::period(1, "month")
  expect_identical(
    nobs(slrmle(y ~ day, data, subset = day >= as.Date("2021-03-01") - month)),
    59L
  )
  data <- data[1:5, ]
  data$step <- month * 1:5
  expect_equal(
    slope_of(slrmle(y ~ I(day + step), data)),
    slope_of(slrmle(data$day + data$step, data$y))
  )
})

test_that("a misspelt function is not blamed on the data", {
  data <- data.frame(five, text = format(new_year + 1:5))
  expect_refusal(slrmle(y ~ as.Dat(text), data), "as.Dat\"")
  expect_refusal(slrmle(y ~ sapply(x, log, base = "a"), data), "non-numeric")
})
