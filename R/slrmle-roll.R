#' Fit a line in a rolling window
#'
#' Fits one line for each row, to the window that ends there. No running sum is
#' ever subtracted from, so a value that has left a window leaves no trace in
#' it. The time does not depend on the width.
#'
#' @param x,y Numeric vectors of one length, or `ts` series of the same times.
#' @param width One positive number or difftime. Without `index` it counts rows.
#'   With `index` the window at `t` covers `(t - width, t]`, and a plain number
#'   is in the index's units: days for Date, seconds for POSIXct. `Inf` gives an
#'   expanding window. A row within rounding of `t - width` is outside.
#' @param index A sorted numeric, Date, POSIXct or difftime vector without
#'   missing values, or `NULL`. Rows with the same index share one window.
#' @param min_obs A whole number: the fewest complete rows to fit. The default
#'   is `width` for a finite count of rows, and otherwise 2.
#' @param weights A numeric vector with one precision weight a row, or `NULL`.
#' @return An [slrmle_many] with one fit for each row, which takes 96 bytes. Its
#'   key, `index`, holds the index, a series' times, or the row numbers.
#' @examples
#' returns <- diff(log(EuStockMarkets))
#' beta <- slrmle_roll(returns[, "DAX"], returns[, "FTSE"], width = 250)
#' plot(beta)
#'
#' day <- as.Date("1973-05-01") + 0:152
#' slrmle_roll(airquality$Temp, airquality$Ozone,
#'   width = as.difftime(4, units = "weeks"), index = day, min_obs = 10
#' )
#' @export
slrmle_roll <- function(
  x,
  y,
  width,
  index = NULL,
  min_obs = NULL,
  weights = NULL
) {
  call <- match.call()
  call[[1L]] <- quote(slrmle_roll)
  input <- numbers_input(x, y, list(weights = weights, index = index))
  if (!is.null(index)) {
    index <- as_index(input$kept$frame[["(index)"]])
  }
  width <- as_width(width, index)
  is_counted <- is.null(index) && is.finite(width)
  min_obs <- min_obs %||% if (is_counted) width else 2
  check_count(min_obs, "min_obs")
  if (is_counted && min_obs > width) {
    abort_argument("min_obs", paste("at most `width`,", width), min_obs)
  }
  series <- Find(is.ts, list(y, x))
  key <- index %||%
    if (is.null(series)) seq_along(input$columns$y) else as.vector(time(series))
  fit_many(input, partition_windows(key, index, width, min_obs), call)
}

as_index <- function(index) {
  check_numbers(index, "index")
  row <- cpp_first_unordered_row(index)
  if (row > 0) {
    abort(
      "index",
      "`index` must be sorted and finite, but row {count_text(row)} is ",
      "{format(index[row])}",
      if (row > 1) paste(" after", format(index[row - 1])),
      ". Sort the rows by it, and drop those where it is missing."
    )
  }
  # The result keeps the index, which data.table could reorder in place.
  if (is.ts(index) || is.array(index)) {
    as.vector(index)
  } else if (inherits(index, "Duration")) {
    .difftime(as.double(index), "secs")
  } else {
    cpp_duplicate(index)
  }
}

as_width <- function(width, index) {
  width <- as_variable(width, "width")
  if (has_unit(width) && !inherits(width, c("Date", "POSIXt"))) {
    if (!has_unit(index)) {
      abort(
        "argument",
        "`width` is {scale_text(width)}, which needs an `index` with a unit, ",
        "such as Date, POSIXct or difftime. Give one, or give a number."
      )
    }
    width <- as.double(in_units_of(width, index, c("width", "index")))
  } else if (is_integer64(width)) {
    width <- as.double(width)
  }
  if (is.null(index)) {
    check_count(width, "width", least = 2)
  } else if (!is_plain_number(width) || width <= 0) {
    abort_argument("width", "one positive number or difftime", width)
  }
  width - index_rounding(index, width)
}

# 0.4 - 0.1 and 0.5 - 0.2 differ as doubles. A row that lies within rounding of
# the window's open end is left out, so that even steps give even windows.
index_rounding <- function(index, width) {
  if (
    !is.double(index) || inherits(index, "integer64") || length(index) == 0L
  ) {
    return(0)
  }
  ends <- as.double(index[c(1L, length(index))])
  # seq() rounds each step's distance from the start, and then the sum.
  size <- max(abs(ends)) + diff(ends) + width
  if (size < 2^52) min(size * .Machine$double.eps, width / 2) else 0
}
