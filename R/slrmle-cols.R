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
  input <- numbers_input(x, y, list(weights = weights), is_wide = TRUE)
  fit_many(input, partition_columns(x, y), call)
}
