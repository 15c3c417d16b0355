# Finds what a formula's terms read, and which of them depend on other rows.

elementwise_functions <- c(
  "(", "I", "offset", "+", "-", "*", "/", "^", "%%", "%/%", "<", "<=", ">",
  ">=", "==", "!=", "!", "&", "|", "abs", "sign", "sqrt", "exp", "expm1", "log",
  "log2", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan", "sinh",
  "cosh", "tanh", "floor", "ceiling", "round", "trunc", "pmin", "pmax",
  "ifelse", "is.na", "as.numeric", "as.double", "as.integer"
)

pooling_functions <- c(
  "mean", "median", "sum", "prod", "sd", "var", "mad", "IQR", "min", "max",
  "range", "quantile", "weighted.mean", "rank", "order", "sort", "rev", "ave",
  "cumsum", "cumprod", "cummax", "cummin", "diff", "lag", "lead", "shift",
  "length", "seq_along", "scale", "poly", "head", "tail", "first", "last"
)

# Levels are matched by label, so these do not depend on the other rows.
factor_functions <- c("factor", "as.factor", "ordered", "relevel")

function_name <- function(call) {
  head <- call[[1L]]
  if (is.call(head) && identical(head[[1L]], quote(`::`))) {
    head <- head[[3L]]
  }
  if (is.symbol(head)) as.character(head) else ""
}

# Unlike all.vars(), this leaves out the x of d$x.
symbols_of <- function(expr) {
  if (is.list(expr)) {
    return(unique(unlist(lapply(expr, symbols_of), use.names = FALSE)))
  }
  if (!is.call(expr) || !any(all.names(expr) %in% c("$", "@", "::"))) {
    return(all.vars(expr))
  }
  switch(function_name(expr),
    "$" = ,
    "@" = symbols_of(expr[[2L]]),
    "::" = character(),
    symbols_of(as.list(expr)[-1L])
  )
}

calls_in <- function(expr) {
  if (!is.call(expr)) {
    return(list())
  }
  c(list(expr), unlist(lapply(as.list(expr)[-1L], calls_in), FALSE, FALSE))
}

# The values that the symbols of `exprs` stand for, functions aside.
find_symbols <- function(exprs, data, env) {
  if (is.environment(data)) {
    env <- data
  }
  columns <- if (is.list(data)) names(data)
  found <- list()
  for (name in symbols_of(exprs)) {
    value <- if (name %in% columns) .subset2(data, name) else get0(name, env)
    if (!is.function(value)) {
      check_readable(value, name)
      found[[name]] <- value
    }
  }
  found
}

# Whether each found value has one element a row, or is a constant.
is_per_row <- function(found, data, size, variables) {
  is_table <- is.data.frame(data)
  in_table <- is_table & names(found) %in% names(data)
  if (all(in_table)) {
    return(in_table)
  }
  size <- if (is_table) {
    nrow(data)
  } else {
    size %||% max(0L, vapply(found[symbols_of(variables[1L])], NROW, 0))
  }
  bare <- as.character(Filter(is.symbol, variables))
  in_table | names(found) %in% bare |
    (vapply(found, NROW, 0) == size & (size > 1L || !is_table))
}

pools_by_name <- function(expr, columns) {
  pools <- function(call) {
    function_name(call) %in% pooling_functions &&
      any(symbols_of(call) %in% columns)
  }
  any(vapply(calls_in(expr), pools, NA))
}

is_elementwise <- function(expr, columns, constants) {
  numbers <- names(columns)[!vapply(columns, is.factor, NA)]
  scalars <- names(constants)[lengths(constants) == 1L]
  all(all.names(expr) %in% c(elementwise_functions, numbers, scalars))
}

# An unknown function must give a few rows the same values alone as together.
differs_alone <- function(expr, columns, constants, env) {
  columns <- columns[names(columns) %in% symbols_of(expr)]
  size <- NROW(columns[[1L]])
  evaluate <- function(rows) {
    values <- eval(expr, c(lapply(columns, take_rows, rows), constants), env)
    if (is.factor(values)) as.character(values) else as.vector(unclass(values))
  }
  rows <- unique(round(seq(1, size, length.out = min(size, 7L))))
  agrees <- function() {
    together <- evaluate(rows)
    alone <- unlist(lapply(rows, evaluate))
    size == 0L || isTRUE(all.equal(together, alone, tolerance = 1e-12))
  }
  !tryCatch(
    keeping_seed(suppressMessages(suppressWarnings(agrees()))),
    error = function(error) FALSE
  )
}

uses_other_rows <- function(expr, columns, constants, env) {
  if (!is.call(expr) || !any(symbols_of(expr) %in% names(columns))) {
    return(FALSE)
  }
  if (function_name(expr) %in% factor_functions) {
    return(uses_other_rows(expr[[2L]], columns, constants, env))
  }
  !is_elementwise(expr, columns, constants) &&
    (pools_by_name(expr, names(columns)) ||
       differs_alone(expr, columns, constants, env))
}

# The unstable and the pooled terms: see new_design().
find_dependent_terms <- function(design, extras, columns, constants) {
  used <- c(1L, design$predictors, design$offsets)
  variables <- frame_expressions(design, "variables")[used]
  replayed <- frame_expressions(design, "predvars")[used]
  # model.frame() rewrites scale(x) with its centre and scale, so only the
  # argument is left to examine. A term of no column, as 1:10, is a position.
  is_rewritten <- !mapply(identical, variables, replayed)
  is_unstable <- mapply(function(expr, rewritten) {
    !any(symbols_of(expr) %in% names(columns)) || uses_other_rows(
      if (rewritten) expr[[2L]] else expr, columns, constants,
      environment(design$formula)
    )
  }, variables, is_rewritten)
  pooling <- Filter(
    function(expr) pools_by_name(expr, names(columns)),
    extras[c("subset", "weights")]
  )
  labels <- function(exprs) vapply(exprs, label_of, "", USE.NAMES = FALSE)
  list(
    unstable = labels(variables[is_unstable & used != 1L]),
    pooled = labels(c(variables[is_unstable | is_rewritten], pooling))
  )
}

# Completes a design with what its terms read and depend on.
describe_terms <- function(design, extras, found, data, size) {
  if (!is.null(design$variables[["(offset)"]])) {
    design$offset <- extras$offset
  }
  variables <- frame_expressions(design, "variables")
  per_row <- is_per_row(found, data, size, variables)
  columns <- found[per_row]
  constants <- found[!per_row]
  right <- symbols_of(variables[c(design$predictors, design$offsets)])
  design$inputs <- prototypes_of(columns[names(columns) %in% right])
  if (length(constants)) {
    read <- c(right, symbols_of(variables[1L]))
    design$constants <- constants[names(constants) %in% read]
  }
  everything <- as.call(c(quote(I), variables, extras))
  if (!is_elementwise(everything, columns, constants)) {
    design[c("unstable", "pooled")] <-
      find_dependent_terms(design, extras, columns, constants)
  }
  design
}
