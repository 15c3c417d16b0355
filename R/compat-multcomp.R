# multcomp tests by the normal distribution unless the first class is "lm", and
# multiplies the uncentred covariance by hypotheses that this method cannot see.
#' @exportS3Method multcomp::modelparm
modelparm.slrmle <- function(model, coef., vcov., df = NULL, ...) {
  fit <- open_any(model)
  check_near_zero(fit)
  # Its degrees of freedom are whole, and 0 stands for the normal distribution.
  own <- floor(estimate_of(fit, "df"))
  NextMethod(df = df %||% if (is.finite(own)) own else 0)
}
