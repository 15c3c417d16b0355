# Reads some columns of a lazy table once, and calls use() on each batch of
# rows, as a data frame. A table of no rows gives one batch of none.

batch_rows <- function() {
  rows <- getOption("slrmle.batch_rows", 2^18)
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

# Whether a query only filters, computes and sorts the rows of stored data.
is_row_query <- function(query) {
  row_verbs <- c(
    ".data",
    "selected_columns",
    "filtered_rows",
    "arrange_vars",
    "arrange_desc",
    "temp_columns",
    "drop_empty_groups"
  )
  inherits(query$.data, c("Dataset", "ArrowTabular")) &&
    all(names(Filter(length, unclass(query))) %in% row_verbs)
}

# Arrow's threaded readers run ahead without limit, and by default it buffers a
# whole Parquet file. A serial scan reads only as fast as it is asked.
arrow_scanner <- function(query, size) {
  stored <- query$.data
  is_parquet <- inherits(stored, "FileSystemDataset") &&
    stored$format$type == "parquet"
  arrow::Scanner$create(
    query,
    projection = names(query),
    use_threads = FALSE,
    batch_size = size,
    fragment_scan_options = if (is_parquet) {
      arrow::FragmentScanOptions$create("parquet", pre_buffer = FALSE)
    }
  )
}

# The reader, and the metadata that gives its columns their R attributes.
arrow_reader <- function(data, names, size) {
  if (inherits(data, "RecordBatchReader")) {
    return(list(reader = data, metadata = data$schema$metadata))
  }
  query <- with_only(data, names)
  planned <- arrow::as_record_batch_reader(query)
  list(
    reader = if (is_row_query(query)) {
      arrow_scanner(query, size)$ToRecordBatchReader()
    } else {
      planned
    },
    metadata = planned$schema$metadata
  )
}

# R sees only a small object for each of Arrow's batches, so it would be slow to
# free them.
rows_between_collections <- 2^21

read_arrow <- function(data, names, use) {
  size <- batch_rows()
  source <- querying(arrow_reader(data, names, size))
  reader <- source$reader
  if (!identical(reader, data)) {
    on.exit(try(reader$Close(), silent = TRUE))
  }
  as_rows <- function(table) {
    if (identical(reader, data)) {
      table <- table[names]
    }
    if (is.null(source$metadata$r)) {
      return(table$to_data_frame())
    }
    table$metadata <- source$metadata
    as.data.frame(table)
  }
  read <- 0
  uncollected <- 0
  repeat {
    table <- querying(next_arrow_rows(reader, size %/% 4L))
    if (is.null(table)) {
      break
    }
    batch <- querying(as_rows(table))
    use(batch)
    read <- read + nrow(batch)
    uncollected <- uncollected + nrow(batch)
    if (uncollected >= rows_between_collections) {
      table <- batch <- NULL
      gc(full = FALSE)
      uncollected <- 0
    }
  }
  if (read == 0) {
    use(as_rows(arrow::Table$create(schema = reader$schema)))
  }
}

# At least `least` rows, since each batch has a fixed cost. NULL at the end.
next_arrow_rows <- function(reader, least) {
  batches <- list()
  count <- 0
  while (count < max(least, 2L)) {
    batch <- reader$read_next_batch()
    if (is.null(batch)) {
      break
    }
    batches[[length(batches) + 1L]] <- batch
    count <- count + batch$num_rows
  }
  if (length(batches) > 1L) {
    return(do.call(arrow::Table$create, batches))
  }
  if (length(batches)) batches[[1L]]
}
