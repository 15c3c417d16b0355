# A partition says which rows make each fit. It has a `kind`, a row of `keys`
# for each fit, and a function from an input's columns to their summaries.
# Windows store none: see reduce-windows.R.

# No partition gives one fit of all the rows.
summarise_columns <- function(columns, partition = NULL) {
  if (is.null(partition)) {
    cpp_summarise_rows(columns)
  } else {
    partition$summarise(columns)
  }
}

partition_groups <- function(keys) {
  grouping <- group_rows(keys)
  list(
    kind = "group",
    keys = grouping$keys,
    grouping = grouping,
    summarise = function(columns) cpp_summarise_groups(columns, grouping)
  )
}

partition_columns <- function(layout) {
  fits <- layout_fits(layout)
  if (fits > .Machine$integer.max) {
    abort("limit", "There can be at most 2^31 - 1 fits. Work in parts.")
  }
  list(
    kind = "column",
    keys = layout_keys(layout),
    summarise = function(columns) {
      count <- observation_count(layout)
      cpp_summarise_columns(columns, count, fits, layout_stride(layout))
    }
  )
}

# Merges the summaries that share a number, from 1 to `fits`, in `fit_of`.
merge_summaries <- function(
  summary,
  fit_of = rep(1L, summary_count(summary)),
  fits = 1L
) {
  cpp_merge_summaries(summary, fit_of, fits)
}

# Sorts summaries by key, and merges those of equal keys.
merge_by_key <- function(summary, keys, design, call) {
  partition <- partition_groups(as.list(keys))
  grouping <- partition$grouping
  merged <- merge_summaries(summary, fit_of_row(grouping), grouping$fits)
  new_many(merged, design, call, partition)
}
