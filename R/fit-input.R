# Fits an input, and explains a fit that is degenerate or impossible.

# Makes an input safe to keep: cut loose from the caller if its rows will go,
# and copied if they could change in place.
kept_input <- function(input, model) {
  if (!model) {
    input$design <- detached_design(input$design)
  } else if (input$is_mutable) {
    input$rows <- cpp_duplicate(input$rows)
  }
  input
}

fit_input <- function(input, call, model) {
  if (!model || input$is_mutable) {
    input <- kept_input(input, model)
  }
  columns <- frame_columns(input$rows$frame, input$design)
  fit <- cpp_fit_columns(
    columns,
    input$design,
    if (model) call else without_data(call),
    if (model) input$rows
  )
  sigma2 <- .subset2(fit, "sigma2")
  if (is.na(sigma2) || sigma2 == 0 || anyNA(.subset2(fit, "coefficients"))) {
    check_valid_rows(fit, input, columns)
    report_degeneracy(fit, allow_empty = !model)
  }
  fit
}

abort_weight <- function(weight, where) {
  abort(
    "value",
    "`weights` is ",
    weight,
    " in ",
    where,
    ". Weights must be ",
    "finite and not negative. Use 0 or NA to leave a row out."
  )
}

check_valid_rows <- function(fit, input, columns) {
  if (status_of(fit) != "infinite value") {
    return(invisible())
  }
  row <- cpp_first_invalid_row(columns)
  values <- vapply(columns, function(column) as.double(column[row] %||% 1), 0)
  label <- row_labels(input$rows$names, NROW(columns$y))[row]
  if (is.infinite(values[["weights"]]) || values[["weights"]] < 0) {
    abort_weight(values[["weights"]], paste("row", label))
  }
  names <- c(
    predictor_label(input$design),
    response_label(input$design),
    "",
    "offset"
  )
  at <- which(is.infinite(values))[1L]
  if (is.na(at)) {
    abort_range(input$design)
  }
  abort(
    "value",
    "`",
    names[at],
    "` is ",
    values[[at]],
    " in row ",
    label,
    ". Remove that row, or set the value to NA."
  )
}

variables_text <- function(design) {
  names <- c(
    response_label(design),
    if (has_predictor(design)) predictor_label(design),
    if (is_weighted(design)) "weights"
  )
  paste0("`", names, "`", collapse = " or ")
}

abort_range <- function(design) {
  abort(
    "range",
    "The values of ",
    variables_text(design),
    " are too large or too ",
    "small to square. Rescale them to lie between 1e-100 and 1e100."
  )
}

report_degeneracy <- function(fit, allow_empty = FALSE) {
  fit <- open_fit(fit)
  design <- fit$design
  switch(
    status_of(fit),
    "no complete rows" = (if (allow_empty) warn else abort)(
      "empty",
      "There are no complete rows to fit. Check ",
      variables_text(design),
      " for missing values",
      if (is_weighted(design)) " and zero weights",
      "."
    ),
    "infinite value" = abort(
      "value",
      variables_text(design),
      " holds an infinite value. Remove ",
      "those rows, or set the values to NA."
    ),
    "out of range" = abort_range(design),
    "one row" = ,
    "constant x" = warn(
      "constant",
      "`",
      predictor_label(design),
      "` is constant, so the slope ",
      "cannot be estimated and is NA."
    ),
    "ok" = if (fit$sigma2 == 0) warn_exact(fit)
  )
}

warn_exact <- function(fit) {
  line <- line_of(fit)
  warn(
    "exact",
    if (line$df == 0) {
      "There are only as many rows as coefficients"
    } else if (line$mss == 0) {
      paste0("`", response_label(fit$design), "` is constant")
    } else {
      "The points lie on a line, to within rounding"
    },
    ", so the fit is exact: the variance is 0, the log-likelihood is Inf, and ",
    "tests and intervals have no meaning."
  )
}
