#' Compare the lines of groups
#'
#' Tests one common line against parallel lines, and those against separate
#' lines. It equals the comparison of `lm(y ~ x)`, `lm(y ~ x + group)` and
#' `lm(y ~ x * group)`, and needs no rows.
#'
#' @param object An `"slrmle_many"` from [slrmle_by()].
#' @param ... Not used. Any argument here is an error.
#' @return A data frame of class `"anova"`.
#' @examples
#' anova(slrmle_by(mpg ~ wt, mtcars, by = "cyl"))
#' @export
anova.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_many(object)
  if (fits$kind != "group") {
    abort(
      "model",
      "This needs fits by group, from slrmle_by(). as.data.frame() has the ",
      "test of each slope."
    )
  }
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
