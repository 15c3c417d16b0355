# Per-row results under an error model other than the default.

# The constructor's columns, x and the weights of a fit's complete rows. A row's
# `position` counts the incomplete ones too.
row_errors <- function(fit, rows) {
  columns <- kept_errors(fit$kept, rows$columns, fit$design$errors)
  columns$position <- columns$position %||% seq_along(rows$names)
  if (!error_model(fit)$takes_weights) {
    columns$weights <- NULL
  }
  columns <- lapply(columns[lengths(columns) > 0L], function(values) {
    if (length(values) > 1L) only_complete(values, rows) else values
  })
  # 64-bit times are exact only until they are doubles.
  is_exact <- names(columns) == "time" & is_integer64(columns$time)
  replace(columns, !is_exact, lapply(columns[!is_exact], as.double))
}

# Of each row's y about the line.
row_sd <- function(fit, columns) {
  family <- error_model(fit)
  variance <- family$variance(fit, columns, family$working(fit))
  sqrt(variance / (columns$weights %||% 1))
}

pearson_residuals <- function(fit, rows, named = TRUE) {
  row_values(fit, rows, "residual", named) / row_sd(fit, row_errors(fit, rows))
}

# Independent and standard normal if the model holds. `rows` have positive
# weight.
normal_scores <- function(fit, rows) {
  z <- pearson_residuals(fit, rows, FALSE)
  error_model(fit)$standardise(fit, z, row_errors(fit, rows))
}

# The same for every row, as residuals() would have them. NA at zero weight.
padded_scores <- function(fit) {
  rows <- rows_of(fit)
  scores <- row_values(fit, rows, "residual") * NA
  scores[positive_rows(fit, rows) %||% TRUE] <-
    normal_scores(fit, used_rows(fit, rows))
  padded(scores, fit, rows)
}

# A function that draws an error for each of `count` rows, padding included. It
# is NaN at zero weight.
error_sampler <- function(fit, rows, count) {
  if (is.null(fit$design$errors)) {
    sd <- estimate_of(fit, "sigma")
    if (is_weighted(fit$design)) {
      sd <- sd / sqrt(padded(row_column(rows, "weights"), fit, rows))
    }
    return(function() rnorm(count, 0, sd))
  }
  if (error_model(fit)$is_joint) {
    abort(
      "model",
      "Under {errors_label(fit$design$errors)} x is random too, and ",
      "simulate() draws only y, so refits would be biased. For a bootstrap, ",
      "resample the rows."
    )
  }
  positive <- positive_rows(fit, rows) %||% TRUE
  used <- used_rows(fit, rows)
  columns <- row_errors(fit, used)
  sd <- row_sd(fit, columns)
  function() {
    drawn <- sd * error_model(fit)$draw(fit, columns, complete_count(used))
    padded(replace(rep(NaN, complete_count(rows)), positive, drawn), fit, rows)
  }
}

# How many SDs of a new error make its share of a prediction interval.
noise_quantile <- function(fit, level) {
  line <- estimates_of(fit, c("n", "rank", "df"))
  df <- if (line$df == Inf) Inf else line$n - line$rank
  t_quantile(level, df) * error_model(fit)$stretch(fit, level)
}

# As band_of(), where `added` is the variance of a new observation and `carried`
# what it shares with the last row. The line's margin and the observation's have
# their own quantiles, and add in squares.
error_band <- function(fit, rows, level, added = 0, carried = NULL) {
  value <- function(what) row_values(fit, rows, what, named = FALSE)
  mean <- value("fitted")
  line <- estimates_of(fit, c("sigma", "level_se", "slope_se"))
  se <- of_own_fit(line$sigma, rows) * sqrt(value("leverage"))
  if (!is.null(carried)) {
    mean <- mean + carried$share * carried$residual
    added <- added * carried$unexplained
    lever <- value("centred") - carried$share * carried$dx
    se <- sqrt(
      ((1 - carried$share) * line$level_se)^2 *
        has_intercept(fit$design) +
        if (has_predictor(fit$design)) (lever * line$slope_se)^2 else 0
    )
  }
  half <- t_quantile(level, value("df")) * se
  if (!identical(added, 0)) {
    half <- sqrt(half^2 + noise_quantile(fit, level)^2 * added)
  }
  limits <- cbind(fit = mean, lwr = mean - half, upr = mean + half)
  rownames(limits) <- only_complete(rows$names, rows)
  limits
}

# The band for new observations: at the fit's own rows if `newdata` is NULL.
forecast_band <- function(fit, rows, level, newdata, weights) {
  family <- error_model(fit)
  columns <- if (is.null(newdata)) {
    row_errors(fit, rows)
  } else {
    new_errors_at(fit, rows, newdata)
  }
  columns$weights <- weights
  added <- family$variance(fit, columns, family$adjusted(fit)) / weights
  carried <- if (!is.null(newdata)) {
    family$carried(fit, columns, row_values(fit, rows, "centred", FALSE))
  }
  error_band(fit, rows, level, added, carried)
}

new_errors_at <- function(fit, rows, newdata) {
  columns <- replay_errors(fit$design, newdata)
  columns <- lapply(columns, function(values) {
    is_chosen <- !is.null(rows$chosen) && length(values) > 1L
    as.double(if (is_chosen) values[rows$chosen] else values)
  })
  c(columns, list(x = row_column(rows, "x")))
}

# The weight of a new reading that was given none.
usual_precision <- function(fit) {
  family <- error_model(fit)
  if (!isFALSE(family$takes_weights)) {
    return(1)
  }
  fixed <- fit$design$errors$fixed
  sd <- fixed[["sd"]] %||% fixed[["sd_y"]]
  if (is.null(sd)) {
    abort(
      "argument",
      "With {family$title}, calibration needs the precision of each new ",
      "reading. Give it as `weights = 1 / sd^2`."
    )
  }
  1 / sd^2
}

# The variance of readings of these weights at true x, as constant + rate * x^2.
reading_variance <- function(fit, weights) {
  if (is.null(fit$design$errors)) {
    return(list(constant = estimate_of(fit, "sigma")^2 / weights, rate = 0))
  }
  family <- error_model(fit)
  parameters <- family$adjusted(fit)
  if (!family$takes_weights) {
    return(list(constant = 1 / weights + (parameters$tau2 %||% 0), rate = 0))
  }
  reading <- family$reading(fit, parameters)
  if (is.null(reading)) {
    abort(
      "model",
      "Calibration needs the variance at each x, and under ",
      "{errors_label(fit$design$errors)} x does not determine it. Leave `to` ",
      "out to use the predictor."
    )
  }
  list(constant = reading[1L] / weights, rate = reading[2L] / weights)
}
