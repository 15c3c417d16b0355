# Reads an error model's columns with the rest of an input. The design keeps the
# model as plain data, in `errors`:
#
# model, setting, call  as in new_errors()
# expressions           the constructor's, as written
# fixed                 the value of each that is one for all rows
# inputs                the columns that each of the others reads
# constants, env        all else that they read, for new rows

# Sorts the expressions into those that have a value already, and `extras` that
# must be evaluated on `data`, with `env` behind it.
read_errors <- function(errors, data = NULL, env = NULL) {
  own <- if (is.list(data)) names(data)
  home <- if (is.environment(data)) data else constructor_env(errors)
  errors$seen <- NULL
  errors[c("fixed", "inputs", "constants")] <- list(list())
  extras <- list()
  for (name in names(errors$expressions)) {
    expr <- errors$expressions[[name]]
    if (is.symbol(expr) && as.character(expr) %in% own) {
      extras[[name]] <- expr
      errors$inputs[[name]] <- as.character(expr)
      next
    }
    if (is.null(expr) && name %in% family_of(errors)$optional) {
      errors$expressions[name] <- NULL
      next
    }
    if (is.atomic(expr) && length(expr) == 1L) {
      if (is.character(expr) && expr %in% own) {
        abort("argument", "Name the column without quotes: `{name} = {expr}`.")
      }
      errors$fixed[[name]] <- expr
      next
    }
    read <- symbols_of(expr)
    outside <- find_symbols(list(expr), NULL, home)
    outside <- outside[!names(outside) %in% own]
    if (any(read %in% own)) {
      size <- if (is.data.frame(data)) nrow(data) else NA
      extras[[name]] <- as_seen_from(expr, outside, home, env)
    } else {
      scope <- list(values = outside, env = home)
      value <- evaluate_errors_in(expr, scope, data, name, errors)
      if (is.null(value)) {
        errors$expressions[[name]] <- NULL
        next
      }
      size <- NROW(value)
      if (length(value) == 1L) {
        errors$fixed[[name]] <- value
        next
      }
      extras[[name]] <- value
    }
    is_column <- vapply(outside, NROW, 0) %in% size & size != 1L
    errors$inputs[[name]] <- c(intersect(read, own), names(outside)[is_column])
    errors$constants[names(outside)[!is_column]] <- outside[!is_column]
  }
  errors$setting <- family_of(errors)$setting(errors)
  errors$env <- if (any(vapply(errors$expressions, is.call, NA))) home
  errors$call <- without_data(errors$call)
  errors$expressions <- lapply(errors$expressions, without_data)
  list(errors = errors, extras = extras)
}

evaluate_errors_in <- function(expr, scope, data, name, errors) {
  scope$data <- if (is.data.frame(data)) .subset(data, seq_along(data))
  value <- evaluate_in(expr, scope)
  value <- as_variable(
    if (is_matrix_package(value)) as.matrix(value) else value,
    name
  )
  is_usable <- if (is.null(value)) {
    name %in% family_of(errors)$optional
  } else {
    is.atomic(value) || is.list(value)
  }
  if (!is_usable) {
    if (is.function(value)) {
      blame_column(expr, scope)
    }
    abort_argument(name, "a vector", value)
  }
  value
}

# The expression as it must be written to mean, in `env`, what it means at
# `home`.
as_seen_from <- function(expr, outside, home, env) {
  if (identical(home, env)) {
    return(expr)
  }
  heads <- lapply(calls_in(expr), `[[`, 1L)
  called <- unique(as.character(Filter(is.symbol, heads)))
  differs <- function(name, value, mode) {
    !identical(value, get0(name, env, mode = mode))
  }
  functions <- mget(called, home, "function", list(NULL), inherits = TRUE)
  replaced <- c(
    outside[as.logical(Map(differs, names(outside), outside, "any"))],
    functions[as.logical(Map(differs, called, functions, "function"))]
  )
  do.call(substitute, list(expr, replaced))
}

