# Finds what a formula's terms read: columns, or constants.

comparisons <- c("<", "<=", ">", ">=", "==", "!=")

# These return their one argument's values.
wrappers <- c("(", "I", "offset")

elementwise_functions <- c(
  wrappers,
  comparisons,
  "+",
  "-",
  "*",
  "/",
  "^",
  "%%",
  "%/%",
  "!",
  "&",
  "|",
  "abs",
  "sign",
  "sqrt",
  "exp",
  "expm1",
  "log",
  "log2",
  "log10",
  "log1p",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "floor",
  "ceiling",
  "round",
  "trunc",
  "pmin",
  "pmax",
  "ifelse",
  "is.na",
  "as.numeric",
  "as.double",
  "as.integer",
  "plogis",
  "qlogis",
  "pnorm",
  "qnorm",
  "asinh",
  "atanh"
)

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
  switch(
    function_name(expr),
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
is_per_row <- function(found, data, size, variables, env) {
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
  is_certain <- in_table | names(found) %in% bare
  per_row <- is_certain |
    (vapply(found, NROW, 0) == size & (size > 1L || !is_table))
  # The size may be a coincidence, as for the `cars` of x - mean(cars$speed).
  # A value is a constant if its terms give one result for one row of the rest.
  for (at in which(per_row & !is_certain & size > 1L)) {
    one_row <- function() {
      cut <- replace(per_row, at, FALSE)
      replace(found, cut, lapply(found[cut], take_rows, 1L))
    }
    gives_one <- function(expr) {
      !all(all.names(expr) %in% c(elementwise_functions, names(found))) &&
        length(try_term(expr, one_row(), env)) == 1L
    }
    uses <- Filter(
      function(expr) names(found)[at] %in% symbols_of(expr),
      variables
    )
    per_row[at] <- length(uses) == 0L || !all(vapply(uses, gives_one, NA))
  }
  per_row
}

# Completes a design with what its terms read and depend on.
describe_terms <- function(design, extras, found, data, size) {
  if (!is.null(design$variables[["(offset)"]])) {
    design$offset <- extras$offset
  }
  variables <- frame_expressions(design, "variables")
  per_row <- is_per_row(
    found,
    data,
    size,
    variables,
    environment(design$formula)
  )
  columns <- found[per_row]
  constants <- found[!per_row]
  right <- symbols_of(variables[c(design$predictors, design$offsets)])
  design$inputs <- prototypes_of(columns[names(columns) %in% right])
  # as.numeric(f) depends on the levels that f was declared with.
  within_terms <- symbols_of(Filter(is.call, variables))
  for (name in intersect(
    within_terms,
    names(Filter(is.factor, design$inputs))
  )) {
    design$inputs[[name]] <- columns[[name]][0L]
  }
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

# bit64 rounds the other operand of most arithmetic, and functions that do not
# know the class read its bits as a double.
check_integer64_terms <- function(exprs, found, env) {
  if (!any(vapply(found, inherits, NA, "integer64"))) {
    return(invisible())
  }
  safe <- c(
    wrappers,
    comparisons,
    "list",
    "/",
    "abs",
    "sqrt",
    "log",
    "log2",
    "log10",
    "is.na",
    "as.numeric",
    "as.double",
    "factor",
    "mean",
    "min",
    "max"
  )
  is_whole <- function(value) {
    !is.double(value) || all(value == round(value), na.rm = TRUE)
  }
  for (call in calls_in(exprs)) {
    name <- function_name(call)
    if (name %in% safe) {
      next
    }
    operands <- lapply(as.list(call)[-1L], try_term, found, env)
    is_exact <- name %in% c("+", "-") && all(vapply(operands, is_whole, NA))
    if (!is_exact && any(vapply(operands, inherits, NA, "integer64"))) {
      abort(
        "term",
        "`",
        label_of(call),
        "` would be computed wrongly on integer64 ",
        "values. Wrap them in as.numeric(), after subtracting any large origin."
      )
    }
  }
}
