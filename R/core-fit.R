# What a fit stores. Saved fits must open in every later version: see "Saved
# fits" in CONTRIBUTING.md.

newest_format <- 2L

# summary      the twelve numbers of its rows
# size         how many rows there were, dropped ones included
# kept         its rows, as an input has them, or NULL
# fingerprint  of those rows, to notice a change in place
# residuals    this namespace, so that reading a saved fit loads it. lm's
#              methods would otherwise find no residuals and sum them to 0.
#              Should they run all the same, they stop at what stands here.
#
# The first four, and the class, are filled in from the estimates. A fit may
# also have `asked` (for lm's x or y), `assigned` (a list of the user's own
# fields) and `first_coefficients` (from before others were assigned).
blank_fit <- structure(
  list(
    coefficients = NULL,
    sigma2 = NULL,
    rank = NULL,
    df.residual = NULL,
    call = NULL,
    summary = NULL,
    size = NA_real_,
    design = plain_design,
    kept = NULL,
    fingerprint = NA_real_,
    format = newest_format,
    residuals = topenv()
  ),
  class = "slrmle"
)

new_fit <- function(summary, design, call, ...) {
  cpp_new_fit(
    blank_fit,
    list(summary = summary, design = design, call = call, ...)
  )
}

# `summary` has a column for each fit, and the partition's `keys` a row.
new_many <- function(summary, design, call, partition, ...) {
  fits <- list(
    kind = partition$kind,
    summary = summary,
    keys = partition$keys,
    design = design,
    call = without_data(call),
    format = newest_format,
    ...
  )
  seal_many(fits)
}

# `for` and purrr would run through the fields of a list, whatever its class. So
# the fields ride on a function, which they refuse. Its environment also makes
# R load the package when it reads a saved fit.
seal_many <- function(fits) {
  `attributes<-`(blank_many, list(fields = fits, class = "slrmle_many"))
}

blank_many <- as.function(list(quote(abort_called())))

abort_called <- function() {
  abort("subscript", "These are fits, not a function. Take one with `[[`.")
}

# `solution` is what an iterative error model found: see solution_of().
new_solved_fit <- function(summary, solution, fields) {
  blank <- c(unclass(blank_fit), list(solution = solution))
  class(blank) <- "slrmle"
  cpp_new_fit(blank, c(fields, list(summary = summary)))
}

# For code that assumes least squares, which is all code unless it says
# otherwise by calling open_any().
open_fit <- function(fit, class = "slrmle", name = "fit") {
  fit <- open_any(fit, class, name)
  if (!is.null(fit$design$errors)) {
    abort_least_squares(fit)
  }
  fit
}

abort_least_squares <- function(fit, what = NULL) {
  if (is.null(what)) {
    caller <- user_call()[[1L]]
    is_named <- is.symbol(caller) && grepl("^[a-zA-Z]", as.character(caller))
    what <- if (is_named) paste0("`", caller, "()`") else "This"
  }
  abort(
    "model",
    "{what} rests on least squares, and this fit has ",
    "{errors_label(fit$design$errors)}. ?errors_normal lists what works for ",
    "it. For the least-squares answer, fit again without `errors`."
  )
}

# Returns the plain list, whose `$` needs no dispatch, in the newest format.
open_any <- function(fit, class = "slrmle", name = "fit") {
  is_fit <- is.list(fit) && (!is.object(fit) || inherits(fit, class))
  format <- if (is_fit) .subset2(fit, "format")
  if (identical(format, newest_format)) {
    return(unclass(fit))
  }
  if (!is_plain_number(format)) {
    abort_argument(name, paste0("a fit of class \"", class, "\""), fit)
  }
  if (format > newest_format) {
    abort(
      "format",
      "This fit was saved in format {format} by a newer version of slrmle. ",
      "Update the package to open it."
    )
  }
  from_format_1(unclass(fit))
}

from_format_1 <- function(fit) {
  names(fit)[names(fit) == "rows"] <- "kept"
  fit$format <- newest_format
  fit
}

# Format 1 was the list itself.
fields_of <- function(fits) {
  is_sealed <- is.function(fits) && inherits(fits, "slrmle_many")
  if (is_sealed) attr(fits, "fields") else fits
}

open_many <- function(fits) open_fit(open_any_many(fits), "slrmle_many", "x")

open_any_many <- function(fits) {
  fits <- open_any(fields_of(fits), "slrmle_many", "x")
  for (name in names(fits$keys)) {
    check_readable(.subset2(fits$keys, name), name)
  }
  fits
}
