# Reads each of a model's expressions from its data. A `scope` holds `data`, the
# environment behind it, the `values` of every symbol read, the `size` of a
# column, and for fits by group a function that lists the `groups`' rows.

# list(value, columns, is_pooled, replay): see new_design() and replay_of().
read_term <- function(expr, scope, value = NULL) {
  term <- list(value = value, columns = NULL, is_pooled = FALSE, replay = expr)
  if (is.symbol(expr)) {
    term$columns <- as.character(expr)
    term["value"] <- list(
      scope$values[[term$columns]] %||% evaluate_in(expr, scope)
    )
    return(term)
  }
  values <- scope$values[names(scope$values) %in% symbols_of(expr)]
  is_own <- names(values) %in% scope$own
  is_column <- is_own
  # In a table of one row, a constant cannot be told from a column by its size.
  if (!all(is_own) && (scope$size != 1L || is.null(scope$own))) {
    is_column <- is_own | vapply(values, NROW, 0) == scope$size
  }
  columns <- names(values)[is_column]
  env <- scope$env
  is_known <- length(columns) == 0L ||
    is_elementwise(expr, values, columns, env)
  is_grouped <- !is_known && any(is_own) && !is.null(scope$groups)
  if (!is_grouped) {
    value <- value %||% evaluate_in(expr, scope)
  }
  term[c("value", "columns")] <- list(value, columns)
  if (is_known) {
    return(term)
  }
  if (length(columns) > 1L && !all(columns %in% scope$own)) {
    columns <- without_trace(without_lookups(
      expr,
      values,
      columns,
      scope,
      value
    ))
    term$columns <- columns
  }
  if (is_grouped) {
    term$value <- evaluate_by_group(expr, values, columns, scope)
  }
  without_trace({
    together <- as_variable(term$value)
    if (!is_row_wise(expr, values, columns, env, together)) {
      term$is_pooled <- TRUE
      term["replay"] <- list(
        if (!is_grouped) replay_of(expr, value, values, columns, env)
      )
    }
  })
  term
}

evaluate_in <- function(expr, scope) {
  explaining(
    evaluate(expr, c(scope$values, scope$data), scope$env),
    function() blame_column(expr, scope)
  )
}

# R's own errors name neither a column that was read as text nor what the table
# holds in place of one that is absent.
blame_column <- function(expr, scope) {
  read <- symbols_of(expr)
  absent <- setdiff(read, names(scope$values))
  if (length(absent) && !is.null(scope$data)) {
    abort(
      "formula",
      "`data` has no column `{absent[1L]}`. Its columns are ",
      "{quoted(names(scope$data), 8L)}. If they were misread, check the ",
      "file's separator and header row."
    )
  }
  for (name in names(Filter(is_categorical, scope$values[read]))) {
    text <- as.character(unique(scope$values[[name]]))
    if (any(looks_numeric(text))) {
      abort_text(text, name)
    }
  }
}

# A value from outside the table may have its size by chance, as `cars` can in
# x - mean(cars$speed). It is a constant if single rows need it whole.
without_lookups <- function(expr, values, columns, scope, value) {
  together <- as_variable(value %||% try_term(expr, values, scope$env))
  outside <- setdiff(columns, scope$own)
  for (whole in unique(c(list(outside), outside))) {
    rest <- setdiff(columns, whole)
    if (length(rest) && is_row_wise(expr, values, rest, scope$env, together)) {
      return(rest)
    }
  }
  columns
}

# Each group's rows get the values that they would have as a table of their own.
evaluate_by_group <- function(expr, values, columns, scope) {
  label <- label_of(expr)
  # A part that reads no column of the table, as mean(z), is evaluated once.
  fold <- function(part) {
    read <- symbols_of(part)
    if (!is.call(part) || all(intersect(read, columns) %in% scope$own)) {
      return(part)
    }
    if (any(read %in% scope$own)) {
      at <- which(vapply(as.list(part), is.call, NA))
      return(replace(part, at, lapply(as.list(part)[at], fold)))
    }
    name <- label_of(part)
    values[[name]] <<- evaluate_in(part, scope)
    columns <<- c(columns, name[NROW(values[[name]]) == scope$size])
    as.symbol(name)
  }
  expr <- fold(expr)
  columns <- intersect(columns, symbols_of(expr))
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
      function() blame_column(expr, scope)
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
