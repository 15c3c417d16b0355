# The input of any formula.

# `extras` are the expressions given as arguments, by name. `action` is NULL
# where the kernel is to drop incomplete rows.
frame_input <- function(formula, data, extras, action, keys = NULL) {
  if (is.list(data)) {
    formula <- expand_dot(formula, names(data))
  }
  terms <- explaining(terms(formula))
  check_one_term(terms)
  exprs <- as.list(attr(terms, "variables"))[-1L]
  names(exprs) <- vapply(exprs, label_of, "")
  exprs <- c(exprs, as_frame_extras(extras[names(extras) != "subset"]))
  written <- exprs
  chooser <- extras$subset
  if (is.data.frame(data)) {
    exprs <- lapply(exprs, with_columns_named, data, environment(formula))
    chooser <- with_columns_named(chooser, data, environment(formula))
  }
  scope <- new_scope(c(exprs, chooser), data, environment(formula), keys)
  # Without a table, the response says how long a column is.
  response <- if (is.null(scope$own)) evaluate_in(exprs[[1L]], scope)
  scope$size <- if (is.null(scope$own)) {
    NROW(response)
  } else {
    .row_names_info(data, 2L)
  }
  read <- list()
  frame <- list()
  replays <- attr(terms, "variables")
  for (at in seq_along(exprs)) {
    name <- names(exprs)[at]
    is_variable <- at < length(replays)
    term <- if (is_variable || name %in% c("(weights)", "(offset)")) {
      read_term(exprs[[at]], scope, if (at == 1L) response)
    } else {
      read_recycled(exprs[[at]], scope)
    }
    if (is_variable || !is.null(term$value)) {
      check_is_column(term$value, exprs[at], scope)
      read[[name]] <- term
      frame[[name]] <- term$value
    }
    if (is_variable && !is.null(term$replay)) {
      replays[[at + 1L]] <- term$replay
    }
  }
  kept <- list(
    frame = as_frame(frame),
    names = frame_names(frame[[1L]], scope, data),
    keys = keys
  )
  if (!is.null(keys)) {
    check_same_rows(kept$frame[[1L]], data, c(names(exprs)[1L], "data"))
  }
  attr(terms, "predvars") <- replays
  attr(terms, "dataClasses") <- vapply(kept$frame, .MFclass, "")
  offsets <- c(attr(terms, "offset"), which(names(read) == "(offset)"))
  if (length(offsets)) {
    kept$frame <- with_one_scale(kept$frame, c(1L, offsets))
  }
  subset <- if (!is.null(extras$subset)) {
    read_subset(chooser, scope)
  }
  if (!is.null(subset$value)) {
    kept <- chosen_rows(kept, subset$value)
  }
  if (!is.null(action)) {
    kept <- after_action(kept, terms, action)
  }
  design <- frame_design(kept$frame, terms, offsets)
  design <- describe_terms(design, read, written, scope)
  if (isTRUE(subset$is_pooled)) {
    design$pooled <- c(design$pooled, label_of(extras$subset))
  }
  tables <- c(list(data), scope$values)
  new_input(
    design,
    drop_with_bystanders(kept, design),
    any(vapply(tables, inherits, NA, "data.table"))
  )
}

# For an error model's column, where one value serves for every row of the table
# or of a group.
read_recycled <- function(expr, scope) {
  recycled <- function(value, size) {
    if (is.atomic(value) && length(value) == 1L) value[rep(1L, size)] else value
  }
  scope$as_piece <- function(value, rows, label) {
    term_piece(recycled(value, length(rows)), rows, label)
  }
  term <- read_term(expr, scope)
  term["value"] <- list(recycled(term$value, scope$size))
  term
}

new_scope <- function(exprs, data, env, keys) {
  if (is.environment(data)) {
    env <- data
  }
  groups <- NULL
  list(
    data = if (is.list(data)) .subset(data, seq_along(data)),
    env = env,
    values = find_symbols(exprs, data, env),
    own = if (is.data.frame(data)) c(character(), names(data)),
    groups = if (!is.null(keys)) {
      function() groups <<- groups %||% rows_by_group(keys)
    },
    as_piece = term_piece
  )
}

check_is_column <- function(values, expr, scope) {
  if (
    is.null(values) || !(is.atomic(values) || is.atomic(as_variable(values)))
  ) {
    blame_column(expr[[1L]], scope)
    abort_argument(argument_names(expr), "a vector of numbers", values)
  }
}

frame_names <- function(response, scope, data) {
  if (is.null(scope$own)) {
    return(if (is.matrix(response)) rownames(response) else names(response))
  }
  if (scope$size == NROW(response)) .row_names_info(data, 0L)
}

# The response and its offsets are subtracted, so they need one unit.
with_one_scale <- function(frame, places) {
  places <- places[vapply(frame[places], has_unit, NA)]
  for (at in places[-1L]) {
    names <- argument_names(frame)[c(at, places[1L])]
    frame[[at]] <- in_units_of(frame[[at]], frame[[places[1L]]], names)
  }
  frame
}

after_action <- function(kept, terms, action) {
  names <- row_labels(kept$names, NROW(kept$frame[[1L]]))
  frame <- explaining(action(structure(
    new_data_frame(kept$frame, names),
    terms = terms
  )))
  if (!is.data.frame(frame) || !identical(names(frame), names(kept$frame))) {
    abort(
      "argument",
      "`na.action` must return the model frame, as na.omit does."
    )
  }
  if (anyNA(frame, recursive = TRUE)) {
    abort(
      "missing",
      "`na.action` left missing values in the data. Use na.omit or na.exclude."
    )
  }
  list(
    frame = .subset(frame, seq_along(frame)),
    names = .row_names_info(frame, 0L),
    removed = attr(frame, "na.action")
  )
}

# In y ~ . - z, lm() drops the rows that lack z, but the kernel never sees z.
drop_with_bystanders <- function(kept, design) {
  bystanders <- kept$frame[-c(1L, design$predictors, design$offsets)]
  bystanders[["(weights)"]] <- NULL
  if (anyNA(bystanders, recursive = TRUE)) {
    kept$frame[[1L]][is_incomplete(bystanders)] <- NA
  }
  kept
}
