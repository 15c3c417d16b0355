# Turns a formula and its data into an input: see input-new.R.

as_model_formula <- function(formula, env) {
  if (!inherits(formula, "formula")) {
    expr <- formula
    if (is.character(formula) && length(formula) == 1L) {
      expr <- tryCatch(str2lang(formula), error = function(error) NULL)
    }
    if (!is.call(expr) || !identical(expr[[1L]], quote(`~`))) {
      abort_argument("formula", "a formula such as y ~ x", formula)
    }
    formula <- eval(expr, env)
  }
  if (length(formula) != 3L) {
    abort("model", "`formula` has no response. Write it as y ~ x.")
  }
  if (is.null(environment(formula))) {
    environment(formula) <- env
  }
  formula
}

expand_dot <- function(formula, names) {
  if (!"." %in% all.vars(formula)) {
    return(formula)
  }
  names <- names[nzchar(names)]
  columns <- new_data_frame(setNames(
    rep(list(logical()), length(names)),
    names
  ))
  plain_formula(explaining(terms(formula, data = columns)))
}

as_model_data <- function(data) {
  if (is.null(data) || is.list(data) || is.environment(data)) {
    return(data)
  }
  if (!is.matrix(data) && !is.table(data)) {
    abort_argument("data", "a data frame, list or environment", data)
  }
  as.data.frame(data)
}

# The kernel itself drops rows for na.omit and na.exclude, at no cost in memory.
missing_rule <- function(action) {
  if (identical(action, "na.omit") || identical(action, na.omit)) {
    return("omit")
  }
  if (identical(action, "na.exclude") || identical(action, na.exclude)) {
    return("exclude")
  }
  "other"
}

as_na_action <- function(action) {
  found <- action %||% na.pass
  if (is.character(action) && length(action) == 1L && nzchar(action)) {
    found <- get0(action, globalenv(), mode = "function")
  }
  if (!is.function(found)) {
    abort_argument("na.action", "a function such as na.omit", action)
  }
  found
}

# `keys`, the key columns of a fit by group, follow the rows.
formula_input <- function(formula, data, extras, action, keys = NULL) {
  rule <- missing_rule(action)
  input <- if (rule != "other") shortcut_input(formula, data, extras, keys)
  if (is.null(input)) {
    action <- if (rule == "other") as_na_action(action)
    input <- frame_input(formula, as_model_data(data), extras, action, keys)
  }
  if (rule == "exclude") {
    input$kept$exclude <- TRUE
  }
  input
}

# Two bare numeric columns of a data frame. NULL for anything else.
shortcut_input <- function(formula, data, extras, keys) {
  response <- .subset2(formula, 2L)
  predictor <- .subset2(formula, 3L)
  weights <- extras$weights
  is_bare <- is.symbol(response) &&
    is.symbol(predictor) &&
    sum(lengths(extras)) == length(weights) &&
    inherits(data, "data.frame")
  if (!is_bare) {
    return(NULL)
  }
  names <- c(as.character(response), as.character(predictor))
  frame <- .subset(data, names)
  label <- names[2L]
  if (names[1L] == label || label == ".") {
    return(NULL)
  }
  variables <- frame
  for (i in 1:2) {
    values <- frame[[i]]
    is_plain <- is.numeric(values) && is.null(attributes(values))
    if (!is_plain && !is_bare_column(values)) {
      return(NULL)
    }
    variables[[i]] <- if (is_plain) no_numbers else prototype_of(values)
  }
  if (!is.null(weights)) {
    env <- environment(formula)
    if (
      is.call(weights) &&
        !is_elementwise(weights, unclass(data), names(data), env)
    ) {
      return(NULL)
    }
    frame[["(weights)"]] <- explaining(evaluate(weights, data, env))
    frame <- as_frame(frame)
    variables <- prototypes_of(frame)
  }
  design <- plain_design
  design$formula <- formula
  design$names <- c("(Intercept)", deparse(predictor, 500L, TRUE, NULL))
  design$variables <- variables
  design$inputs <- variables[label]
  new_input(
    design,
    list(frame = frame, names = .row_names_info(data, 0L), keys = keys),
    inherits(data, "data.table"),
    list(
      x = frame[[label]],
      y = frame[[1L]],
      weights = frame[["(weights)"]],
      offset = NULL
    )
  )
}

is_bare_column <- function(values) {
  (is.double(values) || is.numeric(values)) &&
    is.null(dim(values)) &&
    (!is.object(values) ||
      (stores_numbers(values) && !inherits(values, c("integer64", "ts"))))
}

plain_formula <- function(terms) {
  attributes(terms) <- list(
    class = "formula",
    .Environment = environment(terms)
  )
  terms
}
