#' Confidence intervals for a fit's parameters
#'
#' The default intervals are exact at any number of rows: from Student's t for
#' the coefficients, as for [lm()], and from chi-square for `"sigma2"`.
#' `method = "profile"` inverts the likelihood ratio against its chi-square
#' limit. Those intervals are asymptotic, and too narrow in small samples.
#'
#' @param object An `"slrmle"` fit.
#' @param parm A character or numeric vector: coefficients by name or position,
#'   and `"sigma2"` for the error variance. The default is the coefficients,
#'   and for `"profile"` the variance too.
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
  fit <- open_fit(object)
  errors <- error_model(fit)
  if (is_exact) {
    line <- estimates_of(fit, c("df", "intercept_se", "slope_se"))
    se <- standard_errors(line, fit$design)
    ends <- t_interval(fit$coefficients, se, line$df, level)
    limits <- rbind(cbind(ends$lower, ends$upper), errors$limits(fit, level))
  } else {
    limits <- errors$profile_limits(fit, level)[
      model_parameters(fit),
      ,
      drop = FALSE
    ]
  }
  dimnames(limits) <- list(
    c(fit$design$names, names(errors$parameters(fit))),
    tail_labels(level)
  )
  if (!is_exact) {
    names(dimnames(limits)) <- c("", "asymptotic")
  }
  count <- length(fit$coefficients)
  parm <- if (missing(parm)) {
    seq_len(if (is_exact) count else nrow(limits))
  } else {
    parameter_positions(parm, rownames(limits), count)
  }
  limits[parm, , drop = FALSE]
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
