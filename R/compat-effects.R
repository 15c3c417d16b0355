# effects reads the data again, and multiplies the uncentred covariance.
#' @exportS3Method effects::Effect
Effect.slrmle <- function(focal.predictors, mod, ...) {
  effects::Effect(focal.predictors, as_refittable_lm(mod), ...)
}
