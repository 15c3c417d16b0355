#' Summarise a fit
#'
#' Gives the fields of [summary.lm()], and `sigma2`, the maximum likelihood
#' variance. It takes the same time at any number of rows: `$residuals`,
#' `$weights`, `$na.action` and `$terms` are computed when read or printed.
#'
#' Under another [error model][errors_normal] the fields are `call`,
#' `coefficients`, `df` (one for each coefficient), `parameters` and `loglik`.
#' Known errors add `chi_square`, `reduced_chi_square` and `chi_square_p_value`,
#' and censoring `n_below` and `n_above`. To read any other is an error.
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
  fit <- open_any(object)
  if (!is.null(fit$design$errors)) {
    return(error_summary(object, fit, correlation))
  }
  line <- estimates_of(fit)
  aliased <- is.na(fit$coefficients)
  has_slope <- !is.na(line$slope)
  table <- coefficient_table(fit, standard_errors(line, fit$design), line$df)
  # Scripts take these by position, so they stand in lm()'s order, with NULL for
  # those that are computed when read.
  result <- c(
    list(call = fit$call, terms = NULL),
    if (is_weighted(fit$design)) list(weights = NULL),
    list(
      residuals = NULL,
      coefficients = table[!aliased, , drop = FALSE],
      aliased = aliased,
      sigma = line$sigma,
      df = as_count(c(line$rank, line$df, length(aliased))),
      r.squared = line$r_squared,
      adj.r.squared = 1 -
        (1 - line$r_squared) * if (has_slope) 1 + 1 / line$df else 1
    ),
    if (has_slope) {
      f <- slope_f_test(line)$statistic
      list(fstatistic = c(value = f, numdf = 1, dendf = line$df))
    },
    list(
      cov.unscaled = covariance_of(fit, 1),
      sigma2 = line$sigma2,
      fit = object
    )
  )
  if (correlation) {
    result$correlation <- cov2cor(result$cov.unscaled)
  }
  class(result) <- c("summary.slrmle", if (inherits(object, "lm")) "summary.lm")
  result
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
`[.summary.slrmle` <- function(x, i, ...) read_fields(x, i)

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
  sizes <- abs(table[, c("Estimate", "Std. Error")])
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
  line <- estimates_of(fit)
  number <- function(value) format(value, digits = digits)
  writeLines(c("Call:", deparse(without_data(fit$call)), ""))
  writeLines(equation_lines(fit, digits))
  if (!is.null(fit$kept)) {
    print_residual_spread(fit, digits)
  }
  if (length(fit$coefficients)) {
    cat("Coefficients:\n")
    table <- coefficient_table(fit, standard_errors(line, fit$design), line$df)
    print_coefficients(table, digits, signif.stars = signif.stars, ...)
    cat("\n")
  }
  f <- slope_f_test(line)
  df <- paste(count_text(line$df), "degrees of freedom")
  writeLines(c(
    paste("Residual SD:   ", number(line$sigma), "on", df),
    if (!is.na(line$slope)) {
      r_squared <- c(number(x$r.squared), number(x$adj.r.squared))
      p_value <- format.pval(f$p_value, digits, na.form = "NaN")
      c(
        paste("R-squared:     ", paste(r_squared, collapse = ", adjusted ")),
        paste(
          "F statistic:   ",
          number(f$statistic),
          "on 1 and",
          paste0(df, ", p-value"),
          p_value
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
