# A partition says which rows make each fit. It has a `kind`, a row of `keys`
# for each fit, and a function from an input's columns to their summaries.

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

partition_columns <- function(x, y) {
  counts <- c(x = NCOL(x), y = NCOL(y))
  if (counts[["x"]] != counts[["y"]] && !1L %in% counts) {
    abort(
      "length",
      "`x` has {count_of(NCOL(x), 'column')} and `y` has ",
      "{count_text(NCOL(y))}. Give them the same number, or one of them one."
    )
  }
  fits <- if (counts[["x"]] == 1L) counts[["y"]] else counts[["x"]]
  names_of <- function(values) if (NCOL(values) == fits) colnames(values)
  # data.table renames and reorders its columns in place.
  names <- cpp_duplicate(names_of(y) %||% names_of(x)) %||% seq_len(fits)
  list(
    kind = "column",
    keys = new_data_frame(list(column = names)),
    summarise = function(columns) {
      cpp_summarise_columns(
        columns$x,
        columns$y,
        columns$weights,
        NROW(y),
        fits
      )
    }
  )
}

# `key` labels the rows. Without an `index`, `width` counts them.
partition_windows <- function(key, index, width, min_obs) {
  list(
    kind = "window",
    keys = new_data_frame(list(index = key)),
    summarise = function(columns) {
      cpp_summarise_windows(columns, index, width, min_obs)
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
