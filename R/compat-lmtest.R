# The default method tests by chi-square, and lm's by F.
#' @exportS3Method lmtest::waldtest
waldtest.slrmle <- function(object, ..., test = c("F", "Chisq")) {
  test <- choose_one(test, c("F", "Chisq"), "test")
  smaller <- if (has_intercept(open_fit(object)$design)) . ~ 1 else . ~ 0
  object <- for_comparison(object, list(...))
  if (...length() > 0L) {
    return(lmtest::waldtest.default(object, ..., test = test))
  }
  lmtest::waldtest.default(object, smaller, test = test)
}

#' @exportS3Method lmtest::lrtest
lrtest.slrmle <- function(object, ...) {
  object <- for_comparison(object, list(...))
  lmtest::lrtest.default(object, ...)
}

# `others` are models, or changes that lmtest will make through update().
for_comparison <- function(fit, others) {
  # A smaller model must not regain the rows that lacked x. lmtest would drop
  # them by positions that hold only if no other row is missing.
  if (!is.null(fit$na.action)) {
    fit$call$subset <- row.names(model.frame(fit))
  }
  # All must have one first class, and one with more predictors is an lm.
  is_lm <- function(other) {
    if (inherits(other, "formula")) {
      return(length(labels(terms(update(formula(fit), other)))) > 1L)
    }
    identical(class(other), "lm")
  }
  if (any(vapply(others, is_lm, NA))) as_refittable_lm(fit) else fit
}
