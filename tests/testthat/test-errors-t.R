test_that("t errors give the reference fits", {
  fit <- slrmle(dist ~ speed, cars, errors = errors_t())
  expect_digits(
    c(coef(fit), sqrt(fit$sigma2), logLik(fit)),
    c("-15.754278", "3.6763877", "11.425763", "-205.49831")
  )
  expect_identical(attr(logLik(fit), "df"), 3)
  skip_if_not_installed("MASS")
  phones <- slrmle(calls ~ year, MASS::phones, errors = errors_t(2))
  expect_digits(c(slope_of(phones), logLik(phones)), c("1.1295", "-119.7813"))
})

test_that("it agrees with survival", {
  skip_if_not_installed("survival")
  for (df in c(3, 8, 3000)) {
    data <- errors_data(700L, df)
    fit <- slrmle(y ~ x, data, errors = errors_t(df))
    theirs <- survival::survreg(
      survival::Surv(y) ~ x,
      data,
      dist = "t",
      parms = df
    )
    expect_relative(
      c(coef(fit), sigma(fit, "mle"), logLik(fit), vcov(fit, type = "mle")),
      c(coef(theirs), theirs$scale, logLik(theirs), vcov(theirs)[1:2, 1:2]),
      1e-6
    )
  }
})

test_that("derivatives in df hold as it grows", {
  data <- transform(errors_data(), w = 1)
  fit <- slrmle(y ~ x, data, errors = errors_t(NULL))
  for (df in c(1.01, 39, 41, 900, 1100, 1e5)) {
    at <- replace(estimates_in(fit), "df", df)
    loglik <- function(values) density_at(error_cases$t_free, data, values)
    score <- function(values) at_values(slrmle_score, fit, values)
    expect_equal(
      at_values(slrmle_loglik, fit, at),
      loglik(at),
      tolerance = 1e-12
    )
    expect_relative(score(at), derivative_of(loglik, at), 1e-5, df)
    expect_relative(
      at_values(slrmle_information, fit, at),
      -derivative_of(score, at),
      1e-5,
      df
    )
  }
})

test_that("no random start climbs higher, with clusters of outliers", {
  # EM from 60 lines through random pairs of rows, all at once.
  best_of_starts <- function(x, y, df) {
    pairs <- replicate(60L, sample(length(x), 2L))
    slope <- (y[pairs[1L, ]] - y[pairs[2L, ]]) /
      (x[pairs[1L, ]] - x[pairs[2L, ]])
    e <- t(y - outer(x, slope)) - (y[pairs[1L, ]] - slope * x[pairs[1L, ]])
    variance <- apply(abs(e), 1L, median)^2
    for (step in 1:50) {
      w <- 1 / (df + e^2 / variance)
      mean_of <- function(values) drop(w %*% values) / rowSums(w)
      slope <- (mean_of(x * y) - mean_of(x) * mean_of(y)) /
        (mean_of(x^2) - mean_of(x)^2)
      e <- t(y - outer(x, slope)) - (mean_of(y) - slope * mean_of(x))
      variance <- rowSums(w * e^2) / rowSums(w)
    }
    max(
      rowSums(dt(e / sqrt(variance), df, log = TRUE)) -
        length(x) * log(variance) / 2
    )
  }
  withr::local_seed(5)
  shortfall <- replicate(60L, {
    n <- sample(c(8L, 12L, 20L, 40L), 1L)
    x <- rnorm(n)
    y <- x + 0.3 * rt(n, 3)
    off <- seq_len(sample(0.4 * n, 1L))
    x[off] <- x[off] * runif(1L) + runif(1L, 0, 6)
    y[off] <- rnorm(1L, 0, 6) + rnorm(off, 0, runif(1L))
    df <- sample(c(1, 2, 4), 1L)
    ours <- c(
      logLik(slrmle(x, y, errors = errors_t(df))),
      logLik(slrmle(x, y, errors = errors_t(NULL)))
    )
    best_of_starts(x, y, df) - min(ours)
  })
  expect_lt(max(shortfall), 1e-8)
})

test_that("an outlier of any size costs the other rows no digits", {
  far <- function(y) {
    coef(slrmle(c(cars$speed, 10), c(cars$dist, y), errors = errors_t()))
  }
  expect_relative(far(1e15), far(1e100), 1e-10)
})

test_that("a scale that collapses on collinear rows is no maximum", {
  y <- replace(0.1 * (1:20), 7L, 5)
  expect_refusal(slrmle(1:20, y, errors = errors_t()), "exactly on one line")
  expect_gt(slrmle(1:20, y, errors = errors_t(40))$sigma2, 0.1)
  expect_refusal(slrmle(1:20, y, errors = errors_t(NULL)), "has no maximum")
})

test_that("fitting draws no random numbers, and df is checked", {
  withr::local_seed(1)
  before <- .Random.seed
  slrmle(dist ~ speed, cars, errors = errors_t(NULL))
  expect_identical(.Random.seed, before)
  for (df in list(0.5, NA, "4", 1:2)) {
    expect_refusal(errors_t(df), "`df` must be")
  }
})
