# Reads some columns of a lazy table once, and calls use() on each batch of
# rows, as a data frame. A table of no rows gives one batch of none.

batch_rows <- function() {
  rows <- getOption("slrmle.batch_rows", 2^17)
  if (!is_plain_number(rows) || !isTRUE(rows >= 2 && rows <= 2^30)) {
    abort_argument("slrmle.batch_rows", "a number from 2 to 2^30", rows)
  }
  as.integer(rows)
}

read_database <- function(connection, query, names, use) {
  size <- batch_rows()
  result <- querying(DBI::dbSendQuery(connection, query))
  # On a lost connection this fails too, and must not hide the first error.
  on.exit(try(suppressWarnings(DBI::dbClearResult(result)), silent = TRUE))
  # SQLite can hold text among numbers, and its driver would read "n/a" as 0.
  refuse_mixture <- function(warning) {
    pattern <- "^Column `column_([0-9]+)`: mixed type.*(string|blob).*"
    if (grepl(pattern, conditionMessage(warning))) {
      at <- as.integer(sub(pattern, "\\1", conditionMessage(warning)))
      DBI::dbClearResult(result)
      abort_mixture(connection, query, column_aliases(names)[at], names[at])
    }
  }
  repeat {
    batch <- withCallingHandlers(
      querying(DBI::dbFetch(result, size)),
      warning = refuse_mixture
    )
    use(new_data_frame(setNames(as.list(batch), names)))
    if (nrow(batch) == 0L || querying(DBI::dbHasCompleted(result))) {
      break
    }
  }
}

abort_mixture <- function(connection, query, alias, name) {
  text <- select_from(
    c(text = paste0("CAST(", alias, " AS TEXT)")),
    subquery(query, "source"),
    paste0("WHERE TYPEOF(", alias, ") IN ('text', 'blob') LIMIT 3")
  )
  abort_text(querying(DBI::dbGetQuery(connection, text))$text, name)
}
