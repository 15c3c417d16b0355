test_that("update() changes the formula or any argument", {
  changes <- function(fit) {
    lapply(
      list(
        update(fit, . ~ 1),
        update(fit, log(.) ~ . - 1),
        update(fit, weights = w),
        update(fit, data = motors[1:9, ]),
        update(fit, subset = NULL)
      ),
      coef
    )
  }
  expect_equal(
    changes(slrmle(mpg ~ wt, motors, subset = cyl > 4)),
    changes(lm(mpg ~ wt, motors, subset = cyl > 4))
  )
})

test_that("update() works on a fit of two vectors", {
  a <- five$x
  b <- five$y
  x <- c(1, 1, 1, 1, 0)
  fit <- slrmle(a, b, weights = x)
  expect_equal(coef(update(fit, . ~ 1)), c("(Intercept)" = 2.75))
  expect_equal(slope_of(update(fit, weights = NULL)), 0.8)
  expect_equal(slope_of(update(fit, y = 2 * b)), 2.2)
})

test_that("step() and abline() take a fit", {
  noise <- data.frame(x = 1:6, y = c(1, 3, 2, 2, 3, 1))
  expect_named(coef(step(slrmle(y ~ x, noise), trace = 0)), "(Intercept)")
  withr::local_pdf(NULL)
  plot(five)
  expect_silent(abline(slrmle(y ~ x, five)))
})

test_that("update() gives an lm for more than one column", {
  wider <- function(fit) {
    lapply(
      list(
        update(fit, . ~ . + hp),
        update(fit, . ~ gears),
        update(fit, . ~ poly(hp, 2)),
        eval(update(fit, . ~ gears, evaluate = FALSE)),
        step(update(fit, . ~ 1), ~ wt + hp + gears, trace = 0)
      ),
      function(model) list(class(model), coef(summary(model)), model$call)
    )
  }
  expect_equal(
    wider(slrmle(mpg ~ wt, motors, weights = w)),
    wider(lm(mpg ~ wt, motors, weights = w))
  )
  fit <- slrmle(mpg ~ wt, motors)
  expect_s3_class(update(fit, . ~ hp), "slrmle")
  expect_identical(
    update(fit, . ~ hp, data = absent, evaluate = FALSE)[[1L]],
    quote(slrmle)
  )
  expect_refusal(slrmle(mpg ~ wt + hp, motors), "2 predictors")
})

test_that("add1() equals lm()'s", {
  for (formula in c(mpg ~ wt, mpg ~ box, mpg ~ 1)) {
    tables <- function(fit) {
      list(add1(fit, ~ . + hp + gears, test = "F"), add1(fit, "qsec"))
    }
    expect_equal(
      tables(slrmle(formula, motors, weights = w)),
      tables(lm(formula, motors, weights = w))
    )
  }
})

test_that("lm() is never handed a column that it would get wrong", {
  data <- cbind(five_seconds, z = c(2, 1, 4, 3, 7))
  expect_refusal(update(slrmle(y ~ x, data), . ~ . + z), "`x`.*Centre it")
  expect_refusal(update(slrmle(y ~ z, data), . ~ . + x), "`x`.*Centre it")
  expect_refusal(add1(slrmle(y ~ x, data), ~ . + z), "`x`.*Centre it")
  expect_refusal(
    step(slrmle(y ~ 1, data), ~ x + z, trace = 0),
    "`x`.*Centre it"
  )
  expect_refusal(aov(slrmle(y ~ x, data)), "`x`.*Centre it")
  unused <- slrmle(y ~ 1, data, weights = c(1, 1, 1, 1, 0))
  expect_refusal(step(unused, ~z, trace = 0), "zero weight")
  skip_if_not_installed("bit64")
  data$x <- bit64::as.integer64(1:5)
  expect_refusal(add1(slrmle(y ~ z, data), ~ . + x), "`x`.*integer64")
  whole <- slrmle(y ~ x, data)
  expect_refusal(update(whole, . ~ . + z, evaluate = FALSE), "`x`.*integer64")
})

test_that("a term that lm() would drop for want of digits is an error", {
  week <- data.frame(day = 20454 + 0:6, y = sin(0:6), z = 2 * 0:6)
  fit <- slrmle(y ~ day, week)
  expect_true(anyNA(coef(lm(y ~ day + I(day^2), week))))
  expect_refusal(update(fit, . ~ . + I(day^2)), "`day`.*Centre it")
  expect_refusal(add1(fit, ~ . + I(day^2)), "`day`.*Centre it")
  expect_equal(coef(update(fit, . ~ . + z)), coef(lm(y ~ day + z, week)))
})

test_that("NULL removes an argument, whether or not the call has it", {
  fit <- slrmle(y ~ x, five)
  expect_equal(update(fit, weights = NULL), fit)
  expect_equal(update(update(fit, weights = x), weights = NULL), fit)
})

test_that("a fit that cannot be refitted is not passed off as standardised", {
  skip_if_not_installed("datawizard")
  expect_refusal(
    datawizard::standardize(slrmle_combine(slrmle(y ~ x, five))),
    "no call to repeat"
  )
})
