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
#' @section Weights:
#' `weights` says how precise each `y` is, on the scale of the fit's weights.
#' For a mean of `m` readings it is `m` times the weight of one. A formula is
#' evaluated with the predictor's term at each estimate and the response at each
#' `y`, so a fit with `weights = 1 / conc^2` takes `~ 1 / conc^2`. The weights
#' are then estimates too, and the coverage is approximate.
#'
#' `weights = Inf` takes `y` as exact. In standard addition, the x at which the
#' line reaches `y = 0` is minus the concentration in the sample.
#'
#' @section Error models:
#' Under another [error model][errors_normal] the region uses the fitted
#' variance at each x, and its coverage is approximate. With known errors,
#' `weights` is `1 / sd^2` of each reading, and is needed unless the fit had one
#' SD for all rows. With errors in x, the result is the true x.
#'
#' @param fit An `"slrmle"` fit with a slope.
#' @param y A numeric vector of observed responses. Its names name the rows of
#'   the result, and are made unique.
#' @param level A number between 0 and 1: the coverage.
#' @param weights A numeric vector, or a one-sided formula. The default is 1,
#'   with a warning if the fit is weighted.
#' @return A data frame with a row for each `y`:
#'
#' * `estimate`, `lower` and `upper`. Dates and times keep their class.
#' * `region`: `"interval"` (between the limits), `"outside"` (all x but those
#'   between the limits) or `"everything"`.
#' * `se`: the standard error of the estimate, by the delta method. It is a fair
#'   summary only where the slope is well determined.
#' * `extrapolated`: whether the estimate lies outside the range of the x that
#'   were fitted.
#' @examples
#' fit <- slrmle(optden ~ carb, Formaldehyde)
#' slrmle_calibrate(fit, y = c(well = 0.3, river = 0.6, drain = 0.9))
#'
#' # Replicates: the mean of each sample's readings, weighted by their number
#' readings <- list(well = c(0.29, 0.31, 0.30), river = c(0.61, 0.59))
#' slrmle_calibrate(fit, sapply(readings, mean), weights = lengths(readings))
#'
#' # Errors that grow with the concentration
#' relative <- update(fit, weights = 1 / carb^2)
#' slrmle_calibrate(relative, c(0.3, 0.6), weights = ~ 1 / carb^2)
#'
#' # Standard addition: the sample holds minus the estimate
#' spiked <- data.frame(
#'   added = c(0, 5, 10, 15, 20),
#'   signal = c(0.32, 0.41, 0.52, 0.60, 0.70)
#' )
#' slrmle_calibrate(slrmle(signal ~ added, spiked), y = 0, weights = Inf)
#' @export
slrmle_calibrate <- function(fit, y, level = 0.95, weights = NULL) {
  fit <- open_any(fit)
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
  samples <- sample_names(y)
  if (!is.logical(design$variables[[1L]])) {
    y <- conform(y, design$variables[[1L]], "y")
  }
  if (is.null(weights)) {
    warn_unit_weights(fit)
    weights <- usual_precision(fit)
  }
  weights_at <- function(x) {
    if (inherits(weights, "formula") && length(weights) == 2L) {
      weights <- weights_from_formula(weights, design, x, y)
    }
    weights <- as_variable(weights %||% 1)
    check_per_row(weights, "weights", length(y))
    as.double(weights)
  }
  new_data_frame(calibrate(fit, y, level, weights_at), samples)
}

# A sample without a name goes by its position.
sample_names <- function(y) {
  names <- names(y) %||% rownames(y)
  if (!is.null(names)) {
    is_blank <- is.na(names) | !nzchar(names)
    make.unique(replace(names, is_blank, which(is_blank)))
  }
}

# Only the terms are known here, as log(conc), and not the columns within them.
weights_from_formula <- function(formula, design, x, y) {
  terms <- c(
    list(str2lang(term_label(design))),
    frame_expressions(design, "variables")[1L]
  )
  values <- list(.x = x, .y = y)
  with_values <- function(expr) {
    at <- Position(function(term) identical(term, expr), terms)
    if (!is.na(at)) {
      return(as.symbol(names(values)[at]))
    }
    if (is.call(expr)) {
      as.call(c(expr[[1L]], lapply(as.list(expr)[-1L], with_values)))
    } else {
      expr
    }
  }
  expr <- with_values(formula[[2L]])
  columns <- setdiff(symbols_of(terms), names(design$constants))
  for (name in intersect(symbols_of(expr), columns)) {
    abort(
      "argument",
      "`weights` uses `{name}`, but calibration knows only the model's terms. ",
      "Write it with {ticked(vapply(terms, deparse1, ''))}."
    )
  }
  weights <- explaining(evaluate(expr, values, environment(formula)))
  if (is.numeric(weights) && any(weights < 0, na.rm = TRUE)) {
    abort(
      "value",
      "`weights` is negative at the estimate for ",
      "`y[{which(weights < 0)[1L]}]`. Use abs(), or give numbers."
    )
  }
  weights
}
