# Makes the batches of a stream agree, as the rows of one table would: in their
# columns' types, and in their design. See lazy-stream.R.

with_known_types <- function(batch, stream) {
  columns <- as.list(batch)
  for (name in names(columns)) {
    type <- type_so_far(columns[[name]], name, stream)
    stream$types[[name]] <- type
    columns[[name]] <- as_type(columns[[name]], type)
  }
  new_data_frame(columns)
}

# A batch with no values says nothing of a column's type, and wide numbers
# arrive as integers where they fit. Levels keep the order of first appearance.
type_so_far <- function(values, name, stream) {
  type <- stream$types[[name]]
  if (is.factor(values) && is.factor(type)) {
    return(`levels<-`(type, union(levels(type), levels(values))))
  }
  is_alike <- !is.null(type) && identical(class(values), class(type))
  if (
    is_alike || (is.atomic(values) && !is.factor(values) && all(is.na(values)))
  ) {
    return(type)
  }
  if (!is.null(type)) {
    if (kind_of(values) != kind_of(type)) {
      abort_varying(name)
    }
    overflow <- gettext("NAs produced by integer overflow", domain = "R")
    if (is.integer(type) && overflow %in% names(stream$warnings)) {
      rlang::signal("", "slrmle_widened", name = name, type = values[0L])
    }
    if (is.integer(values)) {
      return(type)
    }
  }
  vctrs::vec_slice(values, 0L)
}

as_type <- function(values, type) {
  if (is.factor(values) && is.factor(type)) {
    if (identical(levels(values), levels(type))) {
      return(values)
    }
    codes <- match(levels(values), levels(type))[values]
    return(`attributes<-`(codes, attributes(type)))
  }
  if (is.null(type) || identical(class(values), class(type))) {
    return(values)
  }
  if (all(is.na(values))) {
    return(vctrs::vec_init(type, length(values)))
  }
  if (is.integer(values)) vctrs::vec_cast(values, type) else values
}

# One data frame from several, each with some columns of the table.
stacked_rows <- function(tables, stream) {
  names <- names(tables[[1L]])
  stack <- function(name) {
    type <- stream$types[[name]]
    parts <- lapply(tables, function(table) as_type(table[[name]], type))
    tryCatch(vctrs::list_unchop(parts), error = function(error) {
      abort_varying(name)
    })
  }
  new_data_frame(setNames(lapply(names, stack), names))
}

abort_varying <- function(label) {
  abort(
    "type",
    "`{label}` changes its type or its unit from one batch of rows to the ",
    "next. Give it one, with as.numeric() or difftime(units = ), or for a ",
    "column with dplyr::mutate()."
  )
}

# A value that is logical in one batch may be a number in another, as that of
# ifelse() can, and 64-bit integers arrive as smaller ones where they fit.
update_design <- function(design, has_rows, stream) {
  known <- stream$design
  had_rows <- isTRUE(stream$has_rows)
  is_same <- identical(design$variables, known$variables) &&
    identical(design$inputs, known$inputs) &&
    identical(design$coding, known$coding)
  stream$has_rows <- had_rows || has_rows
  if (is_same || (had_rows && !has_rows)) {
    return(invisible())
  }
  if (had_rows) {
    scale_of <- function(type) {
      list(sub("logical", "numeric", kind_of(type)), attr(type, "units"))
    }
    differs <- !mapply(
      identical,
      lapply(design$variables, scale_of),
      lapply(known$variables, scale_of)
    )
    codes <- list(
      design$coding$values %||% c(0, 1),
      known$coding$values %||% c(0, 1)
    )
    differs[design$predictors] <- differs[design$predictors] |
      !identical(codes[[1L]], codes[[2L]])
    if (any(differs)) {
      abort_varying(names(design$variables)[differs][1L])
    }
    width <- function(design) {
      sum(design$shape) - sum(vapply(design$variables, is.logical, NA))
    }
    wider <- if (width(known) > width(design)) known else design
    design <- with_whole_columns(wider, design$shape | known$shape)
  }
  stream$design <- detached_design(design)
}
