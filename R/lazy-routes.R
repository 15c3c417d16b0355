# Chooses how a lazy table is reduced: its engine sums the rows, or they stream.
#
# Both give a scan: list(summary, keys, size, design). The keys may repeat.

scan_lazy <- function(formula, data, extras, by = NULL) {
  if (is.data.frame(data)) {
    # duckplyr drops its view in a finaliser, which must not meet a later query.
    on.exit(gc())
    return(scan_lazy(formula, querying(duckplyr::as_tbl(data)), extras, by))
  }
  model <- lazy_model(formula, column_names(data), extras, by)
  names <- union(model$columns, by)
  progress <- progress_line()
  on.exit(progress(NULL))
  tryCatch(
    interruptible(scan_table(model, data, names, progress)),
    slrmle_error_formula = function(error) {
      exprs <- c(model$variables, model$extras$subset)
      check_symbols(exprs, column_names(data), environment(formula))
      stop(error)
    }
  )
}

scan_table <- function(model, data, names, progress) {
  if (inherits(data, "tbl_lazy")) {
    return(with_connection(data, function(connection) {
      query <- querying(table_query(data, names, connection))
      scan_database(model, connection, query, names, progress)
    }))
  }
  read <- if (inherits(data, "dtplyr_step")) {
    function(use) use(collected_rows(data)[names])
  } else {
    function(use) read_arrow(data, names, use)
  }
  stream_summaries(model, read, progress, can_repeat = !holds_reader(data))
}

scan_database <- function(model, connection, query, names, progress) {
  stream <- function(...) {
    read <- function(use) read_database(connection, query, names, use)
    has_flags <- inherits(connection, "SQLiteConnection")
    stream_summaries(model, read, progress, has_flags)
  }
  engine <- engine_of(connection)
  if (is.null(engine)) {
    return(stream())
  }
  progress("sampling the first rows")
  source <- new_source(query, names, engine)
  if (!engine$streams) {
    return(engine_summaries(model, source, progress))
  }
  tryCatch(
    engine_summaries(model, source, progress),
    slrmle_error_translation = stream,
    slrmle_error_arithmetic = stream
  )
}
