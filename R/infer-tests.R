# Tests and intervals from estimates. Every argument may have a value for each
# of many fits.

# NaN without residual degrees of freedom, and no warning of it: the fit gave
# one. Many fits share few values of `df`, and qt() is slow.
t_quantile <- function(level, df) {
  distinct <- if (length(df) > 1L) unique(df) else df
  positive <- replace(distinct, distinct == 0, NaN)
  quantiles <- qt((1 - level) / 2, positive, lower.tail = FALSE)
  if (length(df) > 1L) quantiles[match(df, distinct)] else quantiles
}

t_interval <- function(estimate, se, df, level) {
  half <- t_quantile(level, df) * se
  list(lower = estimate - half, upper = estimate + half)
}

tail_labels <- function(level) {
  tails <- 50 * (1 + c(-level, level))
  paste(format(tails, trim = TRUE, scientific = FALSE, digits = 3L), "%")
}

t_test <- function(estimate, se, df) {
  statistic <- estimate / se
  list(statistic = statistic, p_value = 2 * pt(-abs(statistic), df))
}

# Tests `count` constraints that add `gain` to the sum of squared residuals.
f_test <- function(gain, count, variance, df) {
  statistic <- gain / count / variance
  list(
    statistic = statistic,
    p_value = pf(statistic, count, df, lower.tail = FALSE)
  )
}

slope_f_test <- function(line) f_test(line$mss, 1, line$sigma^2, line$df)

# Of the model's coefficients, with every fit's intercept before any slope.
standard_errors <- function(line, design) {
  c(
    if (has_intercept(design)) line$intercept_se,
    if (has_predictor(design)) line$slope_se
  )
}

# Their degrees of freedom, in the same order.
coefficient_df <- function(line, design) {
  c(
    if (has_intercept(design)) line$intercept_df,
    if (has_predictor(design)) line$df
  )
}

# The F test that the coefficients in `held` have those values.
held_test <- function(fit, held) {
  line <- estimates_of(fit, c("sigma", "df", "level_df", "intercept_df"))
  df <- if (length(held) == 2L) {
    min(line$df, line$level_df)
  } else if (is.null(held$slope)) {
    line$intercept_df
  } else {
    line$df
  }
  gain <- error_model(fit)$gain(fit, held)
  c(f_test(gain, length(held), line$sigma^2, df), df = df)
}

# How many parameters a fit has estimated.
parameter_count <- function(fit) {
  estimated <- error_model(fit)$estimated(fit$design$errors)
  estimate_of(fit, "rank") + length(estimated)
}

# One fit's parameters besides the line's, as a named vector.
parameters_of <- function(fit) {
  vapply(error_model(fit)$parameters(fit), as.double, 0)
}

coefficient_table <- function(fit, se, df) {
  test <- t_test(fit$coefficients, se, df)
  table <- c(fit$coefficients, se, test$statistic, test$p_value)
  columns <- c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
  attributes(table) <- list(
    dim = c(length(se), 4L),
    dimnames = list(fit$design$names, columns)
  )
  table
}

# An array of each fit's 2 x 2 covariance of intercept and slope, at error SD
# `sigma`.
covariances_of <- function(fit, sigma) {
  values <- cpp_covariance(fit, as.double(sigma))
  dim(values) <- c(2L, 2L, length(values) / 4L)
  values
}

# Which of the intercept and the slope one fit has estimated.
is_estimated <- function(fit) {
  known <- in_model(fit$design)
  known[known] <- !is.na(fit$coefficients)
  known
}

# The covariance of one fit's estimable coefficients.
covariance_of <- function(fit, sigma) {
  known <- is_estimated(fit)
  covariance <- covariances_of(fit, sigma)[known, known, 1L]
  names <- fit$design$names[!is.na(fit$coefficients)]
  attributes(covariance) <- list(
    dim = rep(length(names), 2L),
    dimnames = list(names, names)
  )
  covariance
}

# Whether the squared mean of x is over `ratio` times its variance.
is_far_from_zero <- function(fit, ratio) {
  line <- estimates_of(fit, c("sxx", "weight", "x_centre"))
  line$sxx > 0 & line$weight * line$x_centre^2 > ratio * line$sxx
}

check_has_slope <- function(fit, purpose) {
  if (is.na(estimate_of(fit, "slope"))) {
    abort(
      "model",
      "{purpose} needs a slope, and this fit has none. Fit rows in which the ",
      "predictor varies."
    )
  }
}
