# Evaluates one fit or many at `rows`, in centred coordinates.

# For the complete rows: "fitted", "residual", "centred" (x), "leverage" (of a
# unit weight), or how far a unit of weighted residual moves a coefficient,
# "intercept_lever" or "slope_lever". "df" is that of the fitted value's t.
row_values <- function(fit, rows, what, named = TRUE) {
  values <- cpp_row_values(fit, rows$columns, rows$fit_of, what)
  values <- only_complete(values, rows)
  if (named) {
    names(values) <- only_complete(rows$names, rows)
  }
  values
}

weighted_residuals <- function(fit, rows, named = TRUE) {
  if (!is.null(fit$design$errors)) {
    return(pearson_residuals(fit, rows, named))
  }
  residuals <- row_values(fit, rows, "residual", named)
  weights <- row_column(rows, "weights")
  if (is.null(weights)) {
    return(residuals)
  }
  replace(sqrt(weights) * residuals, weights == 0, 0)
}

# The matrix of each prediction and its limits. `error` holds each fit's `sigma`
# and `df`, and `added` the variance that a new observation adds, by row.
band_of <- function(fit, rows, level, error, added = 0) {
  if (!is.null(fit$design$errors)) {
    return(error_band(fit, rows, level, added))
  }
  columns <- rows$columns
  if (!is.null(rows$complete)) {
    columns <- lapply(columns, only_complete, rows)
  }
  limits <- cpp_band(
    fit,
    columns,
    only_complete(rows$fit_of, rows),
    t_quantile(level, error$df),
    error$sigma^2,
    as.double(added)
  )
  dimnames(limits) <-
    list(only_complete(rows$names, rows), c("fit", "lwr", "upr"))
  limits
}

centred_matrix <- function(fit, rows) {
  dx <- row_values(fit, rows, "centred", named = FALSE)
  # A constant x differs from its centre by rounding alone.
  if (is.na(estimate_of(fit, "slope"))) {
    dx[] <- 0
  }
  design_matrix(fit$design, dx, only_complete(rows$names, rows))
}

warn_unit_weights <- function(fit) {
  if (is_weighted(fit$design) && !isFALSE(error_model(fit)$takes_weights)) {
    warn(
      "weights",
      "The fit is weighted, and the new observations are taken to have weight ",
      "1. Give their `weights`."
    )
  }
}
