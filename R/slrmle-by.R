#' Fit one line for each group
#'
#' The rows may be in any order. Each fit equals [slrmle()] on its group's rows.
#'
#' That holds for any expression, in the formula or in an argument: `scale(x)`
#' and `subset = x > mean(x)` see one group's rows at a time, as in dplyr. A
#' part that reads no column of `data` is evaluated once, and a vector from
#' outside with a value for every row is split like a column. If an expression
#' fails in some groups, their values are missing, with a warning. Fits with a
#' term that depends on other rows cannot predict new rows or be combined.
#'
#' Arithmetic and the usual mathematical functions are evaluated for all rows at
#' once. Any other function is called for each group, so with very many groups
#' it is quicker to compute its column first.
#'
#' @param formula A formula, as for [slrmle()]. A `.` stands for the columns
#'   that are not keys.
#' @param data A data frame, tibble or data.table, or a database table or Arrow
#'   dataset: see [slrmle-lazy].
#' @param by A character vector: the names of the key columns, of any atomic
#'   type. `NA` is a key like any other. A grouped tibble supplies its own.
#' @param weights A numeric vector of precision weights, evaluated in `data`.
#' @param subset A logical, numeric or character vector that selects rows,
#'   evaluated in `data`. Positions count in the whole table. A condition, also
#'   inside `which()`, is judged within each group.
#' @param offset A numeric vector: a known part of the mean, evaluated in
#'   `data`.
#' @param model `TRUE` or `FALSE`: whether to keep the rows, for [fitted()] and
#'   [residuals()]. They are copied only from a data.table.
#' @param errors An error model: see [errors_normal()].
#' @return An [slrmle_many] with one fit for each key that occurs, sorted by
#'   key. Text sorts by code point, factors by level, and `NA` last.
#' @seealso [predict.slrmle_many()] and [anova.slrmle_many()].
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' fits
#' fits[["6"]]
#' @export
slrmle_by <- function(
  formula,
  data,
  by = NULL,
  weights,
  subset,
  model = TRUE,
  offset,
  errors = errors_normal()
) {
  check_flag(model, "model")
  call <- match.call()
  call[[1L]] <- quote(slrmle_by)
  check_by_call(formula, if (!missing(data)) data, call)
  formula <- as_model_formula(formula, parent.frame())
  extras <- list(
    subset = if (!missing(subset)) substitute(subset),
    weights = if (!missing(weights)) substitute(weights),
    offset = if (!missing(offset)) substitute(offset)
  )
  if (!is.data.frame(data) && !is_lazy(data)) {
    abort_argument("data", "a data frame or a lazy table", data)
  }
  by <- read_by(by, substitute(by), data)
  check_by(by, column_names(data))
  formula <- expand_dot(formula, setdiff(column_names(data), by))
  errors <- as_errors(errors)
  if (is_lazy(data)) {
    return(fit_lazy_groups(formula, data, by, extras, call, errors))
  }
  input <- formula_errors_input(
    errors,
    formula,
    data,
    extras,
    "na.omit",
    key_columns(data, by)
  )
  fit_many(input, partition_groups(input$kept$keys), call, model)
}

# A grouped table's keys, unless `by` is given. A bare name is a common slip.
read_by <- function(by, expr, data) {
  if (is.symbol(expr) && as.character(expr) %in% column_names(data)) {
    by <- tryCatch(by, error = function(error) {
      abort("argument", "`by` takes names as text: by = \"", expr, "\".")
    })
  }
  if (
    is.call(expr) &&
      deparse1(expr[[1L]]) %in% c("$", "[[") &&
      is.data.frame(data)
  ) {
    name <- Find(function(name) identical(data[[name]], by), names(data))
    if (!is.null(name) && !all(by %in% names(data))) {
      abort(
        "argument",
        "`by` takes names as text, not the column: by = \"{name}\"."
      )
    }
  }
  if (is.null(by) && (inherits(data, "grouped_df") || is_lazy(data))) {
    need_package("dplyr", "A grouped table")
    by <- dplyr::group_vars(data)
  }
  by
}
