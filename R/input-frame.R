# The input of any formula, by way of model.frame().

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
    names = .row_names_info(frame, 0L),
    removed = attr(frame, "na.action")
  )
  if (!is.null(action) && anyNA(rows$frame, recursive = TRUE)) {
    abort(
      "missing",
      "`na.action` left missing values in the data. ",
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

model_frame <- function(terms, data, extras, action, found) {
  subset <- explaining(eval(extras$subset, data, environment(terms)))
  # Subsetting a data frame checks its row names, at five times the cost.
  is_simple <- is.logical(subset) &&
    !anyNA(subset) &&
    is.null(action) &&
    is.data.frame(data) &&
    length(subset) == nrow(data)
  extras["subset"] <- list(
    if (!is_simple && !is.null(subset)) call("quote", subset)
  )
  call <- as.call(c(
    quote(model.frame.default),
    quote(terms),
    data = quote(data),
    extras[!vapply(extras, is.null, NA)],
    na.action = quote(action)
  ))
  frame <- explaining(eval(call), function() blame_column(terms, data, found))
  if (!is_simple) {
    return(frame)
  }
  check_same_rows(frame, subset, c(names(frame)[1L], "subset"))
  at <- which(subset, useNames = FALSE)
  names <- row_labels(.row_names_info(frame, 0L), nrow(frame))[at]
  chosen <- new_data_frame(lapply(frame, take_rows, at), names)
  `attr<-`(chosen, "terms", attr(frame, "terms"))
}

# R's own errors name neither a column that was read as text nor what the table
# holds in place of one that is absent.
blame_column <- function(terms, data, found) {
  absent <- setdiff(symbols_of(attr(terms, "variables")), names(found))
  if (length(absent) && is.list(data)) {
    abort(
      "formula",
      "`data` has no column `",
      absent[1L],
      "`. Its columns are ",
      quoted(names(data), 8L),
      ". If they were misread, check the file's ",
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
      "model",
      "The formula has ",
      length(labels),
      " predictors (",
      ticked(utils::head(labels, 5L)),
      "), but a straight line has one. Use ",
      "lm() for multiple regression, or slrmle_cols() for one line each."
    )
  }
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
        "model",
        "Here `",
        names[at],
        "` needs one coefficient for each of ",
        "its levels. Write the formula as y ~ ",
        names[at],
        ", or use lm()."
      )
    }
  }
  design <- new_design(
    plain_formula(terms),
    prototypes_of(frame),
    paste0(label, coding$suffix),
    coding,
    intercept,
    predictors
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
