# What leaving out each row in turn would do to a fit.

# The rows of positive weight, with their leverages, 1 less those, and weighted
# residuals. `finish` names and pads any result for those rows.
influence_of <- function(model, with_residuals = TRUE) {
  fit <- open_fit(model)
  rows <- rows_of(fit)
  omitted <- omitted_rows(fit, rows)
  positive <- positive_rows(fit, rows)
  shown <- rows$names
  if (!is.null(positive)) {
    omitted <- renumbered(omitted, positive)
    stays <- rep(TRUE, length(shown))
    shown <- shown[replace(stays, rows$complete %||% TRUE, positive)]
  }
  rows <- used_rows(fit, rows, positive)
  weights <- row_column(rows, "weights")
  hat <- row_values(fit, rows, "leverage", named = FALSE)
  if (!is.null(weights)) {
    hat <- hat * weights
  }
  line <- estimates_of(fit, c("rss", "df", "sigma", "rank"))
  parts <- list(
    fit = fit,
    rows = rows,
    line = line,
    weights = weights,
    hat = hat
  )
  parts$finish <- function(values, fill = NULL) {
    names <- only_complete(rows$names, rows)
    if (is.matrix(values)) {
      rownames(values) <- names
    } else {
      names(values) <- names
    }
    values <- pad_rows(values, omitted, shown)
    if (!is.null(fill) && inherits(omitted, "exclude")) {
      values[is.na(values) & !is.nan(values)] <- fill
    }
    values
  }
  if (with_residuals) {
    parts$slack <- 1 - hat
    # What is left of an exact fit's residuals is rounding.
    parts$residuals <-
      if (line$rss > 0) weighted_residuals(fit, rows, FALSE) else 0 * hat
  }
  if (max(hat) > 1 - least_share) {
    for (at in which(hat > 1 - least_share)) {
      parts <- with_lever_refitted(parts, at)
    }
  }
  parts
}

# The places of the omitted rows once the rows of zero weight are gone too.
renumbered <- function(omitted, positive) {
  if (!is.null(omitted)) {
    stays <- rep(TRUE, length(omitted) + length(positive))
    stays[-omitted] <- positive
    omitted[] <- cumsum(stays)[omitted]
  }
  omitted
}

# The usual formulas subtract a row's part from the whole. Where less than this
# share would be left, which can happen to only a few rows, the others are
# fitted afresh.
least_share <- 0.01

place_of <- function(parts, at) {
  if (is.null(parts$rows$complete)) at else which(parts$rows$complete)[at]
}

fit_without <- function(parts, at) {
  columns <- parts$rows$columns
  columns$y[place_of(parts, at)] <- NA
  unclass(new_fit(summarise_columns(columns), parts$fit$design, NULL))
}

with_lever_refitted <- function(parts, at) {
  others <- fit_without(parts, at)
  row <- list(columns = lapply(parts$rows$columns, `[`, place_of(parts, at)))
  weight <- parts$weights[at] %||% 1
  # The row may be all that determines a coefficient.
  slack <- if (identical(is_estimated(others), is_estimated(parts$fit))) {
    1 / (1 + weight * row_values(others, row, "leverage", FALSE))
  } else {
    0
  }
  parts$hat[at] <- 1 - slack
  if (!is.null(parts$residuals)) {
    parts$slack[at] <- slack
    if (slack > 0 && parts$line$rss > 0) {
      missed_by <- row_values(others, row, "residual", FALSE)
      parts$residuals[at] <- sqrt(weight) * missed_by * slack
      parts$refits[[as.character(at)]] <- others$coefficients
    }
  }
  parts
}

# A row of leverage 1 fixes the line by itself, and has no such ratio.
over_slack <- function(values, parts, otherwise = NaN) {
  ratio <- values / parts$slack
  if (min(parts$slack) == 0) {
    ratio[parts$slack == 0] <- otherwise
  }
  ratio
}

# The residual standard deviation without each row in turn.
deleted_sigma <- function(parts) {
  line <- parts$line
  rss <- line$rss - over_slack(parts$residuals^2, parts, 0)
  if (min(rss) < least_share * line$rss) {
    for (at in which(rss < least_share * line$rss)) {
      rss[at] <- estimate_of(fit_without(parts, at), "rss")
    }
  }
  sqrt(rss / if (line$df > 1) line$df - 1 else NaN)
}

standardised <- function(parts, sigma = parts$line$sigma) {
  parts$residuals * sqrt(over_slack(1, parts)) / sigma
}

coefficient_changes <- function(parts) {
  fit <- parts$fit
  pull <- over_slack(parts$residuals, parts, 0) * sqrt(parts$weights %||% 1)
  changes <- vapply(
    c("intercept_lever", "slope_lever")[is_estimated(fit)],
    function(what) pull * row_values(fit, parts$rows, what, named = FALSE),
    pull
  )
  known <- !is.na(fit$coefficients)
  dim(changes) <- c(length(pull), sum(known))
  for (at in names(parts$refits)) {
    changes[as.numeric(at), ] <- (fit$coefficients - parts$refits[[at]])[known]
  }
  colnames(changes) <- fit$design$names[known]
  changes
}
