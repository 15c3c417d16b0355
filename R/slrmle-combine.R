#' Combine fits of disjoint rows
#'
#' Merges fits of separate pieces of one data set into the fit of all its rows,
#' in any order. A piece may have one row, a constant x or no complete rows: the
#' warning that its own fit gave does not apply to the whole.
#'
#' The pieces must have one model: the same terms, constants, kinds of column
#' and factor levels, and all weighted or none. A term whose meaning depends on
#' the piece, such as `scale(x)`, is an error. A row that is in two pieces
#' counts twice, which cannot be detected.
#'
#' @param ... `"slrmle"` fits, or results of [slrmle_by()], which merge by key,
#'   or of [slrmle_cols()] with the same columns; or one list of them. `NULL` is
#'   passed over, so a running total can start from it.
#' @param by A character vector: the keys to keep, so that finer groups roll up
#'   into coarser ones. `NULL` keeps all, and `character()` gives one line.
#' @return A fit of the same class, without rows.
#' @examples
#' pieces <- lapply(split(cars, 1:5), function(rows) {
#'   slrmle(dist ~ speed, rows, model = FALSE)
#' })
#' slrmle_combine(pieces)
#'
#' fine <- slrmle_by(mpg ~ wt, mtcars, by = c("cyl", "am"))
#' slrmle_combine(fine, by = "am")
#' @export
slrmle_combine <- function(..., by = NULL) {
  pieces <- list(...)
  if (
    length(pieces) == 1L && is.list(pieces[[1L]]) && !is.object(pieces[[1L]])
  ) {
    pieces <- pieces[[1L]]
  }
  pieces <- pieces[!vapply(pieces, is.null, NA)]
  if (length(pieces) == 0L) {
    abort("argument", "Give the fits to combine, or one list of them.")
  }
  class <- if (inherits(pieces[[1L]], "slrmle_many")) {
    "slrmle_many"
  } else {
    "slrmle"
  }
  pieces <- Map(open_piece, unname(pieces), class, seq_along(pieces))
  check_combinable(pieces, class, by)
  design <- common_design(pieces)
  call <- call(
    "slrmle_combine",
    as.symbol(paste0("<", count_of(length(pieces), "fit"), ">"))
  )
  summary <- unlist(lapply(pieces, `[[`, "summary"), use.names = FALSE)
  if (class == "slrmle_many" && !identical(by, character())) {
    return(combine_many(pieces, summary, design, call, by))
  }
  size <- sum(vapply(
    pieces,
    function(fit) (fit$size %||% NA) + length(fit$kept$removed),
    0
  ))
  counts <- vapply(pieces, fit_count, 0)
  merged <- merge_summaries(summary, rep(1L, sum(counts)))
  fit <- new_fit(merged, design, call, size = size)
  report_degeneracy(fit, allow_empty = TRUE)
  fit
}

open_piece <- function(piece, class, position) {
  if (!inherits(piece, class)) {
    expected <- paste0("a fit of class \"", class, "\"")
    abort_argument(paste0("..", position), expected, piece)
  }
  fit <- if (class == "slrmle") open_any(piece) else open_any_many(piece)
  check_summaries_suffice(fit$design$errors, "Combined fits")
  if (
    class == "slrmle" &&
      used_count(fit) > 0 &&
      identical(summary_field(fit$summary, "weight"), 0)
  ) {
    abort(
      "rows",
      "Fit {position} is a window below `min_obs`, which keeps only its ",
      "count. Roll again with `min_obs = 1`."
    )
  }
  fit
}

