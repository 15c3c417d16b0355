# Builds expressions for dplyr verbs, and runs them on a lazy table.

is_lazy <- function(data) {
  inherits(
    data,
    c(
      "tbl_lazy",
      "Dataset",
      "ArrowTabular",
      "arrow_dplyr_query",
      "RecordBatchReader"
    )
  )
}

column_names <- function(data) {
  if (inherits(data, "tbl_lazy")) {
    need_package("dbplyr", "A database table")
    return(as.character(dplyr::tbl_vars(data)))
  }
  names(data)
}

applying <- function(name) function(...) as.call(list(as.symbol(name), ...))

# when(condition, value, condition, value, ...), and NULL where none holds.
when <- function(...) {
  parts <- list(...)
  odd <- seq(1L, length(parts), by = 2L)
  as.call(c(quote(case_when), Map(applying("~"), parts[odd], parts[odd + 1L])))
}

# dbplyr writes operators as they come, so each needs its own brackets.
op <- function(name, ...) call("(", as.call(list(as.symbol(name), ...)))

is_present <- function(value) op("!", call("is.na", value))

# Applies a dplyr verb to a list of expressions.
verb <- function(name, table, exprs) {
  eval(as.call(c(
    call("::", quote(dplyr), as.symbol(name)),
    quote(table),
    exprs
  )))
}

# Makes the engine's failure one clear error.
querying <- function(code) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "slrmle_error")) {
      stop(error)
    }
    abort(
      "query",
      "The engine could not run the query. It said: ",
      conditionMessage(error),
      "\nCheck that the connection is open, the table exists, and no ",
      "term overflows."
    )
  })
}

fetch <- function(query) querying(as.data.frame(dplyr::collect(query)))
