test_that("new durations are converted, whatever their class", {
  skip_if_not_installed("hms")
  skip_if_not_installed("lubridate")
  hours <- slrmle(as.difftime(1:5, units = "hours"), five$y)
  for (six in list(
    hms::hms(hours = 6),
    lubridate::hours(6),
    lubridate::dhours(6)
  )) {
    expect_equal(predict(hours, six), c("1" = 5.4))
  }
  minutes <- slrmle(lubridate::dminutes(1:5), five$y)
  expect_equal(predict(minutes, hms::hms(minutes = 6)), c("1" = 5.4))
  expect_equal(predict(minutes, 360), c("1" = 5.4))
  clock <- slrmle(hms::hms(hours = 1:5), five$y)
  expect_equal(predict(clock, as.difftime(6, units = "hours")), c("1" = 5.4))
})

test_that("an offset is put in the response's unit", {
  data <- data.frame(
    x = five$x,
    y = as.difftime(five$y, units = "hours"),
    z = as.difftime(30 * five$x, units = "mins"),
    g = 1L
  )
  fits <- list(
    slrmle(y ~ x + offset(z), data),
    slrmle(y ~ x, data, offset = z),
    slrmle_by(y ~ x, data, "g", offset = z)[[1L]]
  )
  for (fit in fits) {
    expect_equal(slope_of(fit), 0.3)
    expect_equal(predict(fit, data[5L, ]), c("5" = 4.6))
  }
  data$y <- new_year + 3600 * five$y
  expect_equal(slope_of(slrmle(y ~ x, data, offset = z)), 0.3 * 3600)
  expect_refusal(slrmle(y ~ x, data, offset = as.Date(y)), "Date.*POSIXct")
})

test_that("so is an offset with units, or both are named", {
  skip_if_not_installed("units")
  data <- data.frame(x = five$x, y = units::as_units(five$y, "km"))
  expect_equal(
    slope_of(slrmle(y ~ x, data, offset = units::as_units(500 * x, "m"))),
    0.3
  )
  expect_refusal(
    slrmle(y ~ x, data, offset = units::as_units(x, "kg")),
    "in kg.*in km"
  )
})

test_that("series of different times are refused in every interface", {
  skip_if_not_installed("xts")
  days <- as.Date("2026-01-01") + 1:5
  makers <- list(
    function(values, shift) ts(values, start = 2000 + shift),
    function(values, shift) zoo::zoo(values, days + shift),
    function(values, shift) xts::xts(values, days + shift)
  )
  fitters <- list(
    function(x, y) slrmle(x, y),
    function(x, y) slrmle(y ~ x),
    function(x, y) slrmle(y ~ I(x + 0)),
    function(x, y) slrmle_cols(x, y)[[1L]],
    function(x, y) slrmle_roll(x, y, 5)[[5L]]
  )
  for (make in makers) {
    y <- make(five$y, 0)
    for (fitter in fitters) {
      expect_equal(slope_of(fitter(make(five$x, 0), y)), 0.8)
      expect_refusal(fitter(make(five$x, 1), y), "different times. Align")
    }
    expect_refusal(slrmle(five$x, y, make(five$x, 1)), "`weights` and `y`")
  }
})
