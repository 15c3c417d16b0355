# car's default methods test by chi-square, so lm's methods do the work. Its own
# robust covariance, asked for by `white.adjust`, multiplies uncentred matrices.

#' @exportS3Method car::Anova
Anova.slrmle <- function(mod, ...) {
  if (any(startsWith(...names() %||% "", "w"))) {
    check_near_zero(open_fit(mod))
  }
  car::Anova(as_lm(mod), ...)
}

#' @exportS3Method car::linearHypothesis
linearHypothesis.slrmle <- function(model, hypothesis.matrix, rhs = NULL, ...) {
  fit <- open_fit(model)
  if (!anyNA(fit$coefficients)) {
    check_hypothesis_digits(fit, hypothesis.matrix, rhs)
  }
  if (any(startsWith(...names() %||% "", "w"))) {
    check_near_zero(fit)
    model <- as_lm(model)
  }
  method <- utils::getS3method(
    "linearHypothesis",
    "lm",
    envir = asNamespace("car")
  )
  method(model, hypothesis.matrix, rhs, ...)
}

# One coefficient is always safe. A combination, or both at once, can cancel.
check_hypothesis_digits <- function(fit, hypothesis, rhs) {
  names <- fit$design$names
  if (length(names) < 2L) {
    return(invisible())
  }
  if (is.character(hypothesis)) {
    hypothesis <- rbind(car::makeHypothesis(names, hypothesis, rhs))[, 1:2]
  }
  if (length(hypothesis) > 2L || all(hypothesis != 0)) {
    check_near_zero(fit)
  }
}
