#' Intervals and likelihoods of many lines
#'
#' Each gives what it gives for one fit, for every fit. Windows with a
#' `halflife` have no likelihood, so `logLik()`, `AIC()` and `BIC()` refuse
#' them.
#'
#' @param object An `"slrmle_many"`.
#' @param parm A string: `"slope"`, `"intercept"`, `"sigma2"` or a column name
#'   of `coef()`; or that column's number.
#' @param level A number between 0 and 1: the coverage of the intervals.
#' @param k A number: the penalty for each parameter.
#' @param ... Not used. Any argument here is an error.
#' @return `confint()`: a matrix with a row for each fit, and its lower and
#'   upper limit. `vcov()`: an array with each fit's 2 x 2 matrix. The others: a
#'   numeric vector.
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' confint(fits)
#' confint(fits, "intercept", level = 0.9)
#' AIC(fits)
#' @export
confint.slrmle_many <- function(object, parm = "slope", level = 0.95, ...) {
  check_no_dots(...)
  check_level(level)
  fits <- open_any_many(object)
  if (
    !is.null(fits$design$errors) &&
      any(parm %in% names(error_model(fits)$bounds))
  ) {
    abort_one_at_a_time(
      fits,
      paste0("an interval for `", parm[1L], "`"),
      "Fit the rows that you want with slrmle()."
    )
  }
  known <- c("intercept", "slope", "sigma2")
  at <- if (is.numeric(parm)) {
    match(parm, 1:2)
  } else if (is.character(parm)) {
    c(1:3, 1:2)[match(parm, c(known, coefficient_columns(fits$design)))]
  }
  if (length(at) != 1L || is.na(at)) {
    abort_argument("parm", paste("one of", quoted(known)), parm)
  }
  ends <- many_limits(fits, known[at], level)
  limits <- cbind(ends$lower, ends$upper)
  dimnames(limits) <- list(fit_labels(fits), tail_labels(level))
  limits
}

many_limits <- function(fits, parm, level) {
  if (parm == "sigma2") {
    line <- estimates_of(fits, c("sigma", "df"), only_ok = TRUE)
    return(variance_interval(line$sigma^2 * line$df, line$df, level))
  }
  df <- if (parm == "slope") "df" else "intercept_df"
  line <- estimates_of(fits, c(parm, paste0(parm, "_se"), df), only_ok = TRUE)
  t_interval(line[[1L]], line[[2L]], line[[3L]], level)
}

#' @rdname confint.slrmle_many
#' @export
vcov.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_any_many(object)
  sigma <- estimates_of(fits, "sigma", only_ok = TRUE)$sigma
  covariances <- covariances_of(fits, sigma)
  absent <- !in_model(fits$design)
  is_unknown <- outer(absent, absent, `|`)
  is_unknown <- outer(is_unknown, is.na(sigma) & !is.nan(sigma), `|`)
  covariances[is_unknown] <- NA
  names <- coefficient_columns(fits$design)
  dimnames(covariances) <- list(names, names, fit_labels(fits))
  covariances
}

open_likelihoods <- function(object) {
  fits <- open_any_many(object)
  if (is_discounted(fits)) {
    abort(
      "model",
      "With `halflife`, old rows' terms are discounted, so there is no ",
      "likelihood. Compare such fits by their forecasts' errors: ",
      "residuals(fits, lag = 1)."
    )
  }
  fits
}

#' @rdname confint.slrmle_many
#' @export
logLik.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  statistic_by_key(open_likelihoods(object), "loglik")
}

penalised_likelihoods <- function(object, penalty) {
  fits <- open_likelihoods(object)
  line <- estimates_of(fits, c("loglik", "n"), only_ok = TRUE)
  n <- if (isTRUE(error_model(fits)$is_joint)) 2 * line$n else line$n
  setNames(
    penalty(n) * parameter_count(fits) - 2 * line$loglik,
    fit_labels(fits)
  )
}

#' @rdname confint.slrmle_many
#' @export
AIC.slrmle_many <- function(object, ..., k = 2) {
  check_no_dots(...)
  check_number(k, "k")
  penalised_likelihoods(object, function(n) k)
}

#' @rdname confint.slrmle_many
#' @export
BIC.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  penalised_likelihoods(object, log)
}
