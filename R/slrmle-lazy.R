#' Fit a database table or an Arrow dataset
#'
#' [slrmle()] and [slrmle_by()] take a lazy table as `data`, and give the fit of
#' the collected table without holding its rows. The result is an ordinary fit
#' without rows, and holds no connection. Nothing is written, so read-only
#' access is enough.
#'
#' | table | route |
#' |---|---|
#' | an Arrow dataset, table, query or reader | streams |
#' | dbplyr, on SQLite or any other DBI connection | streams |
#' | dbplyr, on PostgreSQL (RPostgres) | sums in the engine, or else streams |
#' | dbplyr, on DuckDB or Spark | sums in the engine |
#' | duckplyr, when too large to load | sums in DuckDB |
#' | dtplyr | is collected |
#'
#' A connection may belong to a pool. On every route:
#'
#' * Keys and text compare as in R, whatever the engine's collation.
#' * An expression must read a column, and must not depend on other rows, as
#'   `scale(x)` or `x - mean(x)` does. `subset` must be a condition. Anything
#'   else is an error that names it: compute it first with `dplyr::mutate()`.
#'   A function of your own is judged by trial on the rows at hand.
#' * A lost connection, a failed query or an interrupt is an error, and leaves
#'   no result open in a database.
#' * At the console, one line shows the rows read or the scan that is running.
#'   `options(slrmle.progress = )`, `TRUE` or `FALSE`, turns it on or off.
#'
#' [predict()] and `augment()` collect a lazy `newdata`. Predictions follow the
#' order of its rows, which in a database needs `dplyr::arrange()`.
#'
#' @section Streaming:
#' The columns that the model needs are read once, in batches, and R evaluates
#' the terms. So any row-wise function works. One of your own in the predictor
#' must be defined at top level or in a package, for the fit to call it later.
#' `options(slrmle.batch_rows = )` is the most rows to ask for at once, 131,072
#' by default.
#'
#' Memory does not grow with the rows, with these exceptions. Arrow holds the
#' right side of a join and the result of `summarise()`. It runs a long
#' `head()`, and a right or full join, at its own pace, and keeps what has not
#' yet been read. Some DBI drivers fetch a whole result before they give the
#' first batch.
#'
#' Arrow cannot cancel a scan. If a fit fails with more than half a second of
#' reading left, the scan's buffers and files stay open until R ends.
#'
#' A table is read again if integers overflow in a batch before their column
#' shows that it is wider. For an Arrow reader that is an error.
#'
#' In SQLite, text in a numeric column is an error, and a column of 0 and 1 can
#' be a `subset`.
#'
#' @section Sums in the engine:
#' Only the first thousand rows, and sums, reach R. The formula, `weights`,
#' `offset` and `subset` may use numeric, logical, date and timestamp columns,
#' constants, and `+ - * / ^ < <= > >= == != & | ! %in%`, `abs`, `sign`, `sqrt`,
#' `exp`, `log`, `log2`, `log10`, `log1p`, `sin`, `cos`, `tan`, `floor`,
#' `ceiling`, `pmin`, `pmax`, `ifelse`, `is.na`, `as.numeric` and
#' `scale(x, center, scale)`. A text column, or `factor()` of any column, may be
#' a two-level predictor. Text may be tested with `==`, `!=` and `%in%`. With
#' anything else PostgreSQL streams, as it does where a value underflows or
#' overflows, and DuckDB and Spark give an error that names the term.
#'
#' Terms have R's values: `NULL` and `NaN` are missing, `log(0)` and `1 / 0` are
#' infinite, and integers that overflow are missing. A timestamp is in the zone
#' that the driver gives it, and Spark's `TIMESTAMP_NTZ` is in UTC. Where a
#' driver would round a value, the stored one counts: integers above 2^53 stay
#' exact as keys, as bare columns and in sums, differences and comparisons.
#'
#' The engine sums the rows about a line through the first thousand, with sums
#' that keep their digits however many rows there are. Where cancellation would
#' leave fewer than twelve digits, as in a very tight fit or in groups that lie
#' far apart, it scans again about a better line. Every number in the fit comes
#' from the last scan, so a table that changes gives a consistent fit or an
#' error.
#'
#' @examplesIf all(sapply(c("dbplyr", "RSQLite"), requireNamespace))
#' connection <- DBI::dbConnect(RSQLite::SQLite())
#' table <- dplyr::copy_to(connection, mtcars)
#' slrmle(mpg ~ wt, table, subset = hp > 100)
#' slrmle_by(mpg ~ wt, table, by = "cyl")
#' DBI::dbDisconnect(connection)
#' @name slrmle-lazy
NULL

fit_lazy <- function(formula, data, extras, action, call, errors = NULL) {
  if (missing_rule(action) == "other") {
    abort_argument(
      "na.action",
      "na.omit or na.exclude for a lazy table",
      action
    )
  }
  scan <- scan_under_errors(errors, formula, data, extras)
  summary <- merge_summaries(scan$summary)
  fit <- new_fit(summary, scan$design, without_data(call), size = scan$size)
  report_degeneracy(fit)
  fit
}

fit_lazy_groups <- function(formula, data, by, extras, call, errors = NULL) {
  scan <- scan_under_errors(errors, formula, data, extras, by)
  merge_by_key(scan$summary, key_columns(scan$keys, by), scan$design, call)
}
