# The input of columns and windows. Each of x, y and the weights is a vector
# that all fits share, or holds one for each fit, as a matrix, array, data frame
# or sparse matrix does. Besides the usual parts the input has a `layout`:
#
# dim       the extents of the fullest of them
# dimnames  a name or NULL for each extent
# along     which of them counts the observations

# `others` are further vectors, named as arguments, that pair with the rows.
array_input <- function(x, y, others, intercept, along = 1L) {
  is_usual <- isTRUE(intercept) && (identical(along, 1) || identical(along, 1L))
  input <- if (is_usual) plain_array_input(x, y)
  for (name in names(others)) {
    if (!is.null(input) && !is.null(others[[name]])) {
      input <- with_plain_extra(input, name, others[[name]])
    }
  }
  input %||% any_array_input(x, y, others, intercept, along)
}

# NULL unless the values are bare weights, or an index of bare numbers or times.
with_plain_extra <- function(input, name, values) {
  is_plain <- switch(
    name,
    weights = is_bare_vector(values),
    index = is_bare_column(values),
    FALSE
  )
  if (!is_plain || length(values) != observation_count(input$layout)) {
    return(NULL)
  }
  input$kept$frame[[paste0("(", name, ")")]] <- values
  if (name == "weights") {
    input$columns$weights <- values
    input$design$variables[["(weights)"]] <- numeric()
  }
  input
}

is_bare_vector <- function(values) {
  is.null(attributes(values)) && is.numeric(values)
}

# Bare numbers, of which one side may have several columns, in a fifth of the
# time. NULL for anything else.
plain_array_input <- function(x, y) {
  source <- if (is_bare_vector(x)) "y" else "x"
  frame <- list(y = y, x = x)
  shared <- if (source == "y") x else y
  other <- frame[[source]]
  is_table <- is.data.frame(other)
  if (is_table) {
    frame[[source]] <- .subset(other, seq_along(other))
  }
  is_wide <- if (is_table) {
    all(vapply(frame[[source]], is_bare_vector, NA))
  } else {
    !is.object(other) && is.matrix(other) && is.numeric(other)
  }
  dim <- if (is_wide) dim(other) else c(length(other), 1L)
  is_plain <- is_bare_vector(shared) &&
    dim[1L] == length(shared) &&
    (if (is_wide) dim[2L] > 1L else is_bare_vector(other))
  if (!is_plain) {
    return(NULL)
  }
  if (is_table) {
    frame[[source]] <- new_data_frame(frame[[source]])
  }
  dimnames <- if (is_wide) names_of_extents(other) else list(NULL, NULL)
  layout <- list(dim = dim, dimnames = dimnames, along = 1L, source = source)
  c(new_input(plain_design, list(frame = frame), TRUE), list(layout = layout))
}

any_array_input <- function(x, y, others, intercept, along) {
  check_flag(intercept, "intercept")
  given <- c(list(y = y, x = x), as_frame_extras(others))
  Map(check_is_array, given, argument_names(given))
  check_same_times(Filter(is_series, given))
  layout <- layout_of(given, along)
  frame <- Map(as_side, given, argument_names(given), list(layout))
  check_weight_type(frame[["(weights)"]])
  is_shared <- is.null(dim(frame$x))
  coding <- if (is_shared && !is.logical(frame$x)) {
    predictor_coding(frame["x"], 1L)
  }
  if (!is.null(coding) && !intercept) {
    abort("model", "Two levels of `x` need `intercept = TRUE`.")
  }
  if (is.factor(frame$y) && nlevels(frame$y) == 2L) {
    abort(
      "model",
      "`y` must hold numbers. To compare its two levels, give it as `x`."
    )
  }
  numbers <- c(if (is.null(coding)) "x", "y", "(weights)")
  for (name in intersect(numbers, names(frame))) {
    check_side(frame[[name]], argument_names(frame[name]))
  }
  input <- new_input(
    array_design(frame, coding, intercept),
    list(frame = frame),
    TRUE
  )
  c(input, list(layout = layout))
}

check_is_array <- function(values, name) {
  is_array <- is.data.frame(values) ||
    is_matrix_package(values) ||
    inherits(values, "POSIXlt") ||
    (is.atomic(values) && !is.null(values))
  if (!is_array) {
    abort_argument(
      name,
      "the data itself: a vector, matrix or data frame",
      values
    )
  }
  if (name == "index" && NCOL(values) > 1L) {
    abort_argument(name, "one vector, which all columns share", values)
  }
}

array_design <- function(frame, coding, intercept) {
  frame <- frame[intersect(c("y", "x", "(weights)"), names(frame))]
  own <- lapply(frame, function(values) {
    if (is_sparse(values)) {
      list(numeric())
    } else {
      prototypes_of(if (is.list(values)) values else list(values))
    }
  })
  design <- new_design(
    if (intercept) plain_design$formula else formula_through_origin,
    Map(shared_prototype, own, names(own)),
    "x",
    coding,
    intercept
  )
  tables <- own[c("x", "y")][vapply(frame[c("x", "y")], is.list, NA)]
  tables <- unlist(unname(tables), recursive = FALSE)
  design$columns <- if (any(vapply(tables, is.object, NA))) tables
  design
}

