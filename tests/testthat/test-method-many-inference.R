test_that("every shape has the intervals and likelihoods of its single fits", {
  shapes <- list(
    slrmle_by(mpg ~ gappy, motors, "cyl", weights = w),
    slrmle_cols(motors[c("hp", "gappy")], motors$mpg),
    slrmle_roll(motors$hp, motors$mpg, 30, weights = motors$w)
  )
  for (fits in shapes) {
    last <- length(fits)
    single <- fits[[last]]
    expected <- confint(single, 1:3, level = 0.9)
    for (j in 1:3) {
      parm <- c("intercept", "slope", "sigma2")[j]
      expect_equal(confint(fits, parm, level = 0.9)[last, ], expected[j, ])
    }
    expect_identical(confint(fits, colnames(coef(fits))[2L]), confint(fits))
    expect_identical(rownames(confint(fits)), names(fits))
    expect_equal(vcov(fits)[,, last], vcov(single))
    expect_equal(logLik(fits)[[last]], c(logLik(single)))
    expect_equal(AIC(fits, k = 3)[[last]], AIC(single, k = 3))
    expect_equal(BIC(fits)[[last]], BIC(single))
  }
  expect_true(all(is.na(c(
    confint(fits)[1L, ],
    vcov(fits)[,, 1L],
    AIC(fits)[1L]
  ))))
  expect_refusal(confint(fits, "slop"), "`parm` must be one of")
})

test_that("loops and joins get the fits or an error, never the fields", {
  fits <- slrmle_by(mpg ~ wt, mtcars, "cyl")
  expect_error(
    for (fit in fits) {
      fit
    }
  )
  expect_equal(t(sapply(fits, coef)), coef(fits))
  expect_refusal(c(fits, fits), "slrmle_combine")
  expect_refusal(rbind(fits, fits), "slrmle_combine")
  expect_refusal(fits(), "not a function")
  expect_refusal(fits[[1]] <- 1, "cannot be changed")
  expect_refusal(fits$slope <- 1, "cannot be changed")
  expect_identical(with(rep(fits, 2), cyl), c(4, 6, 8, 4, 6, 8))
  expect_identical(is.na(slrmle_roll(five$x, five$y, 3)), 1:5 < 3)
  expect_true(all.equal(fits, fits))
  expect_false(isTRUE(all.equal(fits[1:2], fits[2:3])))
})

test_that("a slip in slrmle_by() is shown the right call", {
  right <- "slrmle_by\\(mpg ~ wt, mtcars, by = \"cyl\"\\)"
  expect_refusal(slrmle_by(mpg ~ wt | cyl, mtcars), right)
  expect_refusal(slrmle_by(mpg ~ wt | cyl, mtcars, "cyl"), right)
  expect_refusal(mtcars |> slrmle_by(mpg ~ wt, "cyl"), right)
  expect_refusal(slrmle_by(mpg ~ wt, mtcars, mtcars$cyl), "by = \"cyl\"")
  expect_refusal(slrmle_by(mpg ~ wt, motors, motors$box), "by = \"box\"")
  expect_length(slrmle_by(mpg ~ vs | am, mtcars, "cyl"), 3L)
})

test_that("printing names the unit of a date", {
  fits <- slrmle_roll(five_seconds$x, five$y, 3)
  expect_output(print(fits), "x counts in seconds")
  quarters <- ts(five$y, start = 2020, frequency = 4)
  expect_output(print(slrmle_roll(five$x, quarters, 3)), "2020.75")
})
