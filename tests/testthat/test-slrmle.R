test_that("arguments work in any order and through any caller", {
  expected <- c("(Intercept)" = 0.6, x = 0.8)
  a <- five$x
  b <- five$y
  wrapper <- function(...) slrmle(...)
  fits <- list(
    slrmle(data = five, formula = y ~ x),
    slrmle(data = five, y ~ x),
    five |> slrmle(formula = y ~ x),
    do.call(slrmle, list(y ~ x, five)),
    slrmle("y ~ x", five),
    slrmle(quote(y ~ x), as.list(five)),
    slrmle(y ~ x, list2env(five)),
    slrmle(a, b),
    slrmle(y = b, x = a),
    slrmle(b, x = a),
    slrmle(a, b, NULL, FALSE),
    slrmle(five["x"], five["y"]),
    wrapper(weights = x * 0 + 2, y ~ x, five),
    with(five, slrmle(y ~ x))
  )
  for (fit in fits) {
    expect_equal(coef(fit), expected)
  }
})

test_that("each argument is evaluated once", {
  calls <- 0
  counted <- function(value) {
    calls <<- calls + 1
    value
  }
  slrmle(counted(y ~ x), counted(five))
  slrmle(counted(five$x), counted(five$y))
  expect_identical(calls, 4)
})

test_that("a misspelt or missing argument is named", {
  expect_refusal(slrmle(y ~ x, five, wieghts = x), "Did you mean `weights`")
  expect_refusal(slrmle(five$x, five$y, subset = TRUE), "`subset`")
  expect_refusal(slrmle(five$x), "both vectors")
  expect_refusal(slrmle(five, y ~ x), "formula = y ~ x")
  expect_refusal(slrmle(~x, five), "no response")
  expect_refusal(slrmle(y ~ x, 1:3), "`data`")
  expect_refusal(slrmle(y ~ absent, five), "absent")
  expect_refusal(slrmle(y ~ x, five, model = NA), "`model`")
})

test_that("an error blames the user's call", {
  error <- tryCatch(slrmle(1:3, 1:4), error = identity)
  expect_identical(conditionCall(error), quote(slrmle(1:3, 1:4)))
})

test_that("models that are not one straight line point elsewhere", {
  expect_refusal(slrmle(mpg ~ wt + hp, motors), "2 predictors.*lm\\(\\)")
  expect_refusal(slrmle(mpg ~ gears, motors), "3 levels.*lm\\(\\)")
  expect_refusal(slrmle(cbind(mpg, hp) ~ wt, motors), "slrmle_cols")
  expect_refusal(slrmle(mpg ~ poly(wt, 2), motors), "2 columns")
  expect_refusal(slrmle(mpg ~ 0 + box, motors), "each of its levels")
  expect_refusal(slrmle(mpg ~ wt:box, motors), "each of its levels")
})

test_that("a fit leaves the random seed alone", {
  withr::local_seed(1)
  seed <- .Random.seed
  slrmle(y ~ pexp(x), five)
  expect_identical(.Random.seed, seed)
})
