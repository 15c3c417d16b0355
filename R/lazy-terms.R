# Translates a term into an engine's arithmetic, with R's results at the edges:
# where R gives NaN the engine gives NULL, and where R gives Inf so does it.
#
# `source` holds the engine, the table's zero-row prototype, the symbols under
# which its columns were selected, and the formula's environment.

untranslatable <- function(...) {
  stop(errorCondition(paste0(...), class = "slrmle_untranslatable"))
}

translate_term <- function(expr, source, translate = as_number) {
  tryCatch(translate(expr, source), slrmle_untranslatable = function(cause) {
    abort(
      "term",
      "The term `",
      label_of(expr),
      "` cannot be computed in the ",
      "engine: ",
      conditionMessage(cause),
      ". Make it a column first, with ",
      "dplyr::mutate()."
    )
  })
}

reads_columns <- function(expr, source) {
  any(symbols_of(expr) %in% names(source$symbols))
}

# R itself says what kind of value an expression has, from no rows.
kind_in <- function(expr, source) {
  value <- tryCatch(
    suppressWarnings(eval(expr, source$prototype, source$env)),
    error = function(error) untranslatable(conditionMessage(error))
  )
  kind_of(value)
}

constant_of <- function(expr, source, several = FALSE) {
  value <- as_variable(explaining(eval(expr, source$env)))
  if (!is.atomic(value) || (length(value) != 1L && !several)) {
    untranslatable("`", label_of(expr), "` is neither a column nor one value")
  }
  value
}

number_literal <- function(value, engine) {
  if (!holds_numbers(value)) {
    untranslatable(quoted(value), " is not a number")
  }
  if (is.na(value)) {
    return(when(op("<", engine$number(1), engine$number(0)), engine$number(0)))
  }
  engine$number(as.double(value))
}

column_number <- function(name, source) {
  engine <- source$engine
  symbol <- source$symbols[[name]]
  prototype <- source$prototype[[name]]
  switch(
    kind_of(prototype),
    numeric = engine$known(engine$double(symbol)),
    POSIXct = engine$seconds(symbol),
    Date = engine$days(symbol),
    untranslatable("`", name, "` is ", kind_of(prototype), ", not numbers")
  )
}

is_transparent <- function(expr) {
  is.call(expr) && length(expr) == 2L && function_name(expr) %in% wrappers
}

# The symbol of the numeric column that `expr` is, or NULL.
bare_column <- function(expr, source) {
  if (is_transparent(expr)) {
    return(bare_column(expr[[2L]], source))
  }
  if (
    is.symbol(expr) &&
      reads_columns(expr, source) &&
      kind_in(expr, source) == "numeric"
  ) {
    source$symbols[[as.character(expr)]]
  }
}

# left - right without rounding, where both are integers that could exceed 2^53:
# two integer columns, or a column and a large constant. NULL for anything else.
integer_difference <- function(left, right, source) {
  engine <- source$engine
  parts <- lapply(list(left, right), function(expr) {
    column <- bare_column(expr, source)
    if (!is.null(column)) {
      prototype <- source$prototype[[symbols_of(expr)]]
      list(
        value = as_number(expr, source),
        rest = remainder_of(column, engine),
        votes = is.integer(prototype) || inherits(prototype, "integer64")
      )
    } else if (
      !reads_columns(expr, source) && kind_in(expr, source) == "numeric"
    ) {
      value <- constant_of(expr, source)
      rounded <- suppressWarnings(as.double(value))
      if (isTRUE(abs(rounded) >= 2^53 && abs(rounded) < 2^63)) {
        rest <- if (is.object(value)) {
          as.double(value - bit64::as.integer64(rounded))
        } else {
          0
        }
        list(
          value = engine$number(rounded),
          rest = engine$number(rest),
          votes = 2L
        )
      }
    }
  })
  if (all(lengths(parts) > 0L) && parts[[1L]]$votes + parts[[2L]]$votes >= 2L) {
    apart <- function(name) op("-", parts[[1L]][[name]], parts[[2L]][[name]])
    op("+", apart("value"), apart("rest"))
  }
}

is_condition <- function(expr, source) {
  if (is.symbol(expr)) {
    return(is.logical(source$prototype[[as.character(expr)]]))
  }
  function_name(expr) %in% c(comparisons, "&", "|", "!", "is.na", "%in%")
}

as_number <- function(expr, source) {
  engine <- source$engine
  if (!reads_columns(expr, source)) {
    return(number_literal(constant_of(expr, source), engine))
  }
  if (is_transparent(expr)) {
    return(as_number(expr[[2L]], source))
  }
  if (is_condition(expr, source)) {
    test <- as_condition(expr, source)
    return(when(test, engine$number(1), op("!", test), engine$number(0)))
  }
  if (is.symbol(expr)) {
    return(column_number(as.character(expr), source))
  }
  translate_arithmetic(expr, source)
}

translate_arithmetic <- function(expr, source) {
  name <- function_name(expr)
  rule <- arithmetic_rules(source$engine)[[name]]
  definition <- if (nzchar(name)) get0(name, source$env, mode = "function")
  is_redefined <- is.symbol(expr[[1L]]) &&
    !is.primitive(definition) &&
    !isNamespace(environment(definition) %||% emptyenv())
  if (is.null(rule) || is_redefined) {
    untranslatable(
      "`",
      label_of(expr[[1L]]),
      "` is not a supported row-wise function"
    )
  }
  arguments <- tryCatch(
    as.list(match.call(rule, expr))[-1L],
    error = function(error) {
      untranslatable("`", name, "` has an unsupported argument")
    }
  )
  # R picks the units of a time difference from the data.
  kinds <- vapply(arguments, kind_in, "", source)
  if (
    sum(kinds %in% c("POSIXct", "difftime")) > 0L &&
      sum(kinds != "numeric") > 1L
  ) {
    untranslatable(
      "a difference of times has no fixed unit; use as.numeric() on each"
    )
  }
  exact <- if (name == "-" && length(arguments) == 2L) {
    integer_difference(arguments[[1L]], arguments[[2L]], source)
  }
  if (!is.null(exact)) {
    return(exact)
  }
  numbers <- lapply(arguments, as_number, source)
  source$engine$known(do.call(rule, numbers, quote = TRUE))
}
