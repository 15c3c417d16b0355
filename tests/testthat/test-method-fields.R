test_that("the fields that scripts read equal lm()'s", {
  fields <- c(
    "coefficients",
    "residuals",
    "fitted.values",
    "df.residual",
    "rank",
    "weights",
    "na.action",
    "terms",
    "xlevels",
    "contrasts",
    "assign",
    "offset"
  )
  expect_like_lm(function(fit) lapply(fields, function(name) fit[[name]]))
  expect_like_lm(function(fit) {
    list(
      fit$coef,
      fit$resid,
      fit$fitted,
      fit$df,
      fit$absent,
      formula(fit),
      terms(fit),
      variable.names(fit),
      labels(fit)
    )
  })
})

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
