#' Estimates, variances and likelihood of a fit
#'
#' Each of these returns what it returns for [lm()], and needs no rows.
#' `type = "mle"` replaces the unbiased variance, RSS / (n - 2), with the
#' maximum likelihood one, RSS / n.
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
  coefficients <- open_fit(object)$coefficients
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
  sigma_of(open_fit(object), type)
}

sigma_of <- function(fit, type) {
  if (choose_one(type, c("unbiased", "mle"), "type") == "mle") {
    return(sqrt(fit$sigma2))
  }
  statistic_of(fit, "sigma")
}

# The covariance of the estimable coefficients at error variance sigma^2. The
# scale goes in before squaring, so only the result need be representable.
covariance_of <- function(
  fit,
  sigma,
  line = line_of(fit, c("weight", "x_centre", "sxx"))
) {
  known <- !is.na(fit$coefficients)
  in_model <- fit$design$shape[1:2]
  by_level <- c(sigma / sqrt(line$weight), 0)
  by_slope <- c(-line$x_centre, 1) * sigma / sqrt(line$sxx)
  covariance <- matrix(0, 2L, 2L)
  if (in_model[[1L]]) {
    covariance[1L] <- by_level[1L]^2
  }
  if (line$sxx > 0) {
    covariance <- covariance + by_slope * rep(by_slope, each = 2L)
  }
  at <- c(1L, 2L)[in_model][known]
  covariance <- covariance[at, at, drop = FALSE]
  dimnames(covariance) <- rep(list(fit$design$names[known]), 2L)
  covariance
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
  fit <- open_fit(object)
  covariance <- covariance_of(fit, sigma_of(fit, type))
  .vcov.aliased(is.na(fit$coefficients), covariance, complete = complete)
}

#' @rdname slrmle-estimates
#' @export
logLik.slrmle <- function(object, REML = FALSE, ...) {
  if (nargs() > 1L) {
    check_no_dots(...)
    check_flag(REML, "REML")
  }
  fit <- open_fit(object)
  line <- line_of(fit, c("loglik", "n", "rank"))
  value <- if (REML) restricted_loglik(fit) else line$loglik
  n <- as_count(line$n)
  attributes(value) <- list(
    nall = n,
    nobs = if (REML) n - line$rank else n,
    df = line$rank + 1,
    class = "logLik"
  )
  value
}

restricted_loglik <- function(fit) {
  line <- line_of(fit, c("df", "sigma", "weight", "log_weight", "sxx"))
  pivots <- c(if (has_intercept(fit$design)) line$weight, line$sxx)
  (line$log_weight -
    line$df * (log(2 * pi * line$sigma^2) + 1) -
    sum(log(pivots[pivots > 0]))) /
    2
}

#' @rdname slrmle-estimates
#' @export
nobs.slrmle <- function(object, ...) {
  as_count(.subset2(object, "summary")[[1L]])
}

#' @rdname slrmle-estimates
#' @export
deviance.slrmle <- function(object, ...) {
  check_no_dots(...)
  statistic_of(open_fit(object), "rss")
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
  line <- line_of(open_fit(fit), c("rss", "n", "rank"))
  c(line$rank, information_criterion(line$rss, line$n, line$rank, scale, k))
}
