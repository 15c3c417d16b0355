# Builds the query that sums a table's rows about a pivot: see src/moments.h.
#
# A pass says how. The first is the cheapest that is likely to serve.
#
# pivot    the line, and the grids, for rows with none of their own
# own      a data frame of others, with the `id` of the group that each is for
# careful  whether NaN is dropped and infinite values are told from overflow
# wide     whether x and y carry what their doubles leave out

# The nodes of a model's variables, of its subset, and of its keys.
model_nodes <- function(model, source, plan) {
  scope <- list(source = source, plan = plan, env = environment(model$formula))
  variables <- model$variables
  if (!is.null(source$level)) {
    variables[[model$predictors]] <- as.symbol(source$level)
  }
  key_node <- function(name) {
    column <- sql_atom(source$alias[[name]])
    if (!is.character(source$sample[[name]])) {
      return(column)
    }
    column_node(name, source, plan)
  }
  list(
    subset = if (!is.null(model$extras$subset)) {
      as_condition_node(translate_term(model$extras$subset, scope), plan)
    },
    variables = lapply(variables, translate_term, scope),
    keys = lapply(c(model$by, source$level), key_node)
  )
}

# x, y less its offsets, and the weight.
line_nodes <- function(variables, model, source, plan) {
  combined <- function(at, name) {
    numbers <- lapply(variables[at], function(node) {
      replace(as_number_node(node, plan), "example", 1)
    })
    Reduce(function(a, b) apply_rule(name, list(a, b), plan), numbers)
  }
  x <- if (is.null(source$level)) combined(model$predictors, "*")
  codes <- source$coding$values
  if (!is.null(codes) && !identical(codes, c(0, 1))) {
    coded <- "CASE {a} WHEN 0 THEN {no} WHEN 1 THEN {yes} END"
    x <- compose(plan, coded, a = x, no = codes[1L], yes = codes[2L])
  }
  list(
    x = x %||% constant_node(0, plan),
    y = combined(c(1L, model$offsets), "-"),
    w = combined(model$weights, "*")
  )
}

# The same, with NULL in a row that is not used. Where that reaches y by way of
# x, y is left alone.
used_nodes <- function(variables, chosen, model, source, pass, plan) {
  variables <- lapply(variables, as_step, plan)
  line <- line_nodes(variables, model, source, plan)
  # NaN in a variable that is summed shows in the sums, and can be a level.
  drops_nan <- rep(TRUE, length(variables))
  drops_nan[c(1L, model$offsets, model$weights)] <- pass$careful
  drops_nan[model$predictors] <- pass$careful && is.null(source$level)
  tests <- Map(
    function(node, drops) presence_node(node, plan, drops && !node$is_known),
    variables,
    drops_nan
  )
  if (!is.null(line$w)) {
    tests <- c(tests, list(compose(plan, "{a} <> 0", a = line$w)))
  }
  usable <- sql_joined(plan, c(tests, chosen), "AND")
  measures_y <- pass$careful || has_rest(line$y)
  if (measures_y || pass$wide || !is.null(line$w)) {
    usable <- as_step(usable, plan)
  }
  masked <- function(node) {
    node <- compose(plan, "CASE WHEN {u} THEN {a} END", u = usable, a = node)
    as_step(node, plan)
  }
  list(
    x = masked(line$x),
    y = if (measures_y) masked(line$y) else line$y,
    w = if (!is.null(line$w)) masked(line$w),
    rest_x = if (pass$wide && has_rest(line$x)) masked(line$x$rest),
    rest_y = if (pass$wide && has_rest(line$y)) masked(line$y$rest),
    measures_y = measures_y,
    may_be_wide = c(x = has_rest(line$x), y = has_rest(line$y))
  )
}

# Adding and subtracting a large number rounds a value to that number's grid.
# Such values add exactly, and what is left of them is too small to matter.
split_sum <- function(name, value, grid, plan) {
  if (plan$engine$compensated) {
    return(setNames(paste0(plan$engine$sum, "(", value$sql, ")"), name))
  }
  value <- as_step(value, plan)
  high <- as_step(compose(plan, "({a} + {g}) - {g}", a = value, g = grid), plan)
  low <- compose(plan, "{a} - {high}", a = value, high = high)
  setNames(
    paste0(plan$engine$sum, "(", c(high$sql, low$sql), ")"),
    paste0(c("", "low_"), name)
  )
}

# No logarithm exceeds 745, so this grid is exact for 1e8 rows at the least.
log_weight_grid <- 2^38

