# A design is everything about a model but its rows. Saved fits hold one, so a
# change here needs a migration in open_fit().
#
# shape       intercept, slope, and whether x and y are 64-bit integers
# names       the coefficients' names (the C++ core reads these two by position)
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
# pooled      those, and terms such as scale(x) that differ from piece to piece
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
    inherits(variables[[predictors]], "integer64")
  list(
    shape = c(
      intercept = intercept,
      slope = has_slope,
      whole_x = whole_x,
      whole_y = inherits(variables[[1L]], "integer64")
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

has_intercept <- function(design) design$shape[[1L]]

has_predictor <- function(design) design$shape[[2L]]

is_weighted <- function(design) !is.null(design$variables[["(weights)"]])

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
    return(lapply(names(design$variables)[1:2], as.symbol))
  }
  exprs <- as.list(attr(design$terms, form))[-1L]
  if (!is.null(design$offset)) {
    exprs[[match("(offset)", names(design$variables))]] <- design$offset
  }
  exprs
}

# No values, but the class and the units that give them their meaning.
prototypes_of <- function(variables) {
  for (i in seq_along(variables)) {
    values <- variables[[i]]
    is_plain <- !is.object(values) && is.numeric(values)
    variables[[i]] <- if (is_plain) no_numbers else prototype_of(values)
  }
  variables
}

no_numbers <- numeric()

prototype_of <- function(values) {
  if (inherits(values, c("Date", "POSIXt", "difftime", "units"))) {
    return(unname(values[0L]))
  }
  if (inherits(values, "integer64")) {
    return(structure(numeric(), class = "integer64"))
  }
  if (is.factor(values)) {
    return(factor(ordered = is.ordered(values)))
  }
  vector(if (is.integer(values)) "double" else typeof(values))
}

# The predictor's term as a formula writes it. Empty without a predictor.
term_label <- function(design) {
  if (is.null(design$terms)) {
    return(design$names[2L])
  }
  attr(design$terms, "term.labels")
}
