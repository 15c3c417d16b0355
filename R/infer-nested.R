# Tests each of several models of the same rows against the one before it.

anova_table <- function(columns, row_names, heading) {
  table <- new_data_frame(columns, row_names, "anova")
  attr(table, "heading") <- heading
  table
}

# `gain` is how far the sum of squared residuals falls at each step.
compare_nested <- function(
  rss,
  gain,
  df,
  models,
  scale = 0,
  test = "F",
  n = NA
) {
  check_number(scale, "scale", least = 0)
  table <- list(
    Res.Df = unname(df),
    RSS = unname(rss),
    Df = c(NA, -diff(unname(df))),
    "Sum of Sq" = c(NA, unname(gain))
  )
  table <- new_data_frame(table, as.character(seq_along(rss)))
  if (!is.null(test)) {
    largest <- which.min(df)
    table <- stat.anova(
      table,
      choose_one(test, c("F", "Chisq", "LRT", "Cp"), "test"),
      scale = if (scale > 0) scale else rss[[largest]] / df[[largest]],
      df.scale = df[[largest]],
      n = n
    )
  }
  listing <- paste0("Model ", seq_along(rss), ": ", models, collapse = "\n")
  heading <- c("Analysis of Variance Table\n", listing)
  anova_table(as.list(table), row.names(table), heading)
}

# The difference of two sums of squares cancels where a model gains little. If
# one is the other with coefficients held at 0, the larger knows it exactly.
gain_between <- function(first, second) {
  gain <- deviance(first) - deviance(second)
  if (df.residual(first) < df.residual(second)) {
    return(-gain_between(second, first))
  }
  if (!inherits(second, "slrmle")) {
    return(gain)
  }
  larger <- open_fit(second)
  names <- names(coef(first))
  is_dropped <- in_model(larger$design) &
    !c("(Intercept)" %in% names, any(names != "(Intercept)"))
  held <- list(intercept = 0, slope = 0)[is_dropped]
  exact <- error_model(larger)$gain(larger, held)
  if (isTRUE(abs(exact - gain) <= 1e-13 * deviance(first))) exact else gain
}
