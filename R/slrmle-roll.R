#' Fit a line in a rolling window
#'
#' Fits one line for each row, to the window that ends there. No running sum is
#' ever subtracted from, so a value that has left a window leaves no trace in
#' it. The time does not depend on the width.
#'
#' The result keeps a copy of the data, and computes the windows each time that
#' it is asked for something. Keep the table of [as.data.frame()] to use it
#' often.
#'
#' @section Calendar spans:
#' A `width` such as `"3 months"` takes seconds, mins, hours, days, weeks,
#' months, quarters or years. Months and days follow the calendar in the zone of
#' the index, so a month before 31 March is the end of February, and a day can
#' have 23 hours. So do lubridate's periods. A difftime or duration is fixed.
#' zoo's yearmon and yearqtr times take months, quarters and years.
#'
#' @section Discounting:
#' With `halflife`, each row's term of the likelihood is halved for every
#' half-life of its age. That is not the same as `weights`, which say that rows
#' differ in variance. The standard errors are those of the discounted estimate
#' when all rows share one variance, which is estimated without bias, and the
#' degrees of freedom are Satterthwaite's. After a gap of over about 20
#' half-lives, they are `NaN` until there are three new rows, and after 30 the
#' first new row stands alone. There is no likelihood, and no single fit to take
#' with `[[`.
#'
#' @param x,y Numeric vectors of one length; or `ts`, zoo or xts series of the
#'   same times. Either or both may be a matrix or data frame, whose columns
#'   roll separately. `x` may be a factor with two levels.
#' @param width One positive number, difftime, lubridate period or duration, or
#'   string such as `"3 months"`. Without `index` a number counts rows. With
#'   `index` the window at `t` covers `(t - width, t]`, and a number is in the
#'   index's units: days for Date, seconds for POSIXct. `Inf` gives an expanding
#'   window. A row within rounding of `t - width` is outside.
#' @param index A numeric, Date, POSIXct or difftime vector without missing
#'   values, sorted in each group; or `NULL`. Rows with the same index share one
#'   window. If `width` has a unit, a zoo or xts series supplies its own times.
#' @param min_obs A whole number: the fewest complete rows to fit. The default
#'   is `width` for a finite count of rows, and otherwise 2.
#' @param weights Precision weights: a numeric vector with one for each row, a
#'   matrix of the data's shape, or `NULL`.
#' @param by A vector with a key for each row, a data frame of such keys, or
#'   `NULL`. Each group rolls through its own rows.
#' @param halflife One positive number in the units of `width`; an amount of
#'   time as for `width`, where a month is 30.44 days; or `NULL` for no
#'   discounts.
#' @param intercept `TRUE`, or `FALSE` for lines through the origin.
#' @param errors [errors_normal()], or without `halflife`, [errors_known()] with
#'   no scatter or [errors_deming()]. The other models need more than a window
#'   keeps.
#' @return An [slrmle_many] with one fit for each row, in the order of the rows,
#'   and column after column. Its keys are those of `by` (`group` for a vector);
#'   `index`, which holds the index, a series' times or the row numbers; and for
#'   a matrix, `column`.
#' @seealso [predict.slrmle_many()] for residuals and forecasts.
#' @examples
#' returns <- diff(log(EuStockMarkets))
#' beta <- slrmle_roll(returns[, "DAX"], returns[, "FTSE"], width = 250)
#' plot(beta)
#' slrmle_roll(returns[, "DAX"], returns[, -1], width = Inf, halflife = 60)
#'
#' day <- as.Date("1973-05-01") + 0:152
#' slrmle_roll(airquality$Temp, airquality$Ozone, "1 month", day, min_obs = 10)
#'
#' with(ChickWeight, slrmle_roll(Time, weight, width = 4, by = Chick))
#' @export
slrmle_roll <- function(
  x,
  y,
  width,
  index = NULL,
  min_obs = NULL,
  weights = NULL,
  by = NULL,
  halflife = NULL,
  intercept = TRUE,
  errors = errors_normal()
) {
  call <- match.call()
  call[[1L]] <- quote(slrmle_roll)
  others <- list(weights = weights, index = index)
  check_summaries_suffice(as_errors(errors), "Rolling windows")
  if (!is.null(halflife) && !is.null(as_errors(errors))) {
    abort(
      "model",
      "`halflife` discounts least squares, so it cannot be used with ",
      "{errors_label(errors)}. Leave one of the two out."
    )
  }
  input <- vector_errors_input(errors, function(extras) {
    array_input(x, y, c(others, extras), intercept)
  })
  check_rollable(input)
  series <- if (is_series(y)) {
    y
  } else if (is_series(x)) {
    x
  }
  times <- if (!is.null(series)) series_times(series)
  index <- input$kept$frame[["(index)"]]
  is_dated <- is_timed(width) || (identical(width, Inf) && is_timed(halflife))
  index <- as_index(index %||% if (is_dated) times)
  rows <- observation_count(input$layout)
  partition <-
    partition_windows(
      input,
      roll_keys(by, rows),
      index,
      times %||% seq_len(rows)
    )
  reach <- window_reach(width, halflife, min_obs, index, is.null(by))
  new_many(
    NULL,
    input$design,
    call,
    partition,
    windows = c(partition$windows, reach)
  )
}

