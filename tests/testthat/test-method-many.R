fits <- slrmle_by(mpg ~ wt, mtcars, "cyl")

test_that("the table and the coefficients have their documented shape", {
  expect_named(
    as.data.frame(fits),
    c(
      "cyl",
      "n",
      "intercept",
      "slope",
      "sigma2",
      "loglik",
      "intercept_se",
      "slope_se",
      "statistic",
      "p_value",
      "r_squared",
      "status"
    )
  )
  expect_identical(
    dimnames(coef(fits)),
    list(c("4", "6", "8"), c("(Intercept)", "wt"))
  )
  expect_length(fits, 3L)
  expect_identical(t(sapply(fits, coef)), coef(fits))
  skip_if_not_installed("generics")
  expect_identical(as.data.frame(generics::tidy(fits)), as.data.frame(fits))
})

test_that("numbers are positions, and keys are text or a list", {
  six <- slrmle(mpg ~ wt, mtcars, subset = cyl == 6)
  for (fit in list(fits[[2L]], fits[["6"]], fits[[list(6)]], fits[-1L][[1L]])) {
    expect_equal(confint(fit), confint(six))
    expect_equal(predict(fit, 3), predict(six, 3))
  }
  expect_identical(names(fits[c(TRUE, FALSE, TRUE)]), c("4", "8"))
  two <- slrmle_by(mpg ~ wt, mtcars, c("cyl", "am"))
  expect_identical(names(two[list(am = 0:1, cyl = c(8, 4))]), c("8:0", "4:1"))
  expect_refusal(fits[[6]], "positions")
  expect_refusal(fits["5"], "No fit has the key \"5\"")
  expect_refusal(two[[list(4)]], "`cyl`, `am`")
  expect_refusal(residuals(fits[[1L]]), "did not keep")
})

test_that("printing stays short", {
  withr::local_options(digits = 7L)
  expect_snapshot({
    fits
    print(slrmle_roll(1:1e5, sin(1:1e5), 4), n = 3)
    slrmle_by(mpg ~ wt, mtcars, "carb")
    slrmle_cols(mtcars[c("wt", "hp")], mtcars$mpg)[0L]
  })
})

test_that("every kind plots, gaps and all", {
  withr::local_pdf(NULL)
  y <- replace(sin(1:9000), 100:400, NA)
  expect_silent(plot(slrmle_roll(1:9000, y, 30, new_year + 1:9000)))
  expect_silent(plot(slrmle_cols(1:9, matrix(y, 9L))))
  expect_silent(plot(
    slrmle_by(mpg ~ wt, mtcars, c("carb", "am")),
    main = "Slopes"
  ))
  expect_refusal(plot(fits[0L]), "nothing to plot")
})

test_that("lm's fields give values or an error, never NULL", {
  expect_identical(fits$coef, coef(fits))
  expect_equal(sum(fits$residuals^2), sum(deviance(fits)))
  expect_equal(sigma(fits), sapply(fits, sigma))
  expect_equal(nobs(fits) - df.residual(fits), c("4" = 2, "6" = 2, "8" = 2))
  expect_refusal(fits$slope, "as.data.frame")
})

test_that("a key is found as text, or in a like type", {
  find <- function(key, wanted) {
    fits <- slrmle_by(y ~ x, data.frame(five, g = key), "g")
    new <- data.frame(x = 6, g = wanted)
    expect_equal(
      c(predict(fits, new), nobs(fits[[list(wanted)]])),
      c("1" = 5.4, 5)
    )
  }
  find(1e5, "100000")
  find(new_year, "2026-01-01 00:00:00")
  find(ordered("b", c("a", "b")), factor("b"))
  find(structure(20454L, class = c("IDate", "Date")), as.Date("2026-01-01"))
})
