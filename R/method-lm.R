#' Convert a fit to a real `lm`
#'
#' For tools that insist on the class `"lm"` alone, or on a fit that lies too
#' far from zero to have that class: see [slrmle-ecosystem]. The decomposition
#' is taken of the centred predictor and then moved back, so the result has the
#' right slope, residuals and standard errors on timestamps too. What another
#' tool then computes from the uncentred model matrix can still lose its digits.
#'
#' @param fit An `"slrmle"` fit that kept its rows.
#' @return An object of class `"lm"`.
#' @examples
#' model <- as_lm(slrmle(dist ~ speed, cars))
#' head(effects(model))
#' @export
as_lm <- function(fit) {
  fit <- open_fit(fit)
  model <- decomposition_of(fit)
  model$call <- as_formula_call(fit$call)
  model$call[[1L]] <- quote(lm)
  model[c("coefficients", "residuals", "fitted.values")] <- NULL
  names <- union(lm_field_names(fit), names(fit[["assigned"]]))
  for (name in setdiff(names, c(names(model), "effects", "qr"))) {
    model[[name]] <- read_field(fit, name, computed_fields, fit, FALSE)
  }
  is_whole <- vapply(model$model, is_integer64, NA)
  model$model[is_whole] <- lapply(model$model[is_whole], as.double)
  structure(model[intersect(names, names(model))], class = "lm")
}

# For a tool that goes on to compute with the uncentred columns.
as_refittable_lm <- function(fit) {
  check_near_zero(open_fit(fit))
  check_not_misread(model.frame(fit))
  as_lm(fit)
}

# For a fit without the class, which would not reach this method by itself.
lm_method <- function(package, generic) {
  utils::getS3method(generic, "lm", envir = asNamespace(package))
}

# lm.fit()'s result, of which `qr` and `effects` are those of the uncentred fit.
decomposition_of <- function(fit) {
  rows <- rows_of(open_fit(fit))
  line <- estimates_of(fit)
  x <- centred_matrix(fit, rows)
  y <- row_values(fit, rows, "residual") +
    if (is.na(line$slope)) 0 else line$slope * x[, ncol(x)]
  weights <- row_column(rows, "weights")
  model <- if (is.null(weights)) lm.fit(x, y) else lm.wfit(x, y, weights)
  # Centring subtracted a multiple of the intercept's column, which changes
  # only the first row of R and the first effect.
  if (has_intercept(fit$design)) {
    first <- model$qr$qr[1L, ] +
      c(0, line$x_centre)[seq_len(ncol(x))] * model$qr$qr[1L, 1L]
    model$qr$qr[1L, ] <- first
    model$effects[1L] <- model$effects[1L] + line$y_centre * first[[1L]]
  }
  model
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

#' @export
proj.slrmle <- function(object, ...) proj(as_lm(object), ...)
