#' The model of a fit, and the fields that scripts read
#'
#' `formula()`, `terms()` and `update()` work as for [lm()].
#'
#' A fit stores `coefficients`, `sigma2`, `rank`, `df.residual` and `call`. `$`,
#' `[[` and `[` compute lm's other fields when asked: `residuals`,
#' `fitted.values`, `weights`, `offset`, `na.action`, `terms`, `model`,
#' `xlevels`, `contrasts`, `assign`, `qr` and `effects`. `$x` is the model
#' matrix with the predictor centred, and `$y` the response less any offset:
#' lmtest reads those two. Anything else in a fit is internal. Tools that bypass
#' `[[`, as `purrr::map(fits, "residuals")` does, see only the stored fields:
#' give them the function [residuals()].
#'
#' @param x,object An `"slrmle"` fit.
#' @param name,i A string: a field's name. `$` accepts an abbreviation.
#' @param formula. A formula of changes, as in [update.formula()].
#' @param evaluate `TRUE` to refit, or `FALSE` to return the call.
#' @param full `TRUE` or `FALSE`: whether to name a slope that is `NA`.
#' @param ... For `update()`, arguments of [slrmle()] to change. Otherwise not
#'   used.
#' @return A formula, a terms object, a new fit, names, or the field.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' sum(fit$residuals^2) / fit$df.residual
#' update(fit, sqrt(.) ~ .)
#' @name slrmle-fields
NULL

# A function of the open fit for each field that is not stored.
computed_fields <- local({
  from_rows <- function(read) function(fit) read(fit, rows_of(fit))
  list(
    residuals = from_rows(function(fit, rows) {
      row_values(fit, rows, "residual")
    }),
    fitted.values = from_rows(function(fit, rows) {
      row_values(fit, rows, "fitted")
    }),
    weights = function(fit) {
      if (is_weighted(fit$design)) row_column(rows_of(fit), "weights")
    },
    offset = function(fit) {
      if (length(fit$design$offsets)) row_column(rows_of(fit), "offset")
    },
    na.action = function(fit) {
      has_gaps <- !is.null(fit$kept) && used_count(fit) < fit$size
      omitted_rows(fit, if (has_gaps) rows_of(fit))
    },
    terms = function(fit) design_terms(fit$design),
    model = function(fit) model.frame.slrmle(fit),
    xlevels = function(fit) levels_of(fit$design),
    contrasts = function(fit) contrasts_of(fit$design),
    assign = function(fit) c(0L, 1L)[in_model(fit$design)],
    qr = function(fit) as_lm(fit)$qr,
    effects = function(fit) as_lm(fit)$effects,
    x = from_rows(function(fit, rows) centred_matrix(fit, rows)),
    y = from_rows(function(fit, rows) {
      setNames(response_less_offset(rows), only_complete(rows$names, rows))
    })
  )
})

# A stored field of `object`, or else one of `computed`, worked out on `fit`.
read_field <- function(object, name, computed, fit, partial) {
  value <- .subset2(object, name)
  if (!is.null(value)) {
    return(value)
  }
  if (!is.character(name)) {
    name <- attr(object, "names")[name]
  } else if (partial) {
    known <- unique(c(names(computed), attr(object, "names")))
    name <- known[pmatch(name, known)]
  }
  compute <- computed[[name]]
  .subset2(object, name) %||% if (!is.null(compute)) compute(open_fit(fit))
}

#' @rdname slrmle-fields
#' @export
`$.slrmle` <- function(x, name) read_field(x, name, computed_fields, x, TRUE)

#' @rdname slrmle-fields
#' @export
`[[.slrmle` <- function(x, i, ...) read_field(x, i, computed_fields, x, FALSE)

#' @rdname slrmle-fields
#' @export
`[.slrmle` <- function(x, i, ...) {
  if (missing(i) || !is.character(i)) {
    return(unclass(x)[i])
  }
  lapply(setNames(nm = i), function(name) x[[name]])
}

#' @exportS3Method utils::.DollarNames
.DollarNames.slrmle <- function(x, pattern = "") {
  fields <- c(
    "coefficients",
    "sigma2",
    "rank",
    "df.residual",
    "call",
    names(computed_fields)
  )
  grep(pattern, fields, value = TRUE)
}

#' @rdname slrmle-fields
#' @export
formula.slrmle <- function(x, ...) .subset2(x, "design")$formula

#' @rdname slrmle-fields
#' @export
terms.slrmle <- function(x, ...) design_terms(.subset2(x, "design"))

#' @rdname slrmle-fields
#' @export
variable.names.slrmle <- function(object, full = FALSE, ...) {
  check_flag(full, "full")
  names(coef(object, complete = full))
}

#' @rdname slrmle-fields
#' @export
labels.slrmle <- function(object, ...) {
  fit <- open_fit(object)
  if (is.na(estimate_of(fit, "slope"))) character() else term_label(fit$design)
}

# slrmle(x = a, y = b) as a call that has a formula to change.
as_formula_call <- function(call) {
  if (!is.null(call$formula)) {
    return(call)
  }
  columns <- as.list(call)[intersect(c("x", "y", "weights"), names(call))]
  call[c("x", "y")] <- NULL
  call$formula <- quote(y ~ x)
  call$data <- as.call(c(quote(list), columns))
  if (!is.null(call$weights)) {
    call$weights <- quote(weights)
  }
  call
}

#' @rdname slrmle-fields
#' @export
update.slrmle <- function(object, formula., ..., evaluate = TRUE) {
  check_flag(evaluate, "evaluate")
  fit <- open_fit(object)
  call <- fit$call
  if (!identical(call[[1L]], quote(slrmle))) {
    abort(
      "rows",
      "This fit was combined from others or taken from many, so it has no ",
      "call to repeat. Fit the new model to the rows."
    )
  }
  caller <- parent.frame()
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (length(changes) && !all(nzchar(names(changes) %||% ""))) {
    abort("argument", "Name each argument to change, as in `data = new`.")
  }
  needs_formula <- !missing(formula.) ||
    any(c("data", "subset", "offset", "na.action") %in% names(changes))
  formula <- fit$design$formula
  if (needs_formula) {
    call <- as_formula_call(call)
  }
  if (!missing(formula.)) {
    # A fit without rows has given up its formula's environment.
    if (is.null(fit$kept) || is.null(fit$call$formula)) {
      environment(formula) <- caller
    }
    call$formula <- explaining(update.formula(formula, formula.))
  }
  for (name in names(changes)) {
    call[[name]] <- changes[[name]]
  }
  if (!identical(get0("slrmle", caller, mode = "function"), slrmle)) {
    call[[1L]] <- quote(slrmle::slrmle)
  }
  if (evaluate) eval(call, caller) else call
}
