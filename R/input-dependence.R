# Finds the terms whose value in a row depends on the other rows.

pooling_functions <- c(
  "mean",
  "median",
  "sum",
  "prod",
  "sd",
  "var",
  "mad",
  "IQR",
  "min",
  "max",
  "range",
  "quantile",
  "weighted.mean",
  "rank",
  "order",
  "sort",
  "rev",
  "ave",
  "cumsum",
  "cumprod",
  "cummax",
  "cummin",
  "diff",
  "lag",
  "lead",
  "shift",
  "length",
  "seq_along",
  "head",
  "tail",
  "first",
  "last"
)

# Levels are matched by label, so these do not depend on the other rows.
factor_functions <- c("factor", "as.factor", "ordered", "relevel")

pools_by_name <- function(expr, columns) {
  pools <- function(call) {
    function_name(call) %in%
      pooling_functions &&
      any(symbols_of(call) %in% columns)
  }
  any(vapply(calls_in(expr), pools, NA))
}

is_elementwise <- function(expr, columns, constants) {
  numbers <- names(columns)[
    !vapply(columns, inherits, NA, c("factor", "POSIXt"))
  ]
  scalars <- names(constants)[lengths(constants) == 1L]
  all(all.names(expr) %in% c(elementwise_functions, numbers, scalars))
}

# Evaluates a term once more, without a trace. NULL if that fails.
try_term <- function(expr, values, env) {
  tryCatch(
    keeping_seed(suppressMessages(suppressWarnings(eval(expr, values, env)))),
    error = function(error) NULL
  )
}

# The rows most likely to be imputed, clipped or otherwise treated specially.
telling_rows <- function(columns) {
  size <- NROW(columns[[1L]])
  special <- lapply(
    Filter(function(v) is.null(dim(v)) && holds_numbers(v), columns),
    function(v) {
      c(which.min(v), which.max(v), which.max(is.na(v)))
    }
  )
  unique(c(round(seq(1, size, length.out = min(size, 3L))), unlist(special)))
}

# An unknown function must give a row the same value alone as among the rest.
differs_alone <- function(expr, columns, constants, env) {
  columns <- columns[names(columns) %in% symbols_of(expr)]
  plain <- function(values) {
    if (is.factor(values)) as.character(values) else as.vector(unclass(values))
  }
  together <- try_term(expr, c(columns, constants), env)
  rows <- telling_rows(columns)
  alone <- lapply(rows, function(row) {
    value <- try_term(expr, c(lapply(columns, take_rows, row), constants), env)
    if (inherits(value, "difftime")) {
      units(value) <- units(together)
    }
    plain(value)
  })
  length(rows) > 0L &&
    !isTRUE(all.equal(plain(together)[rows], unlist(alone), tolerance = 1e-12))
}

# A difference of times takes its units from the smallest one, and
# as.numeric() then forgets which they were.
forgets_units <- function(expr, columns, constants, env) {
  if (!any(c("-", "difftime") %in% all.names(expr))) {
    return(FALSE)
  }
  values <- c(lapply(columns, take_rows, 1L), constants)
  is_duration <- function(call) {
    inherits(try_term(call, values, env), "difftime")
  }
  picks_units <- function(call) {
    function_name(call) %in%
      c("-", "difftime") &&
      is_duration(call) &&
      any(vapply(
        as.list(call)[2:3],
        function(operand) {
          function_name(call) == "difftime" ||
            inherits(try_term(operand, values, env), "POSIXt")
        },
        NA
      ))
  }
  calls <- calls_in(expr)
  names_units <- function(call) "units" %in% names(call) || length(call) > 3L
  !any(vapply(calls, names_units, NA)) &&
    any(vapply(
      Filter(function(call) length(call) == 3L, calls),
      picks_units,
      NA
    )) &&
    !is_duration(expr)
}

uses_other_rows <- function(expr, columns, constants, env) {
  if (!is.call(expr) || !any(symbols_of(expr) %in% names(columns))) {
    return(FALSE)
  }
  if (function_name(expr) %in% factor_functions) {
    return(uses_other_rows(expr[[2L]], columns, constants, env))
  }
  !is_elementwise(expr, columns, constants) &&
    (pools_by_name(expr, names(columns)) ||
      forgets_units(expr, columns, constants, env) ||
      differs_alone(expr, columns, constants, env))
}

# The unstable and the pooled terms: see new_design().
find_dependent_terms <- function(design, extras, columns, constants) {
  variables <- frame_expressions(design, "variables")
  replayed <- frame_expressions(design, "predvars")
  found <- list(unstable = character(), pooled = character())
  for (at in c(1L, design$predictors, design$offsets)) {
    expr <- variables[[at]]
    # model.frame() rewrites scale(x) with its centre and scale, so only the
    # argument is left to examine. A term of no column, as 1:10, is a position.
    is_rewritten <- !identical(expr, replayed[[at]])
    is_unstable <- !any(symbols_of(expr) %in% names(columns)) ||
      uses_other_rows(
        if (is_rewritten) expr[[2L]] else expr,
        columns,
        constants,
        environment(design$formula)
      )
    label <- if (is_unstable || is_rewritten) label_of(expr)
    found$unstable <- c(found$unstable, if (is_unstable && at > 1L) label)
    found$pooled <- c(found$pooled, label)
  }
  for (expr in extras[c("subset", "weights")]) {
    if (is.call(expr) && pools_by_name(expr, names(columns))) {
      found$pooled <- c(found$pooled, label_of(expr))
    }
  }
  found
}