# The columns of the constructor, each as numbers on its variable's scale.
conformed_errors <- function(values, design, is_wide = FALSE) {
  rules <- family_of(design$errors)$rules
  for (name in names(values)) {
    value <- values[[name]]
    rule <- rules[[name]]
    if (is.null(value)) {
      abort_argument(name, "a vector", value)
    }
    if (rule$is_flag && !is.logical(value)) {
      abort_argument(name, "TRUE or FALSE in each row", value)
    }
    (if (is_wide) check_side else check_numbers)(value, name)
    if (is.object(value) && !is.null(rule$scale)) {
      at <- if (rule$scale == "y") 1L else design$predictors[1L]
      names <- c(name, names(design$variables)[at])
      value <- in_units_of(value, design$variables[[at]], names)
      values[[name]] <- if (is.data.frame(value)) value else as.double(value)
    }
  }
  values
}

varying_errors <- function(errors) {
  as.character(setdiff(names(errors$expressions), names(errors$fixed)))
}

framed <- function(names) sprintf("(%s)", names)

# From a model frame, with x and the weights of its `columns`.
error_columns <- function(frame, columns, errors) {
  varying <- varying_errors(errors)
  c(
    setNames(.subset(frame, framed(varying)), varying),
    errors$fixed,
    columns[c("x", "weights")]
  )
}

# Completes an input whose frame holds the `extras` of read_errors().
with_errors <- function(input, errors) {
  is_wide <- !is.null(input$layout)
  family <- family_of(errors)
  design <- input$design
  design$errors <- errors
  kept <- input$kept
  varying <- varying_errors(errors)
  given <- setNames(.subset(kept$frame, framed(varying)), varying)
  given <- conformed_errors(c(given, errors$fixed), design, is_wide)
  kept$frame[framed(varying)] <- given[varying]
  design$errors$fixed <- given[names(errors$fixed)]
  check_errors(design$errors$fixed, design$errors)
  check_takes_weights(input, errors)
  check_has_x(design, if (is_wide) kept$frame$x)
  check_flags_have_limits(kept, given, family$rules, input$layout)
  if (!is_wide) {
    kept <- drop_with_bystanders(kept, design)
  }
  weights <- family$weights(given)
  if (!is.null(weights)) {
    # Among many fits, a bad SD spoils only its own.
    if (!is_wide && is.null(kept$keys)) {
      check_errors(given, errors, kept)
    }
    size <- row_count(input)
    kept$frame[["(weights)"]] <-
      if (length(weights) == 1L) rep(weights, size) else weights
    design$variables[["(weights)"]] <- no_numbers
  } else if (!family$takes_weights) {
    kept$frame[["(weights)"]] <- design$variables[["(weights)"]] <- NULL
  }
  if (is_wide) {
    design$errors <- detached_errors(design$errors)
  }
  c(new_input(design, kept, input$is_mutable), input["layout"][is_wide])
}

row_count <- function(input) {
  layout <- input$layout
  if (is.null(layout)) length(input$columns$y) else observation_count(layout)
}

# ggplot2 gives every smoother weights, which are 1 unless the user maps them.
check_takes_weights <- function(input, errors) {
  family <- family_of(errors)
  if (!family$takes_weights && !isTRUE(all(input$columns$weights == 1))) {
    abort_weights_given(errors)
  }
}

# An array's logical `x` has no coding.
check_has_x <- function(design, x = NULL) {
  errors <- design$errors
  if (!has_predictor(design) && family_of(errors)$needs_x(errors)) {
    abort(
      "model",
      "{errors_label(errors)} needs a predictor, and the formula has none."
    )
  }
  is_label <- !is.null(design$coding) || is.logical(x)
  if (is_label && family_of(errors)$is_joint) {
    abort(
      "model",
      "{errors_label(errors)} needs a measured predictor, and ",
      "`{predictor_label(design)}` is a label, which has no normal error. ",
      "Use a model with errors in y alone."
    )
  }
}

