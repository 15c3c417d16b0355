test_that("a fit without rows is small, and predicts after being saved", {
  make <- function() {
    k <- 2
    data <- data.frame(x = rep(five$x, 2000L), y = five$y)
    list(
      slrmle(y ~ x, data, model = FALSE),
      slrmle(y ~ I(x / k), data, weights = x * 0 + 1, model = FALSE),
      slrmle(y ~ poly(x, 1), data, model = FALSE),
      do.call(slrmle, list(y ~ scale(x), data, model = FALSE)),
      do.call(slrmle, list(data$x, data$y, model = FALSE))
    )
  }
  for (fit in make()) {
    bytes <- serialize(fit, NULL)
    expect_lt(length(bytes), 5000)
    expect_equal(predict(unserialize(bytes), 6), c("1" = 5.4))
    expect_refusal(predict(fit), "model = TRUE")
  }
})

test_that("what a fit without rows could not keep is refused by name", {
  halve <- function(x) x / 2
  lookup <- sqrt(1:1000)
  expect_refusal(slrmle(y ~ halve(x), five, model = FALSE), "`halve`")
  expect_refusal(slrmle(y ~ sapply(x, halve), five, model = FALSE), "`halve`")
  expect_refusal(slrmle(y ~ I(lookup[x]), five, model = FALSE), "`lookup`")
})

test_that("no complete rows give a fit of none, for combining", {
  expect_warning(
    fit <- slrmle(y ~ x, five[0L, ], model = FALSE),
    "no complete rows"
  )
  expect_identical(nobs(fit), 0L)
  expect_identical(coef(fit), c("(Intercept)" = NA_real_, x = NA_real_))
  expect_output(print(fit), "0 used")
})
