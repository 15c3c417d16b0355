# Builds SQL in which every value that is used twice has a name, so that a query
# grows linearly with its terms.
#
# A node is list(sql, depth, ...). `depth` counts the layers of subqueries that
# must lie beneath it. A plan collects the named nodes, which become the layers.

new_plan <- function(engine) {
  plan <- new.env(parent = emptyenv())
  plan$engine <- engine
  plan$steps <- character()
  plan$depths <- integer()
  plan$words <- list(
    double = sql_atom(engine$double),
    text = sql_atom(engine$text),
    nan = double_literal(NaN, engine),
    inf = double_literal(Inf, engine)
  )
  plan
}

# A column or a literal, which costs nothing to repeat.
sql_atom <- function(sql, depth = 0L) {
  list(sql = sql, depth = depth, is_atom = TRUE)
}

digits_of <- function(values) sub("Inf", "Infinity", sprintf("%.17g", values))

# SQL would read a bare 0.1 as a decimal.
double_literal <- function(value, engine) {
  is_null <- is.na(value) && !is.nan(value)
  text <- if (is_null) "NULL" else paste0("'", digits_of(value), "'")
  sql_atom(paste0("CAST(", text, " AS ", engine$double, ")"))
}

as_step <- function(node, plan) {
  if (node$is_atom) {
    return(node)
  }
  at <- match(node$sql, plan$steps, length(plan$steps) + 1L)
  plan$steps[at] <- node$sql
  plan$depths[at] <- node$depth + 1L
  node[c("sql", "depth", "is_atom")] <- sql_atom(
    paste0("step_", at),
    node$depth + 1L
  )
  node
}

# Fills a template such as "{a} * {a}" with nodes or numbers. Only the package's
# own text may be a template.
compose <- function(.plan, .template, ...) {
  plan <- .plan
  parts <- strsplit(.template, "[{}]")[[1L]]
  slots <- seq_len(length(parts) %/% 2L) * 2L
  wanted <- parts[slots]
  nodes <- c(list(...), plan$words)
  depth <- 0L
  for (name in unique(wanted)) {
    node <- nodes[[name]]
    if (is.numeric(node)) {
      node <- double_literal(node, plan$engine)
    }
    places <- slots[wanted == name]
    if (length(places) > 1L) {
      node <- as_step(node, plan)
    }
    parts[places] <- node$sql
    depth <- max(depth, node$depth)
  }
  sql <- paste(parts, collapse = "")
  list(sql = paste0("(", sql, ")"), depth = depth, is_atom = FALSE)
}

# A balanced tree, since engines limit the depth of an expression.
sql_joined <- function(plan, nodes, operator) {
  if (length(nodes) == 1L) {
    return(nodes[[1L]])
  }
  half <- seq_len(length(nodes) %/% 2L)
  compose(
    plan,
    paste("{a}", operator, "{b}"),
    a = sql_joined(plan, nodes[half], operator),
    b = sql_joined(plan, nodes[-half], operator)
  )
}

sql_of <- function(nodes) vapply(nodes, `[[`, "", "sql")

# `columns` is a character vector of SQL, named by its aliases.
select_from <- function(columns, relation, ...) {
  aliases <- if (!is.null(names(columns))) {
    ifelse(nzchar(names(columns)), " AS ", "")
  }
  paste(
    "SELECT",
    paste0(columns, aliases, names(columns), collapse = ", "),
    "FROM",
    relation,
    ...
  )
}

subquery <- function(query, alias) paste0("(", query, ") AS ", alias)

# `relation` with the plan's steps as further columns, in the rows where the
# node `filter` is true.
with_steps <- function(relation, plan, filter = NULL) {
  steps <- setNames(plan$steps, sprintf("step_%d", seq_along(plan$steps)))
  for (depth in seq_len(max(plan$depths, filter$depth + 1L))) {
    layer <- select_from(
      c("*", steps[plan$depths == depth]),
      relation,
      if (identical(filter$depth, depth - 1L)) paste("WHERE", filter$sql),
      plan$engine$fence
    )
    relation <- subquery(layer, paste0("layer_", depth))
  }
  relation
}
