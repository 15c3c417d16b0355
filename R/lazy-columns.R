# A database table as its engine sees it, and its columns as R reads them.
#
# A source holds the engine, the `relation` to select from, its first rows as
# the driver gives them (`sample`), and each column's `alias` and SQL `type`.

sampled_rows <- 1000L

new_source <- function(query, names, engine) {
  source <- list(
    engine = engine,
    relation = subquery(query, "source"),
    alias = setNames(column_aliases(names), names)
  )
  source <- with_sample(source)
  templates <- lapply(source$type, for_type, templates = engine$recast)
  if (any(lengths(templates) > 0L)) {
    templates[lengths(templates) == 0L] <- "{a}"
    recast <- select_from(on_columns(templates, source), source$relation)
    source$relation <- subquery(recast, "recast")
    source <- with_sample(source)
  }
  source
}

# The SQL of a template on each column, named by the columns' aliases.
on_columns <- function(templates, source) {
  plan <- new_plan(source$engine)
  fill <- function(alias, template) {
    compose(plan, template, a = sql_atom(alias))$sql
  }
  setNames(mapply(fill, source$alias, templates), source$alias)
}

with_sample <- function(source) {
  types <- on_columns(source$engine$type_of, source)
  names(types) <- paste0("type_", seq_along(types))
  first <- paste("SELECT * FROM", source$relation, "LIMIT", sampled_rows)
  found <- fetch(source, select_from(c("*", types), subquery(first, "sample")))
  source$sample <- under_own_names(found, source)
  source$type <- setNames(
    tolower(vapply(
      found[names(types)],
      function(type) as.character(type)[1L],
      ""
    )),
    names(source$alias)
  )
  source
}

under_own_names <- function(found, source) {
  new_data_frame(setNames(.subset(found, source$alias), names(source$alias)))
}

fetch <- function(source, query) querying(source$engine$fetch(query))

# A term's node also has:
#
# example   one value of the type that R would give
# is_known  TRUE if it cannot be NaN, which engines hold above infinity
# rest      for a whole number, a node of what its double leaves out
value_node <- function(node, example, is_known = FALSE, rest = NULL) {
  node[c("example", "is_known", "rest")] <- list(example, is_known, rest)
  node
}

# The largest integers round to 2^63, which is not one itself.
integer_rest <- paste(
  "CASE WHEN ABS(CAST({a} AS {double})) BETWEEN {exact} AND {largest}",
  "THEN CAST({a} - CAST(CAST({a} AS {double}) AS BIGINT) AS {double})",
  "WHEN CAST({a} AS {double}) > {largest}",
  "THEN CAST({a} - 9223372036854775807 AS {double}) - 1",
  "WHEN CAST({a} AS {double}) < -{largest}",
  "THEN CAST({a} + 9223372036854775807 AS {double}) + 1 ELSE 0 END"
)

column_node <- function(name, source, plan) {
  values <- source$sample[[name]]
  column <- sql_atom(source$alias[[name]])
  type <- source$type[[name]]
  if (is.logical(values)) {
    return(value_node(column, TRUE, TRUE))
  }
  if (is.character(values) || is.factor(values)) {
    template <- for_type(source$engine$exact_text, type)
    return(value_node(compose(plan, template, a = column), "", TRUE))
  }
  template <- for_type(source$engine$numbers, type)
  if (is.null(template)) {
    untranslatable("`", name, "` has the type ", type)
  }
  node <- compose(plan, template, a = column)
  if (inherits(values, "POSIXct")) {
    return(value_node(
      in_clock_zone(node, name, source, plan),
      .POSIXct(1),
      TRUE
    ))
  }
  if (inherits(values, "Date")) {
    return(value_node(node, .Date(1), TRUE))
  }
  rest <- if (type == "bigint") {
    compose(plan, integer_rest, a = column, exact = 2^53, largest = 2^63 - 1024)
  } else if (is.integer(values)) {
    no_rest
  }
  value_node(node, if (is.integer(values)) 1L else 1, !is.null(rest), rest)
}

no_rest <- list(sql = "0", depth = 0L, is_atom = TRUE)

has_rest <- function(node) !is.null(node$rest) && !identical(node$rest, no_rest)

# A driver may read a timestamp as a clock time in the connection's zone.
is_clock_time <- function(name, source) {
  source$engine$clock_zone != "UTC" &&
    grepl(source$engine$clock_types, source$type[[name]])
}

in_clock_zone <- function(clock, name, source, plan) {
  if (!is_clock_time(name, source)) {
    return(clock)
  }
  shifts <- source$shifts[[name]]
  if (is.null(shifts)) {
    untranslatable("`", name, "` is read as a time in another zone")
  }
  clock <- as_step(clock, plan)
  shift_among <- function(at) {
    if (length(at) == 1L) {
      return(shifts$seconds[at])
    }
    half <- seq_len(length(at) %/% 2L)
    compose(
      plan,
      "CASE WHEN {a} < {from} THEN {before} ELSE {after} END",
      a = clock,
      from = shifts$from[at[-half][1L]],
      before = shift_among(at[half]),
      after = shift_among(at[-half])
    )
  }
  shift <- shift_among(seq_along(shifts$from))
  compose(plan, "{a} + {shift}", a = clock, shift = shift)
}

# The seconds that R adds to a column's clock times, from each change onward.
# The engine's own zone rules may be absent, or differ from R's.
clock_shifts <- function(name, source) {
  day <- paste0(
    "FLOOR((",
    for_type(source$engine$numbers, source$type[[name]]),
    ") / 86400)"
  )
  day <- on_columns(day, source)[[source$alias[[name]]]]
  query <- paste("SELECT DISTINCT", day, "AS found FROM", source$relation)
  starts <- 86400 * sort(c(0, fetch(source, query)$found))
  shift_at <- function(clock) {
    form <- "%Y-%m-%d %H:%M:%S"
    text <- format(.POSIXct(clock, "UTC"), form)
    as.double(as.POSIXct(text, source$engine$clock_zone, format = form)) - clock
  }
  is_steady <- shift_at(starts) == shift_at(starts + 86399)
  minutes <- outer(60 * 1:1439, starts[which(!is_steady)], `+`)
  from <- sort(c(starts, minutes))
  seconds <- shift_at(from)
  is_change <- !duplicated(vctrs::vec_identify_runs(seconds))
  list(from = from[is_change], seconds = seconds[is_change])
}
