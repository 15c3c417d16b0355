# Explains why no line could be fitted under an error model.

report_failure <- function(fit, is_piece = FALSE) {
  fit <- open_any(fit)
  design <- fit$design
  model <- errors_label(design$errors)
  status <- status_of(fit)
  signal <- if (is_piece) warn else abort
  switch(
    status,
    "ok" = NULL,
    "one row" = ,
    "too few rows" = signal(
      "rows",
      "There are too few complete rows ({count_text(used_count(fit))}) to ",
      "estimate {ticked(estimated_names(fit))} under {model}. Add rows, or ",
      "use a simpler model."
    ),
    "constant x" = signal(
      "constant",
      "`{predictor_label(design)}` is constant, so the slope cannot be ",
      "estimated. Fit `{response_label(design)} ~ 1` in its place."
    ),
    "exact line" = signal(
      "exact",
      "The points lie on a line, to within rounding, so there are no errors ",
      "for {model} to describe. Leave `errors` out to get the line."
    ),
    "tied times" = abort(
      "value",
      "`time` has tied values, and {model} needs a time of its own for each ",
      "row. Average the tied rows, or fit each series with slrmle_by()."
    ),
    "all censored" = abort(
      "value",
      "Every row is censored, so nothing fixes the size of the errors. At ",
      "least some responses must be measured values."
    ),
    "no maximum" = signal(
      "maximum",
      "The likelihood under ",
      model,
      " has no maximum. ",
      error_model(fit)$no_maximum
    ),
    "unusable errors" = abort_range(design),
    report_unusable(fit, is_piece)
  )
}
