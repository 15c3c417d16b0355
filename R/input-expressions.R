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
    has_classes <- has_classes || is.object(value) || is_container(value)
  }
  if (!has_classes || is_extraction(expr)) {
    return(eval(expr, values, env))
  }
  raw <- as_mask(values, env)
  has_periods <- FALSE
  # A period that moves a date keeps its meaning in the calendar.
  as_own_operand <- function(value, name) {
    has_periods <<- has_periods || inherits(value, "Period")
    is_step <- inherits(value, "Period") && moves_a_date(expr, raw)
    if (is_step) value else as_operand(value, name)
  }
  mask <- list2env(Map(as_own_operand, read, names(read)), parent = raw)
  # I() would strip an S4 class.
  mask$I <- function(x) if (isS4(x)) x else base::I(x)
  hoisted <- hoist(expr, mask, as_own_operand)
  if (!has_periods) {
    return(eval(hoisted, mask))
  }
  # lubridate's own functions for periods take nothing else.
  tryCatch(eval(hoisted, mask), error = function(error) eval(expr, raw))
}

is_container <- function(value) is.list(value) || is.environment(value)

moves_a_date <- function(expr, env) {
  has_both <- function(call) {
    operands <- lapply(as.list(call)[-1L], function(operand) {
      tryCatch(eval(operand, env), error = function(error) NULL)
    })
    any(vapply(operands, inherits, NA, "Period")) &&
      any(vapply(operands, inherits, NA, c("Date", "POSIXt", "Interval")))
  }
  without_trace(any(vapply(calls_in(expr), has_both, NA)))
}

as_mask <- function(values, env) eval(quote(base::environment()), values, env)

# The `d` of d$x or d[rows, ]$x, or NULL.
extracted_from <- function(expr, operators = c("$", "[[", "[", "@")) {
  if (is.call(expr) && function_name(expr) %in% operators) {
    if (is.symbol(expr[[2L]])) expr[[2L]] else extracted_from(expr[[2L]])
  }
}

is_extraction <- function(expr) !is.null(extracted_from(expr, "$"))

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
hoist <- function(expr, mask, as_operand) {
  holds <- function(expr, test) {
    any(vapply(mget(all.vars(expr), mask, ifnotfound = list(NULL)), test, NA))
  }
  if (
    !is.call(expr) ||
      !holds(expr, function(v) is_container(v) || is_integer64(v))
  ) {
    return(expr)
  }
  label <- label_of(expr)
  if (holds(extracted_from(expr), is_container)) {
    value <- tryCatch(eval(expr, mask), error = function(error) NULL)
    if (!is.object(value)) {
      return(expr)
    }
  } else {
    at <- which(vapply(as.list(expr), is.call, NA))
    expr[at] <- lapply(as.list(expr)[at], hoist, mask, as_operand)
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
  conversions <- c("as.numeric", "as.double", "as.character", "factor")
  unary <- c(wrappers, conversions, "[", "abs", "is.na")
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
