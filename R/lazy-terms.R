# Translates a term into a node of SQL that has R's value in every row: see
# lazy-sql.R and lazy-columns.R. NULL stands for NA, and may stand for NaN.
#
# A scope holds the source, the plan and the formula's environment.

untranslatable <- function(...) {
  stop(errorCondition(paste0(...), class = "slrmle_untranslatable"))
}

abort_translation <- function(expr, cause) {
  abort(
    c("translation", "term"),
    "The term `{label_of(expr)}` cannot be computed in the engine: {cause}. ",
    "Make it a column first, with dplyr::mutate()."
  )
}

translate_term <- function(expr, scope) {
  tryCatch(translate(expr, scope), slrmle_untranslatable = function(cause) {
    abort_translation(expr, conditionMessage(cause))
  })
}

reads_columns <- function(expr, scope) {
  any(symbols_of(expr) %in% names(scope$source$alias))
}

translate <- function(expr, scope) {
  if (!reads_columns(expr, scope)) {
    return(constant_node(one_constant(expr, scope), scope$plan))
  }
  if (is.symbol(expr)) {
    return(column_node(as.character(expr), scope$source, scope$plan))
  }
  name <- function_name(expr)
  rule <- rule_for(expr, scope$env)
  arguments <- tryCatch(
    as.list(match.call(rule, expr))[-1L],
    error = function(error) {
      untranslatable("`", name, "` has an unsupported argument")
    }
  )
  if (".plan" %in% names(arguments)) {
    untranslatable("`", name, "` has too many arguments")
  }
  if (name == "%in%") {
    return(membership_node(arguments$x, arguments$table, scope))
  }
  apply_rule(name, lapply(arguments, translate, scope), scope$plan)
}

is_redefined <- function(call, env) {
  definition <- if (is.symbol(call[[1L]])) {
    get0(function_name(call), env, mode = "function")
  }
  !is.null(definition) &&
    !is.primitive(definition) &&
    !isNamespace(environment(definition))
}

rule_for <- function(call, env) {
  rule <- term_rules[[function_name(call)]]
  if (is.null(rule) || is_redefined(call, env)) {
    untranslatable("it has no function like `", label_of(call[[1L]]), "`")
  }
  rule
}

apply_rule <- function(name, nodes, plan) {
  do.call(term_rules[[name]], c(nodes, .plan = plan))
}

constants_of <- function(expr, scope) {
  values <- as_variable(explaining(eval(expr, scope$env)))
  if (is.factor(values)) as.character(values) else values
}

one_constant <- function(expr, scope) {
  value <- constants_of(expr, scope)
  if (!is.atomic(value) || length(value) != 1L) {
    untranslatable("`", label_of(expr), "` is neither a column nor one value")
  }
  value
}

constant_node <- function(value, plan) {
  engine <- plan$engine
  known_classes <- c("Date", "POSIXct", "POSIXt", "IDate", "integer64", "AsIs")
  is_plain <- is.character(value) || holds_numbers(value)
  if (!is_plain || !all(oldClass(value) %in% known_classes)) {
    untranslatable("it has no values of class \"", class(value)[1L], "\"")
  }
  node <- if (is.logical(value)) {
    value_node(
      sql_atom(if (is.na(value)) "CAST(NULL AS BOOLEAN)" else paste(value)),
      TRUE
    )
  } else if (is.character(value)) {
    null <- paste0("CAST(NULL AS ", engine$text, ")")
    value_node(sql_atom(if (is.na(value)) null else engine$string(value)), "")
  } else {
    number_node(value, engine)
  }
  node$is_known <- TRUE
  node$constant <- value
  node
}

number_node <- function(value, engine) {
  rounded <- suppressWarnings(as.double(value))
  is_wide <- inherits(value, "integer64")
  rest <- if (isTRUE(is_wide && abs(rounded) >= 2^53)) {
    # Rounding may reach 2^63, which is no integer64, but half of it is.
    half <- bit64::as.integer64(rounded / 2)
    double_literal(as.double(value - half - half), engine)
  } else if (is.finite(rounded) && rounded == round(rounded)) {
    no_rest
  }
  example <- switch(
    kind_of(value),
    Date = .Date(1),
    POSIXct = .POSIXct(1),
    if (is.integer(value)) 1L else 1
  )
  node <- double_literal(if (is.nan(rounded)) NA else rounded, engine)
  value_node(node, example, TRUE, rest)
}

is_text_node <- function(node) is.character(node$example)

as_number_node <- function(node, plan) {
  if (is_text_node(node)) {
    untranslatable("it computes with text")
  }
  if (!is.logical(node$example)) {
    return(node)
  }
  number <- compose(plan, "CAST(CAST({a} AS INTEGER) AS {double})", a = node)
  value_node(number, 1L, TRUE, no_rest)
}

# With NULL in place of NaN, so that a comparison is NULL where R's is NA.
without_nan <- function(node, plan) {
  if (node$is_known) {
    return(node)
  }
  known <- compose(plan, "CASE WHEN {a} <> {nan} THEN {a} END", a = node)
  value_node(known, node$example, TRUE, node$rest)
}

sql_condition <- function(plan, template, ...) {
  value_node(compose(plan, template, ...), TRUE, TRUE)
}

as_condition_node <- function(node, plan) {
  if (is.logical(node$example)) {
    return(node)
  }
  sql_condition(
    plan,
    "{a} <> 0",
    a = without_nan(as_number_node(node, plan), plan)
  )
}

presence_node <- function(node, plan, may_be_nan = !node$is_known) {
  template <- if (may_be_nan) {
    "COALESCE({a} <> {nan}, FALSE)"
  } else {
    "{a} IS NOT NULL"
  }
  sql_condition(plan, template, a = node)
}
