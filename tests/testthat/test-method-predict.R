test_that("predictions at new rows equal lm()'s", {
  new <- motors[c(1L, 2L, 5L, 17L), ]
  expect_like_lm(function(fit) {
    list(
      predict(fit, new),
      predict(fit, new, interval = "confidence", level = 0.8),
      predict(fit, new, interval = "prediction", weights = ~w),
      predict(
        fit,
        new,
        interval = "prediction",
        pred.var = 2,
        scale = 3,
        df = 9
      ),
      predict(fit, new[1L, ], se.fit = TRUE)
    )
  })
})

test_that("`na.action` drops new rows together with their offset", {
  fit <- slrmle(mpg ~ gappy, motors, offset = drat)
  expect_equal(
    predict(fit, motors[1:4, ], na.action = na.omit),
    predict(fit, motors[c(1L, 3L, 4L), ])
  )
})

test_that("standard errors equal lm()'s", {
  new <- motors[c(1L, 2L, 5L, 17L), ]
  expect_like_lm(function(fit) predict(fit, new, se.fit = TRUE))
})

test_that("predictions at the fit's rows equal lm()'s", {
  expect_like_lm(function(fit) {
    list(predict(fit), predict(fit, interval = "confidence"))
  })
  ours <- slrmle(mpg ~ gappy, motors, weights = w, na.action = na.exclude)
  theirs <- lm(mpg ~ gappy, motors, weights = w, na.action = na.exclude)
  expect_equal(predict(ours, se.fit = TRUE), predict(theirs, se.fit = TRUE))
  # lm() pads these limits twice, so its unpadded fit is the reference.
  unpadded <- update(theirs, na.action = na.omit)
  expect_equal(
    predict(ours, interval = "prediction")[-c(2L, 11L), ],
    suppressWarnings(predict(unpadded, interval = "prediction"))
  )
})

test_that("term predictions equal lm()'s", {
  for (formula in c(mpg ~ wt, mpg ~ 0 + wt, mpg ~ box)) {
    terms_of <- function(fit) {
      list(
        predict(fit, type = "terms"),
        predict(fit, motors[1:3, ], TRUE, interval = "conf", type = "terms")
      )
    }
    expect_equal(
      terms_of(slrmle(formula, motors, weights = w)),
      terms_of(lm(formula, motors, weights = w))
    )
  }
})

test_that("a bare vector is the untransformed predictor", {
  fit <- slrmle(y ~ log(x), five)
  expect_equal(predict(fit, c(2, 7)), predict(fit, data.frame(x = c(2, 7))))
  expect_named(predict(fit, c(low = 2, high = 7)), c("low", "high"))
  expect_length(predict(fit, numeric()), 0L)
  expect_identical(predict(fit, NA), c("1" = NA_real_))
})

test_that("a weighted fit asks for the weights of new observations", {
  fit <- slrmle(y ~ x, five, weights = x)
  expect_warning(predict(fit, 6, interval = "prediction"), "weight 1")
  expect_refusal(predict(fit, 6, interval = "pred", weights = 1:2), "`weights`")
})

test_that("a misspelt or invalid argument is named", {
  fit <- slrmle(y ~ x, five)
  expect_refusal(predict(fit, new_data = five), "Did you mean `newdata`")
  expect_refusal(predict(fit, five, level = 95), "`level`")
  expect_refusal(predict(fit, five, interval = "tolerance"), "`interval`")
})
