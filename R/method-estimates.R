#' Estimates, variances and likelihood of a fit
#'
#' Each of these returns what it returns for [lm()], and needs no rows.
#' `type = "mle"` replaces the unbiased variance, RSS / (n - 2), with the
#' maximum likelihood one, RSS / n.
#'
#' Under another [error model][errors_normal], `type = "mle"` gives the inverse
#' of the observed information, and the default is adjusted for small samples.
#' `sigma()` is then the root of `sigma2`, and `deviance()` the chi-square of
#' known errors. Each is an error for a model that has no such thing.
#'
#' @param object,fit An `"slrmle"` fit.
#' @param complete `TRUE` or `FALSE`: whether a slope that could not be
#'   estimated is kept, as `NA`.
#' @param type A string: `"unbiased"` or `"mle"`.
#' @param use.fallback Accepted as for [sigma()], and not used.
#' @param REML `TRUE` or `FALSE`: whether to give the restricted likelihood.
#' @param scale A number: a known error variance, or 0 to estimate it.
#' @param k A number: the penalty for each parameter.
#' @param ... Not used. An argument here is an error, except in `nobs()` and
#'   `extractAIC()`, to which other functions pass their own.
#' @return `coef()`: a named vector. `vcov()`: a matrix. `logLik()`: a
#'   `"logLik"`, so [AIC()] and [BIC()] work. `extractAIC()`: the number of
#'   coefficients and the criterion. The others: one number.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' coef(fit)
#' c(unbiased = sigma(fit), mle = sigma(fit, type = "mle"))
#' vcov(fit)
#' BIC(fit)
#' @name slrmle-estimates
NULL

#' @rdname slrmle-estimates
#' @export
coef.slrmle <- function(object, complete = TRUE, ...) {
  if (nargs() == 1L) {
    return(.subset2(object, "coefficients"))
  }
  check_no_dots(...)
  check_flag(complete, "complete")
  coefficients <- open_any(object)$coefficients
  if (complete) coefficients else coefficients[!is.na(coefficients)]
}

#' @rdname slrmle-estimates
#' @export
sigma.slrmle <- function(
  object,
  type = c("unbiased", "mle"),
  use.fallback = TRUE,
  ...
) {
  check_no_dots(...)
  sigma_of(open_any(object), type)
}

is_mle <- function(type) choose_one(type, c("unbiased", "mle"), "type") == "mle"

sigma_of <- function(fit, type) {
  if (is.null(fit$design$errors)) {
    return(if (is_mle(type)) sqrt(fit$sigma2) else estimate_of(fit, "sigma"))
  }
  family <- error_model(fit)
  found <- (if (is_mle(type)) family$parameters else family$adjusted)(fit)
  if (is.null(found$sigma2)) {
    abort(
      "model",
      "With {family$title} there is no `sigma2` to estimate. summary() gives ",
      "the chi-square of the stated errors."
    )
  }
  sqrt(found$sigma2)
}

#' @rdname slrmle-estimates
#' @export
vcov.slrmle <- function(
  object,
  complete = TRUE,
  type = c("unbiased", "mle"),
  ...
) {
  check_no_dots(...)
  check_flag(complete, "complete")
  fit <- open_any(object)
  covariance <- if (is.null(fit$design$errors)) {
    covariance_of(fit, sigma_of(fit, type))
  } else {
    fit <- if (is_mle(type)) plain_fit(fit) else fit
    covariance_of(fit, estimate_of(fit, "sigma"))
  }
  .vcov.aliased(is.na(fit$coefficients), covariance, complete = complete)
}

#' @rdname slrmle-estimates
#' @export
logLik.slrmle <- function(object, REML = FALSE, ...) {
  if (nargs() > 1L) {
    check_no_dots(...)
    check_flag(REML, "REML")
  }
  fit <- open_any(object)
  line <- estimates_of(fit, c("loglik", "n", "rank"))
  value <- if (REML) error_model(fit)$restricted_loglik(fit) else line$loglik
  family <- error_model(fit)
  n <- as_count(if (isTRUE(family$is_joint)) 2 * line$n else line$n)
  if (isTRUE(family$is_joint)) {
    check_not_in_lrtest(fit)
  }
  attributes(value) <- list(
    nall = n,
    nobs = if (REML) n - line$rank else n,
    df = line$rank + length(family$estimated(fit$design$errors)),
    class = "logLik"
  )
  value
}

#' @rdname slrmle-estimates
#' @export
nobs.slrmle <- function(object, ...) {
  as_count(summary_field(.subset2(object, "summary"), "n"))
}

#' @rdname slrmle-estimates
#' @export
deviance.slrmle <- function(object, ...) {
  check_no_dots(...)
  fit <- open_any(object)
  check_not_in_lm_anova(fit)
  chi_square_of(fit) %||% estimate_of(open_fit(fit), "rss")
}

chi_square_of <- function(fit) {
  if (!is.null(fit$design$errors)) {
    error_model(fit)$statistics(fit)[["chi_square"]]
  }
}

#' @rdname slrmle-estimates
#' @export
df.residual.slrmle <- function(object, ...) {
  check_no_dots(...)
  .subset2(object, "df.residual")
}

information_criterion <- function(rss, n, rank, scale, k) {
  check_number(scale, "scale", least = 0)
  check_number(k, "k")
  (if (scale > 0) rss / scale - n else n * log(rss / n)) + k * rank
}

#' @rdname slrmle-estimates
#' @export
extractAIC.slrmle <- function(fit, scale = 0, k = 2, ...) {
  line <- estimates_of(open_fit(fit), c("rss", "n", "rank"))
  c(line$rank, information_criterion(line$rss, line$n, line$rank, scale, k))
}
