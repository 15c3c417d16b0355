# The fit in rational arithmetic on the same doubles, by the textbook formulas.
exact_fit <- function(x, y, w = rep(1, length(x)), at = x[1L]) {
  x <- gmp::as.bigq(x)
  y <- gmp::as.bigq(y)
  w <- gmp::as.bigq(w)
  total <- sum(w)
  x_mean <- sum(w * x) / total
  y_mean <- sum(w * y) / total
  sxx <- sum(w * x * x) - total * x_mean^2
  sxy <- sum(w * x * y) - total * x_mean * y_mean
  slope <- sxy / sxx
  intercept <- y_mean - slope * x_mean
  rss <- sum(w * y * y) - total * y_mean^2 - slope * sxy
  n <- length(x)
  at <- gmp::as.bigq(at)
  size <- function(a, b) abs(as.double(a)) + abs(as.double(b))
  list(
    values = list(
      intercept = intercept,
      slope = slope,
      sigma2 = rss / n,
      prediction = intercept + slope * at
    ),
    # A value near zero by cancellation is measured against its parts.
    scales = c(
      size(y_mean, slope * x_mean),
      max(abs(as.double(slope)), sqrt(as.double(rss / sxx) / (n - 2))),
      as.double(rss / n),
      size(y_mean, slope * (at - x_mean))
    )
  )
}

# Correct digits of intercept, slope, variance and prediction, in that order.
correct_digits <- function(estimates, exact) {
  errors <- mapply(
    function(estimate, value) {
      if (is.finite(estimate)) {
        as.double(gmp::as.bigq(estimate) - value)
      } else {
        Inf
      }
    },
    unname(estimates),
    exact$values[seq_along(estimates)]
  )
  pmax(0, pmin(17, -log10(abs(errors) / exact$scales[seq_along(estimates)])))
}

estimates_of <- function(fit, at) {
  prediction <- suppressWarnings(predict(fit, data.frame(x = at)))
  c(coef(fit), deviance(fit) / nobs(fit), prediction)
}

ordinary_sets <- function(n) {
  u <- runif(n)
  e <- rnorm(n)
  list(
    "near zero" = list(x = rnorm(n), y = 1 + u + e),
    "a minute of timestamps" = list(x = 1.8e9 + 60 * u, y = 30 * u + e),
    "sorted timestamps" = list(x = 1.8e9 + seq_len(n) / 7, y = sort(u) + e),
    "x near 1e15" = list(x = 1e15 + round(40 * u), y = 3 * u + e),
    "y near 1e12" = list(x = u, y = 1e12 + 5 * u + e),
    "both far, weighted" = list(
      x = 1.8e9 + u,
      y = -1e9 + 2 * u + e,
      w = rexp(n)
    )
  )
}

hard_sets <- function(n) {
  u <- rnorm(n)
  e <- rnorm(n)
  w <- 10^runif(n, -9, 9)
  list(
    "noise 1e-9" = list(x = u, y = 1 + 2 * u + 1e-9 * e),
    "outlier in x" = list(x = c(1e12, u[-1L]), y = u + e),
    "outlier in y" = list(x = u, y = c(1e12, e[-1L])),
    "outlier on the line" = list(
      x = c(1e8, u[-1L]),
      y = c(2e8, 2 * u[-1L]) + e
    ),
    "weights across 18 orders" = list(x = u, y = u + e, w = w),
    "weightless outliers" = list(
      x = ifelse(seq_len(n) %% 8L < 2L, 1e10, u),
      y = u + e,
      w = ifelse(seq_len(n) %% 8L < 2L, 1e-24, 1)
    )
  )
}

exact_of <- function(set) do.call(exact_fit, c(set, at = set$x[3L]))

fit_digits <- function(set, fitter, exact = exact_of(set)) {
  weights <- set$w
  fit <- fitter(y ~ x, as.data.frame(set), weights = weights)
  correct_digits(estimates_of(fit, set$x[3L]), exact)
}