formula_through_origin <- as.formula("y ~ 0 + x", env = baseenv())

# One design serves every column, so a kind is kept only if all share it.
shared_prototype <- function(prototypes, name) {
  prototypes <- unique(prototypes)
  is_whole <- vapply(prototypes, is_integer64, NA)
  if (any(is_whole) && !all(is_whole)) {
    abort(
      "type",
      "`{name}` mixes integer64 columns with others, whose rounding is judged ",
      "differently. Fit the two kinds in separate calls."
    )
  }
  is_shared <- length(prototypes) == 1L && !is.logical(prototypes[[1L]])
  if (is_shared) prototypes[[1L]] else numeric()
}

is_matrix_package <- function(values) {
  isS4(values) && identical(attr(class(values), "package"), "Matrix")
}

is_sparse <- function(values) isS4(values) && inherits(values, "dgCMatrix")

extents_of <- function(values) {
  if (is_matrix_package(values)) {
    need_package("Matrix", "A sparse matrix")
  }
  dim(values) %||% length(values)
}

# The fits are those of y, or of x or the weights if they have more.
layout_of <- function(given, along) {
  given <- given[intersect(c("y", "x", "(weights)"), names(given))]
  extents <- lapply(given, extents_of)
  fullest <- which.max(vapply(extents, fullness, 0))
  dim <- extents[[fullest]]
  names <- lapply(
    given[vapply(extents, is_same_dim, NA, dim)],
    names_of_extents
  )
  dimnames <- lapply(seq_along(dim), function(k) {
    Find(Negate(is.null), lapply(names, `[[`, k))
  })
  names(dimnames) <- Find(Negate(is.null), lapply(names, names))
  at <- if (is.character(along)) match(along, names(dimnames)) else along
  if (!is_plain_number(at) || !at %in% seq_along(dim)) {
    expected <- paste0(
      "the number, from 1 to ",
      length(dim),
      ", or the name of the dimension that holds the observations"
    )
    abort_argument("along", expected, along)
  }
  layout <- list(dim = dim, dimnames = dimnames, along = as.integer(at))
  if (length(dim) == 1L) {
    layout$dim <- c(dim, 1L)
    layout$dimnames <- list(dimnames[[1L]], NULL)
  }
  layout$source <- argument_names(given)[fullest]
  layout
}

# A matrix beats a vector, and one of several columns beats one of a single one.
fullness <- function(dim) {
  if (length(dim) < 2L) 0 else 1 + sum(dim[-1L] != 1) + (dim[1L] != 1) / 2
}

is_same_dim <- function(a, b) length(a) == length(b) && all(a == b)

# data.table renames and reorders its columns in place.
names_of_extents <- function(values) {
  if (is.data.frame(values)) {
    rows <- if (.row_names_info(values) > 0L) row.names(values)
    return(list(rows, cpp_duplicate(names(values))))
  }
  if (is.null(dim(values))) {
    return(list(if (is.atomic(values)) names(values)))
  }
  dimnames(values) %||% vector("list", length(dim(values)))
}

observation_count <- function(layout) layout$dim[layout$along]

layout_fits <- function(layout) prod(layout$dim[-layout$along])

# The step in memory from one observation to the next.
layout_stride <- function(layout) prod(layout$dim[seq_len(layout$along - 1L)])

# As the C++ core reads it: a vector, or all of the layout.
as_side <- function(values, name, layout) {
  dim <- extents_of(values)
  count <- observation_count(layout)
  is_full <- is_same_dim(dim, layout$dim) && layout_fits(layout) != 1
  if (!is_full && (prod(dim) != count || sum(dim != 1) > 1L)) {
    abort_unpaired(dim, name, layout)
  }
  if (is_full && !name %in% c("x", "y")) {
    check_name_order(names_of_extents(values), name, layout)
  }
  if (is_matrix_package(values)) {
    if (is_full && name != "weights" && methods::is(values, "sparseMatrix")) {
      forms <- c("CsparseMatrix", "dMatrix", "generalMatrix")
      return(Reduce(methods::as, forms, values))
    }
    values <- as.matrix(values)
  }
  if (is.data.frame(values)) {
    values <- as_table(values)
    if (is_full && layout$along == 1L) {
      return(values)
    }
    values <- table_values(values)
  }
  values <- as_variable(values, name)
  if (inherits(values, "zoo")) {
    values <- zoo::coredata(values)
  }
  if (is_full || is.null(dim(values))) values else without_shape(values)
}

# Cells pair by position, which the same names in another order do not mean.
check_name_order <- function(names, name, layout) {
  for (k in seq_along(layout$dim)[-layout$along]) {
    own <- names[[k]]
    fitted <- layout$dimnames[[k]]
    if (!identical(own, fitted) && length(own) && setequal(own, fitted)) {
      abort(
        "length",
        "`{name}` has the fits' names in another order. Put them in the order ",
        "{quoted(fitted)}."
      )
    }
  }
}

