#' Predictions and residuals of many lines
#'
#' Each row is evaluated on its own fit: that of its group, its column, or the
#' window that ends at it. A row gets `NA` if that fit could not be made, or if
#' its key is unseen.
#'
#' With `lag = 1`, a row takes the window of its group's previous distinct
#' index, which has not seen it. `predict()` then gives a forecast,
#' `residuals()` the forecast's error, and `rstandard()` that error over its
#' standard error.
#'
#' @param object,model An `"slrmle_many"`.
#' @param newdata `NULL` for the fits' own rows, which columns keep only with
#'   `model = TRUE`. For groups, a data frame with the keys and the predictor.
#'   For columns, one vector of x for all of them, or a matrix or array with one
#'   for each. For windows, one value of x, or one for each row.
#' @param type A string: `"response"`.
#' @param se.fit `TRUE` or `FALSE`: whether to give standard errors too.
#' @param interval A string: `"none"`, `"confidence"` for the mean, or
#'   `"prediction"` for a new observation.
#' @param level A number between 0 and 1: the coverage of the intervals.
#' @param weights A numeric vector or one-sided formula: the precision weights
#'   of the new observations, for prediction intervals.
#' @param lag 0, or for rolling windows 1.
#' @param ... Not used. Any argument here is an error.
#' @return A vector with a value for each row, in the original order. For
#'   columns, and windows over a matrix, a matrix or array of the data's shape.
#'   An interval adds a last dimension of `fit`, `lwr` and `upr`. With `se.fit`,
#'   a list of `fit`, `se.fit`, `df` and `residual.scale`, each with a value for
#'   every row.
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' predict(fits, data.frame(cyl = c(4, 8, 12), wt = 3), interval = "prediction")
#' head(residuals(fits))
#'
#' trend <- slrmle_roll(time(Nile), Nile, width = 20)
#' time(Nile)[which(abs(rstandard(trend, lag = 1)) > 2.5)]
#' @export
predict.slrmle_many <- function(
  object,
  newdata = NULL,
  type = "response",
  se.fit = FALSE,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  weights = NULL,
  lag = 0,
  ...
) {
  check_no_dots(...)
  choose_one(type, "response", "type")
  check_flag(se.fit, "se.fit")
  check_level(level)
  fits <- lagged(open_any_many(object), lag)
  newdata <- collected_newdata(newdata)
  rows <- many_rows(fits, newdata)
  parts <- many_predictions(
    fits,
    rows,
    se.fit,
    interval,
    level,
    weights,
    newdata
  )
  parts <- lapply(parts, shaped, rows)
  if (se.fit) parts else parts$fit
}

many_predictions <- function(
  fits,
  rows,
  with_se,
  interval,
  level,
  weights,
  newdata
) {
  intervals <- c("none", "confidence", "prediction")
  interval <- choose_one(interval, intervals, "interval")
  if (interval == "none" && !with_se) {
    return(list(fit = row_values(fits, rows, "fitted", named = FALSE)))
  }
  has_errors <- !is.null(fits$design$errors)
  if (has_errors && interval == "prediction") {
    abort_one_at_a_time(fits, "a prediction interval", "Take one with `[[`.")
  }
  error <- estimates_of(fits, c("sigma", "df"), only_ok = TRUE)
  sigma <- of_own_fit(error$sigma, rows)
  added <- 0
  if (interval == "prediction") {
    layout <- rows$layout
    if (!is.null(layout) && length(weights) == observation_count(layout)) {
      weights <- if (is.numeric(weights)) {
        spread_over(weights, layout)
      } else {
        weights
      }
    }
    added <- sigma^2 / prediction_weights(fits, weights, newdata, rows)
  }
  fit <- if (interval == "none") {
    row_values(fits, rows, "fitted", named = FALSE)
  } else {
    band_of(fits, rows, level, error, added)
  }
  if (!with_se) {
    return(list(fit = fit))
  }
  list(
    fit = fit,
    se.fit = sigma * sqrt(row_values(fits, rows, "leverage", named = FALSE)),
    df = of_own_fit(error$df, rows),
    residual.scale = sigma
  )[c(TRUE, TRUE, TRUE, !has_errors)]
}

lagged <- function(fits, lag) {
  check_count(lag, "lag", least = 0, most = 1)
  if (lag == 0) {
    return(fits)
  }
  if (!is_rolling(fits)) {
    abort(
      "argument",
      "`lag = 1` needs a new result of slrmle_roll(), before any `[`."
    )
  }
  fits$windows$lagged <- TRUE
  fits
}

#' @rdname predict.slrmle_many
#' @export
fitted.slrmle_many <- function(object, lag = 0, ...) {
  check_no_dots(...)
  predict(object, lag = lag)
}

#' @rdname predict.slrmle_many
#' @export
residuals.slrmle_many <- function(object, type = "response", lag = 0, ...) {
  check_no_dots(...)
  choose_one(type, c("response", "working"), "type")
  fits <- lagged(open_any_many(object), lag)
  rows <- many_rows(fits)
  shaped(row_values(fits, rows, "residual", named = FALSE), rows)
}

#' @rdname predict.slrmle_many
#' @export
rstandard.slrmle_many <- function(model, lag = 0, ...) {
  check_no_dots(...)
  fits <- lagged(open_any_many(model), lag)
  if (!can_standardise(fits)) {
    abort_one_at_a_time(fits, "rstandard()", "Fit its rows with slrmle().")
  }
  rows <- many_rows(fits)
  shaped(departures_of(fits, rows)$standardised, rows)
}
