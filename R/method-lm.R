#' Convert a fit to a real `lm`
#'
#' For tools that accept nothing else. The decomposition is taken of the centred
#' predictor and then moved back, so the result has the right slope, residuals
#' and standard errors on timestamps too. What another tool then computes from
#' the uncentred model matrix can still lose its digits.
#'
#' @param fit An `"slrmle"` fit that kept its rows.
#' @return An object of class `"lm"`.
#' @examples
#' model <- as_lm(slrmle(dist ~ speed, cars))
#' head(effects(model))
#' @export
as_lm <- function(fit) {
  fit <- open_fit(fit)
  rows <- rows_of(fit)
  design <- fit$design
  line <- estimates_of(fit)
  x <- centred_matrix(fit, rows)
  residuals <- row_values(fit, rows, "residual")
  y <- residuals + if (is.na(line$slope)) 0 else line$slope * x[, ncol(x)]
  weights <- row_column(rows, "weights")
  model <- if (is.null(weights)) lm.fit(x, y) else lm.wfit(x, y, weights)
  # Centring subtracted a multiple of the intercept's column, which changes
  # only the first row of R and the first effect.
  if (has_intercept(design)) {
    first <- model$qr$qr[1L, ] +
      c(0, line$x_centre)[seq_len(ncol(x))] * model$qr$qr[1L, 1L]
    model$qr$qr[1L, ] <- first
    model$effects[1L] <- model$effects[1L] + line$y_centre * first[[1L]]
  }
  model$coefficients <- fit$coefficients
  model$residuals <- residuals
  model$fitted.values <- row_values(fit, rows, "fitted")
  call <- as_formula_call(fit$call)
  call[[1L]] <- quote(lm)
  described <- c("na.action", "offset", "contrasts", "xlevels")
  fields <- c(
    lapply(computed_fields[described], function(compute) compute(fit)),
    list(
      call = call,
      terms = design_terms(design),
      model = model.frame.slrmle(fit)
    )
  )
  is_whole <- vapply(fields$model, inherits, NA, "integer64")
  fields$model[is_whole] <- lapply(fields$model[is_whole], as.double)
  structure(c(model, Filter(Negate(is.null), fields)), class = "lm")
}

# car asks this of every model, so the usual answer needs no rows.
#' @export
alias.slrmle <- function(object, ...) {
  if (anyNA(coef(object))) {
    return(alias(as_lm(object), ...))
  }
  structure(list(Model = formula(object)), class = "listof")
}

#' @export
qr.slrmle <- function(x, ...) qr(as_lm(x), ...)

#' @export
effects.slrmle <- function(object, ...) effects(as_lm(object), ...)
