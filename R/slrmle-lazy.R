#' Fit a database table or an Arrow dataset
#'
#' [slrmle()] and [slrmle_by()] take a dbplyr table in DuckDB, SQLite,
#' PostgreSQL (through RPostgres) or Spark, or an Arrow dataset. The engine
#' scans the rows, and only sums reach R. The result is an ordinary fit without
#' rows, and holds no connection.
#'
#' @section Terms:
#' The formula, `weights`, `offset` and `subset` may use numeric, logical, Date
#' and timestamp columns, constants, and
#' `+ - * / ^ < <= > >= == != & | ! %in%`, `abs`, `sqrt`, `exp`, `log`, `log2`,
#' `log10`, `sin`, `cos`, `tan`, `floor`, `ceiling`, `pmin`, `pmax`, `ifelse`,
#' `is.na` and `as.numeric`. A text column may be a two-level predictor, or be
#' tested with `==`, `!=` and `%in%`. Anything else is an error that names the
#' term: compute it first with `dplyr::mutate()`.
#'
#' `NULL` and `NaN` are missing, and `log(0)` and `1 / 0` are infinite, as in R.
#' Timestamps are read to the microsecond. Integers above 2^53 stay exact as
#' bare columns, in differences and in comparisons, and are rounded in other
#' terms. Text in a numeric column of SQLite is an error. A single-precision
#' column counts as the number that it stores. The engine decides which keys are
#' equal.
#'
#' @section Scans:
#' The engine sums the rows about the means of the first thousand. Where
#' cancellation would leave fewer than about twelve digits, as in a very tight
#' fit or in groups that lie far apart, it scans again about a better line.
#' Every number in the fit comes from the last scan, so a table that changes
#' gives a consistent fit or an error. Nothing is written, so read-only access
#' is enough.
#'
#' DuckDB compensates its sums. Where an engine does not, millions of rows that
#' repeat a few values round the same way each time: ten million such rows in
#' PostgreSQL agreed with the in-memory fit to 9 digits, and as many timestamps
#' to 11.
#'
#' At the console, one line shows which scan is running.
#' `options(slrmle.progress = )` turns it on or off.
#'
#' @examplesIf all(sapply(c("dbplyr", "RSQLite"), requireNamespace))
#' connection <- DBI::dbConnect(RSQLite::SQLite())
#' table <- dplyr::copy_to(connection, mtcars)
#' slrmle(mpg ~ wt, table, subset = hp > 100)
#' slrmle_by(mpg ~ wt, table, by = "cyl")
#' DBI::dbDisconnect(connection)
#' @name slrmle-lazy
NULL

fit_lazy <- function(formula, data, extras, action, call) {
  if (missing_rule(action) == "other") {
    abort_argument(
      "na.action",
      "na.omit or na.exclude for a lazy table",
      action
    )
  }
  scan <- scan_lazy(lazy_input(formula, data, extras))
  fit <- new_fit(
    scan$summary,
    scan$design,
    without_data(call),
    size = scan$size
  )
  report_degeneracy(fit)
  fit
}

fit_lazy_groups <- function(formula, data, by, extras, call) {
  scan <- scan_lazy(lazy_input(formula, data, extras, by))
  keys <- key_columns(setNames(scan$keys, by), by)
  for (name in by) {
    key <- keys[[name]]
    is_rounded <- is.double(key) &&
      !is.object(key) &&
      anyDuplicated(scan$keys) > 0L &&
      any(abs(key) >= 2^53 & is.finite(key))
    if (is_rounded) {
      abort(
        "type",
        "The key `",
        name,
        "` holds integers too large for a double. ",
        "Connect with `bigint = \"integer64\"`, or convert it to text."
      )
    }
  }
  merge_by_key(scan$summary, keys, scan$design, call)
}
