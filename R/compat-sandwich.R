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
