#' Predict from a fitted line
#'
#' Takes the arguments of [predict.lm()] and returns what it returns. The work
#' is done in centred coordinates, so timestamps lose no digits.
#'
#' Every column that the predictor reads must be in `newdata`, and of the kind
#' that it was in the fit: a Date fit refuses POSIXct. Time differences and
#' units are converted. A term that depends on other rows, such as
#' `I(x - mean(x))`, is an error; `scale(x)` and `poly(x, 1)` work.
#'
#' Under another [error model][errors_normal], a prediction interval evaluates
#' the constructor's columns in `newdata`, unless `pred.var` is given, and for
#' [errors_ar1()] it is a forecast. `scale` and `type = "terms"` are errors.
#'
#' @param object An `"slrmle"` fit.
#' @param newdata A data frame or list, or a vector of the untransformed
#'   predictor. `NULL` gives the rows of the fit.
#' @param se.fit `TRUE` or `FALSE`: whether to return standard errors.
#' @param scale,df Numbers: a residual standard deviation to use in place of
#'   the fit's, and its degrees of freedom.
#' @param interval A string: `"none"`, `"confidence"` (for the mean) or
#'   `"prediction"` (for a new observation).
#' @param level A number between 0 and 1: the coverage of the interval.
#' @param type A string: `"response"`, or `"terms"` for the predictor's centred
#'   contribution.
#' @param terms A character or numeric vector that selects terms, or `NULL`.
#' @param na.action A function, or its name, applied to `newdata`. The default
#'   predicts `NA` for an incomplete row.
#' @param pred.var A numeric vector: the error variance of the new
#'   observations. The default is the residual variance over `weights`.
#' @param weights A numeric vector, or a one-sided formula evaluated in
#'   `newdata`: the weights of the new observations.
#' @param rankdeficient Accepted as for [predict.lm()], and not used: a
#'   prediction that a constant x leaves undetermined is always `NA`.
#' @param ... Not used. Any argument here is an error.
#' @return A named vector, or with `interval` a matrix with the columns `fit`,
#'   `lwr` and `upr`. With `se.fit`, a list of that, `se.fit`, `df` and
#'   `residual.scale`.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' predict(fit, data.frame(speed = c(10, 20)), interval = "prediction")
#' predict(fit, 15, se.fit = TRUE)
#' @export
predict.slrmle <- function(
  object,
  newdata = NULL,
  se.fit = FALSE,
  scale = NULL,
  df = Inf,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  type = c("response", "terms"),
  terms = NULL,
  na.action = na.pass,
  pred.var = NULL,
  weights = NULL,
  rankdeficient = "NA",
  ...
) {
  check_no_dots(...)
  check_flag(se.fit, "se.fit")
  check_level(level)
  intervals <- c("none", "confidence", "prediction")
  interval <- choose_one(interval, intervals, "interval")
  type <- choose_one(type, c("response", "terms"), "type")
  fit <- open_any(object)
  if (is.null(newdata)) {
    rows <- rows_of(fit)
  } else {
    newdata <- as_newdata(collected_newdata(newdata), fit$design)
    rows <- newdata_rows(fit$design, newdata, na.action)
  }
  if (!is.null(fit$design$errors)) {
    if (!is.null(scale) || type == "terms") {
      abort_least_squares(fit, "`scale` or `type = \"terms\"`")
    }
    given <- list(weights = weights, variance = pred.var)
    return(predict_under_errors(
      fit,
      rows,
      newdata,
      se.fit,
      interval,
      level,
      given
    ))
  }
  error <- error_scale(fit, scale, df)
  added <- if (interval == "confidence") 0
  if (interval == "prediction") {
    added <- pred.var %||%
      (error$sigma^2 / prediction_weights(fit, weights, newdata, rows))
    check_per_row(added, "pred.var", complete_count(rows))
  }
  finish <- function(values) {
    if (is.null(newdata)) padded(values, fit, rows) else values
  }
  if (type == "terms") {
    return(predict_terms(fit, rows, terms, se.fit, error, level, added, finish))
  }
  prediction <- if (is.null(added)) {
    row_values(fit, rows, "fitted")
  } else {
    band_of(fit, rows, level, error, added)
  }
  prediction <- with_assigned(prediction, fit, rows)
  if (!se.fit) {
    return(finish(prediction))
  }
  # lm() names the standard errors in just these cases.
  is_named <- estimate_of(fit, "rank") == 2 &&
    NROW(prediction) > 1L &&
    (!is.null(newdata) || is_weighted(fit$design))
  leverage <- row_values(fit, rows, "leverage", is_named)
  list(
    fit = finish(prediction),
    se.fit = finish(error$sigma * sqrt(leverage)),
    df = error$df,
    residual.scale = error$sigma
  )
}