# To drop the rows beyond a limit as missing would bias the line.
check_flags_have_limits <- function(kept, given, rules, layout) {
  flags <- names(Filter(function(rule) rule$is_flag, rules))
  if (length(flags) == 0L || !anyNA(kept$frame[[1L]])) {
    return(invisible())
  }
  cells <- function(values) {
    if (is.null(layout)) values else spread_over(values, layout)
  }
  frame <- lapply(kept$frame[lengths(kept$frame) > 0L], cells)
  is_lost <- is.na(frame[[1L]])
  if (length(frame) > 1L) {
    is_lost <- is_lost & !is_incomplete(frame[-1L])
  }
  for (name in flags) {
    at <- which(is_lost & cells(given[[name]]))[1L]
    if (!is.na(at)) {
      where <- if (is.null(layout)) {
        paste("row", row_labels(kept$names, length(is_lost))[at])
      } else {
        paste0("cell [", toString(arrayInd(at, layout$dim)), "]")
      }
      abort(
        "value",
        "`{name}` is TRUE in ",
        where,
        ", but the response is missing. A flagged row needs its limit as the ",
        "response. To leave the row out, make the flag NA too."
      )
    }
  }
}

abort_weights_given <- function(errors) {
  abort(
    "argument",
    "{errors_label(errors)} takes no `weights`: its SDs already say how ",
    "precise each row is. Leave `weights` out."
  )
}

# Names the first value that breaks its rule, in a complete row of `kept`.
check_errors <- function(columns, errors, kept = NULL) {
  rules <- family_of(errors)$rules
  for (name in intersect(names(rules), names(columns))) {
    values <- columns[[name]]
    values <- if (is.list(values)) unlist(values) else as.double(values)
    is_bad <- !rules[[name]]$is_valid(values)
    if (!any(is_bad, na.rm = TRUE)) {
      next
    }
    where <- NULL
    if (!is.null(kept) && length(values) > 1L) {
      is_bad[is_incomplete(kept$frame)] <- FALSE
      where <- row_labels(kept$names, length(values))[which.max(is_bad)]
    }
    if (any(is_bad, na.rm = TRUE)) {
      abort(
        "value",
        "`{name}` is {values[which.max(is_bad)]}",
        if (!is.null(where)) paste(" in row", where),
        ". It must be {rules[[name]]$expected}. Use NA to leave a row out."
      )
    }
  }
}

# The constructor's columns for new rows.
replay_errors <- function(design, newdata) {
  errors <- design$errors
  rules <- family_of(errors)$rules
  varying <- varying_errors(errors)
  # A flag says what was seen of a response, which a new row does not yet have.
  varying <- varying[!vapply(rules[varying], `[[`, NA, "is_flag")]
  design$constants <- errors$constants
  environment(design$formula) <- errors$env %||% baseenv()
  values <- lapply(setNames(nm = varying), function(name) {
    expr <- errors$expressions[[name]]
    inputs <- errors$inputs[[name]]
    if (length(inputs) == 0L || !all(inputs %in% names(newdata))) {
      abort(
        "newdata",
        "A prediction interval needs `{name} = {label_of(expr)}` for the new ",
        "rows, and cannot compute it from `newdata`. Add the columns it ",
        "reads, or give the new rows' variance as `pred.var`."
      )
    }
    inputs <- lapply(.subset(newdata, inputs), as_variable)
    value <- as_variable(replay_term(expr, inputs, design, label_of(expr)))
    prototype <- design$variables[[framed(name)]]
    is_scaled <- !is.null(rules[[name]]$scale)
    if (is_scaled || is.null(prototype)) {
      return(value)
    }
    conform(value, prototype, name)
  })
  values <- conformed_errors(values, design)
  check_errors(values, errors)
  c(values, errors$fixed)
}

# `where` says what cannot return to its rows, such as "Rolling windows".
check_summaries_suffice <- function(errors, where) {
  if (!is.null(errors) && family_of(errors)$needs_rows) {
    abort(
      "model",
      "{where} keep only summaries, and {errors_label(errors)} must read the ",
      "rows many times. Only errors_known() without scatter and ",
      "errors_deming() work here. For the others, fit rows in memory with ",
      "slrmle(), slrmle_by() or slrmle_cols()."
    )
  }
}
