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
#' @param i Numbers or a logical vector, which are positions; text, which is the
#'   only key as [as.character()] writes it; or a list with one vector for each
#'   key.
#' @param row.names,optional Not used.
#' @param n A whole number: how many fits to print.
#' @param digits A whole number from 1 to 15: the significant digits to show.
#' @param ... Not used.
#' @return `as.data.frame()` and `tidy()`: the keys, then `n`, `intercept`,
#'   `slope`, `sigma2` (maximum likelihood), `loglik`, `intercept_se`,
#'   `slope_se`, `statistic` and `p_value` (of the slope's t test), `r_squared`
#'   and `status`. A key with one of those names gets the suffix `_key`.
#'   `coef()`: a matrix of intercepts and slopes. `[`: an `"slrmle_many"`. `[[`:
#'   an `"slrmle"` without rows, and `as.list()` a list of them.
#' @examples
#' fits <- slrmle_by(mpg ~ wt, mtcars, by = c("cyl", "am"))
#' as.data.frame(fits)
#' coef(fits[1:2])
#' summary(fits[[list(cyl = 8, am = 0)]])
#' @name slrmle_many
NULL

# kind     "group", "column" or "window"
# summary  one column for each fit
# rows     a grouped fit's rows and their keys, or NULL
new_many <- function(kind, summary, keys, design, call, rows = NULL) {
  fit <- list(
    kind = kind, summary = summary, keys = keys, design = design,
    call = without_data(call), rows = rows, format = newest_format
  )
  if (!is.null(rows)) {
    fit$fingerprint <- cpp_fingerprint(frame_columns(rows$frame, design))
  }
  class(fit) <- "slrmle_many"
  fit
}

open_many <- function(fits) open_fit(fits, "slrmle_many", "x")

# A bad weight is a fault of the call, not of one fit. A summary shows whether
# there can be one, which spares clean data the scan.
check_weight_values <- function(weights, summary = NULL) {
  if (is.null(weights) || (!is.null(summary) && !anyNA(summary[3L, ]))) {
    return(invisible())
  }
  row <- cpp_first_invalid_row(list(NULL, NULL, weights, NULL))
  if (row > 0) {
    abort_weight(as.double(weights[row]), paste("row", count_text(row)))
  }
}

statistics_of <- function(fits, names, as_matrix = FALSE) {
  cpp_statistics(fits$summary, fits$design$shape, names, TRUE, as_matrix)
}

#' @rdname slrmle_many
#' @export
as.data.frame.slrmle_many <- function(x, row.names = NULL, optional = FALSE,
                                      ...) {
  fits <- open_many(x)
  table <- statistics_of(fits, c(
    "n", "intercept", "slope", "sigma2", "loglik", "intercept_se", "slope_se",
    "statistic", "df", "r_squared", "status"
  ))
  names(table)[names(table) == "df"] <- "p_value"
  table$p_value <- two_sided_p(table$statistic, table$p_value)
  table$n <- as_count(table$n)
  table$status <- statuses[table$status]
  keys <- as.list(fits$keys)
  clashes <- names(keys) %in% names(table)
  names(keys)[clashes] <- paste0(names(keys)[clashes], "_key")
  # A copy, so that setorder() on the table cannot reorder the fit's own keys.
  new_data_frame(c(cpp_duplicate(keys), table))
}

#' @rdname slrmle_many
#' @exportS3Method generics::tidy
tidy.slrmle_many <- function(x, ...) as_tidy(as.data.frame(x))

key_labels <- function(keys) {
  labels <- lapply(unname(keys), as.character)
  if (length(labels) == 1L) labels[[1L]] else do.call(paste, c(labels, sep = ":"))
}

#' @rdname slrmle_many
#' @export
coef.slrmle_many <- function(object, ...) {
  check_no_dots(...)
  fits <- open_many(object)
  design <- fits$design
  coefficients <- statistics_of(fits, c("intercept", "slope"), as_matrix = TRUE)
  dimnames(coefficients) <- list(
    if (fits$kind != "window") key_labels(fits$keys),
    c("(Intercept)", if (has_predictor(design)) rev(design$names)[1L] else "slope")
  )
  coefficients
}

#' @rdname slrmle_many
#' @export
length.slrmle_many <- function(x) ncol(.subset2(x, "summary"))

#' @export
names.slrmle_many <- function(x) {
  if (.subset2(x, "kind") != "window") key_labels(.subset2(x, "keys"))
}

positions_by_key <- function(i, keys) {
  if (is.factor(i) || is.character(i)) {
    at <- match(as.character(i), key_labels(keys))
    shown <- i
  } else {
    i <- if (is.list(i)) as.list(i) else list(i)
    is_valid <- length(i) == length(keys) && all(vapply(i, is.atomic, NA)) &&
      all(lengths(i) == length(i[[1L]])) &&
      (is.null(names(i)) || setequal(names(i), names(keys)))
    if (!is_valid) {
      abort_argument("i", paste("a list of the keys", ticked(names(keys))), i)
    }
    at <- match_keys(if (is.null(names(i))) i else i[names(keys)], keys)
    shown <- key_labels(i)
  }
  if (anyNA(at)) {
    abort("subscript", "No fit has the key ", quoted(shown[is.na(at)]), ".")
  }
  at
}

positions_of <- function(i, fits) {
  if (is.object(i) || !(is.numeric(i) || is.logical(i) || is.null(i))) {
    return(positions_by_key(i, fits$keys))
  }
  count <- ncol(fits$summary)
  at <- tryCatch(seq_len(count)[i], error = function(error) NA)
  if (anyNA(at)) {
    abort(
      "subscript", "`i` must be positions from 1 to ", count_text(count),
      ". Numbers are positions: give a key as text or in a list."
    )
  }
  at
}

#' @rdname slrmle_many
#' @export
`[.slrmle_many` <- function(x, i) {
  if (missing(i)) {
    return(x)
  }
  fits <- open_many(x)
  at <- positions_of(i, fits)
  keys <- new_data_frame(lapply(fits$keys, slice_key, at))
  new_many(
    fits$kind, fits$summary[, at, drop = FALSE], keys, fits$design, fits$call
  )
}

fit_at <- function(at, fits) {
  call <- call("[[", fits$call, at)
  cpp_fit_summary(fits$summary[, at], NA_real_, fits$design, call)
}

#' @rdname slrmle_many
#' @export
`[[.slrmle_many` <- function(x, i) {
  fits <- open_many(x)
  at <- positions_of(i, fits)
  if (length(at) != 1L) {
    abort("subscript", "`i` must pick one fit. Use `[` for several.")
  }
  fit_at(as.double(at), fits)
}

#' @rdname slrmle_many
#' @export
as.list.slrmle_many <- function(x, ...) {
  setNames(lapply(as.double(seq_along(x)), fit_at, open_many(x)), names(x))
}

#' @export
str.slrmle_many <- function(object, ...) {
  cat(" slrmle_many: ", many_title(open_many(object)), "\n", sep = "")
}

#' @export
summary.slrmle_many <- function(object, ...) summary(as.data.frame(object), ...)
