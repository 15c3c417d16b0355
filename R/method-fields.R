#' The fields of a fit
#'
#' A fit has the fields of [lm()], under lm's names and in lm's order, and then
#' two of its own: `sigma2`, the maximum likelihood variance, and `parameters`,
#' those of its [error model][errors_normal]. `$`, `[[`, `[`, `names()`,
#' `with()`, `lapply()`, `c()`, `unlist()` and `purrr::pluck()` see them. Those
#' that follow the rows, such as `residuals` and `qr`, are computed when read,
#' and are an error in a fit that kept no rows.
#'
#' `$x` is the model matrix with the predictor centred, and `$y` the response
#' less any offset: lmtest reads those two. After `x = TRUE` or `y = TRUE` in
#' [slrmle()] they are lm's own.
#'
#' `$call` always has a formula, also for a fit of two vectors.
#'
#' Whatever `unclass()` shows is internal, and `for`, `do.call()`, `rbind()` and
#' `purrr::map()` run through that: give them `as.list(fit)`. Use [as_lm()] in
#' place of `class(fit) <- "lm"`, and [saveRDS()] in place of [dput()].
#'
#' @section Assigning:
#' A field of your own may have any name. [predict()] follows `coefficients`
#' that you assign. A change to another field that results are computed from,
#' such as `residuals`, turns a fit of class `"lm"` into the [as_lm()] that has
#' the change.
#'
#' Setting `model`, `qr`, `effects`, `residuals` or `fitted.values` to `NULL`
#' does nothing, as they are not stored. For a small fit, use `model = FALSE`.
#'
#' @param x,data,object,target,current An `"slrmle"` fit.
#' @param name A field's name, or an abbreviation of it.
#' @param i Names or positions of fields.
#' @param exact `TRUE`, or `FALSE` to accept an abbreviation.
#' @param value The field's new value.
#' @param expr An expression, evaluated among the fields.
#' @param ... For `all.equal()` and `str()`, their usual arguments. Otherwise
#'   not used.
#' @return The field, a list of fields, their names, or the changed fit.
#'   `all.equal()` gives `TRUE` or the differences.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' names(fit)
#' with(fit, sum(residuals^2) / df.residual)
#' @name slrmle-fields
NULL

# Some packages give a model's classes to another object, such as its
# log-likelihood. The methods here leave those alone.
is_fit <- function(x) is.list(x) && !is.null(.subset2(x, "format"))

was_asked_for <- function(fit, name) name %in% fit[["asked"]]

# A function of the open fit for each field that is not stored.
computed_fields <- list(
  residuals = function(fit) row_values(fit, rows_of(fit), "residual"),
  fitted.values = function(fit) row_values(fit, rows_of(fit), "fitted"),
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
  parameters = function(fit) parameters_of(fit),
  terms = function(fit) design_terms(fit$design),
  model = function(fit) model.frame.slrmle(fit),
  xlevels = function(fit) levels_of(fit$design),
  contrasts = function(fit) contrasts_of(fit$design),
  assign = function(fit) c(0L, 1L)[in_model(fit$design)],
  qr = function(fit) decomposition_of(open_fit(fit))$qr,
  effects = function(fit) decomposition_of(open_fit(fit))$effects,
  x = function(fit) if (was_asked_for(fit, "x")) model.matrix.slrmle(fit),
  y = function(fit) {
    if (was_asked_for(fit, "y")) {
      model.response(model.frame.slrmle(fit), "numeric")
    }
  }
)

lm_field_names <- function(fit) {
  design <- fit$design
  names <- c(
    "coefficients",
    "residuals",
    if (is_weighted(design)) {
      c("fitted.values", "effects", "weights", "rank")
    } else {
      c("effects", "rank", "fitted.values")
    },
    "assign",
    "qr",
    "df.residual",
    if (!is.null(computed_fields$na.action(fit))) "na.action",
    if (length(design$offsets)) "offset",
    if (!is.null(contrasts_of(design))) "contrasts",
    if (!is.null(levels_of(design))) "xlevels",
    "call",
    "terms",
    "model",
    fit[["asked"]]
  )
  if (is.null(design$errors)) names else setdiff(names, c("effects", "qr"))
}

