#' Errors with heavy tails
#'
#' For data with outliers in y. The errors follow Student's t with squared scale
#' `sigma2`, divided by any `weights`, so a row far from the line counts for
#' little. The fewer the degrees of freedom, the more outliers the fit resists.
#'
#' The likelihood can have several maxima. The fit climbs from least squares,
#' from a line of medians, and from the best of 32 lines through pairs of rows,
#' and keeps the highest. No random numbers are used. Where enough rows lie
#' exactly on a line, the likelihood grows without bound as the scale shrinks.
#' That does not count as a maximum.
#'
#' @param df A number from 1 to `Inf`: the degrees of freedom. `NULL` estimates
#'   them in that range.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' slrmle(dist ~ speed, cars, errors = errors_t())
#' confint(slrmle(dist ~ speed, cars, errors = errors_t(df = NULL)), "df")
#' @export
errors_t <- function(df = 4) {
  if (!is.null(df) && !(is_plain_number(df) && df >= 1)) {
    abort_argument("df", "one number, 1 or more, or NULL to estimate it", df)
  }
  new_errors("t", call("errors_t", df = df), setting = df %||% NA)
}

t_errors <- list(
  title = "Student's t errors",
  bounds = list(sigma2 = c(0, Inf), df = c(1, Inf)),
  unbounded = "df",
  estimated = function(errors) c("sigma2", if (is.na(errors$setting)) "df"),
  contains = function(fit, smaller) {
    df <- if (is.null(smaller)) {
      Inf
    } else if (smaller$model == "t") {
      smaller$setting
    }
    if (is.na(fit$design$errors$setting) && !is.null(df)) {
      list(is_boundary = df %in% c(1, Inf))
    }
  },
  stretch = function(fit, level) {
    qt((1 - level) / 2, details_of(fit)$df) / qnorm((1 - level) / 2)
  },
  standardise = function(fit, z, columns) {
    tail <- pt(-abs(z), details_of(fit)$df, log.p = TRUE)
    -sign(z) * qnorm(tail, log.p = TRUE)
  },
  draw = function(fit, columns, count) rt(count, details_of(fit)$df),
  no_maximum = paste(
    "So many rows lie exactly on one line that it only grows as the scale",
    "shrinks. Use a larger `df`."
  )
)
