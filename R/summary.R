#' Summarise a fit
#'
#' Gives the fields of [summary.lm()], and `sigma2`, the maximum likelihood
#' variance. It takes the same time at any number of rows: `$residuals`,
#' `$weights`, `$na.action` and `$terms` are computed when read or printed.
#'
#' @param object An `"slrmle"` fit. For `vcov()`, its summary.
#' @param correlation `TRUE` or `FALSE`: whether to add the correlation of the
#'   estimates.
#' @param symbolic.cor Accepted as for [summary.lm()], and not used.
#' @param x A summary.
#' @param digits A whole number from 1 to 15: the significant digits to show.
#' @param signif.stars `TRUE` or `FALSE`: whether to mark small p-values.
#' @param ... For `print()`, passed to [printCoefmat()]. Otherwise not used.
#' @return A list of class `"summary.slrmle"`.
#' @examples
#' result <- summary(slrmle(dist ~ speed, cars))
#' result
#' coef(result)
#' result$r.squared
#' @export
summary.slrmle <- function(
  object,
  correlation = FALSE,
  symbolic.cor = FALSE,
  ...
) {
  if (nargs() > 1L) {
    check_no_dots(...)
    check_flag(correlation, "correlation")
  }
  fit <- open_fit(object)
  line <- line_of(fit)
  aliased <- is.na(fit$coefficients)
  has_slope <- !is.na(line$slope)
  # Scripts take these by position, so they stand in lm()'s order, with NULL for
  # those that are computed when read.
  result <- c(
    list(call = fit$call, terms = NULL),
    if (is_weighted(fit$design)) list(weights = NULL),
    list(
      residuals = NULL,
      coefficients = coefficient_table(fit, line)[!aliased, , drop = FALSE],
      aliased = aliased,
      sigma = line$sigma,
      df = as_count(c(line$rank, line$df, length(aliased))),
      r.squared = line$r_squared,
      adj.r.squared = 1 -
        (1 - line$r_squared) * if (has_slope) 1 + 1 / line$df else 1
    ),
    if (has_slope) {
      list(
        fstatistic = c(
          value = line$mss / line$sigma^2,
          numdf = 1,
          dendf = line$df
        )
      )
    },
    list(
      cov.unscaled = covariance_of(fit, 1, line),
      sigma2 = line$sigma2,
      fit = object
    )
  )
  if (correlation) {
    result$correlation <- cov2cor(result$cov.unscaled)
  }
  class(result) <- "summary.slrmle"
  result
}

standard_errors <- function(fit, line) {
  c(line$intercept_se, line$slope_se)[fit$design$shape[1:2]]
}

coefficient_table <- function(fit, line) {
  se <- standard_errors(fit, line)
  statistic <- fit$coefficients / se
  table <- c(fit$coefficients, se, statistic, two_sided_p(statistic, line$df))
  attributes(table) <- list(
    dim = c(length(se), 4L),
    dimnames = list(
      fit$design$names,
      c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
    )
  )
  table
}

computed_summary_fields <- c(
  list(residuals = function(fit) weighted_residuals(fit, rows_of(fit))),
  computed_fields[c("weights", "na.action", "terms")]
)

#' @export
`$.summary.slrmle` <- function(x, name) {
  read_field(x, name, computed_summary_fields, .subset2(x, "fit"), TRUE)
}

#' @export
`[[.summary.slrmle` <- function(x, i, ...) {
  read_field(x, i, computed_summary_fields, .subset2(x, "fit"), FALSE)
}

#' @export
`[.summary.slrmle` <- `[.slrmle`

#' @export
with.summary.slrmle <- function(data, expr, ...) {
  expr <- substitute(expr)
  read <- intersect(
    all.vars(expr),
    c(names(data), names(computed_summary_fields))
  )
  eval(expr, data[read], parent.frame())
}

#' @rdname summary.slrmle
#' @export
vcov.summary.slrmle <- function(object, ...) vcov(object$fit, ...)

print_residual_spread <- function(fit, digits) {
  rows <- used_rows(fit, rows_of(fit))
  spread <- quantile(weighted_residuals(fit, rows, FALSE), names = FALSE)
  names(spread) <- c("Min", "1Q", "Median", "3Q", "Max")
  cat(if (is_weighted(fit$design)) "Weighted residuals:\n" else "Residuals:\n")
  print(zapsmall(spread, digits + 1L), digits = digits)
  cat("\n")
}

# printCoefmat() rounds a column as a whole, which leaves nothing of a slope
# beside an intercept of 1e9.
print_coefficients <- function(table, digits, ...) {
  sizes <- abs(table[, 1:2])
  sizes <- sizes[is.finite(sizes) & sizes > 0]
  is_wide <- length(sizes) > 0L && max(sizes) > 1e6 * min(sizes)
  printCoefmat(
    table,
    digits = digits,
    cs.ind = if (!is_wide) 1:2,
    tst.ind = 3L,
    na.print = "NA",
    ...
  )
}

#' @rdname summary.slrmle
#' @export
print.summary.slrmle <- function(
  x,
  digits = max(3L, getOption("digits") - 3L),
  signif.stars = getOption("show.signif.stars"),
  ...
) {
  digits <- as_digits(digits)
  fit <- open_fit(x$fit)
  line <- line_of(fit)
  number <- function(value) format(value, digits = digits)
  writeLines(c("Call:", deparse(without_data(fit$call)), ""))
  writeLines(equation_lines(fit, digits))
  if (!is.null(fit$rows)) {
    print_residual_spread(fit, digits)
  }
  if (length(fit$coefficients)) {
    cat("Coefficients:\n")
    table <- coefficient_table(fit, line)
    print_coefficients(table, digits, signif.stars = signif.stars, ...)
    cat("\n")
  }
  f <- x$fstatistic
  writeLines(c(
    paste(
      "Residual SD:   ",
      number(line$sigma),
      "on",
      count_text(line$df),
      "degrees of freedom"
    ),
    if (!is.null(f)) {
      p <- pf(f[[1L]], 1, line$df, lower.tail = FALSE)
      c(
        paste0(
          "R-squared:      ",
          number(x$r.squared),
          ", adjusted ",
          number(x$adj.r.squared)
        ),
        paste0(
          "F statistic:    ",
          number(f[[1L]]),
          " on 1 and ",
          count_text(line$df),
          " degrees of freedom, p-value ",
          format.pval(p, digits, na.form = "NaN")
        )
      )
    },
    likelihood_lines(fit, digits),
    if (length(x$correlation) == 4L) {
      paste("Correlation of the estimates:", number(x$correlation[2L]))
    }
  ))
  invisible(x)
}
