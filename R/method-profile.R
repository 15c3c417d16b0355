#' Profile the likelihood of a fit
#'
#' Follows the log-likelihood along each parameter, with the others maximised
#' over. The plot marks the estimate and the likelihood ratio interval, which is
#' that of `confint(fit, method = "profile")` and is asymptotic.
#'
#' @param fitted An `"slrmle"` fit.
#' @param which A character or numeric vector: parameters by name or position.
#'   `NULL` gives them all.
#' @param level A number between 0 and 1: the coverage of the interval. The
#'   profile runs a little beyond it.
#' @param points A whole number: how many values to take on each side of the
#'   estimate.
#' @param x A profile.
#' @param ... For `plot()`, arguments of [plot.default()]. Otherwise not used.
#' @return A data frame of class `"slrmle_profile"`, with a row for each point:
#'   `parameter`, `value`, `loglik`, and `z`, the signed square root of the
#'   likelihood ratio statistic. `plot()` returns it invisibly.
#' @seealso [slrmle_loglik()], and [plot.slrmle()] for the joint likelihood.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' head(profile(fit, "speed"))
#' plot(profile(fit))
#' @export
profile.slrmle <- function(
  fitted,
  which = NULL,
  level = 0.95,
  points = 50,
  ...
) {
  check_no_dots(...)
  check_level(level)
  check_count(points, "points", most = 1e5)
  fit <- open_any(fitted)
  peak <- estimate_of(fit, "loglik")
  if (!is.finite(peak) || anyNA(fit$coefficients)) {
    abort(
      "model",
      "This fit is exact or has no slope, so its likelihood has no peak to ",
      "profile. Fit rows in which x varies and y is not on a line."
    )
  }
  errors <- error_model(fit)
  estimated <- errors$estimated(fit$design$errors)
  estimates <- c(fit$coefficients, parameters_of(fit)[estimated])
  held_as <- names(which(model_parameters(fit)))
  chosen <- seq_along(estimates)
  if (!is.null(which)) {
    known <- if (is.character(which)) names(estimates) else chosen
    if (!is.atomic(which) || !length(which) || !all(which %in% known)) {
      abort_argument("which", paste("among", quoted(names(estimates))), which)
    }
    chosen <- unique(match(which, known))
  }
  limits_at <- function(level) confint(fitted, chosen, level, "profile")
  # A quarter further than the interval, on the scale of z.
  ends <- limits_at(min(pchisq(1.25^2 * qchisq(level, 1), 1), 1 - 1e-15))
  curves <- lapply(seq_along(chosen), function(row) {
    at <- chosen[row]
    values <- profile_values(estimates[[at]], ends[row, ], points)
    held <- setNames(list(values), held_as[at])
    loglik <- errors$loglik(fit, held)
    data.frame(
      parameter = names(estimates)[at],
      value = values,
      loglik = loglik,
      z = sign(values - estimates[[at]]) * sqrt(2 * pmax(peak - loglik, 0))
    )
  })
  structure(
    do.call(rbind, curves),
    class = c("slrmle_profile", "data.frame"),
    peak = peak,
    level = level,
    limits = cbind(estimate = estimates[chosen], limits_at(level))
  )
}

# A parameter may have its estimate or a limit at infinity.
profile_values <- function(estimate, ends, points) {
  knots <- unique(c(ends[[1L]], estimate, ends[[2L]]))
  knots <- knots[is.finite(knots)]
  if (is.infinite(ends[[2L]])) {
    knots <- c(knots, 10 * max(abs(knots)))
  }
  unique(approx(knots, n = points * (length(knots) - 1L) + 1L)$y)
}
