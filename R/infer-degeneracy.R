# Explains a fit that is degenerate or impossible.

report_degeneracy <- function(fit, allow_empty = FALSE) {
  fit <- open_any(fit)
  design <- fit$design
  if (!is.null(design$errors)) {
    return(report_failure(fit, allow_empty))
  }
  switch(
    status_of(fit),
    "one row" = ,
    "constant x" = warn(
      "constant",
      "`{predictor_label(design)}` is constant, so the slope cannot be ",
      "estimated and is NA."
    ),
    "ok" = if (fit$sigma2 == 0) warn_exact(fit),
    report_unusable(fit, allow_empty)
  )
}

warn_exact <- function(fit) {
  line <- estimates_of(fit)
  warn(
    "exact",
    if (line$df == 0) {
      "There are only as many rows as coefficients"
    } else if (line$mss == 0) {
      paste0("`", response_label(fit$design), "` is constant")
    } else {
      "The points lie on a line, to within rounding"
    },
    ", so the fit is exact: the variance is 0, the log-likelihood is Inf, and ",
    "tests and intervals have no meaning."
  )
}

# Faults of the rows, whatever the error model.
report_unusable <- function(fit, allow_empty) {
  design <- fit$design
  switch(
    status_of(fit),
    "no complete rows" = (if (allow_empty) warn else abort)(
      "empty",
      "There are no complete rows to fit. Check ",
      variables_text(design),
      " for missing values",
      if (is_weighted(design)) " and zero weights",
      "."
    ),
    "infinite value" = abort(
      "value",
      "{variables_text(design)} holds an infinite value. Remove those rows, ",
      "or set the values to NA."
    ),
    "out of range" = abort_range(design)
  )
}
