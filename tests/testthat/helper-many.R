# The single fit of each list of rows, with a warning for none.
single_fits_of <- function(members, x, y, weights = NULL, intercept = TRUE) {
  formula <- if (intercept) y ~ x else y ~ 0 + x
  lapply(members, function(rows) {
    data <- data.frame(x = x[rows], y = y[rows], w = weights[rows] %||% 1)
    suppressWarnings(slrmle(formula, data, weights = w))
  })
}

# The rows of each window, by definition.
window_members <- function(width, index, by = 0 * seq_along(index)) {
  lapply(seq_along(index), function(i) {
    which(by == by[i] & index <= index[i] & index > index[i] - width)
  })
}

# Each of `fits` at `at` has the numbers of its single fit, to this many digits.
expect_same_fits <- function(fits, singles, at = TRUE, tolerance = 1e-11) {
  names <- c("n", "intercept", "slope", "sigma2", "loglik", "slope_se", "mss")
  ours <- lapply(slrmle:::estimates_of(open_many(fits), names, TRUE), `[`, at)
  theirs <- lapply(singles, function(fit) {
    unlist(slrmle:::estimates_of(open_fit(fit), names, TRUE))
  })
  for (name in names) {
    expected <- unname(vapply(theirs, `[[`, 0, name))
    testthat::expect_equal(
      ours[[name]],
      expected,
      tolerance = tolerance,
      label = name
    )
  }
}

# Three firms on irregular days, interleaved, with ties, gaps and weights.
panel <- withr::with_seed(12, {
  n <- 900
  data <- data.frame(
    firm = sample(c("b", "a", NA), n, TRUE),
    day = cumsum(sample(0:2, n, TRUE)),
    x = 1.8e9 + rnorm(n),
    w = replace(rexp(n), sample(n, 20), 0)
  )
  data$y <- replace(2 * (data$x - 1.8e9) + rnorm(n), sample(n, 30), NA)
  data$id <- match(data$firm, c("a", "b", NA))
  data
})
