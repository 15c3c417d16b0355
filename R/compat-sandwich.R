#' Use a fit with other packages
#'
#' A fit works with the packages below and gives the results of [lm()]. The
#' methods are registered when each package is loaded. For broom, see
#' [slrmle-broom].
#'
#' @section sandwich:
#' `vcovHC()` works in centred coordinates, so it is right on timestamps.
#' `vcovCL()`, `NeweyWest()`, `vcovBS()` and `vcovJK()` multiply uncentred
#' matrices. Where that would lose more than nine digits, they stop and advise
#' centring x.
#'
#' `vcovCL()` defaults to `type = "HC1"` for class `"lm"` alone: pass it to get
#' lm's result. Rows of zero weight count as dropped, so `cluster` and
#' `order.by` must leave them out; `subset = w > 0` in the fit does that.
#'
#' @section lmtest:
#' `coeftest()`, `lrtest()`, `waldtest()`, `bptest()`, `dwtest()` and
#' `resettest()` work. The last three are right on timestamps, and allow for an
#' offset. A `varformula` is evaluated by lmtest, so centre its variables.
#'
#' @section car:
#' `Anova()` and `linearHypothesis()` give F tests. A hypothesis whose variance
#' would cancel, because x is far from zero, stops and advises centring x.
#' car's other functions take [as_lm()].
#'
#' @section emmeans, modelsummary and ggplot2:
#' `emmeans()` and `emtrends()` work in centred coordinates. `modelsummary()`
#' gives lm's table, robust errors included, without the F and RMSE rows.
#' `geom_smooth(method = slrmle)` draws lm's line and band.
#'
#' @examplesIf requireNamespace("sandwich") && requireNamespace("lmtest")
#' fit <- slrmle(dist ~ speed, cars)
#' lmtest::coeftest(fit, vcov. = sandwich::vcovHC)
#' lmtest::bptest(fit)
#' @name slrmle-ecosystem
NULL

# Cancellation may cost another package this factor: nine of sixteen digits.
largest_loss <- 1e9

abort_uncentred <- function(fit) {
  abort(
    "uncentred",
    "`{predictor_label(fit$design)}` lies so far from zero, beside its ",
    "spread, that this calculation would lose its digits. Centre it: ",
    "subtract a value near its mean, and fit again."
  )
}

check_near_zero <- function(fit) {
  if (is_far_from_zero(fit, largest_loss)) {
    abort_uncentred(fit)
  }
}

# Takes the estimable coefficients about the centre of x to those about zero.
uncentring <- function(fit) {
  size <- sum(!is.na(fit$coefficients))
  transform <- diag(size)
  if (size == 2L) {
    transform[1L, 2L] <- -estimate_of(fit, "x_centre")
  }
  transform
}

#' @exportS3Method sandwich::bread
bread.slrmle <- function(x, ...) {
  fit <- open_fit(x)
  check_near_zero(fit)
  covariance_of(fit, 1) * nobs(x)
}

#' @exportS3Method sandwich::estfun
estfun.slrmle <- function(x, ...) {
  parts <- influence_of(x)
  fit <- parts$fit
  check_near_zero(fit)
  design <- design_matrix(fit$design, row_column(parts$rows, "x"), parts$hat)
  pull <- parts$residuals * sqrt(row_column(parts$rows, "weights") %||% 1)
  parts$finish(pull * design[, !is.na(fit$coefficients), drop = FALSE])
}

#' @exportS3Method sandwich::vcovHC
vcovHC.slrmle <- function(x, type = "HC3", omega = NULL, sandwich = TRUE, ...) {
  parts <- influence_of(x)
  fit <- parts$fit
  known <- !is.na(fit$coefficients)
  # sandwich takes any product below 2e-16 for zero, so the units go too.
  centred <- unname(centred_matrix(fit, parts$rows))[, known, drop = FALSE]
  units <- sqrt(colMeans(centred^2))
  weights <- row_column(parts$rows, "weights") %||% rep(1, nrow(centred))
  scale <- sqrt(mean(weights * parts$residuals^2))
  scale <- if (is.null(omega) && scale > 0) scale else 1
  data <- list(
    y = parts$residuals / sqrt(weights) / scale,
    x = sweep(centred, 2L, units, "/")
  )
  covariance <- sandwich::vcovHC(
    lm(y ~ 0 + x, data, weights = weights),
    type = type,
    omega = omega,
    sandwich = sandwich,
    ...
  )
  transform <- if (sandwich) {
    uncentring(fit) %*% diag(1 / units, length(units))
  } else {
    t(backsolve(uncentring(fit), diag(length(units))) * units)
  }
  covariance <- scale^2 * transform %*% covariance %*% t(transform)
  dimnames(covariance) <- rep(list(fit$design$names[known]), 2L)
  covariance
}

# The default method resamples through `subset`, and so picks the wrong rows
# once any have been dropped. vcovJK() comes here too.
#' @exportS3Method sandwich::vcovBS
vcovBS.slrmle <- function(x, ...) {
  check_near_zero(open_fit(x))
  sandwich::vcovBS(as_lm(x), ...)
}
