# Other packages assign new coefficients to a fit and predict from it, as
# marginaleffects does for its derivatives. Adding the change to the centred
# prediction keeps the digits that the uncentred line would lose.

# The change in the intercept and in the slope.
assigned_change <- function(fit) {
  first <- fit[["first_coefficients"]]
  if (is.null(first)) {
    return(c(0, 0))
  }
  given <- fit$coefficients
  if (!is.numeric(given) || length(given) != length(first)) {
    expected <- count_of(length(first), "number")
    abort_argument("fit$coefficients", expected, given)
  }
  change <- as.vector(given) - first
  change[is.na(first)] <- 0
  replace(c(0, 0), in_model(fit$design), change)
}

with_assigned <- function(prediction, fit, rows) {
  change <- assigned_change(fit)
  if (identical(change, c(0, 0))) {
    return(prediction)
  }
  prediction + (change[[1L]] + change[[2L]] * (row_column(rows, "x") %||% 0))
}
