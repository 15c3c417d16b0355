#' Estimate x from an observed y
#'
#' Reads the line backwards, as from a calibration curve. The confidence region
#' holds every x whose prediction interval covers the observed y (Fieller's
#' method), and its coverage is exact. Unless the slope differs significantly
#' from zero, the region is unbounded.
#'
#' Both y and x are on the scale of the model's terms: for `log(y) ~ sqrt(x)`,
#' give `log(y)` and get `sqrt(x)`. A model with an offset is refused.
#'
#' @param fit An `"slrmle"` fit with a slope.
#' @param y A numeric vector of observed responses.
#' @param level A number between 0 and 1: the coverage.
#' @param weights A numeric vector: the weights of those observations, such as
#'   `m` for a mean of `m` readings. The default is 1, with a warning if the fit
#'   is weighted.
#' @return A data frame with a row for each `y`: `estimate`, `lower`, `upper`
#'   and `region`. `region` is `"interval"` (between the limits), `"outside"`
#'   (all x but those between the limits) or `"everything"`. Dates and times
#'   keep their class.
#' @examples
#' fit <- slrmle(optden ~ carb, Formaldehyde)
#' slrmle_calibrate(fit, y = c(0.3, 0.6))
#' @export
slrmle_calibrate <- function(fit, y, level = 0.95, weights = NULL) {
  fit <- open_fit(fit)
  design <- fit$design
  check_level(level)
  check_has_slope(fit, "Calibration")
  if (length(design$offsets)) {
    abort(
      "model",
      "Calibration cannot tell the offset of a new observation. Subtract it ",
      "from the response and fit again."
    )
  }
  check_numbers(y, "y")
  if (!is.logical(design$variables[[1L]])) {
    y <- conform(y, design$variables[[1L]], "y")
  }
  if (is.null(weights)) {
    warn_unit_weights(fit)
  }
  weights <- weights %||% 1
  check_per_row(weights, "weights", length(y))
  new_data_frame(calibrate(fit, y, level, weights))
}