abort_unpaired <- function(dim, name, layout) {
  count <- observation_count(layout)
  own <- layout$dim
  has <- function(name, extents) {
    size <- if (layout$along == 1L && dim[1L] != count) {
      count_of(extents[1L], "row")
    } else if (layout$along == 1L && length(c(dim, own)) == 4L) {
      count_of(extents[2L], "column")
    } else {
      paste(paste(count_text(extents), collapse = " x "), "values")
    }
    paste0("`", name, "` has ", size)
  }
  sides <- c(has(name, dim), has(layout$source, own))
  abort(
    "length",
    paste(if (name == "y") rev(sides) else sides, collapse = " and "),
    ". They must pair up: give them one shape, or `{name}` as a vector of ",
    "{count_of(count, 'value')}.",
    along_advice(dim, layout)
  )
}

along_advice <- function(dim, layout) {
  along <- if (length(dim) == 1L) match(dim, layout$dim, 0L) else 0L
  if (along > 0L && dim > 1L) {
    paste0(" In slrmle_cols(), `along = ", along, "` would pair them.")
  }
}

as_table <- function(table) {
  columns <- .subset(table, seq_along(table))
  at <- which(vapply(columns, is.object, NA))
  columns[at] <- Map(as_variable, columns[at], names(columns)[at])
  vctrs::new_data_frame(columns, nrow(table))
}

# A table's columns, one after another.
table_values <- function(table) {
  if (length(table) == 1L) {
    return(.subset2(table, 1L))
  }
  check_side(table, "x")
  values <- unlist(lapply(table, unclass), use.names = FALSE) %||% numeric()
  prototype <- shared_prototype(prototypes_of(table), "The table")
  attributes(values) <- c(attributes(prototype), list(dim = dim(table)))
  values
}

without_shape <- function(values) {
  kept <- attributes(values)
  if (any(c("dim", "names", "tsp") %in% names(kept))) {
    kept[c(
      "dim",
      "dimnames",
      "names",
      "tsp",
      if (is.ts(values)) "class"
    )] <- NULL
    attributes(values) <- kept
  }
  values
}

check_side <- function(values, name) {
  if (is.data.frame(values)) {
    Map(check_numbers, values, names(values))
  } else if (!is_sparse(values)) {
    check_holds_numbers(values, name)
  }
  invisible()
}

# One value for every cell of the layout, in its order.
spread_over <- function(values, layout) {
  if (is_sparse(values)) {
    return(as.vector(as.matrix(values)))
  }
  if (is.data.frame(values)) {
    values <- table_values(values)
  }
  values <- without_shape(values)
  size <- prod(layout$dim)
  if (is.null(values) || length(values) == size) {
    return(values)
  }
  at <- rep_len(rep(seq_along(values), each = layout_stride(layout)), size)
  slice_key(values, at)
}

# The number of the fit that each cell of the layout belongs to.
fit_of_cell <- function(layout) {
  stride <- layout_stride(layout)
  fits <- seq_len(layout_fits(layout))
  slabs <- matrix(fits, stride, if (stride > 0) length(fits) / stride else 0L)
  as.vector(slabs[, rep(
    seq_len(ncol(slabs)),
    each = observation_count(layout)
  )])
}

# A key for each dimension but that of the observations, with a row for each
# fit.
layout_keys <- function(layout) {
  others <- seq_along(layout$dim)[-layout$along]
  if (length(others) == 1L) {
    labels <- layout$dimnames[[others]] %||% seq_len(layout$dim[others])
    keys <- list(unname(labels))
    names(keys) <- c("row", "column")[others]
    return(new_data_frame(keys))
  }
  extents <- layout$dim[others]
  keys <- lapply(seq_along(others), function(k) {
    labels <- layout$dimnames[[others[k]]] %||% seq_len(extents[k])
    each <- prod(extents[seq_len(k - 1L)])
    rep_len(rep(labels, each = each), prod(extents))
  })
  names <- (names(layout$dimnames) %||% character(length(layout$dim)))[others]
  names(keys) <-
    make.unique(ifelse(nzchar(names), names, paste0("dim", others)))
  new_data_frame(keys)
}

# A copy that a change in place cannot reach. Nothing changes a sparse matrix
# so.
snapshot <- function(values) {
  if (is.data.frame(values)) {
    vctrs::new_data_frame(lapply(values, snapshot), nrow(values))
  } else if (is.null(values) || is_sparse(values)) {
    values
  } else {
    values <- cpp_snapshot(values)
    names(values) <- NULL
    values
  }
}

check_weight_cells <- function(weights, layout) {
  weights <- if (is.data.frame(weights)) table_values(weights) else weights
  cell <- cpp_first_invalid_row(list(weights = weights))
  if (cell == 0) {
    return(invisible())
  }
  place <- if (is.null(dim(weights))) cell else arrayInd(cell, layout$dim)
  abort_weight(
    as.double(weights[cell]),
    if (length(place) == 1L) {
      paste("row", count_text(place))
    } else {
      paste0("cell [", paste(place, collapse = ", "), "]")
    }
  )
}
