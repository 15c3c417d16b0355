#' Many fitted lines
#'
#' [slrmle_by()], [slrmle_cols()] and [slrmle_roll()] return this class: one fit
#' for each group, column or row. There can be 2^31 - 1. The object is not a
#' list: `lapply()` gives the fits, and `for` and purrr need `as.list()` first.
#'
#' A fit that cannot be made is a row of `NA`, and disturbs no other. Its
#' `status` says why: `"no complete rows"`, `"one row"`, `"constant x"`,
#' `"too few rows"` (for `min_obs`), `"infinite value"` or `"out of range"`.
#' Otherwise it is `"ok"`. An exact fit is `"ok"`, with a variance of 0.
#'
#' @param x,object An `"slrmle_many"`.
#' @param i Numbers or a logical vector, which are positions; or keys, as text
#'   (joined by `:` if there are several) or as a list with one vector for each.
#' @param row.names,optional Not used.
#' @param n A whole number: how many fits to print.
#' @param digits A whole number from 1 to 15: the significant digits to show.
#' @param ... Not used.
#' @return `as.data.frame()`: the keys, then `n`, `intercept`,
#'   `slope`, `sigma2` (maximum likelihood), `loglik`, `intercept_se`,
#'   `slope_se`, `statistic` and `p_value` (of the slope's t test), `r_squared`
#'   and `status`. A key with one of those names gets the suffix `_key`.
#'   `coef()`: a matrix of intercepts and slopes. `[`: an `"slrmle_many"`. `[[`:
#'   an `"slrmle"` without rows. `as.list()`: a list of those. `nobs()`,
#'   `sigma()`, `deviance()` and `df.residual()`: a vector.
#' @seealso [confint.slrmle_many()], [predict.slrmle_many()],
#'   [tidy.slrmle_many()], [anova.slrmle_many()] and [plot.slrmle_many()].
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = c("cyl", "am"))
#' as.data.frame(fits)
#' coef(fits[1:2])
#' summary(fits[[list(cyl = 8, am = 0)]])
#' @section Error models:
#' Under another [error model][errors_normal], the table has that model's
#' parameters in place of `sigma2`. In place of `r_squared` it has `slope_df`,
#' the degrees of freedom of the slope's test, and any further results of
#' `summary()`. `status` may also be `"exact line"`, `"no maximum"`, `"unusable
#' errors"`, `"tied times"` or `"all censored"`. Prediction intervals and
#' intervals for the model's parameters are for one fit at a time.
#' @name slrmle_many
NULL

estimate_columns <- c(
  "n",
  "intercept",
  "slope",
  "sigma2",
  "loglik",
  "intercept_se",
  "slope_se"
)

#' @rdname slrmle_many
#' @export
as.data.frame.slrmle_many <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...
) {
  fits <- open_any_many(x)
  table <- if (is.null(fits$design$errors)) {
    plain_table(fits)
  } else {
    error_table(fits)
  }
  table$n <- as_count(table$n)
  keys <- as.list(keys_of(fits))
  names(keys) <- unclashed(names(keys), names(table))
  # A copy, so that setorder() on the table cannot reorder the fit's own keys.
  new_data_frame(c(cpp_duplicate(keys), table))
}

plain_table <- function(fits) {
  line <- estimates_of(
    fits,
    c(estimate_columns, "df", "r_squared", "status"),
    TRUE
  )
  c(
    line[estimate_columns],
    t_test(line$slope, line$slope_se, line$df),
    list(r_squared = line$r_squared, status = cpp_status_names()[line$status])
  )
}

# Windows are known by their rows, and spelling out a million dates is slow.
fit_labels <- function(fits) if (fits$kind != "window") key_labels(fits$keys)

coefficient_columns <- function(design) {
  c("(Intercept)", if (has_predictor(design)) slope_name(design) else "slope")
}

#' @rdname slrmle_many
#' @export
coef.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_any_many(object)
  coefficients <- cpp_coefficients(fits)
  dimnames(coefficients) <-
    list(fit_labels(fits), coefficient_columns(fits$design))
  coefficients
}

