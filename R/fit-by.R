#' Fit one line for each group
#'
#' The rows may be in any order. Each fit equals [slrmle()] on its group's rows.
#'
#' A term is evaluated once, on all rows. One that depends on the other rows,
#' such as `scale(x)`, could mean either the group's rows or all of them, and is
#' an error.
#'
#' @param formula A formula, as for [slrmle()]. A `.` stands for the columns
#'   that are not keys.
#' @param data A data frame, tibble or data.table, or a database table or Arrow
#'   dataset: see [slrmle-lazy].
#' @param by A character vector: the names of the key columns, of any atomic
#'   type. `NA` is a key like any other. A grouped tibble supplies its own.
#' @param weights A numeric vector of precision weights, evaluated in `data`.
#' @param subset A logical or numeric vector that selects rows, evaluated in
#'   `data`.
#' @param model `TRUE` or `FALSE`: whether to keep the rows, for [fitted()] and
#'   [residuals()]. They are copied only from a data.table.
#' @return An [slrmle_many] with one fit for each key that occurs, sorted by
#'   key. Text sorts by code point, factors by level, and `NA` last.
#' @seealso [predict.slrmle_many()] for predictions and [anova()].
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' fits
#' fits[["6"]]
#' @export
slrmle_by <- function(formula, data, by = NULL, weights, subset, model = TRUE) {
  check_flag(model, "model")
  call <- match.call()
  call[[1L]] <- quote(slrmle_by)
  formula <- as_model_formula(formula, parent.frame())
  extras <- list(
    subset = if (!missing(subset)) substitute(subset),
    weights = if (!missing(weights)) substitute(weights),
    offset = NULL
  )
  if (!is.data.frame(data) && !is_lazy(data)) {
    abort_argument("data", "a data frame or a lazy table", data)
  }
  by <- read_by(by, substitute(by), data)
  check_by(by, column_names(data))
  formula <- expand_dot(formula, setdiff(column_names(data), by))
  if (is_lazy(data)) {
    return(fit_lazy_groups(formula, data, by, extras, call))
  }
  keys <- key_columns(data, by)
  check_table_response(formula, data)
  pooled_subset <- if (pools_by_name(extras$subset, names(data))) {
    label_of(extras$subset)
  }
  if (!is.null(extras$subset)) {
    extras$subset <- chosen_rows(extras$subset, data, environment(formula))
    keys <- lapply(keys, slice_key, extras$subset)
  }
  input <- formula_input(formula, data, extras, "na.omit")
  check_not_pooled(
    c(input$design$pooled, pooled_subset),
    "each group's rows or all rows"
  )
  input$rows$keys <- keys
  fit_groups(input, call, model)
}

# A grouped table's keys, unless `by` is given. A bare name is a common slip.
read_by <- function(by, expr, data) {
  if (is.symbol(expr) && as.character(expr) %in% column_names(data)) {
    by <- tryCatch(by, error = function(error) {
      abort("argument", "`by` takes names as text: by = \"", expr, "\".")
    })
  }
  if (is.null(by) && (inherits(data, "grouped_df") || is_lazy(data))) {
    need_package("dplyr", "A grouped table")
    by <- dplyr::group_vars(data)
  }
  by
}

check_not_pooled <- function(pooled, ambiguity) {
  if (length(pooled)) {
    abort(
      "term",
      "The term ",
      ticked(pooled),
      " depends on other rows, ",
      "which could mean ",
      ambiguity,
      ". Compute it as a column first."
    )
  }
}

# Variables from outside `data` must still line up with its keys.
check_table_response <- function(formula, data) {
  response <- formula[[2L]]
  if (!all(symbols_of(response) %in% names(data))) {
    values <- try_term(response, data, environment(formula))
    check_same_rows(values %||% data, data, c(label_of(response), "data"))
  }
}

chosen_rows <- function(subset, data, env) {
  chosen <- explaining(eval(subset, data, env)) %||% TRUE
  is_valid <- is.numeric(chosen) ||
    (is.logical(chosen) && length(chosen) %in% c(1L, nrow(data)))
  if (!is_valid) {
    abort_argument("subset", "a logical or numeric vector of rows", chosen)
  }
  if (is.logical(chosen)) {
    return(rep_len(chosen & !is.na(chosen), nrow(data)))
  }
  at <- explaining(seq_len(nrow(data))[chosen])
  at[!is.na(at)]
}

fit_groups <- function(input, call, model) {
  input <- kept_input(input, model)
  columns <- frame_columns(input$rows$frame, input$design)
  grouping <- group_rows(input$rows$keys)
  summary <- cpp_summarise_groups(columns, grouping)
  check_weight_values(columns$weights, summary, input$rows$names)
  new_many(
    "group",
    summary,
    grouping$keys,
    input$design,
    call,
    rows = if (model) input$rows
  )
}
