# An input is a design and its rows: list(design, rows, is_mutable).
#
# rows$frame     the model frame's variables, incomplete rows included
# rows$names     row names in a data frame's internal form, or NULL
# rows$exclude   TRUE to pad per-row results as na.exclude does
# rows$removed   the rows that some other `na.action` has already taken out

check_weights <- function(weights, size) {
  if (is.logical(weights) && !all(is.na(weights))) {
    abort_argument("weights", "a vector of numbers", weights)
  }
  check_numbers(weights, "weights")
  if (length(weights) != size) {
    abort(
      "length",
      "`weights` has ",
      count_of(length(weights), "value"),
      ", but there are ",
      count_of(size, "row"),
      ". Give one weight a row."
    )
  }
}

check_same_rows <- function(x, y, names = c("x", "y")) {
  if (NROW(x) != NROW(y)) {
    abort(
      "length",
      "`",
      names[1L],
      "` has ",
      count_of(NROW(x), "row"),
      " and `",
      names[2L],
      "` has ",
      count_text(NROW(y)),
      ". They must pair up."
    )
  }
  if (is.ts(x) && is.ts(y) && max(abs(tsp(x) - tsp(y))) > getOption("ts.eps")) {
    abort(
      "length",
      "`",
      names[1L],
      "` and `",
      names[2L],
      "` are series of ",
      "different times. Align them with ts.intersect()."
    )
  }
}

# Users reach a column in more ways than model.frame() allows.
as_variable <- function(values) {
  if (is.data.frame(values) && length(values) == 1L) {
    values <- values[[1L]]
  }
  if (inherits(values, "POSIXlt")) as.POSIXct(values) else with_plain_na(values)
}

vector_input <- function(x, y, weights) {
  if (is.call(y)) {
    abort(
      "argument",
      "The formula must come first or be named, as in ",
      "data |> slrmle(formula = y ~ x)."
    )
  }
  frame <- list(y = as_variable(y), x = as_variable(x))
  for (name in c("x", "y")) {
    if (!is.atomic(frame[[name]]) || is.null(frame[[name]])) {
      check_numbers(frame[[name]], name)
    }
  }
  check_same_rows(frame$x, frame$y)
  if (!is.null(weights)) {
    check_weights(weights, NROW(frame$y))
    frame[["(weights)"]] <- with_plain_na(weights)
  }
  check_numbers(frame$y, "y")
  coding <- predictor_coding(frame, 2L)
  list(
    design = new_design(
      plain_design$formula,
      prototypes_of(frame),
      "x",
      coding
    ),
    rows = list(frame = frame, names = names(frame$y))
  )
}
