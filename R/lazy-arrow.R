# Reads Arrow data in batches: see lazy-batches.R.
#
# Arrow's own readers run ahead without limit, and keep what has not been asked
# for. So a query is taken apart down to its sources, which are read at our
# pace, and its verbs are applied to one piece at a time.

# R sees only a small object for each of Arrow's batches, so it would be slow to
# free them. The function that this gives collects garbage as Arrow's memory
# grows: the young objects often, and all of them if that was not enough.
arrow_collector <- function() {
  pool <- arrow::default_memory_pool()
  after_young <- after_all <- pool$bytes_allocated
  function() {
    if (pool$bytes_allocated > after_young + 2^25) {
      gc(full = FALSE)
      if (pool$bytes_allocated > after_all + 2^28) {
        gc()
        after_all <<- pool$bytes_allocated
      }
      after_young <<- pool$bytes_allocated
    }
    after_young <<- min(after_young, pool$bytes_allocated)
  }
}

# Arrow's own `$` on a batch takes as long as fitting its rows.
arrow_member <- function(object, name) .subset2(object, name)

read_arrow <- function(data, names, use) {
  size <- batch_rows()
  is_reader <- inherits(data, "RecordBatchReader")
  query <- if (is_reader) data else querying(with_only(data, names))
  # A plan that is never started still gives the columns' R attributes.
  schema <- querying(arrow::as_record_batch_reader(query)$schema)
  metadata <- schema$metadata
  as_rows <- function(table) {
    if (is_reader) {
      table <- table[names]
    }
    if (is.null(metadata$r)) {
      return(arrow_member(table, "to_data_frame")())
    }
    table$metadata <- metadata
    as.data.frame(table)
  }
  read <- 0
  collect_garbage <- arrow_collector()
  each_piece(query, size, size %/% 4L, function(table) {
    collect_garbage()
    count <- arrow_member(table, "num_rows")
    read <<- read + count
    if (count > 0L) {
      use(querying(as_rows(table)))
    }
  })
  if (read == 0 && is_reader) {
    abort("empty", "`data` has no rows left. A reader can be read only once.")
  }
  if (read == 0) {
    use(as_rows(arrow::Table$create(schema = schema)))
  }
}

# What a query does besides filtering, computing and sorting its rows.
other_verbs <- function(query) {
  row_verbs <- c(
    ".data",
    "schema",
    "selected_columns",
    "filtered_rows",
    "group_by_vars",
    "drop_empty_groups",
    "arrange_vars",
    "arrange_desc",
    "temp_columns"
  )
  setdiff(names(Filter(Negate(is.null), unclass(query))), row_verbs)
}

with_part <- function(query, name, value) {
  structure(replace(unclass(query), name, list(value)), class = class(query))
}

# Calls use() on Arrow tables that together hold the rows of `query`. A scan
# gives at most `size` rows at once, and is gathered into at least `least`.
each_piece <- function(query, size, least, use) {
  if (inherits(query, "RecordBatchReader")) {
    return(each_batch(query, least, use))
  }
  verbs <- other_verbs(query)
  source <- query$.data
  if (length(verbs) == 0L && inherits(source, c("Dataset", "ArrowTabular"))) {
    reader <- querying(serial_reader(query, size))
    on.exit(end_scan(reader))
    return(each_batch(reader, least, use))
  }
  computed <- function(query) querying(arrow::as_arrow_table(query))
  # Each piece now needs a plan of its own.
  least <- max(least, 8 * size)
  if (length(verbs) == 0L) {
    each_piece(source, size, least, function(table) {
      use(computed(with_part(query, ".data", without_metadata(table))))
    })
  } else if (identical(verbs, "union_all")) {
    each_piece(with_part(query, "union_all", NULL), size, least, use)
    each_piece(as_query(query$union_all$right_data), size, least, use)
  } else if (identical(verbs, "join") && is_lookup(query$join)) {
    join <- query$join
    right <- computed(join$right_data)
    join$right_data <- as_query(without_metadata(right))
    # Each piece hashes the right side anew, so none should be much smaller.
    least <- max(least, right$num_rows)
    each_piece(with_part(query, "join", NULL), size, least, function(table) {
      use(computed(with_part(as_query(without_metadata(table)), "join", join)))
    })
  } else if (identical(verbs, "aggregations") || isTRUE(query$head <= least)) {
    each_piece(as_query(without_metadata(computed(query))), size, least, use)
  } else {
    reader <- querying(arrow::as_record_batch_reader(query))
    on.exit(try(reader$Close(), silent = TRUE))
    each_batch(reader, least, use)
  }
}

# It describes the columns of the source, which a piece may no longer have.
without_metadata <- function(table) {
  table$metadata <- NULL
  table
}

# By position, since a name could be read as a selection helper.
with_only <- function(data, names) {
  need_package("dplyr", "A lazy table")
  places <- setNames(match(names, names(data)), names)
  do.call(dplyr::select, c(list(dplyr::ungroup(data)), places))
}

# Whether reading it uses it up.
holds_reader <- function(data) {
  inherits(data, "RecordBatchReader") ||
    (is.list(data) && any(vapply(unclass(data), holds_reader, NA)))
}

as_query <- function(table) dplyr::select(table, dplyr::everything())

# Whether each row on the left is joined without regard to the others.
is_lookup <- function(join) {
  join$type %in%
    arrow::JoinType[c("INNER", "LEFT_OUTER", "LEFT_SEMI", "LEFT_ANTI")]
}

# By default Arrow would also buffer the whole of a Parquet file.
serial_reader <- function(query, size) {
  stored <- query$.data
  is_parquet <- inherits(stored, "FileSystemDataset") &&
    stored$format$type == "parquet"
  scanner <- arrow::Scanner$create(
    query,
    projection = names(query),
    use_threads = FALSE,
    batch_size = size,
    fragment_scan_options = if (is_parquet) {
      arrow::FragmentScanOptions$create("parquet", pre_buffer = FALSE)
    }
  )
  scanner$ToRecordBatchReader()
}

# Arrow can end a serial scan only by reading the rest, which it would do,
# beyond any interrupt, when R frees the reader. After an error that could take
# hours, so a scan that does not end soon is let go of and never freed.
end_scan <- function(reader, seconds = 0.5) {
  has_ended <- FALSE
  on.exit(if (!has_ended) cpp_let_go(reader$pointer()))
  deadline <- proc.time()[["elapsed"]] + seconds
  collect_garbage <- arrow_collector()
  while (!has_ended && proc.time()[["elapsed"]] < deadline) {
    batch <- tryCatch(reader$read_next_batch(), error = function(error) NULL)
    has_ended <- is.null(batch)
    collect_garbage()
  }
  has_ended
}

# Small batches are gathered, since each has a fixed cost.
each_batch <- function(reader, least, use) {
  batches <- list()
  count <- 0
  repeat {
    batch <- querying(reader$read_next_batch())
    batches <- c(batches, batch)
    count <- count + (arrow_member(batch, "num_rows") %||% 0)
    if (length(batches) && (is.null(batch) || count >= max(least, 2L))) {
      is_single <- length(batches) == 1L
      use(
        if (is_single) batches[[1L]] else do.call(arrow::Table$create, batches)
      )
      batches <- list()
      count <- 0
    }
    if (is.null(batch)) {
      break
    }
  }
}
