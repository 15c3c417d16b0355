# A model to be fitted to a lazy table, and all that the two routes ask of the
# in-memory path.
#
# formula, extras, by   as the user gave them
# variables             the expression of each variable, in the frame's order
# predictors, offsets, weights   places in `variables`
# columns               the table's columns that they and `subset` read
# aside                 the formula with its predictor read, but not fitted

lazy_model <- function(formula, names, extras, by) {
  formula <- expand_dot(formula, names)
  env <- environment(formula)
  terms <- explaining(terms(formula))
  check_one_term(terms)
  check_symbols(c(formula, extras), names, env)
  extras <- Map(settled_extra, extras, MoreArgs = list(names, env))
  given <- Filter(Negate(is.null), extras[names(extras) != "subset"])
  variables <- c(as.list(attr(terms, "variables"))[-1L], given)
  predictors <- which(rowSums(as.matrix(attr(terms, "factors"))) > 0L)
  model <- list(
    formula = formula,
    extras = extras,
    by = by,
    variables = unname(variables),
    predictors = unname(predictors),
    offsets = c(attr(terms, "offset"), which(names(variables) == "offset")),
    weights = which(names(variables) == "weights"),
    columns = intersect(symbols_of(c(variables, extras$subset)), names),
    aside = formula
  )
  if (length(model$columns) == 0L) {
    abort("model", "The formula names no column of `data`.")
  }
  for (expr in variables) {
    check_reads_table(expr, names)
  }
  if (length(predictors) == 1L) {
    model$aside[[3L]] <- call("-", formula[[3L]], variables[[predictors]])
  }
  model
}

# The batches hold too few of the columns for a helpful error.
check_symbols <- function(exprs, names, env) {
  exprs <- Filter(function(expr) !"function" %in% all.names(expr), exprs)
  absent <- Filter(
    function(name) !exists(name, env),
    setdiff(symbols_of(exprs), names)
  )
  if (length(absent)) {
    abort(
      "formula",
      "`data` has no column `{absent[1L]}`. ",
      "Its columns are {quoted(names, 8L)}."
    )
  }
}

# An argument that reads no column may stand for NULL.
settled_extra <- function(expr, names, env) {
  if (any(symbols_of(expr) %in% names)) {
    return(expr)
  }
  value <- explaining(eval(expr, env))
  if (!is.null(value)) expr
}

check_reads_table <- function(expr, names) {
  if (!any(symbols_of(expr) %in% names)) {
    abort(
      "term",
      "`{label_of(expr)}` reads no column of `data`, and a lazy table has no ",
      "row order to pair it with. Make it a column first, with dplyr::mutate()."
    )
  }
}

# `subset` must be a condition. SQLite stores a logical column as numbers, which
# `has_flags` allows for.
with_checked_subset <- function(model, batch, has_flags = FALSE) {
  subset <- model$extras$subset
  if (is.null(subset) || isTRUE(model$is_subset_checked)) {
    return(model)
  }
  value <- value_in(subset, model, batch)
  # Missing values are logical, whatever the other rows hold.
  model$is_subset_checked <- !all(is.na(value))
  reads_table <- any(symbols_of(subset) %in% model$columns)
  if (
    has_flags && reads_table && is.numeric(value) && all(value %in% c(0, 1, NA))
  ) {
    model$extras$subset <- call("!=", subset, 0)
  } else if (!is.logical(value) || (!reads_table && length(value) != 1L)) {
    abort(
      "argument",
      "`subset` must be a condition on the columns: a lazy table has no row ",
      "numbers."
    )
  }
  model
}

value_in <- function(expr, model, batch) {
  without_trace(explaining(evaluate(expr, batch, environment(model$formula))))
}

# The input of some rows of the table. With a `subset`, `chosen` numbers those
# that it kept.
batch_input <- function(model, batch, formula = model$formula, subset = TRUE) {
  extras <- model$extras
  if (!subset) {
    extras$subset <- NULL
  }
  if (!is.null(extras$subset)) {
    batch[["(row)"]] <- seq_len(nrow(batch))
    extras$row <- quote(`(row)`)
  }
  input <- formula_input(formula, batch, extras, "na.omit")
  pooled <- input$design$pooled
  if (length(pooled)) {
    abort(
      "term",
      "The term {ticked(pooled)} depends on other rows, which a lazy table ",
      "keeps out of reach. Make it a column first, with dplyr::mutate()."
    )
  }
  input$chosen <- input$kept$frame[["(row)"]]
  if (!is.null(input$chosen)) {
    input$design$variables[["(row)"]] <- NULL
    classes <- attr(input$design$terms, "dataClasses")
    attr(input$design$terms, "dataClasses") <- classes[
      names(classes) != "(row)"
    ]
  }
  input
}

# The values of the one predictor, in an input made from the formula `aside`.
predictor_in <- function(input, model) {
  if (length(model$predictors) == 1L) input$kept$frame[[model$predictors]]
}

has_levels <- function(values) is.character(values) || is.factor(values)

# Refuses values that are not two levels, as a fit in memory would.
check_two_valued <- function(values, model) {
  label <- label_of(model$variables[[model$predictors]])
  predictor_coding(setNames(list(values), label), 1L)
}

# Merges the summaries of equal keys, and sorts them. No keys is one fit.
merged_by <- function(summary, keys) {
  if (length(keys) == 0L) {
    return(list(summary = merge_summaries(summary), keys = keys))
  }
  grouping <- group_rows(as.list(keys))
  list(
    summary = merge_summaries(summary, fit_of_row(grouping), grouping$fits),
    keys = grouping$keys
  )
}

# A predictor's two levels are known only when every row has been seen. Until
# then each level has summaries of its own, with no x.
#
# `level` gives each summary's row in `examples`, a row of the table for each
# level, or is NA.
with_coded_levels <- function(scan, level, examples, model) {
  expr <- model$variables[[model$predictors]]
  values <- value_in(expr, model, examples)
  is_used <- seq_along(values) %in% level[summary_field(scan$summary, "n") > 0]
  is_level <- if (sum(!is.na(values)) == 2L) !is.na(values) else is_used
  check_two_valued(values[is_level], model)
  examples <- vctrs::vec_slice(examples, is_level)
  input <- batch_input(model, examples, subset = FALSE)
  x <- as.double(input$columns$x)[match(level, which(is_level))]
  scan$summary <- cpp_place_summaries(scan$summary, x)
  scan$design <- detached_design(input$design)
  scan
}

# A third level among complete rows can be refused before the rest are read.
check_few_levels <- function(values, input, model) {
  values <- unique(values[!is_incomplete(input$kept$frame)])
  if (length(values) > 2L) {
    check_two_valued(values, model)
  }
}
