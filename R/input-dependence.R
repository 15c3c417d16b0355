# Finds whether an expression's value in a row depends on the other rows. Names
# can only spare it the trial: it is never refused for its name.
#
# `values` holds all that the expression reads, and `columns` names those with
# an element for each row.

comparisons <- c("<", "<=", ">", ">=", "==", "!=")

# These return their one argument's values.
wrappers <- c("(", "I", "offset")

# fmt: skip
elementwise_functions <- c(
  wrappers, comparisons, "+", "-", "*", "/", "^", "%%", "%/%", "!", "&", "|",
  "%in%", "abs", "sign", "sqrt", "exp", "expm1", "log", "log2", "log10",
  "log1p", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
  "asinh", "atanh", "floor", "ceiling", "round", "trunc", "pmin", "pmax",
  "ifelse", "is.na", "as.numeric", "as.double", "as.integer", "plogis",
  "qlogis", "pnorm", "qnorm", "factor"
)

# A factor takes its levels from all the rows, and a difference of times its
# unit. That is harmless only while the result `keeps_class`.
is_elementwise <- function(expr, values, columns, env, keeps_class = TRUE) {
  if (!is.call(expr)) {
    name <- if (is.symbol(expr)) as.character(expr)
    value <- if (is.symbol(expr)) values[[name]] else expr
    is_sized <- length(value) == 1L || any(columns == name)
    return(is_sized && is.atomic(value) && stores_numbers(value))
  }
  name <- if (is.symbol(expr[[1L]])) as.character(expr[[1L]]) else ""
  is_known <- any(elementwise_functions == name) &&
    identical(get0(name, env, "function"), get0(name, environment(lm))) &&
    switch(
      name,
      "%in%" = !reads_any(expr[[3L]], columns),
      ifelse = is.null(names(expr)) && reads_any(expr[[2L]], columns),
      factor = keeps_class && length(expr) == 2L,
      "-" = keeps_class ||
        !any(vapply(values[symbols_of(expr)], inherits, NA, "POSIXt")),
      TRUE
    )
  if (!is_known) {
    return(
      !reads_any(expr, columns) &&
        length(without_trace(try_term(expr, values, env))) == 1L
    )
  }
  keeps_class <- (keeps_class && any(wrappers == name)) ||
    (name == "as.numeric" && any(names(expr) == "units"))
  for (at in if (name == "%in%") 2L else seq_along(expr)[-1L]) {
    if (!is_elementwise(expr[[at]], values, columns, env, keeps_class)) {
      return(FALSE)
    }
  }
  TRUE
}

reads_any <- function(expr, columns) any(symbols_of(expr) %in% columns)

# The rows most likely to be imputed, clipped or otherwise treated specially.
telling_rows <- function(columns) {
  size <- NROW(columns[[1L]])
  special <- lapply(columns, function(values) {
    if (NCOL(values) == 1L && (holds_numbers(values) || is.factor(values))) {
      numbers <- if (is.object(values)) as.double(values) else values
      c(
        which.min(numbers),
        which.max(numbers),
        if (anyNA(numbers)) which.max(is.na(numbers))
      )
    }
  })
  unique(c(size, (size + 1L) %/% 2L, unlist(special, use.names = FALSE)))
}

# The column with its last value moved beyond the others. Times move by years,
# so that a difference of them changes its unit.
with_far_row <- function(values) {
  if (
    !is.numeric(unclass(values)) ||
      is.factor(values) ||
      is_integer64(values) ||
      isS4(values) ||
      NCOL(values) > 1L
  ) {
    return(values)
  }
  numbers <- unclass(values)
  reach <- max(abs(numbers[is.finite(numbers)]), 1L)
  numbers[length(numbers)] <- reach +
    if (inherits(values, "POSIXct")) 1e8 else reach
  `attributes<-`(numbers, attributes(values))
}

# A column whose rows can be taken in any order.
as_table_column <- function(column) {
  if (inherits(column, "POSIXlt")) {
    return(as.POSIXct(column))
  }
  if (inherits(column, "zoo")) zoo::coredata(column) else column
}

same_values <- function(a, b) {
  if (
    is.character(a) ||
      is.factor(a) ||
      is.factor(b) ||
      is_integer64(a) ||
      is_integer64(b)
  ) {
    return(identical(as.character(a), as.character(b)))
  }
  a <- as.double(
    if (inherits(a, c("difftime", "units"))) {
      in_units_of(a, b, c("a term", "itself"))
    } else {
      a
    }
  )
  b <- as.double(b)
  identical(a, b) ||
    (all(is.na(a) == is.na(b)) &&
      all(a == b | abs(a / b - 1) <= 1e-12, na.rm = TRUE))
}

# A row must get the same value alone, among a few, and in `together`, the value
# for all rows. The few include a repeat and a row beyond the rest, so that even
# a table of one row shows a dependence.
is_row_wise <- function(expr, values, columns, env, together) {
  table <- lapply(values[columns], as_table_column)
  size <- NROW(table[[1L]])
  if (size == 0L || !is.atomic(together) || NROW(together) != size) {
    return(size == 0L)
  }
  constants <- values[!names(values) %in% columns]
  value_of <- function(table) {
    as_variable(try_term(expr, c(table, constants), env))
  }
  pick <- function(table, rows) lapply(table, take_rows, rows)
  agrees <- function(value, rows) {
    NROW(value) == length(rows) && same_values(value, take_rows(together, rows))
  }
  rows <- telling_rows(c(table, list(together)))
  for (row in rows) {
    alone <- value_of(pick(table, row))
    # Some functions fail on a few rows, as relevel() does without its level.
    if (is.null(alone)) {
      rows <- c(rows, rev(seq_len(size)))
      return(agrees(value_of(pick(table, rows)), rows))
    }
    if (!agrees(alone, row)) {
      return(FALSE)
    }
  }
  rows <- c(rows, rows[1L])
  last <- length(rows) + 1L
  few <- lapply(pick(table, c(rows, 1L)), with_far_row)
  among <- value_of(few)
  alone <- value_of(pick(few, last))
  # The invented row may lie outside a function's domain, which shows nothing.
  NROW(among) != last ||
    (agrees(take_rows(among, -last), rows) &&
      (NROW(alone) != 1L || same_values(alone, take_rows(among, last))))
}

# The call that gives new rows the values that `expr` gave the old, or NULL.
# makepredictcall() writes the centre and scale into scale(x), for instance.
replay_of <- function(expr, value, values, columns, env) {
  matched <- function() {
    match.call(eval(expr[[1L]], env), expr)
  }
  for (form in list(function() expr, matched)) {
    replay <- tryCatch(makepredictcall(value, form()), error = function(error) {
      expr
    })
    together <- if (!identical(replay, expr)) try_term(replay, values, env)
    if (
      !is.null(together) &&
        is_row_wise(replay, values, columns, env, as_table_column(together))
    ) {
      return(replay)
    }
  }
  NULL
}
