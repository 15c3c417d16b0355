# Recognises a lazy table, and reports on the work done with it.

lazy_classes <- c(
  "tbl_lazy",
  "Dataset",
  "ArrowTabular",
  "arrow_dplyr_query",
  "RecordBatchReader",
  "dtplyr_step",
  "prudent_duckplyr_df"
)

# A duckplyr frame is a data frame for as long as it agrees to load its rows.
is_lazy <- function(data) {
  inherits(data, lazy_classes) &&
    (!is.data.frame(data) ||
      is.null(tryCatch(nrow(data), error = function(error) NULL)))
}

column_names <- function(data) {
  if (inherits(data, "tbl_lazy")) {
    need_package("dbplyr", "A database table")
  } else if (!inherits(data, "dtplyr_step")) {
    return(names(data))
  }
  as.character(dplyr::tbl_vars(data))
}

column_aliases <- function(names) sprintf("column_%d", seq_along(names))

# The SQL for some columns of a dbplyr table, under the package's own names.
# dplyr::select() would merge those into the user's query, whose ORDER BY may
# mean the old names.
table_query <- function(data, names, connection) {
  # As a subquery it leaves out a needless sort, and dbplyr warns that it does.
  query <- suppressWarnings(dbplyr::sql_render(data, subquery = TRUE))
  if (!inherits(query, "sql")) {
    query <- dbplyr::sql_render(data)
  }
  # sparklyr leaves some names unquoted.
  quoted <- if (inherits(connection, "spark_connection")) {
    paste0("`", gsub("`", "``", names, fixed = TRUE), "`")
  } else {
    DBI::dbQuoteIdentifier(connection, names)
  }
  columns <- setNames(as.character(quoted), column_aliases(names))
  select_from(columns, paste0("(", query, ") user_query"))
}

# Calls use() with the table's connection, borrowed if it belongs to a pool.
with_connection <- function(data, use) {
  connection <- dbplyr::remote_con(data)
  if (inherits(connection, "Pool")) {
    connection <- querying(pool::poolCheckout(connection))
    on.exit(pool::poolReturn(connection))
  }
  use(connection)
}

# Makes the engine's failure one clear error.
querying <- function(code) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "slrmle_error")) {
      stop(error)
    }
    # PostgreSQL stops where R would give 0 or Inf.
    is_range <- grepl("value out of range", conditionMessage(error))
    abort(
      c(if (is_range) "arithmetic", "query"),
      "The engine could not run the query. It said: ",
      paste0(conditionMessage(error), "\n"),
      "Check that the connection is open and the table exists."
    )
  })
}

# A caller that handles interrupts still gets the first chance at one.
interruptible <- function(code) {
  tryCatch(code, interrupt = function(interrupt) {
    signalCondition(interrupt)
    abort("interrupt", "The fit was interrupted before it had read every row.")
  })
}

# Shows one line that each step overwrites. NULL clears it.
progress_line <- function() {
  if (!isTRUE(getOption("slrmle.progress", interactive()))) {
    return(function(step) NULL)
  }
  start <- proc.time()[["elapsed"]]
  function(step) {
    seconds <- round(proc.time()[["elapsed"]] - start)
    text <- if (!is.null(step)) {
      paste0("slrmle: ", step, " (", seconds, " s so far)")
    }
    message(
      "\r",
      format(text %||% "", width = 60L),
      if (is.null(step)) "\r",
      appendLF = FALSE
    )
  }
}

# A prediction has a value for every row, so the rows of a lazy `newdata` may as
# well be in memory. Their order can depend on any column.
collected_newdata <- function(newdata) {
  if (is_lazy(newdata)) collected_rows(newdata) else newdata
}

collected_rows <- function(data) {
  need_package("dplyr", "A lazy table")
  querying(as.data.frame(dplyr::collect(data)))
}
