# Turns key columns into a grouping: list(keys, codes, first, last_slot,
# fit_of_slot, fits), which src/keys.h explains. `keys` has one sorted row for
# each fit.

# Keeps the class and the storage type, whichever package defines them.
slice_key <- function(key, at) {
  kept <- attributes(key)
  kept$names <- NULL
  `attributes<-`(.subset(key, at), kept)
}

direct_grouping <- function(key) {
  grouping <- cpp_direct_grouping(key)
  if (!is.null(grouping)) {
    storage.mode(grouping$keys) <- typeof(key)
    attributes(grouping$keys) <- attributes(slice_key(key, 0L))
  }
  grouping
}

# Rows with the same bits are gathered in C++, which sorts many texts too.
# Otherwise vctrs decides which of those few values are equal, and their order.
ranked_grouping <- function(key) {
  if (is.complex(key) || is.raw(key)) {
    codes <- vctrs::vec_group_id(key)
    found <- list(codes = codes, rows = vctrs::vec_unique_loc(key))
  } else {
    found <- cpp_number_by_bits(key)
  }
  distinct <- slice_key(key, found$rows)
  grouping <- list(
    keys = distinct,
    codes = found$codes,
    first = 1L,
    last_slot = length(found$rows),
    fit_of_slot = integer(),
    fits = length(found$rows)
  )
  if (isTRUE(found$is_sorted) && !is.object(key)) {
    return(grouping)
  }
  ranks <- dense_ranks(if (is.raw(key)) as.integer(distinct) else distinct)
  example <- integer(max(ranks, 0L))
  example[ranks] <- seq_along(ranks)
  grouping$keys <- slice_key(distinct, example)
  grouping$fit_of_slot <- c(ranks, 0L)
  grouping$fits <- length(example)
  grouping
}

dense_ranks <- function(values) vctrs::vec_rank(values, ties = "dense")

group_one <- function(key) {
  if (inherits(key, "ts")) {
    key <- as.vector(key)
  }
  direct_grouping(key) %||% ranked_grouping(key)
}

fit_of_row <- function(grouping) cpp_fit_of_row(grouping, NULL, FALSE)

# `columns` is a named list of keys.
group_rows <- function(columns) {
  grouping <- group_one(columns[[1L]])
  keys <- list(grouping$keys)
  for (column in columns[-1L]) {
    inner <- group_one(column)
    pairs <- as.double(grouping$fits) * inner$fits
    if (pairs > 2^53) {
      abort("limit", "The keys in `by` have over 2^53 possible combinations.")
    }
    is_wide <- pairs > .Machine$integer.max
    grouping <- group_one(cpp_fit_of_row(inner, fit_of_row(grouping), is_wide))
    pair <- grouping$keys - 1L
    keys <- c(
      lapply(keys, slice_key, pair %/% inner$fits + 1L),
      list(slice_key(inner$keys, pair %% inner$fits + 1L))
    )
  }
  grouping$keys <- new_data_frame(setNames(keys, names(columns)))
  grouping
}

rows_by_group <- function(keys) {
  grouping <- group_rows(keys)
  levels <- as.character(seq_len(grouping$fits))
  fit <- structure(fit_of_row(grouping), levels = levels, class = "factor")
  unname(split(seq_along(fit), fit))
}

check_by <- function(by, available) {
  if (!is.character(by) || length(by) == 0L || anyNA(by) || anyDuplicated(by)) {
    abort_argument("by", "the names of columns, as in by = \"group\"", by)
  }
  lacking <- setdiff(by, available)
  if (length(lacking)) {
    abort(
      "argument",
      "`by` names {quoted(lacking)}, which `data` lacks. Its columns are ",
      "{quoted(available, 10L)}."
    )
  }
}

