# R's arithmetic in SQL. Engines stop, or give NULL, outside a function's
# domain, so each template is guarded. They hold NaN above infinity.

# Nodes as numbers, of which those with a unit must share it.
on_one_scale <- function(nodes, plan) {
  nodes <- lapply(nodes, as_number_node, plan)
  kinds <- vapply(nodes, function(node) kind_of(node$example), "")
  scales <- setdiff(kinds, "numeric")
  if (length(scales) > 1L) {
    untranslatable("it combines ", scales[1L], " with ", scales[2L])
  }
  nodes
}

# R itself says what type a function gives.
example_of <- function(name, nodes) {
  examples <- unname(lapply(nodes, `[[`, "example"))
  example <- tryCatch(
    suppressWarnings(do.call(name, examples, envir = baseenv())),
    error = function(error) untranslatable(conditionMessage(error))
  )
  if (inherits(example, "difftime") && units(example) != "days") {
    untranslatable(
      "a difference of times has no fixed unit; use as.numeric() on each"
    )
  }
  example
}

# `template` calls its operands a and b.
sql_arithmetic <- function(name, template, plan, ...) {
  nodes <- on_one_scale(list(...), plan)
  example <- example_of(name, nodes)
  node <- compose(plan, template, a = nodes[[1L]], b = nodes[[length(nodes)]])
  if (!is.integer(example)) {
    return(value_node(node, example))
  }
  # R's integers overflow to NA, and have no negative zero.
  in_range <- "CASE WHEN ABS({a}) <= 2147483647 THEN {a} + 0 END"
  value_node(compose(plan, in_range, a = node), example, TRUE, no_rest)
}

needs_rests <- function(nodes) {
  is_whole <- function(node) !is.null(node$rest)
  all(vapply(nodes, is_whole, NA)) && any(vapply(nodes, has_rest, NA))
}

# The exact sum or difference of two whole numbers, by Knuth's two-sum.
whole_sum <- function(nodes, operator, plan) {
  step <- function(.template, ...) {
    as_step(
      compose(plan, gsub("?", operator, .template, fixed = TRUE), ...),
      plan
    )
  }
  a <- as_step(nodes[[1L]], plan)
  b <- as_step(nodes[[2L]], plan)
  sum <- step("{a} ? {b}", a = a, b = b)
  rest <- step(
    "({a} - ({s} - ({s} - {a}))) + (?{b} - ({s} - {a})) + ({p} ? {q})",
    a = a,
    b = b,
    s = sum,
    p = a$rest,
    q = b$rest
  )
  total <- step("{s} + {r}", s = sum, r = rest)
  rest <- compose(plan, "{r} - ({t} - {s})", r = rest, t = total, s = sum)
  value_node(total, example_of(operator, nodes), TRUE, rest)
}

additive_rule <- function(operator) {
  function(e1, e2, .plan) {
    if (missing(e2)) {
      if (!has_rest(e1)) {
        return(sql_arithmetic(operator, paste0(operator, "{a}"), .plan, e1))
      }
      e2 <- e1
      e1 <- constant_node(0, .plan)
    }
    nodes <- on_one_scale(list(e1, e2), .plan)
    if (needs_rests(nodes)) {
      return(whole_sum(nodes, operator, .plan))
    }
    sql_arithmetic(operator, paste("{a}", operator, "{b}"), .plan, e1, e2)
  }
}

is_plain_constant <- function(node) {
  is.numeric(node$constant) &&
    !is.object(node$constant) &&
    is.finite(node$constant)
}

divide_rule <- function(e1, e2, .plan) {
  # Only its text shows the sign of a zero.
  template <- if (is_plain_constant(e2) && e2$constant != 0) {
    "{a} / {b}"
  } else {
    paste(
      "CASE WHEN {b} <> 0 THEN {a} / {b}",
      "WHEN CAST({b} AS {text}) LIKE '-%' THEN {a} * -{inf}",
      "WHEN {b} = 0 THEN {a} * {inf} END"
    )
  }
  sql_arithmetic("/", template, .plan, e1, e2)
}

