# The default method ignores `adjust`, and so gives pointwise intervals for
# simultaneous ones. lm's method needs nothing but predict().
#' @exportS3Method investr::predFit
predFit.slrmle <- function(object, ...) {
  if (is.null(open_any(object)$design$errors) || "adjust" %in% ...names()) {
    open_fit(object)
    return(lm_method("investr", "predFit")(object, ...))
  }
  NextMethod()
}

# Without data in the call, it would draw the workspace's x and y.
#' @exportS3Method investr::plotFit
plotFit.slrmle <- function(object, ...) {
  if (!"data" %in% ...names()) {
    check_has_call(open_any(object))
  }
  NextMethod()
}