#' @rdname slrmle_many
#' @export
length.slrmle_many <- function(x) {
  # Error messages give lengths, so this must serve a damaged fit too.
  fits <- unclass(fields_of(x))
  if (is.list(fits)) fit_count(fits) else length(fits)
}

#' @export
names.slrmle_many <- function(x) {
  if (is.list(fields_of(x))) fit_labels(open_any_many(x))
}

#' @export
c.slrmle_many <- function(...) abort_joined()

#' @export
rbind.slrmle_many <- function(...) abort_joined()

#' @export
cbind.slrmle_many <- function(...) abort_joined()

abort_joined <- function() {
  abort(
    "argument",
    "Many fits cannot be joined so. Merge them by key with slrmle_combine(), ",
    "or join their tables from as.data.frame(), or their lists from as.list()."
  )
}

#' @export
all.equal.slrmle_many <- function(target, current, ...) {
  if (!inherits(current, "slrmle_many")) {
    return("`current` is not an \"slrmle_many\"")
  }
  all.equal(open_any_many(target), open_any_many(current), ...)
}

#' @export
str.slrmle_many <- function(object, ...) {
  cat(" slrmle_many: ", many_title(open_any_many(object)), "\n", sep = "")
}

#' @export
format.slrmle_many <- function(x, ...) many_title(open_any_many(x))

#' @export
is.na.slrmle_many <- function(x) {
  fits <- open_any_many(x)
  setNames(status_of(fits) != "ok", fit_labels(fits))
}

#' @export
rep.slrmle_many <- function(x, ...) x[rep(seq_along(x), ...)]

#' @export
with.slrmle_many <- function(data, expr, ...) {
  eval(substitute(expr), as.data.frame(data), parent.frame())
}

#' @export
`[<-.slrmle_many` <- function(x, ..., value) {
  abort(
    "subscript",
    "Many fits cannot be changed. Change as.data.frame() or as.list() of them."
  )
}

#' @export
`[[<-.slrmle_many` <- `[<-.slrmle_many`

#' @export
`$<-.slrmle_many` <- function(x, name, value) `[<-.slrmle_many`(x)

#' @export
summary.slrmle_many <- function(object, ...) summary(as.data.frame(object), ...)

#' @export
getCall.slrmle_many <- function(x, ...) open_any_many(x)$call

#' @export
formula.slrmle_many <- function(x, ...) open_any_many(x)$design$formula

#' @export
`names<-.slrmle_many` <- function(x, value) {
  if (!is.null(value)) {
    abort("argument", "The names are the fits' keys. Change them in the data.")
  }
  x
}

# NULL for a field of lm would sum to a silent 0.
#' @export
`$.slrmle_many` <- function(x, name) {
  readers <- list(
    coefficients = coef,
    residuals = residuals,
    fitted.values = fitted,
    df.residual = df.residual,
    call = getCall
  )
  at <- pmatch(name, names(readers))
  if (is.na(at)) {
    abort(
      "subscript",
      "Many fits have no field `{name}`. Take a column of as.data.frame(), or ",
      "one fit with `[[`."
    )
  }
  readers[[at]](x)
}

statistic_by_key <- function(fits, name) {
  setNames(estimates_of(fits, name, TRUE)[[1L]], fit_labels(fits))
}

#' @export
nobs.slrmle_many <- function(object, ...) {
  statistic_by_key(open_any_many(object), "n")
}

#' @export
sigma.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_any_many(object)
  if (is.null(fits$design$errors)) {
    return(statistic_by_key(fits, "sigma"))
  }
  setNames(sigma_of(fits, "unbiased"), fit_labels(fits))
}

#' @export
deviance.slrmle_many <- function(object, ...) {
  fits <- open_likelihoods(object)
  chi_square <- chi_square_of(fits)
  if (!is.null(chi_square)) {
    return(setNames(chi_square, fit_labels(fits)))
  }
  statistic_by_key(open_many(fits), "rss")
}

#' @export
df.residual.slrmle_many <- function(object, ...) {
  fits <- open_any_many(object)
  df <- statistic_by_key(fits, "df")
  # As for one fit, known errors have those of their chi-square.
  at <- which(df == Inf)
  if (length(at)) {
    df[at] <- (estimate_of(fits, "n") - estimate_of(fits, "rank"))[at]
  }
  df
}
