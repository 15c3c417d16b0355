# Applies `subset`: a logical vector, positions or row names.

read_subset <- function(expr, scope) {
  if (is.null(scope$groups)) {
    return(read_term(expr, scope))
  }
  if (reads_any(expr, scope$own)) {
    expr <- as_condition_call(expr)
  }
  scope$as_piece <- function(value, rows, label) {
    seq_along(rows) %in% subset_positions(value %||% TRUE, length(rows), NULL)
  }
  # Positions and row names are those of the whole table.
  is_condition <- function() {
    is.logical(without_trace(try_term(expr, scope$values, scope$env)) %||% TRUE)
  }
  read_term(expr, scope, by_group = is_condition())
}

# which(a) and -which(a) say a condition, which each group can then judge.
as_condition_call <- function(expr) {
  is_unary <- function(expr, name) {
    is.call(expr) && length(expr) == 2L && function_name(expr) == name
  }
  if (is_unary(expr, "which")) {
    return(call("%in%", expr[[2L]], TRUE))
  }
  is_negated <- is_unary(expr, "-") && is_unary(expr[[2L]], "which")
  if (is_negated) call("!", as_condition_call(expr[[2L]])) else expr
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
