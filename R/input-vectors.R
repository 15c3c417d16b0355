# The input of columns that are given as they are, without a formula.

# `others` are further columns, named as arguments, that pair with the rows.
vector_frame <- function(x, y, others) {
  if (is.call(y)) {
    abort(
      "argument",
      "The formula must come first or be named, as in data |> slrmle(formula ",
      "= y ~ x)."
    )
  }
  for (name in c("x", "y")[c(is.null(x), is.null(y))]) {
    abort_argument(name, "a vector of numbers", NULL)
  }
  as_frame(c(list(y = y, x = x), as_frame_extras(others)))
}

# Drops what was not given, and names the rest as a model frame does.
as_frame_extras <- function(extras) {
  extras <- extras[!vapply(extras, is.null, NA)]
  setNames(extras, sprintf("(%s)", names(extras)))
}

vector_input <- function(x, y, others, is_mutable) {
  frame <- vector_frame(x, y, others)
  check_numbers(frame$y, "y")
  coding <- predictor_coding(frame, 2L)
  design <- new_design(plain_design$formula, prototypes_of(frame), "x", coding)
  new_input(design, list(frame = frame, names = names(frame$y)), is_mutable)
}

# For many fits, whose x and y are numbers, and with `is_wide` may have columns.
numbers_input <- function(x, y, others, is_wide = FALSE) {
  sides <- lapply(list(x = x, y = y), function(values) {
    if (is_wide && is.data.frame(values)) as_table(values) else values
  })
  frame <- vector_frame(sides$x, sides$y, others)
  check_numbers(frame$x, "x", is_wide)
  check_numbers(frame$y, "y", is_wide)
  variables <- Map(shared_prototype, frame, names(frame))
  design <- new_design(
    plain_design$formula,
    variables[intersect(c("y", "x", "(weights)"), names(frame))],
    "x"
  )
  own <- lapply(Filter(is.list, frame[c("x", "y")]), prototypes_of)
  own <- unlist(unname(own), recursive = FALSE)
  design$columns <- if (any(vapply(own, is.object, NA))) own
  new_input(design, list(frame = frame), FALSE)
}

as_table <- function(table) {
  columns <- .subset(table, seq_along(table))
  at <- which(vapply(columns, is.object, NA))
  columns[at] <- Map(as_variable, columns[at], names(columns)[at])
  vctrs::new_data_frame(columns, nrow(table))
}

# One design serves every column, so a kind is kept only if all share it.
shared_prototype <- function(values, name) {
  prototypes <- unique(prototypes_of(
    if (is.list(values)) values else list(values)
  ))
  is_whole <- vapply(prototypes, is_integer64, NA)
  if (any(is_whole) && !all(is_whole)) {
    abort(
      "type",
      "`{name}` mixes integer64 columns with others, whose rounding is judged ",
      "differently. Fit the two kinds in separate calls."
    )
  }
  is_shared <- length(prototypes) == 1L && !is.logical(prototypes[[1L]])
  if (is_shared) prototypes[[1L]] else numeric()
}
