# Builds the queries that sum a lazy table's rows about a pivot.

key_names <- function(input) sprintf("key_%d", seq_along(input$by))

key_symbols <- function(input) {
  setNames(input$symbols[input$by], key_names(input))
}

# The keys, and x, y and w. An unusable row stays, with NULL in all three, so
# that it is counted and its group is seen.
lazy_rows <- function(input) {
  columns <- input$columns[lengths(input$columns) > 0L]
  for (name in input$wide) {
    columns[[paste0("rest_", name)]] <- remainder_of(
      input$bare[[name]],
      input$engine
    )
  }
  keys <- key_symbols(input)
  rows <- verb(
    "transmute",
    input$table,
    c(keys, setNames(columns, paste0("raw_", names(columns))))
  )
  usable <- quote(!is.na(raw_x) & !is.na(raw_y))
  if (!is.null(columns$w)) {
    usable <- op("&", usable, is_nonzero(quote(raw_w), input$engine))
  }
  masked <- lapply(paste0("raw_", names(columns)), function(name) {
    when(usable, as.symbol(name))
  })
  verb(
    "transmute",
    rows,
    c(as_symbols(names(keys)), setNames(masked, names(columns)))
  )
}

# The same for two bare columns without any test, which makes the scan
# cheaper. NULL spreads through the sum, and NaN or Inf shows in the result.
untested_rows <- function(input) {
  engine <- input$engine
  is_bare <- all(lengths(input$bare) > 0L) &&
    is.null(input$columns$w) &&
    length(input$wide) == 0L &&
    !isTRUE(engine$untyped)
  if (is_bare) {
    bare <- lapply(input$bare, engine$double)
    both <- function(own, other) op("+", own, op("*", engine$number(0), other))
    keys <- key_symbols(input)
    columns <- list(x = both(bare$x, bare$y), y = both(bare$y, bare$x))
    verb("transmute", input$table, c(keys, columns))
  }
}

as_symbols <- function(names) lapply(names, as.symbol)

aggregates_of <- function(input) {
  engine <- input$engine
  is_weighted <- !is.null(input$columns$w)
  total <- function(...) {
    factors <- c(if (is_weighted) quote(w), as_symbols(c(...)))
    # The sums of dx and of r are only small corrections to the pivot.
    add <- if (...length() == 1L) plain_sum else engine$sum
    add(Reduce(applying("*"), factors))
  }
  extreme <- function(name, value) call(name, value, na.rm = TRUE)
  c(
    list(
      size = quote(n()),
      n = engine$count(quote(x)),
      x_min = extreme("min", quote(x)),
      x_max = extreme("max", quote(x)),
      y_size = extreme("max", quote(abs(y))),
      dx = total("row_dx"),
      r = total("row_r"),
      dx_dx = total("row_dx", "row_dx"),
      dx_r = total("row_dx", "row_r"),
      r_r = total("row_r", "row_r")
    ),
    unlist(lapply(sprintf("rest_%s", input$wide), function(name) {
      ends <- lapply(c("min", "max"), extreme, as.symbol(name))
      setNames(ends, paste0(name, c("_min", "_max")))
    })),
    if (is_weighted) {
      list(
        weight = total(),
        least_weight = extreme("min", quote(w)),
        log_weight = engine$sum(engine$log(quote(abs(w))))
      )
    }
  )
}

# `pivot` holds literals, or names the columns of `rows` that do.
sums_about <- function(rows, input, pivot, keys) {
  distance <- function(name, from) {
    gap <- op("-", as.symbol(name), from)
    if (name %in% input$wide) {
      op("+", gap, as.symbol(paste0("rest_", name)))
    } else {
      gap
    }
  }
  rows <- verb("mutate", rows, list(row_dx = distance("x", pivot[[1L]])))
  rise <- distance("y", pivot[[2L]])
  rows <- verb(
    "mutate",
    rows,
    list(row_r = op("-", rise, op("*", pivot[[3L]], quote(row_dx))))
  )
  is_literal <- !is.symbol(pivot[[1L]])
  groups <- as_symbols(c(keys, if (!is_literal) pivot_names))
  sums <- verb(
    "summarise",
    verb("group_by", rows, groups),
    c(aggregates_of(input), .groups = "drop")
  )
  # The engine reports the pivot as it read it.
  if (is_literal) verb("mutate", sums, setNames(pivot, pivot_names)) else sums
}

# pivot_on() of src/moments.h for each group, left in the engine so that neither
# keys nor a temporary table travel there. A slope is moved only if it has
# digits left.
next_pivots <- function(sums, input, keys) {
  n <- input$engine$number
  weight <- if (is.null(input$columns$w)) quote(n) else quote(weight)
  sums <- verb("filter", sums, list(op(">", weight, n(0))))
  has_digits <- op(">", quote(sxx), op("*", n(1e-10), quote(dx_dx)))
  turned <- quote(pivot_slope + (dx_r - dx * mean_r) / sxx)
  steps <- list(
    list(
      mean_dx = op("/", quote(dx), weight),
      mean_r = op("/", quote(r), weight)
    ),
    list(sxx = quote(dx_dx - dx * mean_dx), next_x = quote(pivot_x + mean_dx)),
    list(
      next_slope = call("coalesce", when(has_digits, turned), n(0)),
      rise = quote(mean_r + pivot_slope * mean_dx),
      rounding = quote((next_x - pivot_x) - mean_dx)
    ),
    list(next_y = quote(pivot_y + (rise + next_slope * rounding)))
  )
  for (step in steps) {
    sums <- verb("mutate", sums, step)
  }
  verb("select", sums, as_symbols(c(keys, "next_x", "next_y", "next_slope")))
}

# Most engines compare every pair of rows in a join that matches NULL keys. They
# join on each key's text, and on whether it is NULL, instead.
with_join_keys <- function(rows, input) {
  keys <- as_symbols(key_names(input))
  if (input$engine$joins_null) {
    return(list(rows = rows, on = key_names(input)))
  }
  columns <- c(
    lapply(keys, function(key) call("coalesce", input$engine$text(key), "")),
    lapply(keys, function(key) call("as.integer", call("is.na", key)))
  )
  names(columns) <- paste0("join_", seq_along(columns))
  list(rows = verb("mutate", rows, columns), on = names(columns))
}

# The groups' sums after `depth` rounds of moving each group's own pivot.
group_sums <- function(rows, input, pivot, depth) {
  if (depth == 0L) {
    return(sums_about(rows, input, pivot, key_names(input)))
  }
  joinable <- with_join_keys(rows, input)
  on <- joinable$on
  sums <- sums_about(joinable$rows, input, pivot, on)
  own <- Map(
    applying("coalesce"),
    as_symbols(c("next_x", "next_y", "next_slope")),
    pivot
  )
  for (round in seq_len(depth)) {
    joined <- dplyr::left_join(
      joinable$rows,
      next_pivots(sums, input, on),
      by = on,
      na_matches = if (input$engine$joins_null) "na" else "never"
    )
    joined <- verb("mutate", joined, setNames(own, pivot_names))
    keys <- if (round == depth) key_names(input) else on
    sums <- sums_about(joined, input, as_symbols(pivot_names), keys)
  }
  sums
}
