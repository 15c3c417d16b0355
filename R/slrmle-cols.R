#' Fit one line for each column
#'
#' Fits `y` on each column of `x`, each column of `y` on `x`, or, if both have
#' columns, the first on the first and so on. A missing value drops its row from
#' that column's fit alone. A matrix or an array is read where it lies, along
#' any dimension, and a sparse matrix stays sparse.
#'
#' @param x,y A numeric vector; or a matrix, data frame or array of numbers, or
#'   a sparse matrix of the Matrix package. If both are more than vectors they
#'   must have the same shape. `x` may be a factor or text with two levels: each
#'   slope and its test are then those of the two-sample t test with equal
#'   variances.
#' @param weights Precision weights: a numeric vector with one for each
#'   observation, a matrix, data frame or array of the data's shape, or `NULL`.
#' @param intercept `TRUE`, or `FALSE` for lines through the origin.
#' @param along A number or a string: the dimension that holds the observations.
#'   Use 2 for a matrix with a series in each row. A data frame is then copied.
#' @param model `TRUE` or `FALSE`: whether to keep a copy of the data, for
#'   [fitted()] and [residuals()].
#' @param errors An error model: see [errors_normal()]. Each of its columns is
#'   one value, one vector for all fits, or has the shape of the fits' own
#'   values. A model that iterates reads a sparse matrix as a dense one.
#' @return An [slrmle_many]. A matrix gives it the key `column`, or with
#'   `along = 2` the key `row`, which holds the names (those of `y` if both have
#'   them) or numbers. An array gives a key for each other dimension, named as
#'   it is or else `dim1`, `dim2` and so on, and the first varies fastest.
#' @examples
#' slrmle_cols(mtcars[c("wt", "hp", "qsec")], mtcars$mpg)
#' slrmle_cols(time(EuStockMarkets), log(EuStockMarkets))
#'
#' # Each measurement's difference between two species.
#' two <- droplevels(iris[1:100, ])
#' slrmle_cols(two$Species, two[1:4])
#'
#' # A trend for each cell of a grid.
#' names <- list(lon = 1:3, lat = 1:2, year = NULL)
#' grid <- array(sin(1:240), c(3, 2, 40), names)
#' slrmle_cols(1981:2020, grid, along = "year")
#' @export
slrmle_cols <- function(
  x,
  y,
  weights = NULL,
  intercept = TRUE,
  along = 1,
  model = FALSE,
  errors = errors_normal()
) {
  check_flag(model, "model")
  call <- match.call()
  call[[1L]] <- quote(slrmle_cols)
  input <- vector_errors_input(errors, function(extras) {
    array_input(x, y, c(list(weights = weights), extras), intercept, along)
  })
  layout <- input$layout[c("dim", "dimnames", "along")]
  partition <- partition_columns(layout)
  found <- fits_of(input, partition)
  summary <- found$summary
  if (may_have_bad_weight(input, summary)) {
    check_weight_cells(input$columns$weights, layout)
  }
  if (!model) {
    layout$dimnames[layout$along] <- list(NULL)
  }
  new_many(
    summary,
    input$design,
    call,
    partition,
    kept = if (model) list(frame = lapply(input$kept$frame, snapshot)),
    layout = layout,
    solution = found$solution
  )
}