power_rule <- function(e1, e2, .plan) {
  template <- if (is_plain_constant(e2) && e2$constant == 2) {
    "{a} * {a}"
  } else {
    paste(
      "CASE WHEN {a} = 1 OR {b} = 0 THEN 1 WHEN {b} = {nan} THEN NULL",
      "WHEN {a} = 0 THEN CASE WHEN {b} > 0 THEN 0 WHEN {b} < 0 THEN {inf} END",
      "WHEN {a} > 0 OR {b} =",
      rounded_by("FLOOR", "{b}"),
      "AND ABS({b}) < {inf}",
      "THEN POWER({a}, {b}) END"
    )
  }
  sql_arithmetic("^", template, .plan, e1, e2)
}

# Spark rounds to a 64-bit integer, and larger doubles are whole already.
rounded_by <- function(name, slot = "{a}") {
  rounded <- sprintf("CAST(%s(%s) AS {double})", name, slot)
  sprintf("CASE WHEN ABS(%2$s) < 9e15 THEN %1$s ELSE %2$s END", rounded, slot)
}

guarded_log <- function(sql) {
  paste("CASE WHEN {a} > 0 THEN", sql, "WHEN {a} = 0 THEN -{inf} END")
}

unary_rule <- function(name, template) {
  function(x, .plan) sql_arithmetic(name, template, .plan, x)
}

periodic_rule <- function(name) {
  unary_rule(
    name,
    paste0("CASE WHEN ABS({a}) < {inf} THEN ", name, "({a}) END")
  )
}

# A rule written in R, from the other rules. `...` are the nodes that it reads.
in_terms_of <- function(definition, plan, ...) {
  nodes <- lapply(list(...), as_step, plan)
  expand <- function(expr) {
    if (!any(all.vars(expr) %in% names(nodes))) {
      return(constant_node(eval(expr, baseenv()), plan))
    }
    if (is.symbol(expr)) {
      return(nodes[[as.character(expr)]])
    }
    apply_rule(function_name(expr), lapply(as.list(expr)[-1L], expand), plan)
  }
  expand(definition)
}

# R gives exact logarithms of the powers of 2 and 10.
log_in_base <- function(x, base, .plan) {
  if (missing(base)) {
    return(sql_arithmetic("log", guarded_log("LN({a})"), .plan, x))
  }
  if (is_plain_constant(base) && base$constant %in% c(2, 10)) {
    return(apply_rule(paste0("log", base$constant), list(x), .plan))
  }
  in_terms_of(quote(log(x) / log(b)), .plan, x = x, b = base)
}

log_of_two <- function(x, .plan) {
  x <- as_step(as_number_node(x, .plan), .plan)
  near <- sql_arithmetic(
    "log2",
    guarded_log("LN({a}) / LN(CAST(2 AS {double}))"),
    .plan,
    x
  )
  template <- paste(
    "CASE WHEN NOT ABS({l}) < 1023 THEN {l}",
    "WHEN POWER(CAST(2 AS {double}), FLOOR({l} + 0.5)) = {x}",
    "THEN CAST(FLOOR({l} + 0.5) AS {double}) ELSE {l} END"
  )
  value_node(compose(.plan, template, l = near, x = x), 1)
}

choose_between <- function(test, yes, no, .plan) {
  branches <- list(yes, no)
  if (any(vapply(branches, is_text_node, NA))) {
    untranslatable("it chooses between texts")
  }
  if (!is.logical(yes$example) || !is.logical(no$example)) {
    branches <- lapply(branches, as_number_node, .plan)
  }
  node <- compose(
    .plan,
    "CASE {test} WHEN TRUE THEN {yes} WHEN FALSE THEN {no} END",
    test = as_condition_node(test, .plan),
    yes = branches[[1L]],
    no = branches[[2L]]
  )
  example <- c(as.vector(yes$example), as.vector(no$example))[1L]
  value_node(node, example, yes$is_known && no$is_known)
}

