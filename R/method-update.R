#' The model of a fit, and how to change it
#'
#' These work as for [lm()]. Where `update()` adds a second predictor, or a term
#' of several columns, it gives an `lm`. So [step()], [add1()] and the tools
#' that refit through `update()` work. They stop if a column lies so far from
#' zero that `lm()` would lose its digits: see [slrmle-ecosystem].
#'
#' @param x,object An `"slrmle"` fit.
#' @param formula. A formula of changes, as in [update.formula()].
#' @param evaluate `TRUE` to refit, or `FALSE` to return the call.
#' @param scope A formula: the terms to consider adding.
#' @param full `TRUE` or `FALSE`: whether to name a slope that is `NA`.
#' @param ... For `update()`, arguments of [slrmle()] to change. For `add1()`,
#'   those of [add1.lm()]. Otherwise not used.
#' @return A new fit, a table of class `"anova"`, a formula, a terms object or
#'   names.
#' @examples
#' fit <- slrmle(mpg ~ wt, mtcars)
#' update(fit, log(.) ~ .)
#' add1(fit, ~ . + hp, test = "F")
#' class(update(fit, . ~ . + hp))
#' @name update.slrmle
NULL

#' @rdname update.slrmle
#' @export
formula.slrmle <- function(x, ...) .subset2(x, "design")$formula

#' @rdname update.slrmle
#' @export
terms.slrmle <- function(x, ...) design_terms(.subset2(x, "design"))

#' @rdname update.slrmle
#' @export
variable.names.slrmle <- function(object, full = FALSE, ...) {
  check_flag(full, "full")
  names(coef(object, complete = full))
}

#' @rdname update.slrmle
#' @export
labels.slrmle <- function(object, ...) {
  fit <- open_any(object)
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

check_has_call <- function(fit) {
  if (!identical(fit$call[[1L]], quote(slrmle))) {
    abort(
      "rows",
      "This fit was combined from others or taken from many, so it has no ",
      "call to repeat. Fit the new model to the rows."
    )
  }
}

#' @rdname update.slrmle
#' @export
update.slrmle <- function(object, formula., ..., evaluate = TRUE) {
  check_flag(evaluate, "evaluate")
  fit <- open_any(object)
  check_has_call(fit)
  call <- fit$call
  caller <- parent.frame()
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (length(changes) && !all(nzchar(names(changes) %||% ""))) {
    abort("argument", "Name each argument to change, as in `data = new`.")
  }
  needs_formula <- !missing(formula.) ||
    !all(names(changes) %in% c("x", "y", "weights", "model", "errors")) ||
    any(vapply(changes[names(changes) != "model"], is.logical, NA))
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
  # NULL removes an argument, which the call need not have.
  for (name in names(changes)) {
    call <- as.call(`[[<-`(as.list(call), name, changes[[name]]))
  }
  if (!identical(get0("slrmle", caller, mode = "function"), slrmle)) {
    call[[1L]] <- quote(slrmle::slrmle)
  }
  if (missing(formula.) || !is.null(call$errors) || !has_new_terms(call, fit)) {
    return(if (evaluate) eval(call, caller) else call)
  }
  refit_new_terms(call, fit, caller, evaluate)
}

new_terms <- function(call) labels(terms(call$formula, allowDotAsName = TRUE))

has_new_terms <- function(call, fit) {
  !all(new_terms(call) %in% term_label(fit$design))
}

# Only the data show whether one term has one column, so slrmle() is tried.
refit_new_terms <- function(call, fit, caller, evaluate) {
  if (length(new_terms(call)) == 1L) {
    attempt <- function() {
      tryCatch(eval(call, caller), slrmle_error_model = function(error) NULL)
    }
    # A call that is not to be evaluated yet may name data that is not here.
    line <- if (evaluate) {
      attempt()
    } else {
      tryCatch(suppressWarnings(attempt()), error = identity)
    }
    if (!is.null(line)) {
      return(if (evaluate) line else call)
    }
  } else if (any(term_label(fit$design) %in% new_terms(call))) {
    check_near_zero(fit)
  }
  check_not_misread(fit$kept$frame[c(1L, fit$design$predictors)])
  wider <- call
  is_visible <- identical(get0("lm", caller, mode = "function"), lm)
  wider[[1L]] <- if (is_visible) quote(lm) else quote(stats::lm)
  if (!evaluate) {
    return(wider)
  }
  # lm() would read a lazy table whole, and slrmle() says what is wrong.
  if (is.null(fit$kept) && is_lazy(eval(call$data, caller))) {
    return(eval(call, caller))
  }
  model <- eval(wider, caller)
  check_columns_near_zero(model.frame(model))
  model
}

#' @rdname update.slrmle
#' @export
add1.slrmle <- function(object, scope, ...) {
  model <- as_refittable_lm(object)
  # step() sets this table beside drop1()'s, which does not count such rows.
  if (any(model$weights == 0)) {
    abort(
      "weights",
      "lm() would count the rows of zero weight in each AIC. Leave them out ",
      "with `subset`, and fit again."
    )
  }
  if (!missing(scope) && !is.null(scope)) {
    added <- if (is.character(scope)) {
      scope
    } else {
      labels(terms(update.formula(model, scope)))
    }
    widest <- list(call = model$call)
    widest$terms <- terms(update.formula(model, reformulate(c(".", added))))
    check_columns_near_zero(model.frame(structure(widest, class = "lm")))
  }
  add1(model, scope, ...)
}
