# Printing and summaries under an error model other than the default.

#' @export
print.slrmle_errors <- function(x, ...) {
  cat("Error model: ", errors_label(x), "\n", sep = "")
  invisible(x)
}

headed <- function(lines) {
  paste0(formatC(paste0(names(lines), ":"), width = -16L), unlist(lines))
}

error_lines <- function(fit, digits) {
  family <- error_model(fit)
  number <- function(value) format(value, digits = digits)
  values <- family$parameters(fit)
  is_given <- !names(values) %in% family$estimated(fit$design$errors)
  listed <- paste0(
    names(values),
    " = ",
    vapply(values, number, ""),
    ifelse(is_given, " (given)", "")
  )
  headed(c(
    if (length(values)) list(Parameters = toString(listed)),
    if (status_of(fit) == "ok") family$facts(fit, number)
  ))
}

error_summary <- function(object, fit, correlation) {
  line <- estimates_of(fit)
  family <- error_model(fit)
  df <- coefficient_df(line, fit$design)
  result <- c(
    list(
      call = fit$call,
      coefficients = coefficient_table(
        fit,
        standard_errors(line, fit$design),
        df
      ),
      df = setNames(df, fit$design$names),
      parameters = parameters_of(fit)
    ),
    family$statistics(fit),
    list(loglik = line$loglik, fit = object),
    if (correlation) list(correlation = cov2cor(vcov(object)))
  )
  class(result) <- "summary.slrmle_errors"
  result
}

# NULL for a field of summary.lm() would pass for an answer.
#' @export
`$.summary.slrmle_errors` <- function(x, name) {
  at <- pmatch(name, names(x))
  if (is.na(at) && name != "correlation") {
    abort(
      "model",
      "Under {errors_label(open_any(.subset2(x, 'fit'))$design$errors)} a ",
      "summary has no `{name}`. It has {ticked(setdiff(names(x), 'fit'))}."
    )
  }
  if (!is.na(at)) .subset2(x, at)
}

#' @export
vcov.summary.slrmle_errors <- function(object, ...) vcov(object$fit, ...)

#' @export
print.summary.slrmle_errors <- function(
  x,
  digits = max(3L, getOption("digits") - 3L),
  signif.stars = getOption("show.signif.stars"),
  ...
) {
  digits <- as_digits(digits)
  fit <- open_any(x$fit)
  writeLines(c("Call:", deparse(without_data(fit$call)), ""))
  writeLines(equation_lines(fit, digits))
  if (length(fit$coefficients)) {
    table <- x$coefficients
    is_normal <- isTRUE(all(x$df == Inf))
    if (is_normal) {
      colnames(table)[3:4] <- c("z value", "Pr(>|z|)")
    }
    cat("Coefficients:\n")
    print_coefficients(table, digits, signif.stars = signif.stars, ...)
    if (!is_normal) {
      df <- unique(vapply(x$df, format, "", digits = 3L, big.mark = ","))
      cat("t on", paste(df, collapse = " and "), "degrees of freedom\n")
    }
    cat("\n")
  }
  writeLines(c(
    headed(list(Model = error_model(fit)$title)),
    likelihood_lines(fit, digits),
    if (length(x$correlation) == 4L) {
      paste(
        "Correlation of the estimates:",
        format(x$correlation[2L], digits = digits)
      )
    }
  ))
  invisible(x)
}

# The columns of as.data.frame() for many fits. `slope_df` is not `df`, which is
# a parameter of t errors.
error_table <- function(fits) {
  family <- error_model(fits)
  named <- c("n", "intercept", "slope", "loglik", "intercept_se", "slope_se")
  line <- estimates_of(fits, c(named, "df", "status"), only_ok = TRUE)
  c(
    line[named[1:3]],
    family$parameters(fits),
    line[named[4:6]],
    t_test(line$slope, line$slope_se, line$df),
    list(slope_df = line$df),
    family$statistics(fits),
    list(status = cpp_status_names()[line$status])
  )
}

abort_one_at_a_time <- function(fits, what, remedy) {
  abort(
    "model",
    "Under {errors_label(fits$design$errors)}, {what} is for one fit at a ",
    "time. {remedy}"
  )
}
