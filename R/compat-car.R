# car's default methods test by chi-square, so lm's methods do the work. Its own
# robust covariance, asked for by `white.adjust`, multiplies uncentred matrices.

asks_white_adjust <- function(...) any(startsWith(...names() %||% "", "w"))

#' @exportS3Method car::Anova
Anova.slrmle <- function(mod, ...) {
  if (asks_white_adjust(...)) {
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
  if (asks_white_adjust(...)) {
    check_near_zero(fit)
    model <- as_lm(model)
  }
  lm_method("car", "linearHypothesis")(model, hypothesis.matrix, rhs, ...)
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

#' @exportS3Method car::deltaMethod
deltaMethod.slrmle <- function(object, ..., envir = parent.frame()) {
  check_near_zero(open_fit(object))
  lm_method("car", "deltaMethod")(object, ..., envir = envir)
}

#' @exportS3Method car::confidenceEllipse
confidenceEllipse.slrmle <- function(model, ...) {
  check_near_zero(open_fit(model))
  lm_method("car", "confidenceEllipse")(model, ...)
}

# Given a covariance, the default method takes the normal quantile.
#' @exportS3Method car::Confint
Confint.slrmle <- function(object, ...) {
  has_vcov <- any(!is.na(pmatch(...names(), "vcov.")))
  if (!has_vcov || is.infinite(estimate_of(open_any(object), "df"))) {
    return(NextMethod())
  }
  lm_method("car", "Confint")(object, ...)
}

# The next two look at a model's first class.

#' @exportS3Method car::residualPlots
residualPlots.slrmle <- function(model, ...) {
  car::residualPlots(as_refittable_lm(model), ...)
}

#' @exportS3Method car::Predict
Predict.slrmle <- function(object, ...) {
  car::Predict(as_refittable_lm(object), ...)
}
