# The rows of many fits, their own or new ones. Besides the usual parts they
# have a `layout` if they are the cells of a matrix or an array. In a rolling
# fit, row i belongs to fit i, and there is no `fit_of`.

many_rows <- function(fits, newdata = NULL) {
  if (is.null(newdata) && is.null(fits$kept) && !is_rolling(fits)) {
    abort(
      "rows",
      "This needs the rows, and these fits did not keep them. ",
      "Give `newdata` to predict, or use the result of ",
      switch(
        fits$kind,
        group = "slrmle_by() on a data frame with `model = TRUE`",
        column = "slrmle_cols() with `model = TRUE`",
        window = "a new call of slrmle_roll()"
      ),
      ", before any `[` or slrmle_combine()."
    )
  }
  switch(
    fits$kind,
    group = group_rows_at(fits, newdata),
    column = column_rows_at(fits, newdata),
    window = window_rows_at(fits, newdata)
  )
}

group_rows_at <- function(fits, newdata) {
  if (is.null(newdata)) {
    return(rows_of(fits))
  }
  by <- names(fits$keys)
  if (!is.data.frame(newdata) || !all(by %in% names(newdata))) {
    expected <- paste("a data frame with the key", ticked(by))
    abort_argument("newdata", expected, newdata)
  }
  rows <- newdata_rows(fits$design, newdata)
  grouping <- group_rows(key_columns(newdata, by))
  rows$fit_of <- match_keys(grouping$keys, fits$keys)[fit_of_row(grouping)]
  rows
}

cell_rows <- function(columns, layout) {
  list(
    columns = lapply(columns, spread_over, layout),
    names = seq_len(prod(layout$dim)),
    layout = layout
  )
}

# New values of the predictor as the core reads them, in any shape.
new_predictor <- function(design, newdata) {
  if (is_matrix_package(newdata)) {
    newdata <- as.matrix(newdata)
  }
  if (inherits(newdata, "zoo")) {
    newdata <- zoo::coredata(newdata)
  }
  if (is.list(newdata) && !inherits(newdata, "POSIXlt")) {
    if (!is.data.frame(newdata) || "x" %in% names(newdata)) {
      return(newdata_rows(design, newdata)$columns$x)
    }
    newdata <- table_values(as_table(newdata))
  }
  newdata_rows(design, list(x = without_shape(newdata)))$columns$x
}

column_rows_at <- function(fits, newdata) {
  layout <- fits$layout %||%
    list(
      dim = c(0L, fit_count(fits)),
      dimnames = list(NULL, key_labels(fits$keys)),
      along = 1L
    )
  if (is.null(newdata)) {
    columns <- frame_columns(fits$kept$frame, fits$design)
  } else {
    columns <- list(x = new_predictor(fits$design, newdata))
    layout <- new_layout(layout, newdata, length(columns$x))
  }
  c(cell_rows(columns, layout), list(fit_of = fit_of_cell(layout)))
}

# New x is one vector for all fits, or has the extents of the fits' own.
new_layout <- function(layout, newdata, size) {
  along <- layout$along
  dim <- extents_of(newdata)
  is_full <- length(dim) > 1L &&
    size == prod(dim) &&
    is_same_dim(dim[-along], layout$dim[-along])
  if (!is_full && length(dim) > 1L && size != dim[1L]) {
    expected <- "one vector of x for all fits, or one for each fit"
    abort_argument("newdata", expected, newdata)
  }
  names <- names_of_extents(newdata)
  if (is_full) {
    check_name_order(names, "newdata", layout)
  }
  layout$dim[along] <- if (is_full) dim[along] else size
  layout$dimnames[along] <- names[if (is_full) along else 1L]
  layout
}

window_rows_at <- function(fits, newdata) {
  windows <- fits$windows
  layout <- list(
    dim = c(windows$count %||% fit_count(fits), windows$series %||% 1L),
    dimnames = list(NULL, if (is.character(windows$labels)) windows$labels),
    along = 1L
  )
  columns <- windows$columns
  if (!is.null(newdata)) {
    columns <- list(x = new_predictor(fits$design, newdata))
    if (!length(columns$x) %in% c(1, layout$dim[1L], fit_count(fits))) {
      expected <- paste(
        "one value of x, or one for each of",
        count_of(layout$dim[1L], "row")
      )
      abort_argument("newdata", expected, newdata)
    }
  }
  rows <- cell_rows(columns, layout)
  rows$is_vector <- is.null(windows$labels)
  rows$fit_of <- if (!is_rolling(fits)) rows$names
  rows
}

# Each row's element of `values`, which has one for each fit.
of_own_fit <- function(values, rows) {
  if (is.null(rows$fit_of)) values else values[rows$fit_of]
}

# Gives a value for each row, or a matrix of several, the rows' names or shape.
shaped <- function(values, rows) {
  layout <- rows$layout
  names <- if (is.null(layout)) rows$names
  if (!is.null(layout) && !isTRUE(rows$is_vector)) {
    extra <- if (is.matrix(values)) list(colnames(values))
    dimnames <- c(layout$dimnames, extra)
    dim(values) <- c(layout$dim, lengths(extra))
    dimnames(values) <- if (any(lengths(dimnames) > 0L)) dimnames
  } else if (is.matrix(values)) {
    rownames(values) <- names
  } else {
    names(values) <- names
  }
  values
}

# For each of the rows `at`, the fit of the other rows of its own fit.
fits_without <- function(fits, rows, at) {
  if (is_rolling(fits)) {
    members <- cpp_window_members(fits, as.double(at))
  } else {
    own <- rows$fit_of[at]
    involved <- which(rows$fit_of %in% own)
    by_fit <- vctrs::vec_split(involved, rows$fit_of[involved])
    lists <- by_fit$val[match(own, by_fit$key)]
    members <- list(
      row = unlist(lists),
      owner = rep(seq_along(at), lengths(lists))
    )
  }
  columns <- columns_at(rows, members$row)
  columns$weights <- as.double(columns$weights %||% 1) *
    (members$row != at[members$owner])
  partition <- partition_groups(list(owner = members$owner))
  list(summary = summarise_columns(columns, partition), design = fits$design)
}

columns_at <- function(rows, at) {
  lapply(rows$columns, function(values) {
    if (!is.null(values)) slice_key(without_shape(values), at)
  })
}