# The aggregates, under the names that src/r-engine-sums.cpp reads.
aggregates_of <- function(used, pivot, pass, plan) {
  distance <- function(value, origin, rest) {
    template <- if (is.null(rest)) "{a} - {b}" else "({a} - {b}) + {rest}"
    compose(plan, template, a = value, b = origin, rest = rest)
  }
  dx <- as_step(distance(used$x, pivot$x, used$rest_x), plan)
  rise <- distance(used$y, pivot$y, used$rest_y)
  r <- compose(plan, "{a} - {b} * {dx}", a = rise, b = pivot$slope, dx = dx)
  r <- as_step(r, plan)
  total <- function(name, ...) {
    factors <- c(if (!is.null(used$w)) list(used$w), list(...))
    product <- Reduce(function(a, b) sql_joined(plan, list(a, b), "*"), factors)
    split_sum(name, product, pivot[[paste0("grid_", name)]], plan)
  }
  range_of <- function(name, node) {
    if (!is.null(node)) {
      setNames(
        paste0(c("MIN(", "MAX("), node$sql, ")"),
        paste0(name, c("_min", "_max"))
      )
    }
  }
  c(
    n = paste0("COUNT(", dx$sql, ")"),
    range_of("x", used$x),
    range_of("rest_x", used$rest_x),
    range_of("rest_y", used$rest_y),
    if (used$measures_y) c(y_size = paste0("MAX(ABS(", used$y$sql, "))")),
    total("dx", dx),
    total("r", r),
    total("dx_dx", dx, dx),
    total("dx_r", dx, r),
    total("r_r", r, r),
    if (!is.null(used$w)) {
      log_weight <- compose(plan, "LN(ABS({a}))", a = used$w)
      c(
        total("weight"),
        least_weight = paste0("MIN(", used$w$sql, ")"),
        split_sum("log_weight", log_weight, log_weight_grid, plan)
      )
    }
  )
}

# The pivots travel as one text, which an engine reads far faster than as many
# rows of literals. Nothing is written, and no key has to travel.
own_pivots <- function(own, plan) {
  engine <- plan$engine
  fields <- c(list(own$id), lapply(own[names(own) != "id"], digits_of))
  text <- paste(do.call(paste, c(unname(fields), sep = ",")), collapse = ";")
  lines <- sub("{a}", paste0("'", text, "'"), engine$lines, fixed = TRUE)
  columns <- sprintf(
    "CAST(%s AS %s)",
    sprintf(engine$field, seq_along(fields)),
    c(engine$hash_type, rep(engine$double, length(fields) - 1L))
  )
  names(columns) <- paste0("own_", c("id", setdiff(names(own), "id")))
  lines <- subquery(paste("SELECT", lines, "AS line"), "lines")
  subquery(select_from(columns, lines, engine$fence), "pivots")
}

pivot_nodes <- function(pass, plan) {
  node_of <- function(value, name) {
    if (is.null(pass$own)) {
      return(double_literal(value, plan$engine))
    }
    own <- sql_atom(paste0("own_", name))
    compose(plan, "COALESCE({own}, {common})", own = own, common = value)
  }
  Map(node_of, pass$pivot, names(pass$pivot))
}

# A driver may round a 64-bit key to a double.
may_round <- function(name, source) {
  values <- source$sample[[name]]
  source$type[[name]] == "bigint" && is.double(values) && !is.object(values)
}

# The keys, and the `id` by which a group's own pivot finds it.
key_columns_sql <- function(keys, id, names, source) {
  as_text <- function(sql) sprintf("CAST(%s AS %s)", sql, source$engine$text)
  numbered <- function(sql, prefix) {
    setNames(sql, paste0(prefix, seq_along(sql)))
  }
  is_rounded <- vapply(names, may_round, NA, source)
  c(
    numbered(keys, "key_"),
    numbered(as_text(keys), "digits_")[is_rounded],
    id = as_text(id)
  )
}

# `chosen` tests `subset`, and `size` counts the rows that it leaves.
subset_nodes <- function(subset, model, plan) {
  size <- if (is.null(model$by)) c(size = "COUNT(*)")
  if (is.null(subset)) {
    return(list(size = size))
  }
  chosen <- as_step(subset, plan)
  # As in memory, one fit counts a row whose `subset` is NA as dropped.
  counted <- if (is.null(model$by)) {
    compose(plan, "COALESCE({a}, TRUE)", a = chosen)
  } else {
    chosen
  }
  # An engine copies each step into a filter as often as it is used.
  if (counted$depth <= 3L) {
    return(list(chosen = list(chosen), size = size, filter = counted))
  }
  size <- paste("COUNT(CASE WHEN", counted$sql, "THEN 1 END)")
  list(chosen = list(chosen), size = c(size = size))
}

sums_query <- function(model, source, pass) {
  plan <- new_plan(source$engine)
  nodes <- model_nodes(model, source, plan)
  subset <- subset_nodes(nodes$subset, model, plan)
  used <- used_nodes(nodes$variables, subset$chosen, model, source, pass, plan)
  columns <- c(
    aggregates_of(used, pivot_nodes(pass, plan), pass, plan),
    subset$size
  )
  relation <- source$relation
  groups <- sql_of(lapply(nodes$keys, as_step, plan))
  if (length(groups)) {
    keys <- groups
    id <- source$engine$hash(keys)
    if (!is.null(pass$own)) {
      hash <- source$engine$hash(sql_of(nodes$keys))
      pivots <- own_pivots(pass$own, plan)
      relation <- paste(relation, "LEFT JOIN", pivots, "ON", hash, "= own_id")
      # Equal keys, such as 0 and -0, may still differ in their hash.
      id <- as_step(list(sql = hash, depth = 0L, is_atom = FALSE), plan)$sql
      groups <- c(keys, id)
    }
    columns <- c(
      key_columns_sql(keys, id, c(model$by, source$level), source),
      columns
    )
  }
  list(
    sql = select_from(
      columns,
      with_steps(relation, plan, subset$filter),
      if (length(groups)) paste("GROUP BY", toString(unique(groups)))
    ),
    may_be_wide = used$may_be_wide
  )
}