own_fields <- c("sigma2", "parameters")

#' @rdname slrmle-fields
#' @export
names.slrmle <- function(x) {
  if (!is_fit(x)) {
    return(NextMethod())
  }
  fit <- open_any(x)
  names <- union(lm_field_names(fit), c(own_fields, names(fit[["assigned"]])))
  # Where the counts agree, sapply() puts these names on the stored fields.
  c(names, if (length(names) == length(fit)) "format")
}

#' @export
length.slrmle <- function(x) {
  if (is_fit(x)) length(names(x)) else NextMethod()
}

# A stored field of `object`, or else one of `computed`, worked out on `fit`.
read_field <- function(object, name, computed, fit, partial) {
  if (!is.character(name)) {
    name <- names(object)[[name]]
  }
  value <- .subset2(object, "assigned")[[name]] %||% .subset2(object, name)
  # Without `data` in the call, other packages take x and y from the workspace.
  if (
    name == "call" && is_fit(object) && identical(value[[1L]], quote(slrmle))
  ) {
    return(as_formula_call(value))
  }
  # See `blank_fit` for the namespace that stands in the residuals' place.
  if (!is.null(value) && !(name == "residuals" && is.environment(value))) {
    return(value)
  }
  compute <- computed[[name]]
  if (!is.null(compute)) {
    return(compute(open_any(fit)))
  }
  # names() may read the rows, so it comes last.
  assigned <- .subset2(object, "assigned")
  known <- c(names(computed), attr(object, "names"), names(assigned))
  if (partial && any(startsWith(known, name))) {
    whole <- names(object)[pmatch(name, names(object))]
    if (!is.na(whole)) read_field(object, whole, computed, fit, FALSE)
  }
}

#' @rdname slrmle-fields
#' @export
`$.slrmle` <- function(x, name) {
  if (!is_fit(x)) {
    return(NextMethod())
  }
  if (name != "x" && name != "y") {
    return(read_field(x, name, computed_fields, x, TRUE))
  }
  fit <- open_any(x)
  caller <- parent.frame()
  if (is_lmtest(caller)) {
    check_variance_formula(caller)
  } else if (!is.null(fit[["assigned"]][[name]]) || was_asked_for(fit, name)) {
    return(x[[name]])
  }
  rows <- rows_of(open_fit(fit))
  if (name == "x") {
    return(centred_matrix(fit, rows))
  }
  setNames(response_less_offset(rows), only_complete(rows$names, rows))
}

#' @rdname slrmle-fields
#' @export
`[[.slrmle` <- function(x, i, exact = TRUE, ...) {
  if (!is_fit(x)) {
    return(NextMethod())
  }
  field <- read_field(x, i[1L], computed_fields, x, !isTRUE(exact))
  if (length(i) > 1L) field[[i[-1L], exact = exact]] else field
}

read_fields <- function(x, i) {
  names <- if (missing(i)) {
    names(x)
  } else if (is.character(i)) {
    i
  } else {
    names(x)[i]
  }
  lapply(setNames(nm = names), function(name) x[[name]])
}

#' @rdname slrmle-fields
#' @export
`[.slrmle` <- function(x, i, ...) {
  if (is_fit(x)) read_fields(x, i) else NextMethod()
}

#' @rdname slrmle-fields
#' @export
as.list.slrmle <- function(x, ...) {
  if (is_fit(x)) read_fields(x) else NextMethod()
}

#' @export
c.slrmle <- function(...) {
  parts <- lapply(list(...), function(part) {
    if (inherits(part, "slrmle")) plain_fields(part) else part
  })
  do.call(c, parts, quote = TRUE)
}

#' @exportS3Method base::unlist
unlist.slrmle <- function(x, recursive = TRUE, use.names = TRUE) {
  unlist(plain_fields(x), recursive, use.names)
}

#' @exportS3Method base::lengths
lengths.slrmle <- function(x, use.names = TRUE) {
  lengths(plain_fields(x), use.names)
}

