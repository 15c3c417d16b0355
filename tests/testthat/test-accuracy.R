skip_if_not_installed("gmp")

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

many_digits <- function(fit, set, exact = exact_of(set)) {
  correct_digits(estimates_of(fit, set$x[3L]), exact)
}

# The sets as groups of one table, mixed with enough `filler` groups of one row
# to choose between the paths for large groups and for small.
as_groups <- function(sets, filler) {
  tables <- Map(
    function(set, g) {
      data.frame(g, x = set$x, y = set$y, w = set$w %||% 1)
    },
    sets,
    seq_along(sets)
  )
  data <- do.call(rbind, unname(tables))
  data <- rbind(
    data,
    data.frame(g = 100L + seq_len(filler), x = 1, y = 1, w = 1)
  )
  slrmle_by(y ~ x, data[sample(nrow(data)), ], "g", weights = w)
}

as_window <- function(set) {
  n <- length(set$x)
  lead <- function(values, filler) c(rep(filler, n + n %/% 3L), values)
  fits <- slrmle_roll(
    lead(set$x, 1e9),
    lead(set$y, -1e9),
    n,
    weights = if (!is.null(set$w)) lead(set$w, 1)
  )
  fits[[length(fits)]]
}

test_that("groups at different offsets and windows keep 13 digits", {
  withr::local_seed(5)
  for (n in c(9L, 400L, 5000L)) {
    sets <- ordinary_sets(n)
    exact <- lapply(sets, exact_of)
    for_each_path(function(path) {
      groups <- list(as_groups(sets, 1L), as_groups(sets, n))
      for (i in seq_along(sets)) {
        fits <- c(lapply(groups, `[[`, i), list(as_window(sets[[i]])))
        digits <- sapply(fits, many_digits, sets[[i]], exact[[i]])
        expect_gte(min(digits), 13, label = paste(names(sets)[i], n, path))
      }
    })
  }
})

test_that("ill-conditioned groups and windows are within a digit of lm()", {
  withr::local_seed(6)
  for (n in c(40L, 1500L)) {
    digits <- replicate(7L, simplify = "array", {
      sets <- hard_sets(n)
      groups <- list(as_groups(sets, 1L), as_groups(sets, n))
      sapply(seq_along(sets), simplify = "array", function(i) {
        set <- sets[[i]]
        exact <- exact_of(set)
        fits <- c(lapply(groups, `[[`, i), list(as_window(set)))
        cbind(fit_digits(set, lm, exact), sapply(fits, many_digits, set, exact))
      })
    })
    typical <- apply(digits, 1:3, median)
    for (way in 2:4) {
      expect_gte(min(typical[, way, ] - pmin(13, typical[, 1L, ] - 1)), 0)
    }
  }
})
