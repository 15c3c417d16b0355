# The default method tests by chi-square, and lm's by F.
#' @exportS3Method lmtest::waldtest
waldtest.slrmle <- function(object, ..., test = c("F", "Chisq")) {
  test <- choose_one(test, c("F", "Chisq"), "test")
  if (...length() > 0L) {
    return(lmtest::waldtest.default(object, ..., test = test))
  }
  smaller <- if (has_intercept(open_fit(object)$design)) . ~ 1 else . ~ 0
  lmtest::waldtest.default(object, smaller, test = test)
}

# resettest(type = "regressor") raises the model frame's predictor to powers.
# Far from zero those are collinear, lmtest drops them, and p is 1. It is not
# generic and offers no other way in, so it alone gets a centred frame.
frame_for_caller <- function(frame, caller, fit, rows) {
  if (!isNamespaceLoaded("lmtest") || !identical(caller, lmtest::resettest)) {
    return(frame)
  }
  at <- fit$design$predictors
  if (length(at) == 1L && is_far_from_zero(fit, 1e3)) {
    frame[[at]] <- row_values(fit, rows, "centred", named = FALSE)
  }
  frame
}
