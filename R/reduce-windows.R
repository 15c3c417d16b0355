# A rolling fit stores its rows, and summarises its windows whenever it is asked
# for something. Its `keys` have a row for each row of the data: those of `by`,
# then the index. Its `windows` are:
#
# columns     x, y and weights
# count       how many rows each has
# series      how many columns x or y has, with their `labels` if it is a matrix
# order       the rows from 0, group by group, or NULL if they are in that order
# group_ends  how many rows there are up to the end of each group, or NULL
# has_index   whether `width` and `halflife` measure the index, or count rows
# cutoff      for a calendar's span, the open end of each row's window
# width, halflife, min_obs
# lagged      TRUE while each row is given the previous index's window
# as_precisions  TRUE while discounts are taken for plain weights

# `index` is NULL where `labels` merely name the rows.
partition_windows <- function(input, by, index, labels) {
  layout <- input$layout
  keys <- list(index = snapshot(index %||% labels))
  windows <- list(
    columns = lapply(input$columns[c("x", "y", "weights")], snapshot),
    count = layout$dim[1L],
    series = layout$dim[2L],
    labels = if (layout$dim[2L] != 1L) layout_keys(layout)$column,
    has_index = !is.null(index)
  )
  if (length(by)) {
    names(by) <- unclashed(names(by), c("index", "column"))
    keys <- c(lapply(by, snapshot), keys)
    windows <- c(windows, cpp_order_by_group(group_rows(by)))
  }
  partition <- list(
    kind = "window",
    keys = new_data_frame(keys),
    windows = windows
  )
  if (!is.null(index)) {
    check_index_order(partition, index)
  }
  partition
}

check_index_order <- function(partition, index) {
  position <- cpp_first_unordered_position(partition)
  if (position == 0) {
    return(invisible())
  }
  windows <- partition$windows
  row_at <- function(position) (windows$order[position] %||% (position - 1)) + 1
  row <- row_at(position)
  abort(
    "index",
    "`index` must be sorted",
    if (!is.null(windows$group_ends)) " in each group of `by`,",
    " and finite, but row {count_text(row)} is ",
    format(index[row]),
    if (!(position - 1) %in% c(0, windows$group_ends)) {
      paste(" after", format(index[row_at(position - 1)]))
    },
    ". Sort the rows by it, and drop those where it is missing.",
    if (is.null(windows$group_ends)) " For a panel, give `by`."
  )
}

is_rolling <- function(fits) !is.null(fits$windows)

is_discounted <- function(fits) {
  !is.null(fits$discounts) || isTRUE(fits$windows$halflife < Inf)
}

# Every fit's keys, or those of the fits `at`.
keys_of <- function(fits, at = NULL) {
  labels <- fits$windows$labels
  keys <- fits$keys
  if (is.null(at) && is.null(labels)) {
    return(keys)
  }
  if (is.null(labels)) {
    return(new_data_frame(lapply(keys, slice_key, at)))
  }
  before <- (at %||% seq_len(fit_count(fits))) - 1L
  new_data_frame(c(
    lapply(keys, slice_key, before %% nrow(keys) + 1L),
    list(column = labels[before %/% nrow(keys) + 1L])
  ))
}

fit_count <- function(fits) {
  if (is_rolling(fits)) {
    fits$windows$count * fits$windows$series
  } else {
    summary_count(fits$summary)
  }
}

# The summaries of the fits `at`, with their discounts if they have any.
picked_fits <- function(fits, at) {
  if (is_rolling(fits)) {
    return(cpp_pick_windows(fits, as.double(at)))
  }
  list(
    summary = fits$summary[, at, drop = FALSE],
    discounts = fits$discounts[, at, drop = FALSE]
  )
}
