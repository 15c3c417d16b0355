test_that("as_lm() equals the lm() of the same call", {
  for_each_model(function(ours, theirs, label) {
    expect_equal(
      unclass(as_lm(ours))[names(theirs)],
      unclass(theirs),
      tolerance = 1e-9,
      info = label
    )
  })
})

test_that("as_lm() keeps the slope on timestamps", {
  table <- coef(summary(as_lm(slrmle(y ~ x, five_seconds))))
  expect_equal(unname(table["x", 1:2]), c(0.8, 0.3464101615))
})

test_that("other packages see the constants of the fit", {
  k <- 2
  fit <- slrmle(y ~ I(x / k), five)
  k <- 5
  expect_equal(predict(as_lm(fit), data.frame(x = 6)), c("1" = 5.4))
})
