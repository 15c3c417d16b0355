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
