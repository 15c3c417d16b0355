test_that("the summary's fields equal lm()'s", {
  fields <- c(
    "coefficients",
    "aliased",
    "sigma",
    "df",
    "cov.unscaled",
    "residuals",
    "weights",
    "na.action",
    "terms",
    "correlation"
  )
  expect_like_lm(function(fit) {
    result <- summary(fit, correlation = TRUE)
    # Before R 4.3, lm() counted an offset as explained.
    explained <- if (is.null(fit$offset)) {
      c("r.squared", "adj.r.squared", "fstatistic")
    }
    c(lapply(c(fields, explained), function(name) result[[name]]), vcov(result))
  })
})

test_that("an offset is not counted as explained", {
  result <- summary(slrmle(y ~ x + offset(x), five))
  expect_equal(coef(result)["x", "Estimate"], -0.2)
  expect_equal(result$fstatistic[["value"]], 1 / 3)
  expect_equal(result$r.squared, 0.1)
})

test_that("degenerate fits report NaN, never a false p-value", {
  flat <- summary(suppressWarnings(slrmle(1:6, rep(3.3, 6L))))
  expect_identical(c(flat$r.squared, coef(flat)[2L, 4L]), c(NaN, NaN))
  two <- summary(suppressWarnings(slrmle(1:2, c(1, 3))))
  expect_true(all(is.nan(coef(two)[, -1L])))
  for (result in list(
    flat,
    two,
    summary(suppressWarnings(slrmle(c(1, 1), 1:2)))
  )) {
    expect_output(print(result), "Log-likelihood")
  }
})

test_that("a summary prints both variances and stays readable", {
  withr::local_options(digits = 7L, show.signif.stars = FALSE)
  expect_snapshot({
    summary(slrmle(dist ~ speed, cars))
    summary(slrmle(y ~ x, five_seconds, weights = c(1, 1, 1, 1, 0)))
  })
})

test_that("fields are also found by position, `[` and with()", {
  for (weights in list(NULL, cars$speed)) {
    read <- function(fit) {
      result <- summary(fit)
      c(
        lapply(2:11, function(i) result[[i]]),
        with(result, sum(residuals^2) / sigma),
        result[c("residuals", "df")],
        fit[c("rank", "residuals")]
      )
    }
    expect_equal(
      read(slrmle(dist ~ speed, cars, weights = weights)),
      read(lm(dist ~ speed, cars, weights = weights))
    )
  }
})
