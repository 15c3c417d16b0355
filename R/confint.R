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
  line <- line_of(fit, c("n", "df", "rss", "intercept_se", "slope_se"))
  tails <- (1 + c(-level, level)) / 2
  if (is_exact) {
    multiple <- t_quantile(level, line$df)
    variance <- line$rss / qchisq(tails, line$df, lower.tail = FALSE)
  } else {
    drop <- qchisq(level, 1) / line$n
    multiple <- sqrt(line$df * expm1(drop))
    variance <- if (line$df > 0) {
      fit$sigma2 * variance_ratios(drop)
    } else {
      c(NaN, NaN)
    }
  }
  half <- multiple * standard_errors(fit, line)
  limits <- rbind(
    cbind(fit$coefficients - half, fit$coefficients + half),
    sigma2 = variance
  )
  colnames(limits) <- paste(
    format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3L),
    "%"
  )
  if (!is_exact) {
    names(dimnames(limits)) <- c("", "asymptotic")
  }
  if (missing(parm)) {
    parm <- seq_len(nrow(limits) - is_exact)
  } else {
    parm <- parameter_positions(parm, fit$design$names)
  }
  limits[parm, , drop = FALSE]
}

parameter_positions <- function(parm, coefficients) {
  known <- c(coefficients, "sigma2")
  at <- if (is.character(parm)) {
    match(parm, known)
  } else if (is.numeric(parm) && isTRUE(all(parm < 0))) {
    seq_along(coefficients)[parm]
  } else if (is.numeric(parm)) {
    match(parm, seq_along(known))
  }
  if (is.null(at) || anyNA(at)) {
    abort_argument("parm", paste("among", quoted(known)), parm)
  }
  at
}

# The two ratios r of a variance to its estimate with log(r) + 1 / r - 1 = drop.
variance_ratios <- function(drop) {
  # In u = log(r) / sqrt(drop) the roots stay near 1 however large n is.
  unit <- sqrt(drop)
  excess <- function(u) (u * unit + expm1(-u * unit)) / drop - 1
  root <- function(end) uniroot(excess, sort(c(0, end)), tol = 1e-13)$root
  exp(unit * c(root(-2), root(2 + unit)))
}
