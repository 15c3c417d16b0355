# Translates comparisons and logic: see lazy-terms.R.

as_text <- function(expr, source) {
  if (!reads_columns(expr, source)) {
    text <- as.character(constant_of(expr, source))
    return(if (is.na(text)) text else source$engine$string(text))
  }
  if (!is.symbol(expr)) {
    untranslatable("only a bare column can be compared with text")
  }
  source$engine$text(source$symbols[[as.character(expr)]])
}

# A comparison's two sides, as text or as numbers on one scale.
as_operands <- function(left, right, source, is_ordered) {
  kinds <- c(kind_in(left, source), kind_in(right, source))
  is_text <- kinds == "text or factor"
  if (all(is_text) && !is_ordered) {
    return(list(as_text(left, source), as_text(right, source)))
  }
  scales <- setdiff(kinds, c("numeric", "logical"))
  if (any(is_text) || length(scales) > 1L || "difftime" %in% kinds) {
    untranslatable("it compares ", kinds[1L], " with ", kinds[2L])
  }
  exact <- integer_difference(left, right, source)
  if (!is.null(exact)) {
    return(list(source$engine$comparable(exact), source$engine$number(0)))
  }
  lapply(lapply(list(left, right), as_number, source), source$engine$comparable)
}

# Unlike SQL's IN, R's %in% is never NA.
as_membership <- function(expr, source) {
  if (reads_columns(expr[[3L]], source)) {
    untranslatable("`%in%` needs constants on its right")
  }
  values <- constant_of(expr[[3L]], source, several = TRUE)
  known <- unique(values[!is.na(values)])
  is_missing <- as_condition(call("is.na", expr[[2L]]), source)
  found <- op("&", is_missing, op("!", is_missing))
  if (length(known)) {
    sides <- lapply(seq_along(known), function(i) {
      as_operands(expr[[2L]], known[i], source, FALSE)
    })
    tests <- lapply(sides, function(pair) op("==", pair[[1L]], pair[[2L]]))
    found <- op("&", op("!", is_missing), any_of_tests(tests))
  }
  if (anyNA(values)) op("|", is_missing, found) else found
}

# A balanced tree, since engines limit the depth of an expression.
any_of_tests <- function(tests) {
  if (length(tests) == 1L) {
    return(tests[[1L]])
  }
  half <- seq_len(length(tests) %/% 2L)
  op("|", any_of_tests(tests[half]), any_of_tests(tests[-half]))
}

as_condition <- function(expr, source) {
  if (is_transparent(expr)) {
    return(as_condition(expr[[2L]], source))
  }
  if (!reads_columns(expr, source) || !is_condition(expr, source)) {
    return(is_nonzero(as_number(expr, source), source$engine))
  }
  if (is.symbol(expr)) {
    return(source$symbols[[as.character(expr)]])
  }
  name <- function_name(expr)
  arguments <- unname(as.list(expr)[-1L])
  operands <- switch(
    name,
    "%in%" = return(as_membership(expr, source)),
    "&" = ,
    "|" = ,
    "!" = lapply(arguments, as_condition, source),
    is.na = as_operands(expr[[2L]], expr[[2L]], source, FALSE)[1L],
    as_operands(expr[[2L]], expr[[3L]], source, !name %in% c("==", "!="))
  )
  do.call(op, c(name, operands), quote = TRUE)
}
