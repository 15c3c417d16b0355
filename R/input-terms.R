# Reads each of a model's expressions from its data. A `scope` holds `data`, the
# environment behind it, the `values` of every symbol read, the `size` of a
# column, and for fits by group a function that lists the `groups`' rows.

# list(value, columns, is_pooled, replay): see new_design() and replay_of().
read_term <- function(expr, scope, value = NULL, by_group = TRUE) {
  term <- list(value = value, columns = NULL, is_pooled = FALSE, replay = expr)
  if (is.symbol(expr)) {
    term$columns <- as.character(expr)
    term["value"] <- list(
      scope$values[[term$columns]] %||% evaluate_in(expr, scope)
    )
    return(term)
  }
  values <- scope$values[names(scope$values) %in% symbols_of(expr)]
  is_own <- names(values) %in% scope$own
  is_column <- is_own
  # In a table of one row, a constant cannot be told from a column by its size.
  if (!all(is_own) && (scope$size != 1L || is.null(scope$own))) {
    is_column <- is_own | vapply(values, NROW, 0) == scope$size
  }
  columns <- names(values)[is_column]
  env <- scope$env
  is_known <- length(columns) == 0L ||
    is_elementwise(expr, values, columns, env)
  is_grouped <- !is_known && any(is_own) && !is.null(scope$groups) && by_group
  if (!is_grouped) {
    value <- value %||% evaluate_in(expr, scope)
  }
  term[c("value", "columns")] <- list(value, columns)
  if (is_known) {
    return(term)
  }
  columns <- without_lookups(expr, values, columns, scope)
  term$columns <- columns
  if (is_grouped) {
    term$value <- evaluate_by_group(expr, values, scope)
  }
  without_trace({
    together <- as_plain_variable(term$value, label_of(expr))
    if (!is_row_wise(expr, values, columns, env, together)) {
      term$is_pooled <- TRUE
      term["replay"] <- list(
        if (!is_grouped) replay_of(expr, value, values, columns, env)
      )
    }
  })
  term
}

evaluate_in <- function(expr, scope) {
  explaining(
    evaluate(expr, c(scope$values, scope$data), scope$env),
    function(error) blame_column(expr, scope, error)
  )
}

# R's own errors name neither a column that was read as text nor what the table
# holds in place of one that is absent.
blame_column <- function(expr, scope, error = NULL) {
  called <- Filter(is.symbol, lapply(calls_in(expr), `[[`, 1L))
  if (
    !all(vapply(as.character(called), exists, NA, scope$env, mode = "function"))
  ) {
    return(invisible())
  }
  read <- symbols_of(expr)
  absent <- setdiff(read, names(scope$values))
  if (length(absent) && !is.null(scope$data)) {
    # The name of a function may have been meant as one.
    is_function <- vapply(absent, exists, NA, scope$env, mode = "function")
    abort(
      "formula",
      if (all(is_function) && !is.null(error)) {
        paste0("R said: ", conditionMessage(error), ". Note that ")
      },
      "`data` has no column `{absent[which.min(is_function)]}`. Its columns ",
      "are {quoted(names(scope$data), 8L)}. If they were misread, check the ",
      "file's separator and header row."
    )
  }
  for (name in names(Filter(is_categorical, scope$values[read]))) {
    text <- as.character(unique(scope$values[[name]]))
    if (any(looks_numeric(text))) {
      abort_text(text, name)
    }
  }
}

# get("x") reads a column without naming it. Such columns are found by watching
# one row being read, and are then named ahead of the expression.
with_columns_named <- function(expr, data, env) {
  could_name <- function(part) {
    if (is.call(part)) {
      return(any(vapply(as.list(part), is.character, NA)))
    }
    value <- get0(part, env)
    is.character(value) || is.language(value)
  }
  is_plain <- !is.call(expr) ||
    all(all.names(expr) %in% c(elementwise_functions, names(data)))
  if (
    is_plain || !any(vapply(c(calls_in(expr), all.vars(expr)), could_name, NA))
  ) {
    return(expr)
  }
  mask <- new.env(parent = env)
  seen <- character()
  watch <- function(name) {
    delayedAssign(name, assign.env = mask, {
      seen <<- c(seen, name)
      take_rows(.subset2(data, name), 1L)
    })
  }
  lapply(setdiff(names(data), c("", NA)), watch)
  without_trace(tryCatch(eval(expr, mask), error = identity))
  # R looks at a column called `log` on its way to the function.
  unnamed <- setdiff(seen, all.names(expr))
  if (length(unnamed)) {
    as.call(c(quote(`{`), lapply(unnamed, as.symbol), expr))
  } else {
    expr
  }
}

# A value from outside the table may have its size by chance, as `ids` can in
# id %in% ids. It is a constant if the other columns can be moved and shortened
# without it.
without_lookups <- function(expr, values, columns, scope) {
  outside <- utils::head(setdiff(columns, scope$own), 4L)
  if (length(outside) == 0L || length(columns) == 1L || scope$size < 2L) {
    return(columns)
  }
  value_at <- function(rows, moved) {
    values[moved] <- lapply(
      lapply(values[moved], as_table_column),
      take_rows,
      rows
    )
    value <- without_trace(try_term(expr, values, scope$env))
    as.vector(as_plain_variable(value, label_of(expr)))
  }
  turned <- c(2:scope$size, 1L)
  expected <- value_at(seq_len(scope$size), character())[turned]
  for (count in rev(seq_along(outside))) {
    for (whole in utils::combn(outside, count, simplify = FALSE)) {
      moved <- setdiff(columns, whole)
      is_enough <- length(moved) > 0L &&
        length(value_at(turned[-1L], moved)) == scope$size - 1L &&
        isTRUE(all.equal(value_at(turned, moved), expected, tolerance = 1e-12))
      if (is_enough) {
        return(moved)
      }
    }
  }
  columns
}
