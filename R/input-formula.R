# Turns a formula and its data into an input: see input-vectors.R.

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
  columns <- new_data_frame(setNames(rep(list(logical()), length(names)), names))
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

formula_input <- function(formula, data, extras, action) {
  rule <- missing_rule(action)
  input <- if (rule != "other") shortcut_input(formula, data, extras)
  if (is.null(input)) {
    action <- if (rule == "other") as_na_action(action)
    input <- frame_input(formula, as_model_data(data), extras, action)
  }
  if (rule == "exclude") {
    input$rows$exclude <- TRUE
  }
  input
}

# Two bare numeric columns of a data frame. NULL for anything else.
shortcut_input <- function(formula, data, extras) {
  response <- .subset2(formula, 2L)
  predictor <- .subset2(formula, 3L)
  is_bare <- is.symbol(response) && is.symbol(predictor) &&
    is.null(extras$subset) && is.null(extras$offset) &&
    inherits(data, "data.frame")
  if (!is_bare) {
    return(NULL)
  }
  names <- c(as.character(response), as.character(predictor))
  frame <- .subset(data, names)
  is_bare <- names[1L] != names[2L] && names[2L] != "." &&
    is_bare_column(frame[[1L]]) && is_bare_column(frame[[2L]])
  if (!is_bare) {
    return(NULL)
  }
  weights <- if (!is.null(extras$weights)) {
    explaining(eval(extras$weights, data, environment(formula)))
  }
  if (!is.null(weights)) {
    check_weights(weights, length(frame[[1L]]))
    frame[["(weights)"]] <- with_plain_na(weights)
  }
  design <- plain_design
  design$formula <- formula
  design$names[2L] <- deparse(predictor, 500L, TRUE, NULL)
  design$variables <- prototypes_of(frame)
  design$inputs <- design$variables[2L]
  if (is.call(extras$weights) && pools_by_name(extras$weights, names(data))) {
    design$pooled <- label_of(extras$weights)
  }
  list(
    design = design,
    rows = list(frame = frame, names = .row_names_info(data, 0L)),
    is_mutable = inherits(data, "data.table")
  )
}

is_bare_column <- function(values) {
  (is.double(values) || is.numeric(values)) && is.null(dim(values)) &&
    (!is.object(values) ||
       (has_plain_na(values) && !inherits(values, "integer64")))
}

frame_input <- function(formula, data, extras, action) {
  if (is.list(data)) {
    formula <- expand_dot(formula, names(data))
  }
  terms <- explaining(terms(formula))
  check_one_term(terms)
  exprs <- as.call(c(quote(list), attr(terms, "variables"), extras))
  found <- find_symbols(exprs, data, environment(formula))
  check_integer64_terms(exprs, found, environment(formula))
  frame <- model_frame(terms, data, extras, action, found)
  terms <- attr(frame, "terms")
  rows <- list(
    frame = lapply(frame, with_plain_na),
    names = .row_names_info(frame, 0L), removed = attr(frame, "na.action")
  )
  if (!is.null(action) && anyNA(rows$frame, recursive = TRUE)) {
    abort(
      "missing", "`na.action` left missing values in the data. ",
      "Use na.omit or na.exclude."
    )
  }
  design <- frame_design(rows$frame, terms)
  size <- if (is.null(extras$subset) && is.null(action)) NROW(rows$frame[[1L]])
  list(
    design = describe_terms(design, extras, found, data, size),
    rows = drop_with_bystanders(rows, design),
    is_mutable = any(vapply(c(list(data), found), inherits, NA, "data.table"))
  )
}

# Gives R's own errors about a formula the user's call and our class.
explaining <- function(code, diagnose = function() NULL) {
  withCallingHandlers(code, error = function(error) {
    if (!inherits(error, "slrmle_error")) {
      diagnose()
      abort(
        "formula", "The model's variables could not be evaluated: ",
        conditionMessage(error)
      )
    }
  })
}

model_frame <- function(terms, data, extras, action, found) {
  call <- as.call(c(
    quote(model.frame.default), quote(terms),
    data = quote(data), extras[!vapply(extras, is.null, NA)], na.action = quote(action)
  ))
  explaining(eval(call), function() blame_column(terms, data, found))
}

# R's own errors name neither a column that was read as text nor what the table
# holds in place of one that is absent.
blame_column <- function(terms, data, found) {
  absent <- setdiff(symbols_of(attr(terms, "variables")), names(found))
  if (length(absent) && is.list(data)) {
    abort(
      "formula", "`data` has no column `", absent[1L], "`. Its columns are ",
      quoted(names(data), 8L), ". If they were misread, check the file's ",
      "separator and header row."
    )
  }
  for (name in names(Filter(is_categorical, found))) {
    text <- as.character(unique(found[[name]]))
    if (any(looks_numeric(text))) {
      abort_text(text, name)
    }
  }
}

check_one_term <- function(terms) {
  labels <- attr(terms, "term.labels")
  if (length(labels) > 1L) {
    abort(
      "model", "The formula has ", length(labels), " predictors (",
      ticked(utils::head(labels, 5L)), "), but a straight line has one. Use ",
      "lm() for multiple regression, or slrmle_cols() for one line each."
    )
  }
}

plain_formula <- function(terms) {
  attributes(terms) <- list(class = "formula", .Environment = environment(terms))
  terms
}

frame_design <- function(frame, terms) {
  names <- names(frame)
  label <- attr(terms, "term.labels")
  predictors <- integer()
  if (length(label)) {
    predictors <- seq_along(attr(terms, "factors"))[attr(terms, "factors") > 0L]
  }
  intercept <- attr(terms, "intercept") == 1L
  offsets <- c(attr(terms, "offset"), which(names == "(offset)"))
  for (at in c(1L, offsets)) {
    check_numbers(frame[[at]], names[at])
    check_same_rows(frame[[at]], frame[[1L]], names[c(at, 1L)])
  }
  if (!is.null(frame[["(weights)"]])) {
    check_weights(frame[["(weights)"]], NROW(frame[[1L]]))
  }
  coding <- NULL
  for (at in predictors) {
    coding <- predictor_coding(frame, at)
    if (!is.null(coding) && (!intercept || length(predictors) > 1L)) {
      abort(
        "model", "Here `", names[at], "` needs one coefficient for each of ",
        "its levels. Write the formula as y ~ ", names[at], ", or use lm()."
      )
    }
  }
  design <- new_design(
    plain_formula(terms), prototypes_of(frame), paste0(label, coding$suffix),
    coding, intercept, predictors
  )
  design$terms <- terms
  design$offsets <- offsets
  design
}

# In y ~ . - z, lm() drops the rows that lack z, but the kernel never sees z.
drop_with_bystanders <- function(rows, design) {
  bystanders <- rows$frame[-c(1L, design$predictors, design$offsets)]
  bystanders[["(weights)"]] <- NULL
  if (anyNA(bystanders, recursive = TRUE)) {
    rows$frame[[1L]][is_incomplete(bystanders)] <- NA
  }
  rows
}
