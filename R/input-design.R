# The design of a formula, from its model frame and what its terms read.

check_one_term <- function(terms) {
  labels <- attr(terms, "term.labels")
  if (length(labels) > 1L) {
    abort(
      "model",
      "The formula has {length(labels)} predictors ",
      "({ticked(utils::head(labels, 5L))}), but a straight line has one. Use ",
      "lm() for multiple regression, or slrmle_cols() for one line each."
    )
  }
}

frame_design <- function(frame, terms, offsets) {
  names <- names(frame)
  label <- attr(terms, "term.labels")
  predictors <- integer()
  if (length(label)) {
    predictors <- seq_along(attr(terms, "factors"))[attr(terms, "factors") > 0L]
  }
  intercept <- attr(terms, "intercept") == 1L
  for (at in c(1L, offsets)) {
    check_numbers(frame[[at]], names[at])
  }
  coding <- NULL
  for (at in predictors) {
    coding <- predictor_coding(frame, at)
    if (!is.null(coding) && (!intercept || length(predictors) > 1L)) {
      abort(
        "model",
        "Here `{names[at]}` needs one coefficient for each of its levels. ",
        "Write the formula as y ~ {names[at]}, or use lm()."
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

# `read` has what read_term() found for each variable of the frame.
describe_terms <- function(design, read, exprs, scope) {
  exprs <- exprs[names(read)]
  design["offset"] <- list(exprs[["(offset)"]])
  right <- c(design$predictors, design$offsets)
  used <- c(1L, right)
  columns <- character()
  is_input <- logical(length(scope$values))
  for (at in seq_along(read)) {
    term <- read[[at]]
    is_right <- any(right == at)
    is_input <- is_input | (is_right & names(scope$values) %in% term$columns)
    columns <- c(columns, if (at == 1L || is_right) term$columns)
    # A term that reads no column, as 1:10, stands for positions.
    is_position <- (at == 1L || is_right) && length(term$columns) == 0L
    if (is_position || term$is_pooled) {
      label <- label_of(exprs[[at]])
      design$pooled <- c(design$pooled, label)
      is_unstable <- is_right && (is_position || is.null(term$replay))
      design$unstable <- c(design$unstable, label[is_unstable])
    }
  }
  inputs <- scope$values[is_input]
  design$inputs <- prototypes_of(inputs)
  # as.numeric(f) depends on the levels that f was declared with.
  for (name in names(inputs)) {
    if (
      is.factor(inputs[[name]]) && name %in% symbols_of(Filter(is.call, exprs))
    ) {
      design$inputs[[name]] <- inputs[[name]][0L]
    }
  }
  is_other <- !names(scope$values) %in% columns
  if (any(is_other)) {
    is_constant <- is_other & names(scope$values) %in% symbols_of(exprs[used])
    design$constants <- c(design$constants, scope$values[is_constant])
  }
  design
}

check_not_pooled <- function(pooled, ambiguity) {
  if (length(pooled)) {
    abort(
      "term",
      "The term {ticked(pooled)} depends on other rows, which could mean ",
      "{ambiguity}. Compute it as a column first."
    )
  }
}
