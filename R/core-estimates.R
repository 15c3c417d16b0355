# Reads the summaries and the estimates of one fit or of many, by name. Each
# value is a vector with an element for every fit. src/estimate.h defines the
# estimates, and src/r-estimates.cpp lists their names.

# These two skip Rcpp's wrapper, which costs as much as they do.
summary_field <- function(summary, name) {
  .Call(`_slrmle_cpp_summary_field`, summary, name)
}

summary_count <- function(summary) NCOL(summary)

x_range <- function(fit) {
  c(summary_field(fit$summary, "x_min"), summary_field(fit$summary, "x_max"))
}

# With `only_ok`, a fit that could not be made in full is NA throughout.
estimates_of <- function(fit, names = NULL, only_ok = FALSE) {
  .Call(`_slrmle_cpp_statistics`, fit, names, only_ok, FALSE)
}

estimate_of <- function(fit, name) estimates_of(fit, name)[[1L]]

status_of <- function(fit) cpp_status_names()[estimate_of(fit, "status")]
