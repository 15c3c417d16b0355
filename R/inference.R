# The R side of src/line.h, which holds the formulas.

statuses <- c(
  "ok",
  "no complete rows",
  "one row",
  "constant x",
  "infinite value",
  "out of range",
  "too few rows"
)

# The fields of a summary, as src/summary.h lays them out.
summary_fields <- c(
  "n",
  "weight",
  "log_weight",
  "x_origin",
  "x_remainder",
  "y_origin",
  "y_remainder",
  "x_min",
  "x_max",
  "sxx",
  "slope",
  "rss"
)

summary_field <- function(fit, name) fit$summary[[match(name, summary_fields)]]

line_statistics <- c(
  "n",
  "weight",
  "rank",
  "df",
  "x_centre",
  "y_centre",
  "sxx",
  "rss",
  "mss",
  "sigma2",
  "sigma",
  "loglik",
  "r_squared",
  "intercept",
  "intercept_se",
  "slope",
  "slope_se"
)

# A named list of statistics of the fitted line.
line_of <- function(fit, names = line_statistics) {
  cpp_statistics(
    .subset2(fit, "summary"),
    .subset2(fit, "design")$shape,
    names,
    FALSE,
    FALSE
  )
}

statistic_of <- function(fit, name) line_of(fit, name)[[1L]]

status_of <- function(fit) statuses[statistic_of(fit, "status")]

# Counts are integers wherever they fit in one, as lm()'s are.
as_count <- function(count) {
  if (all(count <= .Machine$integer.max)) as.integer(count) else count
}

# NaN without residual degrees of freedom, and no warning of it: the fit gave
# one.
t_quantile <- function(level, df) {
  if (df > 0) qt((1 - level) / 2, df, lower.tail = FALSE) else NaN
}

two_sided_p <- function(statistic, df) 2 * pt(-abs(statistic), df)

# Whether the squared mean of x is over `ratio` times its variance.
is_far_from_zero <- function(fit, ratio) {
  line <- line_of(fit, c("sxx", "weight", "x_centre"))
  line$sxx > 0 && line$weight * line$x_centre^2 > ratio * line$sxx
}