# Stops the common slips in a call of slrmle_by(), and shows the right call.
check_by_call <- function(formula, data, call) {
  show <- function(model = call$formula, data = call$data, by = call$by) {
    deparse1(without_data(call("slrmle_by", model, data, by = by %||% "group")))
  }
  if (is.data.frame(formula) || inherits(formula, c("tbl", "ArrowObject"))) {
    model <- if (inherits(data, "formula")) call$data else quote(y ~ x)
    table <- if (is.symbol(call$formula)) call$formula else quote(data)
    abort(
      "argument",
      paste0("The formula comes first: ", show(model, table), ". "),
      "After a pipe, name it: `formula = {deparse1(model)}`."
    )
  }
  right <- if (inherits(formula, "formula")) formula[[length(formula)]]
  # Beside other keys, `a | b` is a logical predictor.
  is_grouped <- is.call(right) &&
    identical(right[[1L]], quote(`|`)) &&
    all(all.vars(right[[3L]]) %in% as.character(call$by %||% all.vars(right)))
  if (is_grouped) {
    formula[[length(formula)]] <- right[[2L]]
    abort(
      "argument",
      "Groups go in `by`, not after `|`: ",
      "{show(formula, by = all.vars(right[[3L]]))}."
    )
  }
}

key_labels <- function(keys) {
  labels <- lapply(unname(keys), as.character)
  if (length(labels) == 1L) {
    labels[[1L]]
  } else {
    do.call(paste, c(labels, sep = ":"))
  }
}

# The names of keys, with a suffix on those that other columns have `taken`.
unclashed <- function(names, taken) {
  paste0(names, ifelse(names %in% taken, "_key", ""))
}

key_columns <- function(data, by) {
  columns <- Map(as_variable, .subset(data, by), by)
  for (name in by) {
    key <- columns[[name]]
    if (!is.atomic(key) || !is.null(dim(key))) {
      abort_argument(name, "an atomic vector to serve as a key", key)
    }
    check_readable(key, name)
    if (inherits(key, "Duration")) {
      columns[[name]] <- .difftime(as.double(key), "secs")
    }
  }
  columns
}

# Text is how a console user writes any key.
parse_key <- function(text, key) {
  parsed <- suppressWarnings(switch(
    kind_of(key),
    POSIXct = do.call(
      c,
      lapply(
        text,
        as.POSIXct,
        tz = attr(key, "tzone")[1L] %||% "",
        optional = TRUE
      )
    ),
    Date = as.Date(text, optional = TRUE),
    numeric = if (inherits(key, "integer64")) {
      bit64::as.integer64(text)
    } else {
      as.numeric(iconv(text, to = "ASCII", sub = "?"))
    },
    return(list(text, as.character(key)))
  ))
  # Text that is no such value must not find the group of missing keys.
  if (anyNA(parsed[!is.na(text)])) {
    list(text, as.character(key))
  } else {
    list(parsed, key)
  }
}

# `values` and `key` in one type that compares them.
comparable_keys <- function(values, key, name) {
  pair <- list(values, key)
  if (kind_of(values) == "text or factor") {
    pair <- parse_key(as.character(values), key)
  }
  if (all(vapply(pair, inherits, NA, "Date"))) {
    pair <- lapply(pair, as.double)
  }
  pair <- tryCatch(
    do.call(vctrs::vec_cast_common, pair),
    error = function(error) {
      abort(
        "type",
        "The key `{name}` was {class(key)[1L]} in the fit, but is ",
        "{class(values)[1L]} here. Convert it."
      )
    }
  )
  # NaN and NA are one group.
  lapply(pair, function(key) {
    if (is.double(key) && anyNA(key)) replace(key, is.na(key), NA) else key
  })
}

# The fit of each row of `wanted`, a list of keys, or NA.
match_keys <- function(wanted, keys) {
  pairs <- setNames(
    Map(comparable_keys, wanted, keys, names(keys)),
    names(keys)
  )
  side <- function(i) new_data_frame(lapply(pairs, `[[`, i))
  vctrs::vec_match(side(1L), side(2L))
}
