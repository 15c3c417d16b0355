test_that("changing a data.table in place leaves its fits alone", {
  skip_if_not_installed("data.table")
  table <- data.table::data.table(x = c(1, 2, 3, 4, 5), y = five$y + 0)
  fits <- list(
    slrmle(y ~ x, table),
    slrmle(y ~ I(x), table),
    slrmle(table$x, table$y),
    slrmle(table$y ~ table$x),
    slrmle(table[["x"]], table[["y"]])
  )
  unseen <- with(table, slrmle(x, y))
  expected <- predict(slrmle(y ~ x, five))
  data.table::setorderv(table, "y")
  expect_refusal(predict(unseen), "changed in place")
  data.table::set(table, 1L, "x", 100)
  for (fit in fits) {
    expect_equal(predict(fit), expected)
  }
})

test_that("one cell changed in place is noticed", {
  skip_if_not_installed("data.table")
  data <- data.frame(x = sqrt(1:1000), y = sin(1:1000))
  fit <- slrmle(y ~ x, data)
  data.table::set(data, 2L, "y", 0)
  expect_refusal(predict(fit), "changed in place")
})

test_that("a fit copies no column", {
  data <- data.frame(x = sqrt(1:1e6), y = sin(1:1e6))
  before <- gc()["Vcells", "used"]
  fits <- list(slrmle(y ~ x, data), slrmle(y ~ 0 + x, data, weights = x))
  expect_lt(gc()["Vcells", "used"] - before, 1e5)
  expect_identical(nobs(fits[[2L]]), 1000000L)
})

test_that("a fit from a newer version asks for an update", {
  fit <- unclass(slrmle(y ~ x, five))
  fit$format <- newest_format + 1L
  expect_refusal(predict(structure(fit, class = "slrmle")), "newer version")
})
