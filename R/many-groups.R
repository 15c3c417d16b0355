#' Predict from, and compare, the lines of groups
#'
#' These take the result of [slrmle_by()]. A row gets `NA` if its key is unseen
#' or its group's fit could not be made.
#'
#' `anova()` tests one common line against parallel lines, and those against
#' separate lines. It equals the comparison of `lm(y ~ x)`, `lm(y ~ x + group)`
#' and `lm(y ~ x * group)`, and needs no rows.
#'
#' @param object An `"slrmle_many"` of groups.
#' @param newdata A data frame with the keys and the predictor, or `NULL` for
#'   the rows of the fit.
#' @param type A string: `"response"`.
#' @param ... Not used. Any argument here is an error.
#' @return A vector with one value for each row, in the original order. For
#'   `anova()`, a data frame of class `"anova"`.
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = "cyl")
#' predict(fits, data.frame(cyl = c(4, 8, 12), wt = 3))
#' head(residuals(fits))
#' anova(fits)
#' @export
predict.slrmle_many <- function(
  object,
  newdata = NULL,
  type = "response",
  ...
) {
  check_no_dots(...)
  choose_one(type, "response", "type")
  fits <- open_groups(object)
  if (is.null(newdata)) {
    return(group_row_values(fits, "fitted"))
  }
  by <- names(fits$keys)
  if (!is.data.frame(newdata) || !all(by %in% names(newdata))) {
    expected <- paste("a data frame with the key", ticked(by))
    abort_argument("newdata", expected, newdata)
  }
  rows <- newdata_rows(fits$design, newdata)
  grouping <- group_rows(key_columns(newdata, by))
  fit_of <- match_keys(grouping$keys, fits$keys)[fit_of_row(grouping)]
  row_values(fits, rows, "fitted", fit_of = fit_of)
}

open_groups <- function(object) {
  fits <- open_many(object)
  if (fits$kind != "group") {
    abort(
      "model",
      "This needs fits by group, from slrmle_by(). For one column or ",
      "window, take its fit with `[[`."
    )
  }
  fits
}

group_row_values <- function(fits, what) {
  check_has_rows(fits)
  columns <- frame_columns(fits$rows$frame, fits$design)
  grouping <- group_rows(fits$rows$keys)
  is_unchanged <- cpp_fingerprint(columns) == fits$fingerprint &&
    cpp_summaries_agree(fits$summary, cpp_summarise_groups(columns, grouping))
  if (!is_unchanged) {
    abort_changed_rows()
  }
  names <- row_labels(fits$rows$names, length(columns$y))
  rows <- list(columns = columns, names = names)
  row_values(fits, rows, what, fit_of = fit_of_row(grouping))
}

#' @rdname predict.slrmle_many
#' @export
fitted.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  group_row_values(open_groups(object), "fitted")
}

#' @rdname predict.slrmle_many
#' @export
residuals.slrmle_many <- function(object, type = "response", ...) {
  check_no_dots(...)
  choose_one(type, c("response", "working"), "type")
  group_row_values(open_groups(object), "residual")
}

#' @rdname predict.slrmle_many
#' @export
anova.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_groups(object)
  design <- fits$design
  # Groups of one row or constant x still count, as they do in lm().
  wanted <- c("n", "rank", "sxx", "slope", "rss")
  groups <- lapply(line_of(fits, wanted), `[`, fits$summary[1L, ] > 0)
  if (length(groups$n) == 0L || anyNA(groups$rss)) {
    abort(
      "value",
      "There are no rows, or a group holds an infinite or extreme ",
      "value. Leave out the fits whose `status` says so, with `[`."
    )
  }
  merged <- cpp_merge_summaries(fits$summary, rep(1L, length(object)), 1L)
  common <- line_of(list(summary = merged, design = design))
  has_slope <- !is.na(groups$slope)
  sxx <- groups$sxx[has_slope]
  slopes <- groups$slope[has_slope]
  turn <- slopes - sum(sxx * slopes) / sum(sxx)
  rss <- c(common$rss, sum(groups$rss) + c(sum(sxx * turn * turn), 0))
  ranks <- c(common$rank, length(groups$n) + any(has_slope), sum(groups$rank))
  models <- c("one common line", "parallel lines", "separate lines")
  # Without both coefficients, parallel lines are one of the other two.
  shown <- c(TRUE, has_intercept(design) && has_predictor(design), TRUE)
  compare_nested(rss[shown], common$n - ranks[shown], models[shown])
}
