#' Print a fitted line
#'
#' Shows the line as an equation, both variances, the log-likelihood, and the
#' rows used and dropped. Where x is a date or lies far from zero, the equation
#' is written about a round value near the data; [coef()] always gives the
#' intercept at zero.
#'
#' @param x An `"slrmle"` fit.
#' @param digits A whole number from 1 to 15: the significant digits to show.
#' @param ... Not used.
#' @return `x`, invisibly.
#' @examples
#' print(slrmle(dist ~ speed, cars), digits = 3)
#' @export
print.slrmle <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  digits <- as_digits(digits)
  fit <- open_any(x)
  writeLines(c(
    title_of(fit),
    "",
    equation_lines(fit, digits),
    likelihood_lines(fit, digits),
    if (status_of(fit) != "ok") paste("Not fitted:    ", status_of(fit))
  ))
  invisible(x)
}

title_of <- function(fit) {
  family <- error_model(fit)
  has_weights <- is_weighted(fit$design) && !isFALSE(family$takes_weights)
  paste0(
    if (has_weights) "Weighted straight" else "Straight",
    " line fitted by maximum likelihood",
    if (!is.null(family$title)) paste(", with", family$title)
  )
}

as_digits <- function(digits) {
  digits <- digits %||% max(3L, getOption("digits") - 3L)
  check_count(digits, "digits")
  min(digits, 15L)
}

rows_text <- function(fit) {
  used <- estimate_of(fit, "n")
  dropped <- fit$size - used + length(fit$kept$removed)
  paste0(
    count_text(used),
    " used",
    if (!is.na(dropped)) paste0(", ", count_text(dropped), " dropped"),
    if (isTRUE(dropped > 0)) {
      paste0(" (missing", if (is_weighted(fit$design)) " or zero weight", ")")
    }
  )
}

likelihood_lines <- function(fit, digits) {
  line <- estimates_of(fit)
  number <- function(value, ...) format(value, digits = digits, ...)
  c(
    if (!is.null(fit$design$errors)) {
      error_lines(fit, digits)
    } else {
      paste0(
        "Variance:       ",
        number(line$sigma2),
        " maximum likelihood, ",
        number(line$sigma^2),
        " unbiased"
      )
    },
    paste0(
      "Log-likelihood: ",
      number(round(line$loglik, 2L), nsmall = 2L),
      " (df = ",
      parameter_count(fit),
      ")"
    ),
    paste0("Rows:           ", rows_text(fit))
  )
}
