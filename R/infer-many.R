# How far each row of many fits lies from its line, in standard errors.

# list(residual, standardised), and where a row counts in full in its own fit,
# its leverage `hat` and `slack`, 1 less that. With `with_deleted`,
# `rss_without` is that of its fit's other rows.
departures_of <- function(fits, rows, with_deleted = FALSE) {
  if (!is.null(fits$design$errors)) {
    return(error_departures(fits, rows))
  }
  line <- estimates_of(fits, c("sigma", "rss", "df", "rank"), only_ok = TRUE)
  line <- lapply(line, of_own_fit, rows)
  weights <- row_column(rows, "weights") %||% 1
  weights[weights == 0] <- NA
  residual <- row_values(fits, rows, "residual", named = FALSE)
  weighted <- sqrt(weights) * residual
  hat <- weights * row_values(fits, rows, "leverage", named = FALSE)
  hat[is.na(weighted)] <- NA
  parts <- list(line = line, residual = residual, weighted = weighted)
  if (isTRUE(fits$windows$lagged)) {
    parts$slack <- 1 + hat
    # A forecast from an exact line misses by rounding at least.
    noise <- 8 * .Machine$double.eps * parts$slack * abs(row_column(rows, "y"))
    parts$weighted[which(line$rss == 0 & abs(residual) <= noise)] <- 0
  } else {
    parts$weighted[which(line$rss == 0 & !is.na(weighted))] <- 0
    if (is_discounted(fits)) {
      parts$slack <- discounted_slack(fits, rows, weights, hat)
    } else {
      parts$slack <- 1 - hat
      parts <- with_extremes_refitted(parts, fits, rows, weights, with_deleted)
      parts$hat <- 1 - parts$slack
      parts$hat[which(hat < 0.5)] <- hat[which(hat < 0.5)]
    }
  }
  parts$standardised <- parts$weighted / sqrt(parts$slack) / line$sigma
  parts
}

can_standardise <- function(fits) {
  is.null(fits$design$errors) || fits$design$errors$model == "known"
}

# As for one fit, there is no allowance for leverage. A forecast's error
# includes that of the line.
error_departures <- function(fits, rows) {
  parts <- list(residual = row_values(fits, rows, "residual", named = FALSE))
  if (can_standardise(fits)) {
    variance <- 1 / row_column(rows, "weights")
    variance[variance == 0] <- NA
    if (isTRUE(fits$windows$lagged)) {
      variance <- variance + row_values(fits, rows, "leverage", named = FALSE)
    }
    parts$standardised <- parts$residual / sqrt(variance)
  }
  parts
}

# The variance of a weighted residual, in units of the error variance. Under
# discounts, a row's pull on its fitted value is not that value's variance.
discounted_slack <- function(fits, rows, weights, spread) {
  fits$windows$as_precisions <- TRUE
  pull <- weights * row_values(fits, rows, "leverage", named = FALSE)
  slack <- 1 - 2 * pull + spread
  replace(slack, which(slack < 1e-9), NaN)
}

# As for one fit, a row that would leave too small a share is refitted.
with_extremes_refitted <- function(parts, fits, rows, weights, with_deleted) {
  line <- parts$line
  parts$slack[which(line$df == 0 & !is.na(parts$slack))] <- 0
  parts$rss_without <- line$rss - parts$weighted^2 / parts$slack
  is_extreme <- parts$slack < least_share
  if (with_deleted) {
    is_extreme <- is_extreme | parts$rss_without < least_share * line$rss
  }
  at <- which(is_extreme & line$df > 0)
  if (length(at) == 0L) {
    return(parts)
  }
  others <- fits_without(fits, rows, at)
  own <- list(columns = columns_at(rows, at), fit_of = seq_along(at))
  weights <- if (length(weights) == 1L) weights else weights[at]
  # The row may be all that determines the slope.
  slack <- 1 / (1 + weights * row_values(others, own, "leverage", FALSE))
  parts$slack[at] <- replace(slack, is.na(slack), 0)
  missed_by <- row_values(others, own, "residual", FALSE)
  is_missed <- !is.na(slack) & line$rss[at] > 0
  parts$weighted[at] <- ifelse(is_missed, sqrt(weights) * missed_by * slack, 0)
  parts$rss_without[at] <- estimate_of(others, "rss")
  parts
}
