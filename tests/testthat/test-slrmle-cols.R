test_that("each column's fit equals lm(), as x, as y and in pairs", {
  m <- as.matrix(motors[c("wt", "gappy", "hp")])
  other <- motors[c("mpg", "qsec", "drat")]
  one <- motors$disp
  w <- motors$w0
  each <- function(fit) lapply(1:3, fit)
  expect_lines(slrmle_cols(m, one), each(function(j) lm(one ~ m[, j])))
  expect_lines(
    slrmle_cols(one, m, w),
    each(function(j) lm(m[, j] ~ one, weights = w))
  )
  expect_lines(slrmle_cols(m, other), each(function(j) lm(other[[j]] ~ m[, j])))
  expect_identical(names(slrmle_cols(m, other)), names(other))
  expect_identical(names(slrmle_cols(m, other[1L])), colnames(m))
  expect_identical(as.data.frame(slrmle_cols(unname(m), one))$column, 1:3)
})

test_that("a missing value drops a row from its own column only", {
  y <- cbind(five$y, c(five$y[1:4], NA))
  storage.mode(y) <- "integer"
  expect_equal(unname(coef(slrmle_cols(five_seconds$x, y))[, 2L]), c(0.8, 1.1))
})

test_that("columns get the single fit's very bits, on any thread count", {
  withr::local_seed(1)
  for (rows in c(20L, 40000L)) {
    m <- matrix(rnorm(2e5), rows)
    y <- rnorm(rows)
    fits <- on_threads(2L, slrmle_cols(m, y))
    expect_identical(coef(fits), coef(on_threads(1L, slrmle_cols(m, y))))
    expect_identical(vcov(fits[[ncol(m)]]), vcov(slrmle(m[, ncol(m)], y)))
  }
})

test_that("series are fitted against their times", {
  fits <- slrmle_cols(time(EuStockMarkets), EuStockMarkets)
  expect_equal(
    unname(coef(fits)),
    unname(t(coef(lm(EuStockMarkets ~ time(EuStockMarkets)))))
  )
  expect_refusal(slrmle_cols(Nile, lag(Nile)), "different times")
})

test_that("mismatched shapes and text are refused", {
  expect_refusal(slrmle_cols(matrix(1:6, 3L), 1:4), "3 rows.*4")
  expect_refusal(slrmle_cols(matrix(1:6, 3L), matrix(1:9, 3L)), "2 columns.*3")
  expect_refusal(slrmle_cols(motors[c("wt", "box")], motors$mpg), "`box`")
  expect_refusal(slrmle_cols(cars, cars$dist, -cars$dist), "`weights` is -2")
  expect_length(slrmle_cols(matrix(0, 3L, 0L), 1:3), 0L)
})

test_that("labels stay when a data.table is renamed or reordered", {
  skip_if_not_installed("data.table")
  table <- data.table::as.data.table(mtcars[c("wt", "hp")])
  fits <- slrmle_cols(table, mtcars$mpg)
  data.table::setcolorder(table, c("hp", "wt"))
  data.table::setnames(table, "hp", "power")
  expect_identical(names(fits), c("wt", "hp"))
})
