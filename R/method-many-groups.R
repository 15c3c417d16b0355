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
    return(row_values(fits, rows_of(fits), "fitted"))
  }
  by <- names(fits$keys)
  newdata <- collected_newdata(newdata, c(by, names(fits$design$inputs)))
  if (!is.data.frame(newdata) || !all(by %in% names(newdata))) {
    expected <- paste("a data frame with the key", ticked(by))
    abort_argument("newdata", expected, newdata)
  }
  rows <- newdata_rows(fits$design, newdata)
  grouping <- group_rows(key_columns(newdata, by))
  rows$fit_of <- match_keys(grouping$keys, fits$keys)[fit_of_row(grouping)]
  row_values(fits, rows, "fitted")
}

open_groups <- function(object) {
  fits <- open_many(object)
  if (fits$kind != "group") {
    abort(
      "model",
      "This needs fits by group, from slrmle_by(). For one column or window, ",
      "take its fit with `[[`."
    )
  }
  fits
}

#' @rdname predict.slrmle_many
#' @export
fitted.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  predict(object)
}

#' @rdname predict.slrmle_many
#' @export
residuals.slrmle_many <- function(object, type = "response", ...) {
  check_no_dots(...)
  choose_one(type, c("response", "working"), "type")
  fits <- open_groups(object)
  row_values(fits, rows_of(fits), "residual")
}

#' @rdname predict.slrmle_many
#' @export
anova.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_groups(object)
  design <- fits$design
  # Groups of one row or constant x still count, as they do in lm().
  wanted <- c("n", "rank", "sxx", "slope", "rss")
  groups <- lapply(estimates_of(fits, wanted), `[`, used_count(fits) > 0)
  if (length(groups$n) == 0L || anyNA(groups$rss)) {
    abort(
      "value",
      "There are no rows, or a group holds an infinite or extreme value. ",
      "Leave out the fits whose `status` says so, with `[`."
    )
  }
  merged <- merge_summaries(fits$summary)
  common <- estimates_of(list(summary = merged, design = design))
  has_slope <- !is.na(groups$slope)
  sxx <- groups$sxx[has_slope]
  slopes <- groups$slope[has_slope]
  turn <- slopes - sum(sxx * slopes) / sum(sxx)
  parting <- sum(sxx * turn * turn)
  rss <- c(common$rss, sum(groups$rss) + c(parting, 0))
  ranks <- c(common$rank, length(groups$n) + any(has_slope), sum(groups$rank))
  models <- c("one common line", "parallel lines", "separate lines")
  # Without both coefficients, parallel lines are one of the other two.
  has_both <- all(in_model(design))
  shown <- c(TRUE, has_both, TRUE)
  gain <- if (has_both) c(-diff(rss)[1L], parting) else -diff(rss[shown])
  compare_nested(rss[shown], gain, common$n - ranks[shown], models[shown])
}
