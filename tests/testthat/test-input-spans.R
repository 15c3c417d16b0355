rows_in <- function(width, index, ...) {
  n <- length(index)
  nobs(slrmle_roll(sin(1:n), cos(1:n), width, index, ...))
}

test_that("months follow the calendar, and stop at a month's end", {
  days <- as.Date("2023-01-01") + 0:500
  at <- match(as.Date(c("2023-03-28", "2023-03-31", "2024-03-31")), days)
  expect_identical(rows_in("1 month", days)[at], c(28, 31, 31))
  expect_identical(rows_in("quarter", days)[at[3L]], 91)
  expect_identical(rows_in("1 year", days)[at[3L]], 366)
  expect_identical(rows_in("2 weeks", days), rows_in(14, days))
  expect_identical(
    rows_in("1 month", rep(days, each = 5L)),
    5 * rep(rows_in("1 month", days), each = 5L)
  )
})

test_that("periods equal lubridate's arithmetic, through changes of the clock", {
  skip_if_not_installed("lubridate")
  start <- as.POSIXct("2023-02-20", tz = "America/New_York")
  for (step in c(7 * 3600 + 1, 431)) {
    times <- start + step * seq_len(45 * 86400 / step)
    for (period in list(
      months(1),
      lubridate::days(1),
      lubridate::period("1m 2d")
    )) {
      ends <- lubridate::add_with_rollback(times, -period)
      known <- !is.na(ends)
      expected <- seq_along(times) -
        findInterval(ends[known], times)[cumsum(known)]
      expect_equal(rows_in(period, times)[known], expected[known])
    }
  }
  hours <- start + 3600 * 1:600
  expect_setequal(rows_in("1 day", hours)[-(1:24)], 23:24)
  expect_setequal(rows_in(lubridate::ddays(1), hours)[-(1:24)], 24)
  expect_setequal(rows_in("24 hours", hours)[-(1:24)], 24)
})

test_that("windows that begin out of order are still right", {
  times <- as.POSIXct("2023-02-25", tz = "UTC") + 3600 * 0:900
  fits <- slrmle_roll(sin(0:900), cos(0:900), "1 month", times)
  clock <- as.POSIXlt(times)
  at <- which(clock$mon == 2L & clock$mday >= 27L)
  ends <- ISOdatetime(
    2023,
    2,
    pmin(clock$mday[at], 28),
    clock$hour[at],
    0,
    0,
    "UTC"
  )
  members <- Map(
    function(i, end) which(times > end & times <= times[i]),
    at,
    as.list(ends)
  )
  expect_same_fits(fits, single_fits_of(members, sin(0:900), cos(0:900)), at)
})

test_that("a plain half-life is in the units of the width", {
  days <- as.Date("2023-01-01") + 0:99
  slopes <- function(width, halflife) {
    coef(slrmle_roll(
      sin(1:100),
      cos(3 * 1:100),
      width,
      days,
      halflife = halflife
    ))
  }
  expected <- slopes(56, 14)
  expect_equal(slopes("8 weeks", 2), expected)
  expect_equal(slopes(as.difftime(8, units = "weeks"), 2), expected)
  expect_equal(slopes(56, "2 weeks"), expected)
  expect_equal(slopes(56, as.difftime(336, units = "hours")), expected)
})

test_that("zoo and xts series keep their dates, and lend them to a span", {
  skip_if_not_installed("xts")
  days <- as.Date("2023-01-02") + c(0:4, 7:11, 14:18)
  for (make in list(zoo::zoo, xts::xts)) {
    x <- make(sin(1:15), days)
    y <- make(cbind(a = cos(1:15), b = 1:15), days)
    expect_equal(as.data.frame(slrmle_roll(x, y, 4))$index, rep(days, 2L))
    expect_identical(nobs(slrmle_roll(x, y[, "a"], "1 week")), rows_in(7, days))
    expect_refusal(slrmle_roll(make(1:15, days + 1), y, 4), "different times")
  }
})

test_that("monthly series take spans of months", {
  skip_if_not_installed("zoo")
  y <- zoo::zoo(sin(1:99), zoo::as.yearmon(1999 + 0:98 / 12))
  expect_identical(nobs(slrmle_roll(1:99, y, "1 year")), pmin(1:99, 12))
  expect_equal(
    coef(slrmle_roll(1:99, y, "8 months", halflife = 3)),
    coef(slrmle_roll(1:99, y, 8, min_obs = 2, halflife = 3))
  )
  expect_refusal(slrmle_roll(1:99, y, 8, halflife = "1 month"), "counts rows")
})

test_that("a span that cannot be used says why", {
  days <- as.Date("2023-01-01") + 0:4
  for (width in list(
    "3 moons",
    "-1 day",
    "0 days",
    "1.5 months",
    NA_character_
  )) {
    expect_refusal(rows_in(width, days), "such as \"90 mins\"")
  }
  expect_refusal(rows_in("1 month", 1:5), "needs an `index` with a unit")
  expect_refusal(rows_in("1 month", days - days[1L]), "Date or POSIXct")
  for (halflife in list(0, -1, NA, c(1, 2), TRUE)) {
    expect_refusal(rows_in(3, days, halflife = halflife), "`halflife` must be")
  }
})
