# Picks fits out of an "slrmle_many" by position or key.

positions_by_key <- function(i, keys) {
  if ((is.factor(i) || is.character(i)) && length(keys) > 1L) {
    at <- match_labels(as.character(i), keys)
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
    wanted <- if (is.null(names(i))) i else i[names(keys)]
    near <- near_keys(wanted[[1L]], keys)
    at <- near$at[match_keys(wanted, near$keys)]
    shown <- key_labels(i)
  }
  if (anyNA(at)) {
    abort("subscript", "No fit has the key ", quoted(shown[is.na(at)]), ".")
  }
  at
}

# The fits whose first key is among `values`. Joining or hashing several keys
# for every fit would take far longer.
near_keys <- function(values, keys) {
  if (length(keys) == 1L) {
    return(list(at = seq_len(nrow(keys)), keys = keys))
  }
  pair <- comparable_keys(values, keys[[1L]], names(keys)[1L])
  at <- which(vctrs::vec_in(pair[[2L]], pair[[1L]]))
  list(at = at, keys = lapply(keys, slice_key, at))
}

# A key can itself hold a colon, so a label that is not found near is sought
# among all.
match_labels <- function(labels, keys) {
  near <- near_keys(sub(":.*", "", labels), keys)
  at <- near$at[match(labels, key_labels(near$keys))]
  if (anyNA(at)) match(labels, key_labels(keys)) else at
}

positions_of <- function(i, fits) {
  if (is.object(i) || !(is.numeric(i) || is.logical(i) || is.null(i))) {
    return(positions_by_key(i, keys_of(fits)))
  }
  count <- fit_count(fits)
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
  fits <- open_any_many(x)
  at <- positions_of(i, fits)
  picked <- picked_fits(fits, at)
  fits$keys <- keys_of(fits, at)
  new_many(
    picked$summary,
    fits$design,
    fits$call,
    fits,
    discounts = picked$discounts,
    solution = solution_at(fits, at)
  )
}

solution_at <- function(fits, at) {
  if (!is.null(fits$solution)) {
    lapply(fits$solution, function(records) records[, at, drop = FALSE])
  }
}

single_fits <- function(fits, at) {
  if (is_discounted(fits)) {
    abort(
      "model",
      "A window with a `halflife` is not an ordinary fit. Take it with `[`, ",
      "and use as.data.frame(), confint() or predict()."
    )
  }
  summary <- picked_fits(fits, at)$summary
  lapply(seq_along(at), function(i) {
    call <- call("[[", fits$call, as.double(at[i]))
    if (is.null(fits$solution)) {
      return(new_fit(summary[, i], fits$design, call))
    }
    fields <- list(design = fits$design, call = call)
    new_solved_fit(summary[, i], solution_at(fits, at[i]), fields)
  })
}

#' @rdname slrmle_many
#' @export
`[[.slrmle_many` <- function(x, i, ...) {
  fits <- open_any_many(x)
  at <- positions_of(i, fits)
  if (length(at) != 1L) {
    abort("subscript", "`i` must pick one fit. Use `[` for several.")
  }
  single_fits(fits, at)[[1L]]
}

#' @rdname slrmle_many
#' @export
as.list.slrmle_many <- function(x, ...) {
  setNames(single_fits(open_any_many(x), seq_along(x)), names(x))
}
