# Evaluates an expression on rows. Terms, `weights`, `subset` and `offset` all
# come through here, for a fit, a group, a probe or new rows.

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
    expr <- as.call(c(quote(list), expr))
  }
  if (!is.call(expr) || !any(c("$", "@", "::") %in% all.names(expr))) {
    return(all.vars(expr))
  }
  switch(
    function_name(expr),
    "$" = ,
    "@" = symbols_of(expr[[2L]]),
    "::" = character(),
    unique(as.character(unlist(lapply(as.list(expr)[-1L], symbols_of))))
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
  columns <- if (is.list(data)) names(data)
  found <- list()
  for (name in symbols_of(exprs)) {
    value <- if (any(columns == name, na.rm = TRUE)) {
      .subset2(data, name)
    } else {
      get0(name, env)
    }
    if (!is.function(value)) {
      check_readable(value, name)
      found[[name]] <- value
    }
  }
  found
}

# `values` is a list that masks `env`.
evaluate <- function(expr, values, env) {
  has_classes <- FALSE
  read <- if (is.call(expr)) .subset(values, names(values) %in% all.vars(expr))
  for (value in read) {
    has_classes <- has_classes || is.object(value) || is.list(value)
  }
  if (!has_classes || is_extraction(expr)) {
    return(eval(expr, values, env))
  }
  mask <- list2env(
    Map(as_operand, read, names(read)),
    parent = as_mask(values, env)
  )
  if (any(vapply(read, isS4, NA))) {
    # I() would strip an S4 class.
    mask$I <- identity
  }
  result <- function() eval(hoist(expr, mask), mask)
  if (!any(vapply(read, inherits, NA, "Period"))) {
    return(result())
  }
  # lubridate's own functions for periods take nothing else.
  tryCatch(result(), error = function(error) eval(expr, values, env))
}

as_mask <- function(values, env) eval(quote(base::environment()), values, env)

is_extraction <- function(expr) {
  function_name(expr) %in% c("$", "[[") && is.symbol(expr[[2L]])
}

# bit64 rounds the other operand of its arithmetic, and a function that does not
# know the class reads its bits as a double.
as_operand <- function(values, name) {
  if (!is.atomic(values)) {
    return(values)
  }
  values <- as_variable(values, name)
  if (!is_integer64(values)) {
    return(values)
  }
  check_readable(values, name)
  doubles <- suppressWarnings(as.double(values))
  if (any(abs(doubles) >= 2^53, na.rm = TRUE)) values else doubles
}

# Computes those parts of `expr` that take a column from a table, or that read
# an integer above 2^53, and puts their names in `mask` in their place.
hoist <- function(expr, mask) {
  holds <- function(expr, test) {
    any(vapply(mget(all.vars(expr), mask, ifnotfound = list(NULL)), test, NA))
  }
  if (
    !is.call(expr) || !holds(expr, function(v) is.list(v) || is_integer64(v))
  ) {
    return(expr)
  }
  label <- label_of(expr)
  takes_column <- function_name(expr) %in%
    c("$", "[[", "[") &&
    is.symbol(expr[[2L]]) &&
    holds(expr[[2L]], is.list)
  if (takes_column) {
    value <- tryCatch(eval(expr, mask), error = function(error) NULL)
    if (!is.object(value)) {
      return(expr)
    }
  } else {
    at <- which(vapply(as.list(expr), is.call, NA))
    expr[at] <- lapply(as.list(expr)[at], hoist, mask)
    symbols <- Filter(is.symbol, as.list(expr)[-1L])
    if (!any(vapply(symbols, holds, NA, is_integer64))) {
      return(expr)
    }
    check_exact(expr, mask, label)
    value <- eval(expr, mask)
  }
  mask[[label]] <- as_operand(value, label)
  as.symbol(label)
}

check_exact <- function(call, mask, label) {
  is_whole <- function(operand) {
    value <- eval(operand, mask)
    is_integer64(value) ||
      (holds_numbers(value) &&
        all(value == round(value) & abs(value) < 2^63, na.rm = TRUE))
  }
  # as.numeric() rounds, but only where the user asks for it.
  unary <- c(
    wrappers,
    "[",
    "abs",
    "is.na",
    "as.numeric",
    "as.double",
    "as.character",
    "factor"
  )
  name <- function_name(call)
  is_exact <- name %in%
    unary ||
    (name %in%
      c("+", "-", "min", "max", comparisons) &&
      all(vapply(as.list(call)[-1L], is_whole, NA)))
  if (!is_exact) {
    abort(
      "term",
      "`{label}` would not be exact on integer64 values above 2^53. Subtract ",
      "an origin from them first, or round them with as.numeric()."
    )
  }
}

# Evaluates a term once more. NULL if that fails.
try_term <- function(expr, values, env) {
  tryCatch(evaluate(expr, values, env), error = function(error) NULL)
}

without_trace <- function(code) {
  keeping_seed(suppressMessages(suppressWarnings(code)))
}
