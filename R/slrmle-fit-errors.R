# Fits an input under an error model other than the default.

formula_errors_input <- function(
  errors,
  formula,
  data,
  extras,
  action,
  keys = NULL
) {
  if (is.null(errors)) {
    return(formula_input(formula, data, extras, action, keys))
  }
  data <- as_model_data(data)
  read <- read_errors(errors, data, environment(formula))
  # Ready columns can join the frame afterwards if no row leaves it, which
  # spares a bare formula the general path.
  is_ready <- is.null(extras$subset) &&
    missing_rule(action) != "other" &&
    !any(vapply(read$extras, is.call, NA))
  if (!is_ready) {
    input <- formula_input(formula, data, c(extras, read$extras), action, keys)
    return(with_errors(input, read$errors))
  }
  input <- formula_input(formula, data, extras, action, keys)
  columns <- lapply(read$extras, function(extra) {
    if (is.symbol(extra)) .subset2(data, as.character(extra)) else extra
  })
  with_errors(with_columns(input, columns), read$errors)
}

with_columns <- function(input, columns) {
  if (length(columns)) {
    names(columns) <- framed(names(columns))
    input$kept$frame <- as_frame(c(input$kept$frame, columns))
    input$design$variables[names(columns)] <-
      prototypes_of(input$kept$frame[names(columns)])
  }
  input
}

# `make` takes the model's columns, by name, and gives the rest of the input.
vector_errors_input <- function(errors, make) {
  errors <- as_errors(errors)
  if (is.null(errors)) {
    return(make(NULL))
  }
  read <- read_errors(errors)
  input <- make(read$extras)
  own <- Filter(is.atomic, input$kept$frame[framed(names(read$extras))])
  input$design$variables[names(own)] <- prototypes_of(own)
  input$is_mutable <- input$is_mutable ||
    cpp_refers_to_data_table(errors$call, errors$env %||% baseenv())
  with_errors(input, read$errors)
}

needs_rows <- function(design) {
  !is.null(design$errors) && family_of(design$errors)$needs_rows
}

# The solver reads each fit's values side by side, and dense.
observations_first <- function(values, layout) {
  if (is_sparse(values)) {
    values <- as.matrix(values)
  }
  if (is.null(layout) || layout$along == 1L || length(dim(values)) < 2L) {
    return(values)
  }
  order <- unique(c(layout$along, seq_along(layout$dim)))
  `oldClass<-`(aperm(unclass(values), order), oldClass(values))
}

# list(summary, solution) for each fit of the partition. Only an iterative model
# has a solution.
fits_of <- function(input, partition) {
  if (needs_rows(input$design)) {
    return(solve_input(input, partition))
  }
  list(summary = summarise_columns(input$columns, partition))
}

# Without a partition, for one fit of all the rows.
solve_input <- function(input, partition = NULL) {
  columns <- input$columns
  extras <- extras_of(input$kept, columns, input$design$errors)
  found <- cpp_fit_errors(
    input,
    lapply(columns, observations_first, input$layout),
    lapply(extras, observations_first, input$layout),
    row_count(input),
    if (is.null(partition)) 1L else nrow(partition$keys),
    if (identical(partition$kind, "group")) fit_of_row(partition$grouping)
  )
  list(summary = found$summary, solution = found[-1L])
}

fit_one_under_errors <- function(input, parts, model) {
  if (needs_rows(input$design)) {
    found <- solve_input(input)
    fit <- new_solved_fit(c(found$summary), found$solution, parts)
  } else {
    parts$summary <- summarise_columns(input$columns)
    fit <- cpp_new_fit(blank_fit, parts)
  }
  if (anyNA(.subset2(fit, "coefficients")) || length(fit$coefficients) == 0L) {
    check_values(input)
    columns <- kept_errors(input$kept, input$columns, input$design$errors)
    check_errors(columns, input$design$errors, input$kept)
    check_no_conflict(input, columns)
    # A piece that cannot be fitted alone may still be combined with others.
    report_failure(fit, is_piece = !model && !needs_rows(input$design))
  }
  fit
}

check_no_conflict <- function(input, columns) {
  conflict <- error_model(input)$conflict(columns)
  at <- which(conflict$rows & !is_incomplete(input$kept$frame))
  if (length(at)) {
    row <- row_labels(input$kept$names, length(input$columns$y))[at[1L]]
    abort("value", conflict$text, " in row ", row, ". Correct that row.")
  }
}

# scan_lazy(), where the engine computes the weights that stand for known
# errors.
scan_under_errors <- function(errors, formula, data, extras, by = NULL) {
  if (is.null(errors)) {
    return(scan_lazy(formula, data, extras, by))
  }
  check_summaries_suffice(errors, "Lazy tables")
  names <- column_names(data)
  read <- read_errors(
    errors,
    as.list(setNames(nm = names)),
    environment(formula)
  )
  check_errors(read$errors$fixed, errors)
  sd <- read$extras$sd %||% read$errors$fixed$sd
  if (!is.null(sd) && !is.null(extras$weights)) {
    abort_weights_given(errors)
  }
  if (is.language(sd)) {
    # An SD that is not positive and finite gives a weight that is refused.
    extras$weights <- bquote(ifelse(.(sd) > 0 & .(sd) < Inf, 1 / .(sd)^2, -1))
    check_reads_table(sd, names, environment(formula))
  } else if (length(sd) > 1L) {
    abort_argument("sd", "a column of the lazy table, or one number", sd)
  } else if (!is.null(sd)) {
    # The weights of a lazy table must read a column.
    any_column <- as.symbol(intersect(all.vars(formula), names)[1L])
    extras$weights <- bquote(.(1 / sd^2) + 0 * is.na(.(any_column)))
  }
  scan <- withCallingHandlers(
    scan_lazy(formula, data, extras, by),
    slrmle_error_value = function(error) {
      if (!is.null(sd) && startsWith(conditionMessage(error), "`weights`")) {
        abort(
          "value",
          "`sd` must be positive and finite. Use NA to leave a row out."
        )
      }
    }
  )
  scan$design$errors <- detached_errors(read$errors)
  check_has_x(scan$design)
  scan
}
