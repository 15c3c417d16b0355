# Fits each batch of a table's rows in memory, and merges the summaries.
#
# A stream is an environment, which holds:
#
# size, read   the rows counted for the fit, and those read
# design       that of the batches so far
# types        each column with no rows, and with all its levels so far
# pieces       summaries, with their keys, that wait to be merged
# levels       those of a categorical predictor, and `examples` a row for each
# has_rows     whether any row has been complete
# warnings     one of each, by its message
# witnesses    a few rows from different batches

most_pieces <- 256L

most_witnesses <- 64L

# read(use) calls use() on each batch. If integers overflowed before a column
# showed that it is wider, the table is read again with that knowledge.
stream_summaries <- function(
  model,
  read,
  progress,
  has_flags = FALSE,
  can_repeat = TRUE
) {
  types <- list()
  repeat {
    stream <- list2env(list(
      types = types,
      size = 0,
      read = 0,
      waiting = 0,
      merged = 0
    ))
    scan <- tryCatch(
      keeping_warnings(
        stream,
        read_stream(model, read, progress, has_flags, stream)
      ),
      slrmle_widened = function(widened) {
        if (!can_repeat) {
          abort_varying(widened$name)
        }
        types[[widened$name]] <<- widened$type
        NULL
      }
    )
    if (!is.null(scan)) {
      lapply(stream$warnings, warning)
      return(scan)
    }
  }
}

read_stream <- function(model, read, progress, has_flags, stream) {
  shown <- -Inf
  read(function(batch) {
    batch <- with_known_types(batch, stream)
    model <<- with_checked_subset(model, batch, has_flags)
    piece <- summarise_batch(model, batch, stream)
    if (stream$read == 0) {
      check_operands(model, batch)
    }
    add_piece(piece, stream)
    add_witness(model, batch, stream)
    stream$read <- stream$read + nrow(batch)
    if (proc.time()[["elapsed"]] > shown + 0.2) {
      progress(paste(count_text(stream$read), "rows read"))
      shown <<- proc.time()[["elapsed"]]
    }
  })
  check_witnesses(model, stream)
  scan <- c(merged_pieces(stream), size = stream$size)
  if (is.null(stream$levels)) {
    return(c(scan, list(design = stream$design)))
  }
  level <- scan$keys[[length(scan$keys)]]
  scan$keys <- scan$keys[seq_along(model$by)]
  with_coded_levels(scan, level, stacked_rows(stream$examples, stream), model)
}

# A term such as log(x) would otherwise warn for every batch.
keeping_warnings <- function(stream, code) {
  withCallingHandlers(code, warning = function(warning) {
    stream$warnings[[conditionMessage(warning)]] <- warning
    tryInvokeRestart("muffleWarning")
  })
}

# Its summaries and keys. The last key numbers the levels of a predictor.
summarise_batch <- function(model, batch, stream) {
  input <- stream_input(model, batch, stream)
  chosen <- input$chosen %||% seq_len(nrow(batch))
  keys <- if (length(model$by)) key_columns(batch, model$by) else list()
  if (!is.null(input$chosen)) {
    keys <- lapply(keys, slice_key, chosen)
  }
  if (!is.null(stream$levels)) {
    keys[["(level)"]] <- level_numbers(input, model, batch, chosen, stream)
  }
  columns <- input$columns
  # A row whose `subset` is NA belongs to no group.
  if (length(model$by) && anyNA(chosen)) {
    keys <- lapply(keys, slice_key, !is.na(chosen))
    columns <- lapply(columns, take_rows, !is.na(chosen))
  }
  partition <- if (length(keys)) partition_groups(keys)
  summary <- summarise_columns(columns, partition)
  if (anyNA(summary_field(summary, "log_weight"))) {
    input$kept$names <- sprintf("%.0f", stream$read + chosen)
    check_values(
      input,
      if (length(model$by)) input$columns["weights"] else input$columns
    )
  }
  if (is.null(stream$levels)) {
    update_design(input$design, any(summary_field(summary, "n") > 0), stream)
  }
  stream$size <- stream$size + length(chosen)
  list(summary = summary, keys = partition$keys)
}

# The first batch with values shows whether the predictor has levels.
stream_input <- function(model, batch, stream) {
  if (!isTRUE(stream$has_rows) && length(model$predictors) == 1L) {
    input <- batch_input(model, batch, model$aside)
    if (
      has_levels(predictor_in(input, model), model) && is.null(stream$levels)
    ) {
      stream$levels <- character()
      stream$examples <- list(vctrs::vec_slice(batch, 0L))
      # No earlier row was complete, so any level will do for them.
      stream$pieces <- lapply(stream$pieces, function(piece) {
        level <- rep(NA_integer_, summary_count(piece$summary))
        piece$keys <- new_data_frame(c(piece$keys, list("(level)" = level)))
        piece
      })
    }
    if (!is.null(stream$levels)) {
      return(input)
    }
  }
  batch_input(model, batch)
}

level_numbers <- function(input, model, batch, chosen, stream) {
  values <- predictor_in(input, model)
  if (!has_levels(values, model) && !all(is.na(values))) {
    abort_varying(label_of(model$variables[[model$predictors]]))
  }
  grouping <- group_rows(list(
    level = `oldClass<-`(values, setdiff(oldClass(values), "AsIs"))
  ))
  found <- grouping$keys$level
  is_new <- !is.na(found) & !as.character(found) %in% stream$levels
  if (any(is_new)) {
    first <- chosen[match(found[is_new], values)]
    stream$examples <- c(stream$examples, list(vctrs::vec_slice(batch, first)))
    stream$levels <- c(stream$levels, as.character(found[is_new]))
  }
  numbers <- match(as.character(found), stream$levels)[fit_of_row(grouping)]
  if (length(stream$levels) > 2L) {
    check_few_levels(input, model, batch)
  }
  numbers
}

# Merging as soon as the waiting summaries outnumber the merged ones bounds the
# memory, and merges each only a few times.
add_piece <- function(piece, stream) {
  stream$pieces <- c(stream$pieces, list(piece))
  stream$waiting <- stream$waiting + summary_count(piece$summary)
  if (
    length(stream$pieces) >= most_pieces ||
      stream$waiting > max(2 * stream$merged, 2^16)
  ) {
    stream$pieces <- list(merged_pieces(stream))
    stream$merged <- stream$waiting <- summary_count(
      stream$pieces[[1L]]$summary
    )
  }
}

merged_pieces <- function(stream) {
  keys <- lapply(stream$pieces, `[[`, "keys")
  merged_by(
    do.call(cbind, lapply(stream$pieces, `[[`, "summary")),
    if (length(keys[[1L]])) stacked_rows(keys, stream)
  )
}

# Within a batch that has one value of g, as.numeric(factor(g)) looks row-wise.
add_witness <- function(model, batch, stream) {
  has_calls <- any(vapply(c(model$variables, model$extras$subset), is.call, NA))
  if (has_calls && nrow(batch) > 0L) {
    witness <- vctrs::vec_slice(batch[model$columns], nrow(batch))
    stream$witnesses <- c(stream$witnesses, list(witness))
    if (length(stream$witnesses) >= most_witnesses) {
      check_witnesses(model, stream)
      stream$witnesses <- stream$witnesses[c(1L, most_witnesses)]
    }
  }
}

check_witnesses <- function(model, stream) {
  if (length(stream$witnesses) > 1L) {
    without_trace(batch_input(
      model,
      stacked_rows(stream$witnesses, stream),
      model$aside
    ))
  }
}
