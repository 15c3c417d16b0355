# One plot for each of the model's four assumptions.

# The standardised residuals and their x, in row order.
diagnostic_rows <- function(fit) {
  parts <- influence_of(fit)
  if (parts$line$rss == 0) {
    abort("exact", "The fit is exact, so it has no residuals to examine.")
  }
  data <- list(x = plotted_x(parts$rows), r = standardised(parts))
  if (anyNA(data$r)) lapply(data, `[`, !is.na(data$r)) else data
}

residual_axis <- list(label = "Standardised residual")

plot_against_x <- function(fit, x, y, y_axis, reference, title, style) {
  open_plot(range(x), range(y, 0), x_axis_of(fit$design), y_axis, style, title)
  draw_points(x, y, style)
  graphics::abline(h = reference, col = colours$line, lty = 2L)
  draw_trend(x, y)
}

plot_linearity <- function(fit, level, style) {
  data <- diagnostic_rows(fit)
  plot_against_x(fit, data$x, data$r, residual_axis, 0, "Linearity", style)
}

plot_variance <- function(fit, level, style) {
  data <- diagnostic_rows(fit)
  plot_against_x(
    fit,
    data$x,
    abs(data$r),
    list(label = "|Standardised residual|"),
    sqrt(2 / pi),
    "Equal variance",
    style
  )
}

plot_normality <- function(fit, level, style) {
  sorted <- sort(diagnostic_rows(fit)$r)
  n <- length(sorted)
  rank <- seq_len(n)
  if (n > most_points) {
    # Even steps along the axis keep every row in the tails.
    z <- seq(qnorm(0.5 / n), -qnorm(0.5 / n), length.out = 1000L)
    rank <- unique(pmin(n, pmax(1, round(n * pnorm(z) + 0.5))))
  }
  expected <- qnorm((rank - 3 / 8) / (n + 1 / 4))
  limit <- function(p) qnorm(qbeta(p, rank, n + 1 - rank))
  lower <- limit((1 - level) / 2)
  upper <- limit((1 + level) / 2)
  open_plot(
    range(expected),
    range(sorted[rank], lower, upper),
    list(label = "Normal quantile"),
    residual_axis,
    style,
    "Normality"
  )
  draw_band(expected, lower, upper, colours$outer)
  graphics::abline(0, 1, col = colours$line, lty = 2L)
  draw_points(expected, sorted[rank], style)
  draw_key("topleft", paste(percent(level), "pointwise"), colours$outer)
}

plot_independence <- function(fit, level, style) {
  residuals <- diagnostic_rows(fit)$r
  n <- length(residuals)
  lags <- seq_len(min(20L, max(1L, n %/% 3L)))
  correlation <- acf(residuals, max(lags), plot = FALSE, demean = FALSE)$acf[
    -1L
  ]
  bound <- qnorm((1 + level) / 2) / sqrt(n)
  open_plot(
    c(0, max(lags) + 1),
    range(correlation, -1.2 * bound, 1.7 * bound),
    list(label = "Lag, in rows"),
    list(label = "Residual autocorrelation"),
    style,
    "Independence"
  )
  draw_band(c(0, max(lags) + 1), rep(-bound, 2L), rep(bound, 2L), colours$outer)
  graphics::abline(h = 0, col = colours$line, lty = 2L)
  graphics::segments(lags, 0, y1 = correlation, col = colours$point)
  draw_points(lags, correlation, style)
  draw_key("topright", paste(percent(level), "pointwise"), colours$outer)
}
