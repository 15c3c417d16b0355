# One scene for each of the model's four assumptions.

# The standardised residuals, with their x and names, in row order.
diagnostic_rows <- function(fit) {
  if (!is.null(fit$design$errors)) {
    return(error_diagnostic_rows(fit))
  }
  parts <- influence_of(fit)
  if (parts$line$rss == 0) {
    abort("exact", "The fit is exact, so it has no residuals to examine.")
  }
  rows <- parts$rows
  data <- list(
    x = plotted_x(rows),
    r = standardised(parts),
    names = only_complete(rows$names, rows)
  )
  if (anyNA(data$r)) lapply(data, `[`, !is.na(data$r)) else data
}

error_diagnostic_rows <- function(fit) {
  rows <- used_rows(fit, rows_of(fit))
  family <- error_model(fit)
  columns <- row_errors(fit, rows)
  data <- list(
    x = plotted_x(rows),
    r = normal_scores(fit, rows),
    names = only_complete(rows$names, rows)
  )
  # A measured x shares its error with the residual, which looks like a trend.
  shift <- family$x_shift(fit, columns)
  if (!is.null(shift)) {
    residuals <- row_values(fit, rows, "residual", named = FALSE)
    data$x <- as.double(data$x) + shift * residuals
  }
  side <- family$marks(columns)$side
  data$side <- if (!is.null(side)) rep_len(side, length(data$r))
  lapply(data, `[`, family$sequence(columns) %||% TRUE)
}

# The places of the three largest residuals.
most_extreme <- function(residuals) {
  size <- abs(residuals)
  places <- integer()
  for (i in seq_len(min(3L, length(size)))) {
    places[i] <- which.max(size)
    size[places[i]] <- NA
  }
  places
}

trend_of <- function(x, y) {
  if (length(x) <= most_points) {
    trend <- lowess(x - min(x), y, iter = 0L)
    return(list(x = trend$x + min(x), y = trend$y))
  }
  cell <- cell_of(x, grDevices::extendrange(range(x), f = 1e-6), 40L)
  sums <- rowsum(cbind(x, y, n = 1), as.integer(cell))
  sums <- sums[sums[, "n"] >= 30, , drop = FALSE]
  list(x = sums[, "x"] / sums[, "n"], y = sums[, "y"] / sums[, "n"])
}

scene_against_x <- function(fit, transform, label, reference, title) {
  data <- diagnostic_rows(fit)
  x <- data$x
  y <- transform(data$r)
  at <- most_extreme(data$r)
  has_trend <- length(x) >= 5L && min(x) < max(x)
  axis <- x_axis_of(fit$design, range(x))
  if (isTRUE(error_model(fit)$is_joint)) {
    axis$label <- paste("Estimated true", axis$label)
  }
  list(
    title = title,
    x = axis,
    y = list(limits = range(y, 0), label = label),
    layers = list(
      points = layer(draw_points, x = x, y = y, side = data$side),
      reference = layer(draw_rule, height = reference),
      trend = if (has_trend) {
        c(layer(draw_line, colour = colours$trend), trend_of(x, y))
      },
      labels = layer(
        draw_labels,
        x = x[at],
        y = y[at],
        text = paste(data$names[at])
      )
    )
  )
}

linearity_scene <- function(fit, level) {
  scene_against_x(fit, identity, "Standardised residual", 0, "Linearity")
}

variance_scene <- function(fit, level) {
  scene_against_x(
    fit,
    abs,
    "|Standardised residual|",
    sqrt(2 / pi),
    "Equal variance"
  )
}

pointwise_key <- function(corner, level) {
  layer(
    draw_key,
    corner = corner,
    labels = paste(percent(level), "pointwise"),
    fills = colours$outer
  )
}

normality_scene <- function(fit, level) {
  data <- diagnostic_rows(fit)
  sorted <- sort(data$r)
  n <- length(sorted)
  at <- most_extreme(data$r)
  extreme <- findInterval(data$r[at], sorted)
  rank <- seq_len(n)
  if (n > most_points) {
    # Even steps along the axis keep every row in the tails.
    z <- seq(qnorm(0.5 / n), -qnorm(0.5 / n), length.out = 1000L)
    rank <- sort(unique(c(
      extreme,
      pmin(n, pmax(1, round(n * pnorm(z) + 0.5)))
    )))
  }
  expected <- function(rank) qnorm((rank - 3 / 8) / (n + 1 / 4))
  x <- expected(rank)
  lower <- qnorm(qbeta((1 - level) / 2, rank, n + 1 - rank))
  upper <- qnorm(qbeta((1 + level) / 2, rank, n + 1 - rank))
  list(
    title = "Normality",
    x = list(limits = range(x), label = "Normal quantile"),
    y = list(
      limits = range(sorted[rank], lower, upper),
      label = "Standardised residual"
    ),
    layers = list(
      band = layer(draw_band, x = x, lower = lower, upper = upper),
      reference = layer(draw_rule, height = 0, slope = 1),
      points = layer(draw_points, x = x, y = sorted[rank]),
      labels = layer(
        draw_labels,
        x = expected(extreme),
        y = data$r[at],
        text = paste(data$names[at])
      ),
      key = pointwise_key("topleft", level)
    )
  )
}

independence_scene <- function(fit, level) {
  residuals <- diagnostic_rows(fit)$r
  n <- length(residuals)
  lags <- seq_len(min(20L, max(1L, n %/% 3L)))
  found <- acf(residuals, max(lags), plot = FALSE, demean = FALSE)$acf[-1L]
  bound <- rep(qnorm((1 + level) / 2) / sqrt(n), 2L)
  ends <- c(0, max(lags) + 1)
  list(
    title = "Independence",
    x = list(limits = ends, label = "Lag, in rows"),
    y = list(
      limits = range(found, c(-1.2, 1.7) * bound),
      label = "Residual autocorrelation"
    ),
    layers = list(
      band = layer(draw_band, x = ends, lower = -bound, upper = bound),
      reference = layer(draw_rule, height = 0),
      bars = layer(draw_bars, x = lags, lower = 0, upper = found),
      points = layer(draw_points, x = lags, y = found),
      key = pointwise_key("topright", level)
    )
  )
}