check_rollable <- function(input) {
  layout <- input$layout
  columns <- input$columns
  if (length(layout$dim) > 2L || is_sparse(columns$x) || is_sparse(columns$y)) {
    abort(
      "argument",
      "`x` and `y` must be vectors, dense matrices or data frames. Make an ",
      "array or a sparse matrix into a matrix with a series in each column."
    )
  }
  if (prod(layout$dim) > .Machine$integer.max) {
    abort("limit", "There can be at most 2^31 - 1 windows. Work in parts.")
  }
  if (has_own_weights(input$design)) {
    check_weight_cells(input$columns$weights, layout)
  }
}

series_times <- function(series) {
  times <- without_shape(times_of(series, "y"))
  attr(times, "tclass") <- NULL
  if (inherits(times, "Date")) {
    attr(times, "tzone") <- NULL
  }
  times
}

as_index <- function(index) {
  if (is.null(index)) {
    return(NULL)
  }
  check_numbers(index, "index")
  if (inherits(index, "Duration")) {
    .difftime(as.double(index), "secs")
  } else {
    without_shape(index)
  }
}

roll_keys <- function(by, rows) {
  is_table <- is.null(by) || (is.list(by) && !inherits(by, "POSIXlt"))
  keys <- if (is_table) as.list(by) else list(group = by)
  if (length(keys) == 0L) {
    return(list())
  }
  names <- names(keys) %||% character(length(keys))
  names(keys) <- make.unique(replace(names, !nzchar(names), "group"))
  if (any(vapply(keys, NROW, 0) != rows)) {
    expected <- paste(
      "a key for each of",
      count_of(rows, "row"),
      "(as in by = data$id), or a data frame of such keys"
    )
    abort_argument("by", expected, by)
  }
  lapply(key_columns(keys, names(keys)), without_shape)
}

window_reach <- function(width, halflife, min_obs, index, is_sorted) {
  span <- as_width(width, index)
  is_counted <- is.null(index) && is.finite(span)
  if (is_counted && is_timed(halflife)) {
    abort(
      "argument",
      "`width` counts rows, so `halflife` must too. Give it as a number, or ",
      "give `width` as a span of time or as `Inf`."
    )
  }
  min_obs <- min_obs %||% if (is_counted) span else 2
  check_count(min_obs, "min_obs")
  if (is_counted && min_obs > span) {
    abort_argument("min_obs", paste("at most `width`,", span), min_obs)
  }
  rounding <- index_rounding(index, span, is_sorted)
  cutoff <- calendar_cutoffs(width, index)
  list(
    width = span - rounding,
    cutoff = if (!is.null(cutoff)) cutoff + rounding,
    halflife = as_halflife(halflife, width, index),
    min_obs = min_obs
  )
}
