# Evaluates an expression within each group, for slrmle_by().

# Each group's rows get the values that they would have as a table of their own.
evaluate_by_group <- function(expr, values, scope) {
  label <- label_of(expr)
  # A part that reads no column of the table, as mean(z), is evaluated once.
  fold <- function(part) {
    if (
      !is.call(part) ||
        function_name(part) %in% c("function", "~", "quote", "{")
    ) {
      return(part)
    }
    if (reads_any(part, scope$own)) {
      at <- which(vapply(as.list(part), is.call, NA))
      return(replace(part, at, lapply(as.list(part)[at], fold)))
    }
    value <- try_term(part, values, scope$env)
    if (is.null(value) || !is.atomic(value)) {
      return(part)
    }
    values[[label_of(part)]] <<- value
    as.symbol(label_of(part))
  }
  expr <- fold(expr)
  values <- values[names(values) %in% symbols_of(expr)]
  is_column <- vapply(values, NROW, 0) == scope$size
  columns <- without_lookups(expr, values, names(values)[is_column], scope)
  groups <- scope$groups()
  pieces <- lapply(groups, function(rows) {
    values[columns] <- lapply(values[columns], take_rows, rows)
    tryCatch(evaluate(expr, values, scope$env), error = identity)
  })
  failed <- vapply(pieces, inherits, NA, "error")
  if (all(failed)) {
    # The error is then the call's own, unless the table has no rows.
    return(explaining(
      if (length(groups)) {
        stop(pieces[[1L]])
      } else {
        evaluate(expr, values, scope$env)
      },
      function(error) blame_column(expr, scope, error)
    ))
  }
  if (any(failed)) {
    warn(
      "term",
      "`{label}` is missing in {count_of(sum(failed), 'group')}, where it ",
      "failed: {conditionMessage(pieces[failed][[1L]])}"
    )
  }
  pieces <- Map(scope$as_piece, pieces[!failed], groups[!failed], label)
  joined_pieces(pieces, groups[!failed], scope$size, label)
}

# One group's values of a term, as a vector.
term_piece <- function(value, rows, label) {
  value <- as_variable(value, label)
  if (!is.atomic(value) || is.null(value)) {
    abort_argument(label, "a vector of numbers", value)
  }
  check_one_column(value, label)
  check_same_rows(value, rows, c(label, "its group"))
  prototype <- prototype_of(value)
  if (!is.object(prototype)) {
    return(as.vector(unclass(value)))
  }
  `oldClass<-`(value, setdiff(oldClass(value), "AsIs"))
}

joined_pieces <- function(pieces, groups, size, label) {
  if (is.factor(pieces[[1L]])) {
    levels <- unique(lapply(pieces, levels))
    fullest <- levels[[which.max(lengths(levels))]]
    is_part <- function(own) identical(own, intersect(fullest, own))
    if (!all(vapply(levels, is_part, NA))) {
      abort(
        "term",
        "`{label}` has other levels in each group. ",
        "Give it the same `labels` in all."
      )
    }
    pieces <- lapply(pieces, factor, fullest)
  } else if (inherits(pieces[[1L]], "difftime")) {
    step <- function(piece) {
      as.double(.difftime(1, units(piece)), units = "secs")
    }
    finest <- pieces[[which.min(vapply(pieces, step, 0))]]
    pieces <- lapply(pieces, in_units_of, finest, c(label, label))
  }
  joined <- if (is.object(pieces[[1L]]) || any(vapply(pieces, is.object, NA))) {
    explaining(vctrs::list_unchop(unname(pieces)))
  } else {
    unlist(pieces, use.names = FALSE)
  }
  place <- rep(NA_integer_, size)
  place[unlist(groups, use.names = FALSE)] <- seq_along(joined)
  joined[place]
}
