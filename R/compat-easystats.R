# insight looks up a model's first class alone.
#' @exportS3Method insight::find_statistic
find_statistic.slrmle <- function(x, ...) {
  is_normal <- is.infinite(estimate_of(open_any(x), "df"))
  if (is_normal) "z-statistic" else "t-statistic"
}

# These measures read only the residuals, so they are right at any distance from
# zero. Where as_lm() stops, modelsummary turns to glance().
#' @exportS3Method performance::model_performance
model_performance.slrmle <- function(model, ...) {
  performance::model_performance(as_lm(model), ...)
}

# It sets another limit on Cook's distance unless the first class is "lm".
#' @exportS3Method performance::check_model
check_model.slrmle <- function(x, ...) {
  performance::check_model(as_refittable_lm(x), ...)
}

# It refits simulated responses to the uncentred model matrix.
#' @exportS3Method performance::check_autocorrelation
check_autocorrelation.slrmle <- function(x, ...) {
  check_near_zero(open_fit(x))
  NextMethod()
}

# modelsummary adds the log-likelihood to those measures for class "lm" alone.
#' @exportS3Method modelsummary::glance_custom
glance_custom.slrmle <- function(x, ...) {
  if (inherits(x, "lm") && !is.null(.subset2(x, "kept"))) {
    return(NextMethod())
  }
  data.frame(logLik = as.numeric(logLik(x)))
}

# insight would hide the reason, and go on without residuals.
#' @exportS3Method insight::get_residuals
get_residuals.slrmle <- function(x, ...) {
  check_has_rows(open_any(x))
  NextMethod()
}

# It multiplies the uncentred covariance by the model matrix.
#' @exportS3Method insight::get_predicted_ci
get_predicted_ci.slrmle <- function(x, ...) {
  check_near_zero(open_any(x))
  NextMethod()
}

# A model that datawizard does not know, or cannot refit, comes back as it was.
# Its coefficients are then shown as if they were standardised.
#' @exportS3Method datawizard::standardize
standardize.slrmle <- function(x, ...) {
  if (!inherits(x, "lm")) {
    abort_standardize()
  }
  check_has_call(open_fit(x))
  NextMethod()
}
