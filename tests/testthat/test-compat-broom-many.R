skip_if_not_installed("broom")

test_that("tidy() gives intervals, and refuses what it would ignore", {
  fits <- slrmle_by(mpg ~ wt, mtcars, "cyl")
  table <- broom::tidy(fits, conf.int = TRUE, conf.level = 0.8)
  expected <- confint(lm(mpg ~ wt, mtcars, cyl == 8), level = 0.8)[2L, ]
  expect_equal(c(table$conf.low[3L], table$conf.high[3L]), unname(expected))
  expect_refusal(broom::tidy(fits, exponentiate = TRUE), "`exponentiate`")
})

test_that("augment() gives each group's rows what lm() gives them", {
  data <- replace(mtcars, cbind(1, 1), 500)
  fits <- slrmle_by(mpg ~ wt, data, "cyl")
  ours <- broom::augment(fits, se_fit = TRUE, interval = "confidence")
  single <- lm(mpg ~ wt, data[data$cyl == 6, ])
  theirs <- broom::augment(single, se_fit = TRUE, interval = "confidence")
  expect_equal(ours[ours$cyl == 6, names(theirs)], theirs, ignore_attr = TRUE)
  expect_identical(broom::augment(fits, data)$hp, data$hp)
  expect_equal(broom::augment(fits, newdata = data)$.resid, ours$.resid)
  expect_refusal(broom::augment(fits, data[1:3, ]), "3 rows")
})

test_that("augment() has a row for each cell of columns and windows", {
  y <- cbind(a = five$y, b = -five$y)
  fits <- slrmle_cols(five$x, y, model = TRUE)
  table <- broom::augment(fits)
  expect_identical(table$column, rep(c("a", "b"), each = 5L))
  expect_equal(table$.std.resid, c(rstandard(fits)))
  fits <- slrmle_roll(five_seconds$x, y, 3)
  table <- broom::augment(fits, lag = 1)
  expect_named(
    table,
    c("index", "column", "x", "y", ".fitted", ".resid", ".std.resid")
  )
  expect_identical(table$x, rep(five_seconds$x, 2L))
  expect_equal(table$.resid[10L], 4 / 3)
})
