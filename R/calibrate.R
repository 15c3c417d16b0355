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
      "Calibration cannot tell the offset of a new observation. ",
      "Subtract it from the response and fit again."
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
  line <- line_of(fit)
  # Both are measured from the rounded centre of x, to which they are added.
  columns <- list(rep(line$x_centre, length(y)), y, NULL, NULL)
  at_centre <- function(what) {
    cpp_row_values(fit$summary, design$shape, columns, NULL, what)
  }
  shift <- at_centre("centred")
  rise <- at_centre("residual") + line$slope * shift
  rise[is.infinite(rise)] <- NA
  margin <- t_quantile(level, line$df) * line$sigma
  region <- fieller_region(
    rise,
    line$slope,
    margin / sqrt(line$sxx),
    margin * sqrt(1 / weights + has_intercept(design) / line$weight)
  )
  region[1:3] <- lapply(region[1:3], function(dx) {
    restore(line$x_centre + (dx - shift), predictor_prototype(design))
  })
  new_data_frame(region)
}

# The dx for which (rise - slope dx)^2 <= level_margin^2 + (slope_margin dx)^2.
fieller_region <- function(rise, slope, slope_margin, level_margin) {
  unit <- max(abs(slope), slope_margin)
  a <- (slope / unit)^2 - (slope_margin / unit)^2
  b <- (slope / unit) * (rise / unit)
  discriminant <- (slope_margin / unit * rise / unit)^2 +
    a * (level_margin / unit)^2
  # This form of the roots does not cancel, and gives a half line where a is 0.
  far <- b + ifelse(b < 0, -1, 1) * sqrt(pmax(discriminant, 0))
  near <- ((rise / unit)^2 - (level_margin / unit)^2) / far
  near[which(far == 0)] <- 0
  is_everything <- (a <= 0 & discriminant <= 0) | is.infinite(level_margin)
  list(
    estimate = rise / slope,
    lower = ifelse(is_everything, -Inf, pmin(near, far / a)) + 0,
    upper = ifelse(is_everything, Inf, pmax(near, far / a)) + 0,
    region = c("interval", "outside", "everything")[
      as.integer(ifelse(is_everything, 3L, 1L + (a < 0)))
    ]
  )
}