extreme_rule <- function(name, operator) {
  template <- sprintf(
    "CASE WHEN {a} %s {b} THEN {a} WHEN {b} %1$s= {a} THEN {b} END",
    operator
  )
  function(..., .plan) {
    if (any(nzchar(...names()))) {
      untranslatable("`", name, "` has an unsupported argument")
    }
    choose <- function(a, b) sql_arithmetic(name, template, .plan, a, b)
    Reduce(choose, lapply(list(...), without_nan, .plan))
  }
}

comparing_rule <- function(operator) {
  function(e1, e2, .plan) sql_comparison(operator, e1, e2, .plan)
}

connective_rule <- function(operator) {
  function(e1, e2, .plan) {
    sql_condition(
      .plan,
      paste("{a}", operator, "{b}"),
      a = as_condition_node(e1, .plan),
      b = as_condition_node(e2, .plan)
    )
  }
}

stripped_rule <- function(x, .plan) {
  x <- as_number_node(x, .plan)
  value_node(x[c("sql", "depth", "is_atom")], 1, x$is_known)
}

scale_rule <- function(x, center = NULL, scale = NULL, .plan) {
  if (!is_plain_constant(center) || !is_plain_constant(scale)) {
    untranslatable("`scale` needs a number for its centre and for its scale")
  }
  definition <- quote((as.numeric(x) - a) / b)
  in_terms_of(definition, .plan, x = x, a = center, b = scale)
}

unchanged_rule <- function(x, .plan) x

# The functions that an engine computes, under R's names for their arguments.
term_rules <- list(
  "(" = unchanged_rule,
  I = unchanged_rule,
  offset = function(object, .plan) object,
  as.numeric = stripped_rule,
  as.double = stripped_rule,
  "+" = additive_rule("+"),
  "-" = additive_rule("-"),
  "*" = function(e1, e2, .plan) sql_arithmetic("*", "{a} * {b}", .plan, e1, e2),
  "/" = divide_rule,
  "^" = power_rule,
  "<" = comparing_rule("<"),
  "<=" = comparing_rule("<="),
  ">" = comparing_rule(">"),
  ">=" = comparing_rule(">="),
  "==" = comparing_rule("="),
  "!=" = comparing_rule("<>"),
  "&" = connective_rule("AND"),
  "|" = connective_rule("OR"),
  "!" = function(x, .plan) {
    sql_condition(.plan, "NOT {a}", a = as_condition_node(x, .plan))
  },
  "%in%" = function(x, table) NULL,
  is.na = function(x, .plan) {
    sql_condition(.plan, "NOT {a}", a = presence_node(x, .plan))
  },
  ifelse = choose_between,
  pmin = extreme_rule("pmin", "<"),
  pmax = extreme_rule("pmax", ">"),
  abs = unary_rule("abs", "ABS({a})"),
  exp = unary_rule("exp", "EXP({a})"),
  sqrt = unary_rule("sqrt", "CASE WHEN {a} >= 0 THEN SQRT({a}) END"),
  sin = periodic_rule("sin"),
  cos = periodic_rule("cos"),
  tan = periodic_rule("tan"),
  floor = unary_rule("floor", rounded_by("FLOOR")),
  ceiling = unary_rule("ceiling", rounded_by("CEIL")),
  log = log_in_base,
  log2 = log_of_two,
  log10 = unary_rule("log10", guarded_log("LOG10({a})")),
  scale = scale_rule,
  sign = function(x, .plan) {
    in_terms_of(quote(as.numeric((x > 0) - (x < 0))), .plan, x = x)
  },
  # Dividing by the rounded step cancels its error.
  log1p = function(x, .plan) {
    definition <- quote(
      ifelse(1 + x == 1 | x == Inf, x, log(1 + x) * (x / (1 + x - 1)))
    )
    in_terms_of(definition, .plan, x = x)
  }
)
