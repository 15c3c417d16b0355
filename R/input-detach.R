# Cuts a design loose from the caller's environment, for a fit without rows.

largest_constants <- 1500

# Namespaces and the workspace are saved by name, not by content.
is_shared <- function(env) {
  isNamespace(env) || identical(env, globalenv()) || identical(env, baseenv())
}

shared_ancestor <- function(env) {
  while (!is_shared(env) && !identical(env, emptyenv())) {
    env <- parent.env(env)
  }
  if (is_shared(env)) env else baseenv()
}

check_callable_later <- function(exprs, design, home) {
  env <- environment(design$formula)
  calls <- unlist(lapply(exprs, calls_in), FALSE, FALSE)
  called <- Filter(is.symbol, lapply(calls, `[[`, 1L))
  passed <- setdiff(
    symbols_of(exprs),
    names(c(design$inputs, design$constants))
  )
  for (name in c(as.character(called), passed)) {
    now <- get0(name, env, mode = "function")
    if (!identical(now, get0(name, home, mode = "function"))) {
      abort(
        "term",
        "The formula calls the local function `{name}`, which a fit without ",
        "rows could not call later. Compute that term as a column first, or ",
        "define the function at top level."
      )
    }
  }
}

check_small_constants <- function(constants) {
  for (name in names(constants)) {
    value <- constants[[name]]
    if (length(serialize(value, NULL)) > largest_constants) {
      abort(
        "term",
        "The formula uses `{name}`, which is too large for a fit without rows ",
        "to keep. Compute that term as a column first."
      )
    }
  }
}

# An error model's columns serve only prediction intervals, so what cannot be
# kept costs those and not the fit.
detached_errors <- function(errors) {
  if (is.null(errors$env)) {
    return(errors)
  }
  home <- shared_ancestor(errors$env)
  is_local <- function(name) {
    !identical(
      get0(name, errors$env, mode = "function"),
      get0(name, home, mode = "function")
    )
  }
  names <- unlist(lapply(errors$expressions, all.names))
  # A constant may be a whole table, which would be slow to serialise.
  is_large <- utils::object.size(errors$constants) > 10 * largest_constants ||
    length(serialize(errors$constants, NULL)) > largest_constants
  if (is_large || any(vapply(names, is_local, NA))) {
    errors[c("inputs", "constants")] <- list(list())
  }
  errors$env <- home
  errors
}

detached_design <- function(design) {
  design$errors <- detached_errors(design$errors)
  home <- shared_ancestor(environment(design$formula))
  if (!is.null(design$terms)) {
    right <- c(design$predictors, design$offsets)
    exprs <- frame_expressions(design, "predvars")[right]
    check_callable_later(exprs, design, home)
    # An unstable design never predicts, so needs no constants.
    if (length(design$unstable)) {
      design$constants <- list()
    }
    check_small_constants(design$constants)
    environment(design$terms) <- home
  }
  if (!is.null(design$offset)) {
    design$offset <- without_data(design$offset)
  }
  environment(design$formula) <- home
  design
}
