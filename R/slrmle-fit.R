# Fits an input: as one line, or as one for each part of a partition.

# What a fit stores about its rows, safe to keep: copied if they could change in
# place, and cut loose from the caller if they are not wanted.
stored_parts <- function(input, call, model) {
  if (!model) {
    return(list(
      design = detached_design(input$design),
      call = without_data(call)
    ))
  }
  list(
    design = input$design,
    call = call,
    kept = if (input$is_mutable) cpp_duplicate(input$kept) else input$kept,
    fingerprint = .Call(`_slrmle_cpp_fingerprint`, input$columns)
  )
}

fit_one <- function(input, call, model) {
  parts <- stored_parts(input, call, model)
  parts$size <- as.double(length(input$columns$y))
  if (!is.null(input$design$errors)) {
    return(fit_one_under_errors(input, parts, model))
  }
  # Rcpp's wrappers would cost as much as a small fit's rows.
  parts$summary <- .Call(`_slrmle_cpp_summarise_rows`, input$columns)
  fit <- .Call(`_slrmle_cpp_new_fit`, blank_fit, parts)
  sigma2 <- .subset2(fit, "sigma2")
  if (is.na(sigma2) || sigma2 == 0 || anyNA(.subset2(fit, "coefficients"))) {
    check_values(input)
    report_degeneracy(fit, allow_empty = !model)
  }
  fit
}

# The arguments of lm() that choose what it returns.
with_lm_options <- function(fit, x, y, qr, method) {
  check_flag(x, "x")
  check_flag(y, "y")
  check_flag(qr, "qr")
  if (!identical(method, "qr") && !identical(method, "model.frame")) {
    abort_argument("method", "\"qr\" or \"model.frame\"", method)
  }
  if (method == "model.frame") {
    return(model.frame(fit))
  }
  structure(
    c(unclass(fit), list(asked = c("x", "y")[c(x, y)])),
    class = class(fit)
  )
}

fit_many <- function(input, partition, call, model = FALSE) {
  parts <- stored_parts(input, call, model)
  found <- fits_of(input, partition)
  summary <- found$summary
  if (may_have_bad_weight(input, summary)) {
    check_values(input, input$columns["weights"])
  }
  new_many(
    summary,
    parts$design,
    call,
    partition,
    solution = found$solution,
    kept = parts$kept,
    fingerprint = parts$fingerprint
  )
}

# A bad weight is a fault of the call, not of one fit. The summaries show
# whether there can be one, which spares clean data the scan.
may_have_bad_weight <- function(input, summary) {
  has_own_weights(input$design) && anyNA(summary_field(summary, "log_weight"))
}

# Not those that stand for known errors.
has_own_weights <- function(design) {
  is_weighted(design) && !isFALSE(family_of(design$errors)$takes_weights)
}
