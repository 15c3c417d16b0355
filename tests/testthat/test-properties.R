# Each seed draws a data set of a different size, offset, scale and gappiness.
# x and y are multiples of 1/1024, so shifting them by a power of 2 is exact.
draw_rows <- function(seed) {
  withr::local_seed(seed)
  n <- round(10^runif(1L, 1.3, 3.7))
  x <- round(1024 * rnorm(n, sd = 10^runif(1L, 0, 2))) / 1024
  y <- round(1024 * (runif(1L, 1, 3) * x + rt(n, 4) * 10^runif(1L, -1, 1))) /
    1024
  data.frame(
    x = replace(x, runif(n) < 0.02, NA),
    y = replace(y, runif(n) < 0.02, NA),
    w = rexp(n) * (runif(n) > 0.02),
    g = sample(3L, n, TRUE)
  )
}

# The same line through each interface.
interfaces <- list(
  formula = function(d) slrmle(y ~ x, d, weights = w),
  transformed = function(d) slrmle(I(y) ~ I(x), d, weights = w),
  vectors = function(d) slrmle(d$x, d$y, d$w),
  group = function(d) {
    both <- rbind(transform(d, g = 1L), transform(d, g = 2L, y = -y))
    slrmle_by(y ~ x, both[order(rep(seq_len(nrow(d)), 2L)), ], "g", w)[[1L]]
  },
  column = function(d) slrmle_cols(cbind(0, d$x), d$y, d$w)[[2L]],
  window = function(d) {
    padded <- d[c(3:1, seq_len(nrow(d))), ]
    fits <- slrmle_roll(padded$x, padded$y, nrow(d), NULL, 2, padded$w)
    fits[[nrow(padded)]]
  },
  pieces = function(d) {
    pieces <- split(d, sample(sample(nrow(d), 1L) %/% 50L + 2L, nrow(d), TRUE))
    slrmle_combine(suppressWarnings(lapply(sample(pieces), function(rows) {
      slrmle(y ~ x, rows, weights = w, model = FALSE)
    })))
  }
)

numbers_of <- function(fit, at = 1) {
  c(slope_of(fit), sigma(fit), unname(predict(fit, at)), nobs(fit))
}

expect_ratio <- function(actual, expected, label) {
  expect_lt(max(abs(actual / expected - 1)), 1e-12, label = label)
}

test_that("every interface is invariant to shift, scale and row order", {
  withr::local_seed(1)
  for (seed in 1:15) {
    d <- draw_rows(seed)
    expected <- numbers_of(interfaces$formula(d))
    for (name in names(interfaces)) {
      fit <- interfaces[[name]]
      label <- paste(name, seed)
      expect_ratio(numbers_of(fit(d)), expected, label)
      expect_ratio(numbers_of(fit(d[sample(nrow(d)), ])), expected, label)
      shifted <- fit(transform(d, x = x + 2^38, y = y - 2^36))
      expect_ratio(
        numbers_of(shifted, 2^38 + 1),
        expected - c(0, 0, 2^36, 0),
        label
      )
      scaled <- fit(transform(d, x = x * 2^-200, y = y * 2^150, w = w * 16))
      factors <- c(2^350, 2^152, 2^150, 1)
      expect_ratio(numbers_of(scaled, 2^-200), expected * factors, label)
    }
  }
})

test_that("no other parameters have a higher likelihood", {
  withr::local_seed(2)
  for (seed in 1:15) {
    d <- subset(draw_rows(seed), w > 0 & !is.na(x + y))
    fit <- slrmle(y ~ x, d, weights = w)
    best <- c(coef(fit), log(fit$sigma2))
    at <- function(p) {
      sum(dnorm(d$y, p[1L] + p[2L] * d$x, sqrt(exp(p[3L]) / d$w), log = TRUE))
    }
    others <- replicate(40L, at(best + rnorm(3L) * 10^runif(1L, -3, 1)))
    expect_equal(at(best), c(logLik(fit)))
    expect_lt(max(others), at(best))
  }
})
