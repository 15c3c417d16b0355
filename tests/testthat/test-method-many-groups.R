fits <- slrmle_by(mpg ~ gappy, motors, c("gears", "box"), weights = w)
cells <- transform(motors, cell = interaction(gears, box, drop = TRUE))

test_that("fitted values and residuals come in the original order", {
  whole <- lm(mpg ~ gappy * cell, cells, weights = w, na.action = na.exclude)
  expect_equal(fitted(fits), fitted(whole))
  expect_equal(residuals(fits), residuals(whole))
  expect_refusal(fitted(fits[1:2]), "did not keep")
  expect_refusal(fitted(slrmle_cols(cars, cars$dist)), "`model = TRUE`")
})

test_that("predictions are matched by key, with NA for an unseen one", {
  new <- data.frame(
    gears = c("5", "3", "3", "9"),
    box = factor(c("manual", "automatic", "manual", NA)),
    gappy = 3
  )
  expected <- c(
    predict(fits[["5:manual"]], 3),
    predict(fits[["3:automatic"]], 3),
    NA,
    NA
  )
  expect_equal(unname(predict(fits, new)), unname(expected))
  expect_refusal(predict(fits, new[-1L]), "`gears`")
  expect_refusal(predict(fits, transform(new, gears = 5)), "`gears` was factor")
  missing_key <- slrmle_by(y ~ x, cbind(five_seconds, g = NaN), "g")
  expect_equal(
    predict(missing_key, data.frame(g = NA, x = new_year + 6)),
    c("1" = 5.4)
  )
})

test_that("anova() equals the nested lm() fits, degenerate groups included", {
  numbers <- function(table) unname(as.matrix(table))
  for (key in c("cyl", "carb")) {
    data <- transform(motors, g = factor(motors[[key]]))
    nested <- lapply(
      c(mpg ~ gappy, mpg ~ gappy + g, mpg ~ gappy * g),
      function(f) {
        do.call(lm, list(f, data, weights = data$w))
      }
    )
    expect_equal(
      numbers(anova(slrmle_by(mpg ~ gappy, data, "g", w, model = FALSE))),
      numbers(do.call(anova, nested))
    )
  }
  expect_equal(
    numbers(anova(slrmle_by(mpg ~ 0 + wt, motors, "gears"))),
    numbers(anova(lm(mpg ~ 0 + wt, motors), lm(mpg ~ 0 + wt:gears, motors)))
  )
})
