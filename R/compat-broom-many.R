#' Tidy tables of many lines
#'
#' Methods for the generics of broom. `tidy()` has a row for each fit, and
#' `augment()` one for each row of the data, or each cell of a matrix.
#'
#' @param x An `"slrmle_many"`.
#' @param conf.int `TRUE` or `FALSE`: whether to add the slope's interval.
#' @param conf.level A number between 0 and 1: the coverage of the intervals.
#' @param data A data frame with the rows of the fits, to show in place of the
#'   keys and the model's variables; or `NULL`.
#' @param newdata As in [predict.slrmle_many()].
#' @param se_fit `TRUE` or `FALSE`: whether to add `.se.fit`.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param lag 0, or for rolling windows 1, which makes `.fitted` a forecast.
#' @param ... Not used. Any argument here is an error.
#' @return A tibble. `tidy()`: the columns of [as.data.frame()][slrmle_many],
#'   then `conf.low` and `conf.high`. `augment()`: the data, then `.fitted`,
#'   `.lower`, `.upper`, `.se.fit`, `.resid`, `.hat`, `.sigma`, `.cooksd` and
#'   `.std.resid`. New rows get at most the first five. With `lag = 1` or a
#'   `halflife` there is no `.hat`, `.sigma` or `.cooksd`.
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' generics::tidy(fits, conf.int = TRUE)
#' generics::augment(fits, interval = "prediction")
#' @exportS3Method generics::tidy
tidy.slrmle_many <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  check_no_dots(...)
  check_flag(conf.int, "conf.int")
  check_level(conf.level, "conf.level")
  table <- as.data.frame(x)
  if (conf.int) {
    table[c("conf.low", "conf.high")] <-
      many_limits(open_any_many(x), "slope", conf.level)
  }
  as_tidy(table)
}

#' @rdname tidy.slrmle_many
#' @exportS3Method generics::augment
augment.slrmle_many <- function(
  x,
  data = NULL,
  newdata = NULL,
  se_fit = FALSE,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95,
  lag = 0,
  ...
) {
  check_no_dots(...)
  check_flag(se_fit, "se_fit")
  check_level(conf.level, "conf.level")
  fits <- lagged(open_any_many(x), lag)
  newdata <- collected_newdata(newdata)
  rows <- many_rows(fits, newdata)
  columns <- shown_columns(fits, rows, data, newdata)
  prediction <-
    many_predictions(fits, rows, se_fit, interval, conf.level, NULL, newdata)
  fit <- matrix(prediction$fit, length(rows$names), NCOL(prediction$fit))
  added <- lapply(seq_len(ncol(fit)), function(j) fit[, j])
  names(added) <- c(".fitted", ".lower", ".upper")[seq_len(ncol(fit))]
  added$.se.fit <- prediction$se.fit
  if (is.null(newdata)) {
    added <- c(added, departure_columns(departures_of(fits, rows, TRUE)))
  } else if (fits$kind == "group") {
    rows$columns$y <- new_response(fits$design, newdata)
    added$.resid <- if (!is.null(rows$columns$y)) {
      row_values(fits, rows, "residual", named = FALSE)
    }
  }
  as_tidy(replace(columns, names(added), added))
}

departure_columns <- function(parts) {
  line <- parts$line
  c(
    list(.resid = parts$residual),
    if (!is.null(parts$hat)) {
      list(
        .hat = parts$hat,
        .sigma = sqrt(
          pmax(parts$rss_without, 0) / ifelse(line$df > 1, line$df - 1, NaN)
        ),
        .cooksd = parts$standardised^2 * parts$hat / parts$slack / line$rank
      )
    },
    if (!is.null(parts$standardised)) list(.std.resid = parts$standardised)
  )
}

# Copies, so that setorder() on the table cannot reach the fit's own columns.
shown_columns <- function(fits, rows, data, newdata) {
  size <- length(rows$names)
  if (fits$kind == "group" && !is.null(newdata)) {
    return(table_columns(newdata, "newdata"))
  }
  if (!is.null(data)) {
    columns <- table_columns(data, "data")
    if (nrow(data) != size) {
      abort(
        "length",
        "`data` has {count_of(nrow(data), 'row')}, but the fits have ",
        "{count_text(size)}. Give other rows as `newdata`."
      )
    }
    return(columns)
  }
  if (fits$kind == "group") {
    keys <- fits$kept$keys
    frame <- fits$kept$frame
    columns <- c(keys[setdiff(names(keys), names(frame))], frame)
    if (!identical(rows$names, seq_len(size))) {
      columns <- c(list(.rownames = as.character(rows$names)), columns)
    }
    return(cpp_duplicate(columns))
  }
  values <- Filter(Negate(is.null), rows$columns)
  coding <- fits$design$coding
  if (!is.null(coding)) {
    values$x <- factor(values$x, coding$values, coding$levels)
  }
  keys <- keys_of(fits, rows$fit_of)
  names(keys) <- unclashed(names(keys), names(values))
  cpp_duplicate(c(keys, values))
}
