skip_if_not_installed("emmeans")

test_that("means, contrasts and trends equal lm()'s", {
  cases <- list(
    list(mpg ~ wt, function(fit) {
      emmeans::emmeans(fit, "wt", at = list(wt = 2:3))
    }),
    list(mpg ~ box, function(fit) pairs(emmeans::emmeans(fit, "box"))),
    list(mpg ~ factor(am), function(fit) emmeans::emmeans(fit, "am")),
    list(mpg ~ gappy, function(fit) emmeans::emtrends(fit, ~1, "gappy")),
    list(mpg ~ 0 + wt + offset(drat), emmeans::ref_grid),
    list(log(mpg) ~ log(hp), function(fit) {
      emmeans::emmeans(fit, "hp", type = "response")
    }),
    list(mpg ~ wt, function(fit) emmeans::emmeans(fit, "wt", vcov. = diag(2)))
  )
  for (case in cases) {
    table_of <- function(fitter) {
      fit <- do.call(
        fitter,
        list(case[[1L]], quote(motors), weights = quote(w))
      )
      summary(case[[2L]](fit))
    }
    expect_equal(table_of("slrmle"), table_of("lm"))
  }
})

test_that("timestamps give the base data's standard errors", {
  at <- function(fit, x) summary(emmeans::emmeans(fit, "x", at = list(x = x)))
  for (start in list(new_year, 1.8e9)) {
    ours <- at(slrmle(start + five$x, five$y), start + c(3, 6))
    theirs <- at(lm(y ~ x, five), c(3, 6))
    expect_equal(ours$emmean, theirs$emmean)
    expect_equal(ours$SE, theirs$SE)
  }
})

test_that("emtrends() takes `vcov` by that name too", {
  skip_if_not_installed("sandwich")
  fit <- slrmle(y ~ x, five)
  trend <- emmeans::emtrends(fit, ~1, var = "x", vcov = sandwich::vcovHC)
  expect_equal(summary(trend)$SE, 0.4152698, tolerance = 1e-6)
})
