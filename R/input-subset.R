# Applies `subset`: a logical vector, positions or row names.

read_subset <- function(expr, scope, names) {
  counts <- NULL
  # A group may give positions or names, and repeat them. Its piece marks the
  # rows that it chose, and `counts` keeps how often.
  scope$as_piece <- function(value, rows, label) {
    at <- subset_positions(
      value %||% TRUE,
      length(rows),
      row_labels(names, scope$size)[rows]
    )
    own <- tabulate(at, length(rows))
    if (any(own > 1L)) {
      counts <<- counts %||% rep(1L, scope$size)
      counts[rows] <<- own
    }
    own > 0L
  }
  term <- read_term(expr, scope)
  if (!is.null(counts)) {
    at <- which(term$value)
    term$value <- rep(at, counts[at])
  }
  term
}

# NA stands for a row that is not there, which lm() counts as incomplete.
subset_positions <- function(subset, size, names) {
  subset <- as_variable(subset, "subset")
  if (is.character(subset)) {
    return(match(subset, names))
  }
  # R would recycle a condition that was made for a table of nearly this size.
  is_valid <- if (is.logical(subset)) {
    length(subset) == size || length(subset) <= max(size / 2, 2)
  } else {
    holds_numbers(subset)
  }
  if (!is_valid || NCOL(subset) > 1L) {
    expected <- paste(
      "positions, row names, or a condition for",
      count_of(size, "row")
    )
    abort_argument("subset", expected, subset)
  }
  if (is.logical(subset) && length(subset) == size && !anyNA(subset)) {
    return(which(subset, useNames = FALSE))
  }
  explaining(seq_len(size)[
    if (is.logical(subset)) {
      rep_len(as.vector(subset), size * (length(subset) > 0L))
    } else {
      as.double(subset)
    }
  ])
}

chosen_rows <- function(kept, subset) {
  size <- NROW(kept$frame[[1L]])
  names <- row_labels(kept$names, size)
  at <- subset_positions(subset, size, names)
  if (!is.null(kept$keys)) {
    at <- at[!is.na(at)]
    kept$keys <- lapply(kept$keys, slice_key, at)
  }
  kept$frame <- lapply(kept$frame, take_rows, at)
  names <- names[at]
  is_repeated <- !is.logical(subset) && anyDuplicated(at) > 0L
  # row_labels() spells numbers out when asked, unless they look automatic.
  has_gaps <- anyNA(at) && (is.character(names) || length(at) == 2L)
  kept$names <- if (is_repeated || has_gaps) unique_labels(names) else names
  kept
}
