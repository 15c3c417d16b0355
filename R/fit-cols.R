#' Fit one line for each column
#'
#' Fits `y` on each column of `x`, each column of `y` on `x`, or, if both have
#' columns, the first on the first and so on. Nothing is copied, and a missing
#' value drops its row from that column's fit alone.
#'
#' @param x,y A numeric vector, or a matrix or data frame of numbers, with the
#'   same number of rows.
#' @param weights A numeric vector with one precision weight a row, or `NULL`.
#' @return An [slrmle_many]. Its key, `column`, holds the columns' names (those
#'   of `y` if both have them) or numbers.
#' @examples
#' slrmle_cols(mtcars[c("wt", "hp", "qsec")], mtcars$mpg)
#' slrmle_cols(time(EuStockMarkets), log(EuStockMarkets))
#' @export
slrmle_cols <- function(x, y, weights = NULL) {
  call <- match.call()
  call[[1L]] <- quote(slrmle_cols)
  x <- as_columns(x, "x")
  y <- as_columns(y, "y")
  check_same_rows(x, y)
  counts <- c(NCOL(x), NCOL(y))
  if (counts[1L] != counts[2L] && !1L %in% counts) {
    abort(
      "length",
      "`x` has ",
      count_of(counts[1L], "column"),
      " and `y` has ",
      count_text(counts[2L]),
      ". Give them the same number, or one of them one."
    )
  }
  fits <- if (counts[1L] == 1L) counts[2L] else counts[1L]
  if (!is.null(weights)) {
    check_weights(weights, NROW(y))
  }
  summary <- cpp_summarise_columns(x, y, with_plain_na(weights), NROW(y), fits)
  check_weight_values(weights, summary)
  names <- (if (counts[2L] == fits) colnames(y)) %||%
    (if (counts[1L] == fits) colnames(x)) %||%
    seq_len(fits)
  variables <- list(y = shared_prototype(y, "y"), x = shared_prototype(x, "x"))
  design <- vector_design(variables, weights)
  design$columns <- c(
    if (is.list(x)) prototypes_of(as.list(x)),
    if (is.list(y)) prototypes_of(as.list(y))
  )
  if (!any(vapply(design$columns, is.object, NA))) {
    design$columns <- NULL
  }
  new_many(
    "column",
    summary,
    new_data_frame(list(column = names)),
    design,
    call
  )
}

as_columns <- function(values, name) {
  if (is.data.frame(values)) {
    for (i in which(vapply(values, Negate(is_bare_column), NA))) {
      check_numbers(.subset2(values, i), names(values)[i])
      values[[i]] <- with_plain_na(.subset2(values, i))
    }
    return(values)
  }
  values <- as_variable(values)
  if (length(dim(values)) > 2L) {
    abort_argument(name, "a vector, matrix or data frame", values)
  }
  check_holds_numbers(values, name)
  values
}

# One design serves every column, so a kind is kept only if all share it.
shared_prototype <- function(values, name) {
  if (!is.data.frame(values)) {
    return(prototype_of(values))
  }
  prototypes <- unique(prototypes_of(.subset(values, seq_along(values))))
  is_whole <- vapply(prototypes, inherits, NA, "integer64")
  if (any(is_whole) && !all(is_whole)) {
    abort(
      "type",
      "`",
      name,
      "` mixes integer64 columns with others, whose rounding ",
      "is judged differently. Fit the two kinds in separate calls."
    )
  }
  if (length(prototypes) == 1L) prototypes[[1L]] else numeric()
}

# The design of numeric x and y, given their prototypes.
vector_design <- function(variables, weights) {
  variables[vapply(variables, is.logical, NA)] <- list(numeric())
  variables[["(weights)"]] <- if (!is.null(weights)) numeric()
  new_design(plain_design$formula, variables, "x")
}
