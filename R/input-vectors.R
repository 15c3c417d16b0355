# The input of columns that are given as they are, without a formula.

check_has_sides <- function(x, y) {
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
}

# Drops what was not given, and names the rest as a model frame does.
as_frame_extras <- function(extras) {
  given <- list()
  for (name in names(extras)) {
    if (!is.null(extras[[name]])) {
      given[[paste0("(", name, ")")]] <- extras[[name]]
    }
  }
  given
}

# `others` are further columns, named as arguments, that pair with the rows.
vector_input <- function(x, y, others, is_mutable) {
  check_has_sides(x, y)
  frame <- as_frame(c(list(y = y, x = x), as_frame_extras(others)))
  check_numbers(frame$y, "y")
  coding <- predictor_coding(frame, 2L)
  design <- new_design(plain_design$formula, prototypes_of(frame), "x", coding)
  new_input(design, list(frame = frame, names = names(frame$y)), is_mutable)
}
