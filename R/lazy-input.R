# Turns a formula and a lazy table into a design, and the engine's expressions
# for x, y and the weight.

lazy_source <- function(data, exprs, by, env) {
  engine <- engine_of(data)
  used <- intersect(symbols_of(exprs), column_names(data))
  if (length(used) == 0L) {
    abort("model", "The formula names no column of `data`.")
  }
  # Everything after this selection sees only the package's own names.
  names <- union(used, by)
  symbols <- lapply(
    setNames(paste0("column_", seq_along(names)), names),
    as.symbol
  )
  selection <- setNames(match(names, column_names(data)), as.character(symbols))
  if (inherits(data, "arrow_dplyr_query")) {
    # Otherwise an earlier arrange() would apply to the sums.
    data <- dplyr::collapse(data)
  }
  table <- verb("select", dplyr::ungroup(data), as.list(selection))
  prototype <- setNames(querying(engine$prototype(table)), names)
  source <- list(
    engine = engine,
    table = table,
    symbols = symbols,
    prototype = prototype,
    env = env
  )
  if (isTRUE(engine$untyped)) {
    check_no_text(source, used)
  }
  source
}

# SQLite would sum the text 'n/a' as 0.
check_no_text <- function(source, names) {
  names <- names[vapply(source$prototype[names], holds_numbers, NA)]
  culprits <- lapply(source$symbols[names], function(symbol) {
    is_text <- op("%in%", call("TYPEOF", symbol), c("text", "blob"))
    call("max", when(is_text, source$engine$text(symbol)), na.rm = TRUE)
  })
  if (length(names)) {
    names(culprits) <- paste0("text_", seq_along(names))
    found <- fetch(verb("summarise", source$table, culprits))
    for (at in which(!is.na(found))) {
      abort_text(found[[at]], names[at])
    }
  }
}

# The levels of a text predictor. Asking for a few more than two is enough to
# refuse it.
lazy_levels <- function(source, name, others) {
  level <- as_text(as.symbol(name), source)
  present <- lapply(c(level, others), is_present)
  table <- verb("filter", source$table, unname(present))
  table <- dplyr::distinct(verb("transmute", table, list(level = level)))
  found <- fetch(utils::head(table, 100L))$level
  declared <- levels(source$prototype[[name]])
  if (length(declared) == 2L) {
    return(declared)
  }
  values <- if (length(declared)) {
    factor(found, declared)
  } else {
    as.character(found)
  }
  predictor_coding(setNames(list(values), name), 1L)$levels
}

coded_number <- function(expr, coding, source) {
  n <- source$engine$number
  if (identical(kind_in(expr, source), "logical")) {
    test <- translate_term(expr, source, as_condition)
    return(when(
      op("!", test),
      n(coding$values[1L]),
      test,
      n(coding$values[2L])
    ))
  }
  text <- as_text(expr, source)
  is_level <- function(i) op("==", text, source$engine$string(coding$levels[i]))
  when(is_level(1L), n(coding$values[1L]), is_level(2L), n(coding$values[2L]))
}

is_text_column <- function(expr, source) {
  is.symbol(expr) &&
    reads_columns(expr, source) &&
    kind_in(expr, source) == "text or factor"
}

lazy_input <- function(formula, data, extras, by = NULL) {
  formula <- expand_dot(formula, column_names(data))
  terms <- explaining(terms(formula))
  check_one_term(terms)
  variables <- c(
    as.list(attr(terms, "variables"))[-1L],
    extras$weights,
    extras$offset
  )
  source <- lazy_source(
    data,
    c(variables, extras$subset),
    by,
    environment(formula)
  )
  if (!is.null(extras$subset)) {
    # SQLite stores a logical column as numbers.
    is_flag <- isTRUE(source$engine$untyped) &&
      reads_columns(extras$subset, source)
    if (
      translate_term(extras$subset, source, kind_in) != "logical" && !is_flag
    ) {
      abort(
        "argument",
        "`subset` must be a condition: a lazy table has no row numbers."
      )
    }
    test <- translate_term(extras$subset, source, as_condition)
    source$table <- verb("filter", source$table, list(test))
  }
  is_text <- vapply(variables, is_text_column, NA, source) &
    seq_along(variables) > 1L
  numbers <- vector("list", length(variables))
  numbers[!is_text] <- lapply(variables[!is_text], translate_term, source)
  for (expr in variables[is_text]) {
    name <- as.character(expr)
    levels <- lazy_levels(source, name, numbers[!is_text])
    source$prototype[[name]] <-
      factor(levels = levels, ordered = is.ordered(source$prototype[[name]]))
  }
  extras["subset"] <- list(NULL)
  design <- detached_design(
    formula_input(formula, source$prototype, extras, "na.omit")$design
  )
  if (!is.null(design$coding)) {
    at <- design$predictors
    numbers[[at]] <- coded_number(variables[[at]], design$coding, source)
  }
  c(
    source,
    lazy_columns(numbers, variables, design, source),
    list(design = design, by = by)
  )
}

# `numbers` and `variables` are in the order of the model frame.
lazy_columns <- function(numbers, variables, design, source) {
  joined <- function(at, name) {
    Reduce(function(a, b) op(name, a, b), numbers[at])
  }
  weights <- which(names(design$variables) == "(weights)")
  known <- function(value, parts) {
    if (parts > 1L) source$engine$known(value) else value
  }
  y <- known(joined(c(1L, design$offsets), "-"), 1L + length(design$offsets))
  used <- c(1L, design$predictors, design$offsets, weights)
  for (at in seq_along(numbers)[-used]) {
    y <- when(
      is_present(numbers[[at]] %||% as_text(variables[[at]], source)),
      y
    )
  }
  bare <- function(at) {
    if (length(at) == 1L) bare_column(variables[[at]], source)
  }
  list(
    columns = list(
      x = known(joined(design$predictors, "*"), length(design$predictors)) %||%
        source$engine$number(0),
      y = y,
      w = joined(weights, "*")
    ),
    bare = list(x = bare(design$predictors), y = bare(c(1L, design$offsets)))
  )
}
