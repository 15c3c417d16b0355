#' Fit a straight line by maximum likelihood
#'
#' Fits `y = intercept + slope * x + error`, with independent normal errors of
#' variance `sigma2 / weights`. Use it wherever you would use `lm(y ~ x)`.
#'
#' @section Formulas:
#' Any formula works whose model matrix has at most one column besides the
#' intercept: `y ~ x`, `log(y) ~ I(1 / x)`, `y ~ 0 + x`, `y ~ 1`, `y ~ .`,
#' `y ~ scale(x)`, `y ~ poly(x, 1)`, `y ~ x + offset(z)`, or a logical or
#' two-level predictor.
#'
#' @section Columns:
#' * A column with a class means what its own `as.double()` and `is.na()` say,
#'   so dates, times and time differences lose no digits, a lubridate period
#'   counts in seconds, and an SPSS missing code is missing, inside a term too.
#' * An offset with a unit is converted to the response's, or is an error.
#' * `integer64` values below 2^53 enter every expression as doubles. Larger
#'   ones are exact as bare columns, in sums and differences of whole numbers
#'   and in comparisons. Any other arithmetic on them is an error: subtract an
#'   origin first, or round them with `as.numeric()`.
#' * `ts`, zoo and xts series must have the same times.
#'
#' @section Terms that read other rows:
#' A term such as `I(x - mean(x))` can be fitted, but cannot be repeated on new
#' rows or in pieces. To find out, a function other than arithmetic and the
#' usual mathematics is called again on a few single rows, and on one beyond the
#' data.
#'
#' @section Awkward data:
#' * A row with a missing value or a zero weight is dropped. An infinite value,
#'   or a negative weight, is an error that names the row.
#' * `x` is constant when its range is within 4 machine epsilons of its largest
#'   magnitude. The slope is then `NA`, with a warning, and so is a prediction
#'   at any other `x`.
#' * A fit is exact when its residual standard deviation is within 4 machine
#'   epsilons of the root mean square of `y`. The variance is then 0 and the
#'   log-likelihood `Inf`, with a warning.
#' * The weighted sums of squares of `x` and `y` must lie between 1e-250 and
#'   1e308, which allows magnitudes from about 1e-120 to 1e150. Beyond that the
#'   fit is an error.
#'
#' @section What a fit keeps:
#' A fit is plain R data, which [saveRDS()] stores and later versions open. It
#' refers to its columns without copying them, and computes per-row results
#' when they are asked for. The columns of a data.table can change in place, so
#' they are copied when given as `data` or as `table$column`. If columns that
#' arrived in another way are changed in place, per-row methods stop.
#'
#' With `model = FALSE` a fit keeps no rows and no caller's environment, and
#' takes under 5 kB. It keeps the formula's small constants, as in `I(x / k)`,
#' and refuses a local function, which it could not call later. With no
#' complete rows it gives a warning and a fit of no rows.
#'
#' @param formula A formula, or one string that holds a formula.
#' @param data A data frame, list or environment with the formula's variables,
#'   or a database table or Arrow dataset: see [slrmle-lazy].
#' @param subset A logical, numeric or character vector that selects rows. It
#'   is evaluated in `data`. A logical one is recycled only if it is at most
#'   half as long as the data.
#' @param weights A numeric vector of precision weights, none negative, or
#'   `NULL`. With a formula it is evaluated in `data`.
#' @param na.action A function, or its name, as in [lm()].
#' @param offset A numeric vector: a known part of the mean. It is evaluated in
#'   `data`.
#' @param model `TRUE` or `FALSE`: whether the fit keeps its rows.
#' @param errors An error model, such as [errors_ar1()] or [errors_t()]: see
#'   [errors_normal()]. The rest of this page describes the default.
#' @param x,y Numeric vectors of one length, or any other column that a formula
#'   accepts. The coefficients are named `"(Intercept)"` and `"x"`. With a
#'   formula they are `TRUE` or `FALSE`, as in [lm()]: whether `$x` and `$y` are
#'   the uncentred model matrix and the response.
#' @param qr `TRUE` or `FALSE`, as in [lm()]. Either way `$qr` is computed when
#'   read.
#' @param method A string: `"qr"` to fit, or `"model.frame"` for just that.
#' @param ... The arguments of one of the two forms. Any other is an error.
#' @return An object of class `c("slrmle", "lm")`, or `"slrmle"` alone where
#'   lm's arithmetic would fail: see [slrmle-ecosystem]. It has
#'   [lm's fields][slrmle-fields], and `fit$sigma2`, the maximum likelihood
#'   variance, RSS / n.
#' @seealso [predict.slrmle()]
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' fit
#' AIC(fit)
#'
#' # Five consecutive seconds, on which lm() gives no slope
#' time <- as.POSIXct("2026-01-01", tz = "UTC") + 1:5
#' slrmle(time, c(1, 3, 2, 5, 4))
#' @export
slrmle <- function(...) UseMethod("slrmle", leading_argument(...))

