# Picks fits out of an "slrmle_many" by position or key.

positions_by_key <- function(i, keys) {
  if ((is.factor(i) || is.character(i)) && length(keys) > 1L) {
    at <- match(as.character(i), key_labels(keys))
    shown <- i
  } else {
    i <- if (is.list(i)) as.list(i) else list(i)
    is_valid <- length(i) == length(keys) &&
      all(vapply(i, is.atomic, NA)) &&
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
  count <- summary_count(fits$summary)
  at <- tryCatch(seq_len(count)[i], error = function(error) NA)
  if (anyNA(at)) {
    abort(
      "subscript",
      "`i` must be positions from 1 to {count_text(count)}. Numbers are ",
      "positions: give a key as text or in a list."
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
  fits$keys <- new_data_frame(lapply(fits$keys, slice_key, at))
  new_many(fits$summary[, at, drop = FALSE], fits$design, fits$call, fits)
}

fit_at <- function(at, fits) {
  call <- call("[[", fits$call, at)
  new_fit(fits$summary[, at], fits$design, call)
}

#' @rdname slrmle_many
#' @export
`[[.slrmle_many` <- function(x, i, ...) {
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
