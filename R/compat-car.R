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
  car_method("linearHypothesis")(model, hypothesis.matrix, rhs, ...)
}

car_method <- function(generic) {
  utils::getS3method(generic, "lm", envir = asNamespace("car"))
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
  car_method("deltaMethod")(object, ..., envir = envir)
}

#' @exportS3Method car::confidenceEllipse
confidenceEllipse.slrmle <- function(model, ...) {
  check_near_zero(open_fit(model))
  car_method("confidenceEllipse")(model, ...)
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
