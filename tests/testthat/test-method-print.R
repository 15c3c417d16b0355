test_that("printing shows the equation, variances, likelihood and rows", {
  withr::local_options(digits = 7L)
  expect_snapshot({
    slrmle(dist ~ speed, cars)
    slrmle(y ~ x, five_seconds)
    slrmle(mpg ~ gappy, motors, weights = w0)
    slrmle(log(mpg) ~ 0 + I(1 / hp) + offset(drat), motors)
    slrmle(mpg ~ box, motors)
    slrmle(as.Date("2026-01-01") + 1:5, 1e9 - five$y)
    slrmle(Employed ~ Year, longley)
    slrmle(y ~ 1, five)
  })
})

test_that("printing counts the dropped rows", {
  expect_output(print(slrmle(1:5, c(1, 3, 2, 5, NA))), "4 used, 1 dropped")
})
