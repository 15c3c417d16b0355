skip_if_not_installed("gmp")

for_each_path <- function(check) {
  previous <- cpp_use_simd_path("baseline")
  on.exit(cpp_use_simd_path(previous))
  for (path in cpp_simd_paths()) {
    cpp_use_simd_path(path)
    check(path)
  }
}

test_that("ordinary data keeps 13 digits at any offset, on every path", {
  withr::local_seed(1)
  for (n in c(7L, 300L, 5000L)) {
    sets <- ordinary_sets(n)
    for (name in names(sets)) {
      exact <- exact_of(sets[[name]])
      for_each_path(function(path) {
        digits <- fit_digits(sets[[name]], slrmle, exact)
        expect_gte(min(digits), 13, label = paste(name, n, path))
      })
    }
  }
})

test_that("ill-conditioned data keeps 13 digits or is within one of lm()", {
  withr::local_seed(2)
  # One draw can leave lm() right by luck, so the medians are compared.
  for (n in c(40L, 2500L)) {
    draws <- replicate(5L, hard_sets(n), simplify = FALSE)
    for (name in names(draws[[1L]])) {
      sets <- lapply(draws, `[[`, name)
      exact <- lapply(sets, exact_of)
      typical <- function(fitter) {
        apply(mapply(fit_digits, sets, list(fitter), exact), 1L, median)
      }
      target <- pmin(13, typical(lm) - 1)
      for_each_path(function(path) {
        margin <- typical(slrmle) - target
        expect_gte(min(margin), 0, label = paste(name, n, path))
      })
    }
  }
})

test_that("the textbook slope fails where ours holds", {
  x <- as.numeric(five_seconds$x)
  y <- five$y
  textbook <- (5 * sum(x * y) - sum(x) * sum(y)) / (5 * sum(x^2) - sum(x)^2)
  expect_false(isTRUE(abs(textbook - 0.8) < 0.1))
  expect_equal(slope_of(slrmle(x, y)), 0.8, tolerance = 1e-15)
})

test_that("an offset is subtracted without rounding", {
  withr::local_seed(3)
  data <- data.frame(x = rnorm(50), y = 1e12 + rnorm(50), z = runif(50))
  exact <- exact_fit(data$x, gmp::as.bigq(data$y) - gmp::as.bigq(data$z))
  fit <- slrmle(y ~ x + offset(z), data)
  expect_gte(min(correct_digits(c(coef(fit), fit$sigma2), exact)), 13)
})

test_that("every length around a vector, block or task boundary is right", {
  withr::local_seed(4)
  lengths <- c(3:18, outer(-1:1, c(1024, 2048, 3072, 32768, 65536), `+`))
  for (n in lengths) {
    x <- rnorm(n)
    y <- x + rnorm(n)
    w <- rexp(n)
    gappy <- replace(y, n, NA)
    plain <- lm(y ~ x)
    weighted <- lm(gappy ~ x, weights = w)
    for_each_path(function(path) {
      both <- function(fit) c(coef(fit), deviance(fit), nobs(fit))
      expect_equal(both(slrmle(x, y)), both(plain), tolerance = 1e-11)
      fit <- suppressWarnings(slrmle(x, gappy, w))
      expect_equal(both(fit), both(weighted), tolerance = 1e-11)
      if (n > 3) expect_equal(logLik(fit), logLik(weighted), tolerance = 1e-11)
    })
  }
})
