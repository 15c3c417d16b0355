# Evaluates a design's predictor and offset on new rows.

check_replayable <- function(unstable) {
  if (length(unstable)) {
    abort(
      "term",
      "The term {ticked(unstable)} depends on rows other than its own, so new ",
      "rows cannot reproduce it. Compute it as a column before fitting, ",
      "centre one line with scale(x), or give a time difference its units."
    )
  }
}

check_has_inputs <- function(newdata, design) {
  lacking <- setdiff(names(design$inputs), names(newdata))
  if (length(lacking) == 0L) {
    return(invisible())
  }
  if (
    is.list(design$inputs[[lacking[1L]]]) &&
      kind_of(design$inputs[[lacking[1L]]]) == "list"
  ) {
    abort(
      "newdata",
      "The formula takes its columns from `{lacking[1L]}`, so `newdata` ",
      "cannot replace them. Fit it as slrmle(y ~ x, data = {lacking[1L]})."
    )
  }
  abort(
    "newdata",
    "`newdata` has no column {ticked(lacking)}. Add it, or give the column ",
    "the name that it had in the fit."
  )
}

as_newdata <- function(newdata, design) {
  if (is.matrix(newdata) && !is.null(colnames(newdata))) {
    return(as.data.frame(newdata))
  }
  if (is.list(newdata) && !inherits(newdata, "POSIXlt")) {
    return(newdata)
  }
  is_vector <- (is.atomic(newdata) || is.list(newdata)) && NCOL(newdata) == 1L
  if (!is_vector || length(design$inputs) > 1L) {
    expected <- paste("a data frame with", ticked(names(design$inputs)))
    abort_argument("newdata", expected, newdata)
  }
  columns <- setNames(list(newdata), c(names(design$inputs), "x")[1L])
  new_data_frame(columns, names(newdata) %||% seq_along(newdata))
}

# The model frame of `newdata`, with NULL for what a prediction does not read.
replay_frame <- function(design, newdata) {
  check_has_inputs(newdata, design)
  check_replayable(design$unstable)
  names <- names(design$inputs)
  check_same_times(Filter(is_series, .subset(newdata, names)))
  inputs <- Map(conform_input, .subset(newdata, names), design$inputs, names)
  exprs <- frame_expressions(design, "predvars")
  frame <- vector("list", length(design$variables))
  for (at in c(design$predictors, design$offsets)) {
    name <- names(design$variables)[at]
    values <- replay_term(exprs[[at]], inputs, design, name)
    # difftime() picks its units from the values, so a term can change them.
    values <- conform(values, design$variables[[at]], name)
    if (at %in% design$predictors && !is.null(design$coding)) {
      check_levels(values, design$coding$levels, name)
    } else {
      check_numbers(values, name)
    }
    frame[[at]] <- values
  }
  frame
}

# A term is given a period as it came, as it was in the fit.
conform_input <- function(values, prototype, name) {
  is_period <- inherits(values, "Period") && kind_of(prototype) == "numeric"
  if (is_period) values else conform(values, prototype, name)
}

# New rows can show a dependence that the fit's did not, as a missing value does
# for a term that imputes.
replay_term <- function(expr, inputs, design, name) {
  if (is.symbol(expr)) {
    return(inputs[[as.character(expr)]])
  }
  values <- c(inputs, design$constants)
  env <- environment(design$formula)
  value <- explaining(evaluate(expr, values, env))
  columns <- intersect(names(inputs), symbols_of(expr))
  is_sound <- is_elementwise(expr, values, columns, env) ||
    without_trace(is_row_wise(
      expr,
      values,
      columns,
      env,
      as_plain_variable(value, name)
    ))
  check_replayable(if (!is_sound) name)
  value
}

# The kernel's columns for new rows, with their names and their numbers in
# `newdata` (NULL if `action` kept them all).
newdata_rows <- function(design, newdata, action = na.pass) {
  frame <- replay_frame(design, newdata)
  present <- !vapply(frame, is.null, NA)
  sizes <- vapply(frame[present], NROW, 0)
  is_table <- is.data.frame(newdata)
  size <- if (is_table) nrow(newdata) else c(sizes, lengths(newdata), 0)[[1L]]
  if (any(sizes != size)) {
    abort("length", "The columns of `newdata` differ in length.")
  }
  names <- row_labels(if (is_table) .row_names_info(newdata, 0L), size)
  chosen <- NULL
  action <- as_na_action(action)
  if (!identical(action, na.pass) && any(present)) {
    table <- new_data_frame(c(list(row = seq_len(size)), frame[present]))
    names(table) <- seq_along(table)
    chosen <- explaining(action(table))[[1L]]
    frame[present] <- lapply(frame[present], take_rows, chosen)
    names <- names[chosen]
  }
  columns <- frame_columns(frame, design)
  columns["x"] <- list(columns$x %||% numeric(length(names)))
  list(columns = columns, names = names, chosen = chosen)
}
