# Opens fits, and gives access to their rows. new_fit() in src/fit.cpp builds
# them.

newest_format <- 1L

# Returns the plain list, whose `$` needs no dispatch. A migration from an older
# format belongs here.
open_fit <- function(fit, class = "slrmle", name = "fit") {
  if (is.object(fit) && !inherits(fit, class) || !is.list(fit)) {
    abort_argument(name, paste0("a fit of class \"", class, "\""), fit)
  }
  format <- .subset2(fit, "format")
  if (!identical(format, newest_format)) {
    if (!is_plain_number(format)) {
      abort_argument(name, paste0("a fit of class \"", class, "\""), fit)
    }
    abort(
      "format",
      "This fit was saved in format ",
      format,
      " by a newer version ",
      "of slrmle. Update the package to open it."
    )
  }
  unclass(fit)
}

check_has_rows <- function(fit) {
  if (is.null(fit$rows)) {
    abort(
      "rows",
      "This needs the rows, and the fit did not keep them. Fit the ",
      "rows in memory with `model = TRUE`. Without them there are still ",
      "estimates, tests, and predictions of the response at `newdata`."
    )
  }
}

# `names` is in a data frame's internal form, where c(NA, size) means 1:size.
# Numbers stay numbers until they become names, which R then spells out lazily.
row_labels <- function(names, size) {
  is_automatic <- is.null(names) ||
    (is.integer(names) && length(names) == 2L && is.na(names[1L]))
  if (is_automatic || !length(names)) seq_len(size) else names
}

abort_changed_rows <- function() {
  abort(
    "rows",
    "The fit's columns have been changed in place since it was made, ",
    "as data.table's `:=` and setorder() do. Fit again, and give the table as ",
    "`data` so that its columns are copied."
  )
}

# The kernel's columns, all rows' names, and which rows are complete (NULL if
# all are).
rows_of <- function(fit) {
  check_has_rows(fit)
  columns <- frame_columns(fit$rows$frame, fit$design)
  if (!cpp_rows_unchanged(columns, fit$summary, fit$fingerprint)) {
    abort_changed_rows()
  }
  rows <- list(columns = columns, names = row_labels(fit$rows$names, fit$size))
  if (fit$summary[[1L]] < fit$size) {
    for (name in names(columns)) {
      check_readable(columns[[name]], name)
    }
    incomplete <- is_incomplete(columns[lengths(columns) > 0L])
    rows$complete <- if (any(incomplete)) !incomplete
  }
  rows
}

complete_count <- function(rows) {
  if (is.null(rows$complete)) length(rows$names) else sum(rows$complete)
}

only_complete <- function(values, rows) {
  if (is.null(rows$complete)) values else take_rows(values, rows$complete)
}

# "fitted", "residual", "centred" (x) or "leverage" (of a unit weight), for the
# complete rows. With many fits, `fit_of` numbers each row's own.
row_values <- function(fit, rows, what, named = TRUE, fit_of = NULL) {
  values <- cpp_row_values(
    fit$summary,
    fit$design$shape,
    rows$columns,
    fit_of,
    what
  )
  values <- only_complete(values, rows)
  if (named) {
    names(values) <- only_complete(rows$names, rows)
  }
  values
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
  known <- fit[["na.action"]] %||% fit$rows$removed
  if (!is.null(known) || is.null(rows$complete)) {
    return(known)
  }
  omitted <- which(!rows$complete)
  structure(
    omitted,
    names = rows$names[omitted],
    class = if (isTRUE(fit$rows$exclude)) "exclude" else "omit"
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
  if (fit$summary[[1L]] < complete_count(rows)) row_column(rows, "weights") > 0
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