# `given` has the `weights` or the `variance` of the new observations.
predict_under_errors <- function(
  fit,
  rows,
  newdata,
  with_se,
  interval,
  level,
  given
) {
  family <- error_model(fit)
  prediction <- if (interval == "none") {
    row_values(fit, rows, "fitted")
  } else if (interval == "confidence") {
    error_band(fit, rows, level)
  } else if (!is.null(given$variance)) {
    check_per_row(given$variance, "pred.var", complete_count(rows))
    error_band(fit, rows, level, given$variance)
  } else if (family$takes_weights) {
    weights <- prediction_weights(fit, given$weights, newdata, rows)
    forecast_band(fit, rows, level, newdata, weights)
  } else if (is.null(given$weights)) {
    forecast_band(fit, rows, level, newdata, 1)
  } else {
    abort_weights_given(fit$design$errors)
  }
  prediction <- with_assigned(prediction, fit, rows)
  finish <- function(values) {
    if (is.null(newdata)) padded(values, fit, rows) else values
  }
  if (!with_se) {
    return(finish(prediction))
  }
  se <- estimate_of(fit, "sigma") * sqrt(row_values(fit, rows, "leverage"))
  list(
    fit = finish(prediction),
    se.fit = finish(se),
    df = estimate_of(fit, "df")
  )
}

error_scale <- function(fit, scale, df) {
  if (is.null(scale)) {
    line <- estimates_of(fit, c("sigma", "df"))
    return(list(sigma = line$sigma, df = as_count(line$df)))
  }
  check_number(scale, "scale", least = 0)
  check_number(df, "df", least = 0)
  list(sigma = scale, df = df)
}

prediction_weights <- function(fit, weights, newdata, rows) {
  if (is.null(weights) && is.null(newdata)) {
    return(row_column(rows, "weights") %||% 1)
  }
  if (is.null(weights)) {
    warn_unit_weights(fit)
    return(1)
  }
  if (inherits(weights, "formula") && length(weights) == 2L) {
    data <- newdata %||% lapply(fit$kept$frame, only_complete, rows)
    weights <- explaining(evaluate(weights[[2L]], data, environment(weights)))
    if (!is.null(rows$chosen) && length(weights) > 1L) {
      weights <- weights[rows$chosen]
    }
  }
  weights <- as_variable(weights)
  check_per_row(weights, "weights", complete_count(rows))
  as.double(weights)
}

# As in lm(), a term is centred on the unweighted mean of its column.
predict_terms <- function(
  fit,
  rows,
  terms,
  with_se,
  error,
  level,
  added,
  finish
) {
  line <- estimates_of(fit)
  labels <- term_label(fit$design)
  is_chosen <- is.null(terms) ||
    (is.atomic(terms) && all(terms %in% c(labels, seq_along(labels))))
  if (!is_chosen) {
    abort_argument("terms", "the model's term, by name or as 1", terms)
  }
  dx <- row_values(fit, rows, "centred")
  shift <- 0
  if (has_intercept(fit$design) && is_weighted(fit$design)) {
    shift <- mean(row_values(fit, rows_of(fit), "centred", named = FALSE))
  }
  as_terms <- function(values) {
    table <- matrix(values, ncol = 1L, dimnames = list(names(dx), labels[1L]))
    finish(table[, rep(1L, length(terms %||% labels)), drop = FALSE])
  }
  slope <- if (is.na(line$slope)) 0 else line$slope
  change <- assigned_change(fit)
  constant <- line$y_centre +
    slope * shift +
    sum(change * c(1, line$x_centre + shift))
  with_constant <- function(values) {
    structure(as_terms(values), constant = constant)
  }
  effect <- (slope + change[[2L]]) * (dx - shift)
  if (!with_se && is.null(added)) {
    return(with_constant(effect))
  }
  se <- abs(dx - shift) * sqrt(covariances_of(fit, error$sigma)[2L, 2L, ])
  c(
    list(fit = with_constant(effect), se.fit = as_terms(se)),
    if (!is.null(added)) {
      ends <- t_interval(effect, sqrt(se^2 + added), error$df, level)
      list(lwr = with_constant(ends$lower), upr = with_constant(ends$upper))
    },
    list(df = error$df, residual.scale = error$sigma)
  )
}