# What must agree between pieces. A piece of no rows says nothing of the kinds
# of its columns.
model_traits <- function(design, has_rows) {
  scale_of <- function(prototype) {
    kind <- sub("logical", "numeric", kind_of(prototype))
    list(kind, attr(prototype, "units"), levels(prototype))
  }
  used <- c(1L, design$predictors, design$offsets)
  c(
    list(
      terms = vapply(
        frame_expressions(design, "variables")[used],
        label_of,
        ""
      ),
      "error models" = design$errors[c("model", "setting")],
      intercepts = has_intercept(design),
      constants = design$constants,
      "use of weights" = is_weighted(design)
    ),
    if (has_rows) {
      list(
        "factor levels" = design$coding[c("levels", "values")],
        "kinds of column" = lapply(
          c(design$variables[used], design$inputs, design$columns),
          scale_of
        )
      )
    }
  )
}

# Fits made by one function differ in nothing else.
without_environments <- function(design) {
  attr(design$formula, ".Environment") <- NULL
  if (!is.null(design$terms)) {
    attr(design$terms, ".Environment") <- NULL
  }
  design
}

common_design <- function(pieces) {
  has_rows <- vapply(pieces, function(fit) any(used_count(fit) > 0), NA)
  first <- c(which(has_rows), 1L)[1L]
  design <- pieces[[first]]$design
  expected <- model_traits(design, TRUE)
  seen <- without_environments(design)
  for (i in seq_along(pieces)) {
    own <- pieces[[i]]$design
    check_not_pooled(own$pooled, "each piece's rows or all rows")
    bare <- without_environments(own)
    if (!identical(bare, seen)) {
      seen <- if (has_rows[i]) bare else seen
      traits <- model_traits(own, has_rows[i])
      agrees <- mapply(
        function(a, b) {
          isTRUE(all.equal(a, b, tolerance = 0))
        },
        traits,
        expected[names(traits)]
      )
      if (!all(agrees)) {
        abort(
          "model",
          "Fits {first} and {i} differ in their {names(traits)[!agrees][1L]}. ",
          "Fit every piece with one formula, on columns of the same types and ",
          "levels."
        )
      }
      design <- with_whole_columns(design, own$shape)
      # Pieces may have their own SDs, and then none speaks for a new row.
      sources <- c("expressions", "fixed", "constants")
      if (!identical(own$errors[sources], design$errors[sources])) {
        design$errors[c("fixed", "inputs")] <- list(list())
      }
    }
  }
  detached_design(design)
}

check_combinable <- function(pieces, class, by) {
  if (class == "slrmle") {
    if (length(by)) {
      abort(
        "argument",
        "`by` names keys, and these fits have none. Leave it out, or fit the ",
        "pieces with slrmle_by()."
      )
    }
    return(invisible())
  }
  first <- pieces[[1L]]
  is_alike <- function(fit) {
    fit$kind == first$kind &&
      (!is.null(by) || identical(names(fit$keys), names(first$keys))) &&
      (fit$kind == "group" || identical(fit$keys, first$keys))
  }
  if (first$kind == "window" || !all(vapply(pieces, is_alike, NA))) {
    abort(
      "model",
      "Only fits by the same keys, or of the same columns, can be combined. ",
      "Rolling windows cannot. If fits share some keys, name those in `by`."
    )
  }
  keys <- Reduce(intersect, lapply(pieces, function(fit) names(fit$keys)))
  if (
    !is.null(by) &&
      (!is.character(by) || anyDuplicated(by) || !all(by %in% keys))
  ) {
    abort_argument("by", paste("among the fits' keys,", quoted(keys)), by)
  }
}

combine_many <- function(pieces, summary, design, call, by) {
  keys <- lapply(pieces, function(fit) fit$keys[by %||% TRUE])
  if (pieces[[1L]]$kind == "column" && is.null(by)) {
    count <- nrow(keys[[1L]])
    merged <- merge_summaries(summary, rep(seq_len(count), length(keys)), count)
    return(new_many(merged, design, call, pieces[[1L]]))
  }
  keys <- tryCatch(do.call(vctrs::vec_rbind, keys), error = function(error) {
    abort("type", "The fits' keys differ in type: ", conditionMessage(error))
  })
  merge_by_key(summary, keys, design, call)
}
