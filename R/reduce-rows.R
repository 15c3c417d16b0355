# `rows` are what per-row results are computed on, a fit's own or new ones:
#
# columns   x, y, weights and offset, as in an input
# names     a label for every row
# complete  which rows have a result, or NULL if all do
# fit_of    with many fits, the number of each row's own

check_has_rows <- function(fit) {
  if (
    is.null(fit$kept) &&
      is.call(fit$call) &&
      identical(fit$call[[1L]], quote(`[[`))
  ) {
    abort(
      "rows",
      "This needs the rows, and one of many fits did not keep them. Ask the ",
      "whole result, as in residuals(fits), or fit those rows with slrmle()."
    )
  }
  if (is.null(fit$kept)) {
    abort(
      "rows",
      "This needs the rows, and the fit did not keep them. Fit the rows in ",
      "memory with `model = TRUE`. Without them there are still estimates, ",
      "tests, and predictions of the response at `newdata`."
    )
  }
}

abort_changed_rows <- function() {
  abort(
    "rows",
    "The fit's columns have been changed in place since it was made, as ",
    "data.table's `:=` and setorder() do. Fit again, and give the table as ",
    "`data` so that its columns are copied."
  )
}

used_count <- function(fit) summary_field(fit$summary, "n")

rows_of <- function(fit) {
  check_has_rows(fit)
  kept <- fit$kept
  columns <- frame_columns(kept$frame, fit$design)
  partition <- if (!is.null(kept$keys)) partition_groups(kept$keys)
  is_unchanged <- cpp_fingerprint(columns) == fit$fingerprint &&
    cpp_summaries_agree(fit$summary, summarise_columns(columns, partition))
  if (!is_unchanged) {
    abort_changed_rows()
  }
  size <- length(columns$y)
  rows <- list(columns = columns, names = row_labels(kept$names, size))
  if (!is.null(partition)) {
    rows$fit_of <- fit_of_row(partition$grouping)
  } else if (used_count(fit) < size) {
    for (name in names(columns)) {
      check_readable(columns[[name]], name)
    }
    incomplete <- is_incomplete(columns[lengths(columns) > 0L])
    rows$complete <- if (any(incomplete)) !incomplete
  }
  rows
}

# Rows that have only these values of the predictor's term.
rows_at <- function(x) list(columns = list(x = x), names = seq_along(x))

complete_count <- function(rows) {
  if (is.null(rows$complete)) length(rows$names) else sum(rows$complete)
}

only_complete <- function(values, rows) {
  if (is.null(rows$complete)) values else take_rows(values, rows$complete)
}

# The complete rows' weights or offset as doubles, or NULL.
row_column <- function(rows, name) {
  values <- rows$columns[[name]]
  if (!is.null(values)) only_complete(as.double(values), rows)
}

response_less_offset <- function(rows) {
  y <- row_column(rows, "y")
  offset <- row_column(rows, "offset")
  if (is.null(offset)) y else y - offset
}

# What lm() keeps as `na.action`. sandwich switches padding off by assigning to
# that field, so an assigned one comes first.
omitted_rows <- function(fit, rows) {
  known <- fit[["na.action"]] %||% fit$kept$removed
  if (!is.null(known) || is.null(rows$complete)) {
    return(known)
  }
  omitted <- which(!rows$complete)
  structure(
    omitted,
    names = rows$names[omitted],
    class = if (isTRUE(fit$kept$exclude)) "exclude" else "omit"
  )
}

# naresid(), without spelling out every name. `omitted` numbers rows among those
# labelled `names`.
pad_rows <- function(values, omitted, names) {
  if (!inherits(omitted, "exclude")) {
    return(values)
  }
  if (length(names) != NROW(values) + length(omitted)) {
    return(naresid(omitted, values))
  }
  place <- rep(NA_integer_, length(names))
  place[-omitted] <- seq_len(NROW(values))
  result <- take_rows(unname(values), place)
  if (is.matrix(values)) {
    dimnames(result) <- list(names, colnames(values))
  } else if (!is.null(names(values))) {
    names(result) <- names
  }
  result
}

padded <- function(values, fit, rows) {
  pad_rows(values, omitted_rows(fit, rows), rows$names)
}

# Which of the complete rows have positive weight. NULL if all do.
positive_rows <- function(fit, rows) {
  if (used_count(fit) < complete_count(rows)) row_column(rows, "weights") > 0
}

# `rows`, with those of zero weight counted as incomplete too.
used_rows <- function(fit, rows, positive = positive_rows(fit, rows)) {
  if (is.null(rows$complete)) {
    rows$complete <- positive
  } else if (!is.null(positive)) {
    rows$complete[rows$complete] <- positive
  }
  rows
}

# The model frame, incomplete rows included.
kept_frame <- function(fit, rows) {
  names <- fit$kept$names
  is_spelt_out <- is.integer(names) && is.character(rows$names)
  new_data_frame(fit$kept$frame, if (is_spelt_out) rows$names else names)
}
