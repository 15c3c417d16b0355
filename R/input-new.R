# Every fitter builds an input, and all of them end here.
#
# design      see new_design()
# columns     x, y, weights and offset, as the C++ core reads them
# is_mutable  whether they belong to a data.table, which can change in place
# kept        what a fit keeps of its rows:
#   frame     the model frame's variables, incomplete rows included
#   names     row names in a data frame's internal form, or NULL
#   keys      the key columns of a fit by group
#   exclude   TRUE to pad per-row results as na.exclude does
#   removed   the rows that some other `na.action` has already taken out
new_input <- function(
  design,
  kept,
  is_mutable,
  columns = frame_columns(kept$frame, design)
) {
  list(
    design = design,
    columns = columns,
    kept = kept,
    is_mutable = is_mutable
  )
}

# Variables that pair up row by row, each as the numbers that it means.
as_frame <- function(variables) {
  is_odd <- FALSE
  for (values in variables) {
    is_odd <- is_odd || !stores_numbers(values) || inherits(values, "ts")
  }
  if (is_odd) {
    check_same_times(Filter(is_series, variables))
    variables <- Map(as_plain_variable, variables, argument_names(variables))
  }
  size <- NROW(variables[[1L]])
  for (i in seq_along(variables)[-1L]) {
    if (NROW(variables[[i]]) != size) {
      check_same_rows(
        variables[[i]],
        variables[[1L]],
        argument_names(variables)[c(i, 1L)]
      )
    }
  }
  weights <- variables[["(weights)"]]
  check_weight_type(weights)
  if (!is.null(weights)) {
    check_numbers(weights, "weights")
  }
  variables
}

as_plain_variable <- function(values, name) {
  values <- as_variable(values, name)
  if (inherits(values, "zoo")) zoo::coredata(values) else values
}

check_weight_type <- function(weights) {
  if (is.logical(weights) && !all(is.na(weights))) {
    abort_argument("weights", "a vector of numbers", weights)
  }
}

check_same_rows <- function(x, y, names) {
  if (NROW(x) != NROW(y)) {
    abort(
      "length",
      "`{names[1L]}` has {count_of(NROW(x), 'row')} and `{names[2L]}` has ",
      "{count_text(NROW(y))}. They must pair up."
    )
  }
}

joined_variables <- function(frame, places, operator) {
  if (length(places) < 2L) {
    return(if (length(places)) .subset2(frame, places))
  }
  values <- lapply(.subset(frame, places), function(values) {
    if (is_integer64(values)) values else as.double(values)
  })
  names(values) <- make.unique(names(values) %||% paste0("term_", places))
  joined <- Reduce(
    function(a, b) call(operator, a, b),
    lapply(names(values), as.symbol)
  )
  evaluate(joined, values, baseenv())
}

frame_columns <- function(frame, design) {
  at <- design$predictors
  x <- if (length(at) == 1L) {
    .subset2(frame, at)
  } else {
    joined_variables(frame, at, "*")
  }
  list(
    x = if (is.null(design$coding)) x else encode(x, design$coding),
    y = .subset2(frame, 1L),
    weights = .subset2(frame, "(weights)"),
    offset = if (length(design$offsets)) {
      joined_variables(frame, design$offsets, "+")
    }
  )
}

is_incomplete <- function(frame) {
  is_missing <- function(values) {
    missing <- is.na(values)
    if (is.matrix(missing)) rowSums(missing) > 0 else as.vector(missing)
  }
  gappy <- Filter(anyNA, frame)
  if (length(gappy) == 0L) {
    return(logical(NROW(frame[[1L]])))
  }
  Reduce(`|`, lapply(gappy, is_missing))
}

abort_weight <- function(weight, where) {
  abort(
    "value",
    "`weights` is {weight} in {where}. Weights must be finite and not ",
    "negative. Use 0 or NA to leave a row out."
  )
}

# Names the first row of `columns` that can be neither used nor dropped.
check_values <- function(input, columns = input$columns) {
  row <- cpp_first_invalid_row(columns)
  if (row == 0) {
    return(invisible())
  }
  values <- vapply(columns, function(column) as.double(column[row] %||% 1), 0)
  where <- paste(
    "row",
    row_labels(input$kept$names, max(lengths(columns)))[row]
  )
  if (is.infinite(values[["weights"]]) || values[["weights"]] < 0) {
    abort_weight(values[["weights"]], where)
  }
  design <- input$design
  names <- c(
    x = predictor_label(design),
    y = response_label(design),
    offset = "offset"
  )
  values <- values[is.infinite(values)]
  if (length(values) == 0L) {
    abort_range(design)
  }
  abort(
    "value",
    "`",
    names[[names(values)[1L]]],
    "` is {values[[1L]]} in {where}. Remove that row, or set the value to NA."
  )
}

abort_range <- function(design) {
  abort(
    "range",
    "The values of {variables_text(design)} are too large or too small to ",
    "square. Rescale them to lie between 1e-100 and 1e100."
  )
}
