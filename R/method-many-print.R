many_title <- function(fits) {
  by <- names(keys_of(fits, integer()))
  if (fits$kind == "window") {
    by <- setdiff(by, "index")
  }
  paste0(
    count_of(fit_count(fits), "line"),
    " of ",
    deparse1(fits$design$formula),
    if (fits$kind == "window") ", in rolling windows",
    if (is_discounted(fits)) " that fade",
    if (length(by)) paste(", by", paste(by, collapse = " and ")),
    if (!is.null(fits$design$errors)) {
      paste(", with", errors_label(fits$design$errors))
    }
  )
}

#' @rdname slrmle_many
#' @export
print.slrmle_many <- function(
  x,
  n = 10L,
  digits = max(3L, getOption("digits") - 3L),
  ...
) {
  check_count(n, "n", least = 0)
  fits <- open_any_many(x)
  count <- length(x)
  # The first windows are seldom full, so the latest are shown.
  is_latest <- fits$kind == "window"
  at <- seq_len(min(n, count)) + if (is_latest) max(0, count - n) else 0
  table <- as.data.frame(x[at])
  hidden <- c(
    "loglik",
    "intercept_se",
    "statistic",
    "slope_df",
    "chi_square",
    "chi_square_p_value"
  )
  table <- table[
    !names(table) %in% c(hidden, if (all(table$status == "ok")) "status")
  ]
  # `digits` is for the estimates, and would round a series' times to years.
  keys <- which(seq_along(table) < match("n", names(table)))
  keys <- keys[vapply(table[keys], is.double, NA)]
  table[keys] <- lapply(table[keys], format)
  row.names(table) <- as.integer(at)
  cat(many_title(fits), "\n", sep = "")
  unit <- unit_of(predictor_prototype(fits$design))
  if (!is.null(unit)) {
    cat(predictor_label(fits$design), " counts in ", unit, "\n", sep = "")
  }
  if (length(at)) {
    print(table, digits = as_digits(digits))
  }
  if (count > length(at)) {
    cat(
      "... and ",
      count_text(count - length(at)),
      if (is_latest) " earlier" else " more",
      ". as.data.frame() gives them all.\n",
      sep = ""
    )
  }
  statuses <- cpp_status_names()
  counts <- tabulate(estimate_of(fits, "status"), length(statuses))
  is_failure <- counts > 0L & statuses != "ok"
  if (any(is_failure)) {
    reasons <- paste0(count_text(counts), " (", statuses, ")")[is_failure]
    cat("Not fitted: ", toString(reasons), "\n", sep = "")
  }
  invisible(x)
}
