# A design is everything about a model but its rows. Saved fits hold one, so a
# change here needs a migration in open_fit().
#
# shape       intercept, slope, and whether x and y are 64-bit integers
# names       the coefficients' names
# terms       NULL for two bare columns: see design_terms()
# predictors  the places in the model frame of the variables whose product is x
# offsets     the places of its offsets
# coding      the two levels of a categorical predictor, and their values
# variables   a prototype of each variable of the model frame
# inputs      a prototype of each column that a prediction reads
# constants   the formula's other values, as they were at the fit
# offset      the expression given as `offset`
# columns     for slrmle_cols(), each column's prototype if any has a class
# unstable    terms that new rows cannot reproduce, such as x - mean(x)
# pooled      every expression that reads other rows, as scale(x) does too
# errors      absent for the default error model: see errors-input.R
new_design <- function(
  formula,
  variables,
  label,
  coding = NULL,
  intercept = TRUE,
  predictors = 2L
) {
  has_slope <- length(predictors) > 0L
  whole_x <- length(predictors) == 1L &&
    is_integer64(variables[[predictors]])
  list(
    shape = c(
      intercept = intercept,
      slope = has_slope,
      whole_x = whole_x,
      whole_y = is_integer64(variables[[1L]])
    ),
    names = c(if (intercept) "(Intercept)", if (has_slope) label),
    formula = formula,
    terms = NULL,
    predictors = predictors,
    offsets = integer(),
    coding = coding,
    variables = variables,
    inputs = variables[predictors],
    constants = list(),
    offset = NULL,
    unstable = character(),
    pooled = character()
  )
}

plain_design <- new_design(
  as.formula("y ~ x", env = baseenv()),
  list(y = numeric(), x = numeric()),
  "x"
)

has_intercept <- function(design) design$shape[["intercept"]]

has_predictor <- function(design) design$shape[["slope"]]

# Which of the intercept and the slope the model has.
in_model <- function(design) design$shape[c("intercept", "slope")]

slope_name <- function(design) design$names[length(design$names)]

# Marks x or y as 64-bit integers, given flags named `whole_x` and `whole_y`.
with_whole_columns <- function(design, flags) {
  whole <- c("whole_x", "whole_y")
  design$shape[whole] <- design$shape[whole] | flags[whole]
  design
}

is_weighted <- function(design) !is.null(design$variables[["(weights)"]])

errors_label <- function(errors) {
  deparse1(without_data(errors$call %||% quote(errors_normal())))
}

response_label <- function(design) names(design$variables)[1L]

predictor_label <- function(design) {
  paste(names(design$variables)[design$predictors], collapse = ":")
}

predictor_prototype <- function(design) {
  if (length(design$predictors) != 1L) {
    return(numeric())
  }
  design$variables[[design$predictors]]
}

design_terms <- function(design) {
  terms <- design$terms
  # Other packages replay the terms, and must see the constants of the fit.
  if (length(design$constants)) {
    environment(terms) <- list2env(
      design$constants,
      parent = environment(terms)
    )
  }
  if (!is.null(terms)) {
    return(terms)
  }
  terms <- terms(design$formula)
  attr(terms, "predvars") <- attr(terms, "variables")
  `attr<-`(terms, "dataClasses", vapply(design$variables, .MFclass, ""))
}

# The expression of each variable, at its place in the model frame: as written
# ("variables") or as new rows replay it ("predvars").
frame_expressions <- function(design, form) {
  if (is.null(design$terms)) {
    return(lapply(names(design$variables)[c(1L, design$predictors)], as.symbol))
  }
  exprs <- as.list(attr(design$terms, form))[-1L]
  if (!is.null(design$offset)) {
    exprs[[match("(offset)", names(design$variables))]] <- design$offset
  }
  exprs
}

# The predictor's term as a formula writes it. Empty without a predictor.
term_label <- function(design) {
  if (is.null(design$terms)) {
    return(slope_name(design))
  }
  attr(design$terms, "term.labels")
}

variables_text <- function(design) {
  names <- c(
    response_label(design),
    if (has_predictor(design)) predictor_label(design),
    if (is_weighted(design)) "weights"
  )
  paste0("`", names, "`", collapse = " or ")
}

levels_of <- function(design) {
  levels <- design$coding$levels
  if (is.null(levels) || is.logical(predictor_prototype(design))) {
    return(if (has_predictor(design)) setNames(list(), character()))
  }
  setNames(list(levels), predictor_label(design))
}

contrasts_of <- function(design) {
  if (!is.null(design$coding)) {
    setNames(list(design$coding$contrast), predictor_label(design))
  }
}

# The model matrix with `x` as its predictor's column.
design_matrix <- function(design, x, names) {
  ones <- if (has_intercept(design)) rep.int(1, length(names))
  columns <- cbind(ones, if (has_predictor(design)) x) %||%
    matrix(0, length(names), 0L)
  dimnames(columns) <- list(names, design$names)
  attr(columns, "assign") <- c(0L, 1L)[in_model(design)]
  attr(columns, "contrasts") <- contrasts_of(design)
  columns
}