plain_fields <- function(x) if (is_fit(x)) read_fields(x) else unclass(x)

#' @rdname slrmle-fields
#' @export
all.equal.slrmle <- function(target, current, ...) {
  if (!is_fit(target)) {
    return(NextMethod())
  }
  if (!inherits(current, "slrmle")) {
    return("`current` is not an \"slrmle\": compare it with as_lm(target)")
  }
  # A fingerprint has no tolerance, and format 1 has no namespace.
  comparable <- function(fit) {
    fit <- open_any(fit)
    fit[!names(fit) %in% c("fingerprint", "residuals")]
  }
  all.equal(comparable(target), comparable(current), ...)
}

#' @rdname slrmle-fields
#' @export
with.slrmle <- function(data, expr, ...) {
  expr <- substitute(expr)
  eval(expr, data[intersect(all.vars(expr), names(data))], parent.frame())
}

# Scripts remove these from an lm to make it smaller.
bulky_fields <- c("model", "qr", "effects", "residuals", "fitted.values")

# Our methods read these from the fit itself.
stored_fields <- c(
  "coefficients",
  "sigma2",
  "rank",
  "df.residual",
  "call",
  "na.action"
)

# Our methods would take no notice of such a change, and lm's do.
is_change_for_lm <- function(name, value) {
  computed <- setdiff(names(computed_fields), c(own_fields, "x", "y"))
  name %in%
    c(computed, "rank", "df.residual") &&
    (name != "na.action" || is.null(value))
}

write_field <- function(x, name, value) {
  if (is.null(value) && name %in% bulky_fields) {
    return(x)
  }
  if (inherits(x, "lm") && is_change_for_lm(name, value)) {
    is_same <- identical(x[[name]], value)
    return(if (is_same) x else `[[<-`(as_lm(x), name, value))
  }
  fit <- unclass(x)
  if (name == "coefficients") {
    fit$first_coefficients <- fit$first_coefficients %||% fit$coefficients
  }
  if (name %in% stored_fields) {
    fit[[name]] <- value
  } else {
    # Apart from the rest, so that `fit$summary <- summary(fit)` harms nothing.
    fit$assigned <- `[[<-`(as.list(fit[["assigned"]]), name, value)
  }
  `class<-`(fit, class(x))
}

#' @rdname slrmle-fields
#' @export
`[[<-.slrmle` <- function(x, i, value) {
  if (!is_fit(x)) {
    return(NextMethod())
  }
  write_field(x, if (is.character(i)) i else names(x)[[i]], value)
}

#' @rdname slrmle-fields
#' @export
`$<-.slrmle` <- function(x, name, value) {
  if (is_fit(x)) write_field(x, name, value) else NextMethod()
}

#' @rdname slrmle-fields
#' @export
`[<-.slrmle` <- function(x, i, value) {
  if (!is_fit(x)) {
    return(NextMethod())
  }
  names <- if (is.character(i)) i else names(x)[i]
  value <- rep_len(as.list(value), length(names))
  for (at in seq_along(names)) {
    x[[names[at]]] <- value[[at]]
  }
  x
}

# A list column shows its cells through this, so it reads no rows.
#' @export
format.slrmle <- function(x, ...) {
  if (is_fit(x)) paste("slrmle:", deparse1(formula(x))) else NextMethod()
}

# An editor calls this on every object in the workspace, so it reads no rows.
#' @rdname slrmle-fields
#' @exportS3Method utils::str
str.slrmle <- function(object, ...) {
  if (!is_fit(object)) {
    return(NextMethod())
  }
  names <- names(object)
  is_computed <- names %in% names(computed_fields)
  utils::str(object[names[!is_computed]], ...)
  indent <- list(...)$indent.str %||% " "
  cat(
    indent,
    "- computed when read: ",
    toString(names[is_computed]),
    "\n",
    sep = ""
  )
}

#' @exportS3Method utils::.DollarNames
.DollarNames.slrmle <- function(x, pattern = "") {
  grep(pattern, names(x), value = TRUE)
}
