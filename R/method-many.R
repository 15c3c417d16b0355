#' Many fitted lines
#'
#' [slrmle_by()], [slrmle_cols()] and [slrmle_roll()] return this class: one fit
#' for each group, column or row, in 96 bytes each. There can be 2^31 - 1.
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
#' @return `as.data.frame()` and `tidy()`: the keys, then `n`, `intercept`,
#'   `slope`, `sigma2` (maximum likelihood), `loglik`, `intercept_se`,
#'   `slope_se`, `statistic` and `p_value` (of the slope's t test), `r_squared`
#'   and `status`. A key with one of those names gets the suffix `_key`.
#'   `coef()`: a matrix of intercepts and slopes. `[`: an `"slrmle_many"`. `[[`:
#'   an `"slrmle"` without rows. `as.list()`: a list of those, for `for` loops
#'   and purrr. `nobs()`, `sigma()`, `deviance()` and `df.residual()`: a vector.
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = c("cyl", "am"))
#' as.data.frame(fits)
#' coef(fits[1:2])
#' summary(fits[[list(cyl = 8, am = 0)]])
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
  fits <- open_many(x)
  line <- estimates_of(
    fits,
    c(estimate_columns, "df", "r_squared", "status"),
    TRUE
  )
  table <- c(
    line[estimate_columns],
    t_test(line$slope, line$slope_se, line$df),
    list(r_squared = line$r_squared, status = cpp_status_names()[line$status])
  )
  table$n <- as_count(table$n)
  keys <- as.list(fits$keys)
  clashes <- names(keys) %in% names(table)
  names(keys)[clashes] <- paste0(names(keys)[clashes], "_key")
  # A copy, so that setorder() on the table cannot reorder the fit's own keys.
  new_data_frame(c(cpp_duplicate(keys), table))
}

key_labels <- function(keys) {
  labels <- lapply(unname(keys), as.character)
  if (length(labels) == 1L) {
    labels[[1L]]
  } else {
    do.call(paste, c(labels, sep = ":"))
  }
}

#' @rdname slrmle_many
#' @export
coef.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_many(object)
  design <- fits$design
  coefficients <- cpp_statistics(fits, c("intercept", "slope"), TRUE, TRUE)
  dimnames(coefficients) <- list(
    if (fits$kind != "window") key_labels(fits$keys),
    c(
      "(Intercept)",
      if (has_predictor(design)) slope_name(design) else "slope"
    )
  )
  coefficients
}

#' @rdname slrmle_many
#' @export
length.slrmle_many <- function(x) {
  if (is.list(x)) summary_count(.subset2(x, "summary")) else length(unclass(x))
}

#' @export
names.slrmle_many <- function(x) {
  if (is.list(x) && !identical(.subset2(x, "kind"), "window")) {
    key_labels(open_many(x)$keys)
  }
}

#' @export
str.slrmle_many <- function(object, ...) {
  cat(" slrmle_many: ", many_title(open_many(object)), "\n", sep = "")
}

#' @export
summary.slrmle_many <- function(object, ...) summary(as.data.frame(object), ...)

#' @export
getCall.slrmle_many <- function(x, ...) .subset2(x, "call")

#' @export
formula.slrmle_many <- function(x, ...) .subset2(x, "design")$formula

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

statistic_by_key <- function(object, name) {
  setNames(estimates_of(open_many(object), name, TRUE)[[1L]], names(object))
}

#' @export
nobs.slrmle_many <- function(object, ...) statistic_by_key(object, "n")

#' @export
sigma.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  statistic_by_key(object, "sigma")
}

#' @export
deviance.slrmle_many <- function(object, ...) statistic_by_key(object, "rss")

#' @export
df.residual.slrmle_many <- function(object, ...) statistic_by_key(object, "df")