# R's own matching finds the formula, wherever it stands among named arguments.
leading_argument <- function(formula = NULL, ...) {
  is_text <- is.character(formula) &&
    length(formula) == 1L &&
    grepl("~", formula, fixed = TRUE, useBytes = TRUE)
  if (is_text || is.call(formula)) plain_design$formula else formula
}

#' @rdname slrmle
#' @export
slrmle.formula <- function(
  formula,
  data = NULL,
  subset,
  weights,
  na.action,
  offset,
  model = TRUE,
  errors = errors_normal(),
  ...,
  x = FALSE,
  y = FALSE,
  qr = TRUE,
  method = "qr"
) {
  if (...length() > 0L) {
    check_no_dots(...)
  }
  if (!missing(model)) {
    check_flag(model, "model")
  }
  call <- match.call(slrmle.formula, sys.call(), TRUE, parent.frame())
  call[[1L]] <- quote(slrmle)
  extras <- list(
    subset = if (!missing(subset)) substitute(subset),
    weights = if (!missing(weights)) substitute(weights),
    offset = if (!missing(offset)) substitute(offset)
  )
  formula <- as_model_formula(formula, parent.frame())
  action <- if (missing(na.action)) getOption("na.action") else na.action
  errors <- if (!missing(errors)) as_errors(errors)
  fit <- if (is_lazy(data)) {
    fit_lazy(formula, data, extras, action, call, errors)
  } else {
    input <- formula_errors_input(errors, formula, data, extras, action)
    fit_one(input, call, model || identical(method, "model.frame"))
  }
  if (missing(x) && missing(y) && missing(qr) && missing(method)) {
    return(fit)
  }
  with_lm_options(fit, x, y, qr, method)
}

#' @rdname slrmle
#' @export
slrmle.default <- function(
  x,
  y,
  weights = NULL,
  model = TRUE,
  errors = errors_normal(),
  ...
) {
  if (...length() > 0L || missing(x) || missing(y)) {
    check_no_dots(...)
    abort(
      "argument",
      "Give a formula, as in slrmle(y ~ x, data), or both vectors, as in ",
      "slrmle(x, y)."
    )
  }
  call <- substitute(slrmle(x = x, y = y))
  is_mutable <- (is.call(call[[2L]]) || is.call(call[[3L]])) &&
    cpp_refers_to_data_table(call, parent.frame())
  # At 100 rows each R call costs as much as the fit, so the commonest input
  # goes straight to the kernel.
  fit <- if (nargs() == 2L && !is_mutable) {
    .Call(`_slrmle_cpp_fit_plain`, x, y, blank_fit, call)
  }
  if (!is.null(fit)) {
    return(fit)
  }
  check_flag(model, "model")
  if (!is.null(weights)) {
    call$weights <- substitute(weights)
  }
  if (!model) {
    call$model <- FALSE
  }
  is_mutable <- cpp_refers_to_data_table(call, parent.frame())
  make <- function(extras) {
    vector_input(x, y, c(list(weights = weights), extras), is_mutable)
  }
  if (!missing(errors)) {
    call$errors <- substitute(errors)
  }
  fit_one(vector_errors_input(if (!missing(errors)) errors, make), call, model)
}
