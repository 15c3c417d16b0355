test_that("every kind of subset picks lm()'s rows", {
  subsets <- alist(
    gappy > 3,
    c(TRUE, FALSE),
    c(5, 1, 1, 9, 40, NA),
    -(1:4),
    c("Valiant", "Fiat 128", "Merc 230", "Volvo 142E"),
    which(hp > 100),
    NULL
  )
  for (data in list(motors, `row.names<-`(motors, NULL))) {
    for (subset in subsets[if (.row_names_info(data) < 0L) -5L else TRUE]) {
      arguments <- list(mpg ~ wt, data, subset = subset, na.action = na.exclude)
      theirs <- do.call(lm, arguments)
      ours <- do.call(slrmle, arguments)
      expect_equal(residuals(ours), residuals(theirs))
      expect_equal(row.names(model.frame(ours)), row.names(model.frame(theirs)))
      data$one <- 1L
      fits <- do.call(slrmle_by, list(mpg ~ wt, data, "one", subset = subset))
      expect_equal(coef(fits[[1L]]), coef(theirs))
    }
  }
})

test_that("a subset that cannot have been meant is refused", {
  for (subset in list(rep(TRUE, 30L), rep(TRUE, 33L), factor(1:32), list(1))) {
    expect_refusal(slrmle(mpg ~ wt, mtcars, subset = subset), "`subset` must")
    expect_refusal(
      slrmle_by(mpg ~ wt, mtcars, "am", subset = subset),
      "`subset` must"
    )
  }
})

test_that("an expression that reads no column is evaluated once", {
  count <- 0
  next_rows <- function() seq_len(4L) + (count <<- count + 1) - 1
  expect_equal(slope_of(slrmle(y ~ x, five, subset = next_rows())), 1.1)
  slrmle_by(y ~ x, cbind(five, g = 1), "g", subset = next_rows())
  expect_identical(count, 2)
})
