#' Confidence intervals for a fit's parameters
#'
#' The default intervals are exact at any number of rows: from Student's t for
#' the coefficients, as for [lm()], and from chi-square for `"sigma2"`.
#' `method = "profile"` inverts the likelihood ratio against its chi-square
#' limit. Those intervals are asymptotic, and too narrow in small samples.
#'
#' Under another [error model][errors_normal] no interval is exact, and
#' `"exact"` selects those adjusted for small samples: t for the coefficients,
#' and the restricted likelihood for the other parameters. A limit that the
#' likelihood never reaches is the end of the parameter's range, and one whose
#' search meets no maximum is `NA`.
#'
#' @param object An `"slrmle"` fit.
#' @param parm A character or numeric vector: coefficients by name or position,
#'   and the names in `fit$parameters`, such as `"sigma2"`. The default is the
#'   coefficients, and for `"profile"` every parameter.
#' @param level A number between 0 and 1: the coverage.
#' @param method A string: `"exact"` or `"profile"`.
#' @param ... Not used. Any argument here is an error.
#' @return A matrix with a row for each parameter and a column for each limit.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' confint(fit)
#' confint(fit, "sigma2")
#' confint(fit, method = "profile")
#' @export
confint.slrmle <- function(
  object,
  parm,
  level = 0.95,
  method = c("exact", "profile"),
  ...
) {
  check_no_dots(...)
  check_level(level)
  is_exact <- choose_one(method, c("exact", "profile"), "method") == "exact"
  fit <- open_any(object)
  errors <- error_model(fit)
  names <- estimated_names(fit)
  count <- length(fit$coefficients)
  labels <- replace(names, seq_len(count), fit$design$names)
  parm <- if (missing(parm)) {
    seq_len(if (is_exact) count else length(names))
  } else {
    parameter_positions(parm, labels, count)
  }
  limits <- if (is_exact) {
    default_limits(fit, level, names, parm)
  } else {
    errors$profile_limits(fit, level, names[parm])
  }
  tails <- 50 * (1 + c(-level, level))
  dimnames(limits) <- list(
    labels[parm],
    paste(format(tails, trim = TRUE, scientific = FALSE, digits = 3L), "%")
  )
  if (!is_exact) {
    names(dimnames(limits)) <- c("", "asymptotic")
  }
  limits
}

# For the parameters at the places `parm` among `names`.
default_limits <- function(fit, level, names, parm) {
  line <- estimates_of(fit, c("df", "intercept_df", "intercept_se", "slope_se"))
  se <- standard_errors(line, fit$design)
  df <- coefficient_df(line, fit$design)
  ends <- t_interval(fit$coefficients, se, df, level)
  limits <- cbind(ends$lower, ends$upper)
  others <- unique(parm[parm > length(se)])
  if (length(others)) {
    limits <- rbind(limits, error_model(fit)$limits(fit, level, names[others]))
  }
  limits[match(parm, c(seq_along(se), others)), , drop = FALSE]
}

# The first `count` of the `known` parameters are coefficients.
parameter_positions <- function(parm, known, count) {
  at <- if (is.character(parm)) {
    match(parm, known)
  } else if (is.numeric(parm) && isTRUE(all(parm < 0))) {
    seq_len(count)[parm]
  } else if (is.numeric(parm)) {
    match(parm, seq_along(known))
  }
  if (is.null(at) || anyNA(at)) {
    abort_argument("parm", paste("among", quoted(known)), parm)
  }
  at
}
