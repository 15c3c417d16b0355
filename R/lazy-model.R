# A model to be fitted to a lazy table, and all that the two routes ask of the
# in-memory path.
#
# formula, extras, by   as the user gave them
# variables             the expression of each variable, in the frame's order
# predictors, offsets, weights   places in `variables`
# columns               the table's columns that they and `subset` read
# labelled              see labelled_values()
# aside                 the formula with its predictor, or else `labelled`,
#                       read but not fitted

lazy_model <- function(formula, names, extras, by) {
  formula <- expand_dot(formula, names)
  env <- environment(formula)
  terms <- explaining(terms(formula))
  check_one_term(terms)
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
    check_symbols(variables, names, env)
    abort("model", "The formula names no column of `data`.")
  }
  for (expr in variables) {
    check_reads_table(expr, names, env)
  }
  if (length(predictors) == 1L) {
    predictor <- variables[[predictors]]
    model$labelled <- labelled_values(predictor, model$columns, env)
    stand_in <- if (!is.null(model$labelled)) call("I", model$labelled)
    right <- with_variable(formula[[3L]], predictor, stand_in %||% predictor)
    model$aside[[3L]] <- call("-", right, stand_in %||% predictor)
  }
  model
}

# The h of relevel(factor(h), "b") or factor(h, labels = ), which fail on rows
# that lack a level. NULL for any other term.
labelled_values <- function(expr, columns, env) {
  inner <- expr
  has_settings <- FALSE
  while (
    is.call(inner) &&
      length(inner) > 1L &&
      !is_redefined(inner, env) &&
      function_name(inner) %in% c("factor", "as.factor", "ordered", "relevel")
  ) {
    settings <- as.list(inner)[-(1:2)]
    is_plain <- c(names(inner), "", "")[2L] %in%
      c("", "x") &&
      length(settings) <= 2L &&
      all(names(settings) %in% c("", "levels", "labels", "ordered", "ref")) &&
      !any(symbols_of(settings) %in% columns)
    if (!is_plain) {
      return(NULL)
    }
    has_settings <- has_settings || length(settings) > 0L
    inner <- inner[[2L]]
  }
  if (has_settings) inner
}

# The right side of a formula, with one variable in place of another.
with_variable <- function(right, old, new) {
  if (identical(right, old)) {
    return(new)
  }
  if (is.call(right) && function_name(right) %in% c("+", "-", "(")) {
    right[-1L] <- lapply(right[-1L], with_variable, old, new)
  }
  right
}

# The batches hold too few of the columns for a helpful error.
check_symbols <- function(exprs, names, env) {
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
  value <- explaining(eval(expr, env), function() {
    check_symbols(expr, names, env)
  })
  if (!is.null(value)) expr
}

check_reads_table <- function(expr, names, env) {
  if (!any(symbols_of(expr) %in% names)) {
    check_symbols(expr, names, env)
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
  check_within_reach(input$design$pooled)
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

check_within_reach <- function(pooled) {
  if (length(pooled)) {
    abort(
      "term",
      "The term {ticked(pooled)} depends on other rows, which a lazy table ",
      "keeps out of reach. Make it a column first, with dplyr::mutate()."
    )
  }
}

# seq_along(x) <= 1e6 is true of every row in any one batch, so it passes for
# row-wise. Its operand does not.
check_operands <- function(model, batch) {
  env <- environment(model$formula)
  check <- function(expr, is_operand) {
    if (!is.call(expr) || !any(symbols_of(expr) %in% model$columns)) {
      return(invisible())
    }
    if (function_name(expr) %in% c(elementwise_functions, "factor")) {
      lapply(as.list(expr)[-1L], check, TRUE)
    } else if (is_operand) {
      scope <- new_scope(list(expr), batch, env, NULL)
      scope$size <- nrow(batch)
      value <- try_term(expr, scope$values, env)
      if (!is.null(value) && read_term(expr, scope, value)$is_pooled) {
        check_within_reach(label_of(expr))
      }
    }
  }
  without_trace(lapply(c(model$variables, model$extras$subset), check, FALSE))
}

# The values of the one predictor, in an input made from the formula `aside`.
predictor_in <- function(input, model) {
  if (length(model$predictors) == 1L) input$kept$frame[[model$predictors]]
}

has_levels <- function(values, model) {
  !is.null(model$labelled) || is.character(values) || is.factor(values)
}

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
  level[is.na(values)[level]] <- NA
  is_used <- seq_along(values) %in% level[summary_field(scan$summary, "n") > 0]
  is_two <- length(unique(values[!is.na(values)])) == 2L
  check_two_valued(values[if (is_two) !is.na(values) else is_used], model)
  # The term may need every example, so those of unused levels are only left out
  # by `subset`.
  examples[["(level)"]] <- is_two | is_used
  model$extras$subset <- quote(`(level)`)
  input <- without_trace(batch_input(model, examples))
  x <- as.double(input$columns$x)[match(level, input$chosen)]
  scan$summary <- cpp_place_summaries(scan$summary, x)
  scan$design <- detached_design(input$design)
  scan
}

# A third level among complete rows can be refused before the rest are read.
check_few_levels <- function(input, model, batch) {
  values <- predictor_in(input, model)
  if (!is.null(model$labelled)) {
    expr <- model$variables[[model$predictors]]
    values <- without_trace(try_term(expr, batch, environment(model$formula)))
    values <- values[input$chosen %||% TRUE]
  }
  values <- unique(values[!is_incomplete(input$kept$frame) & !is.na(values)])
  if (length(values) > 2L) {
    check_two_valued(values, model)
  }
}
