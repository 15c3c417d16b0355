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

# Known errors have residual degrees of freedom, for chi-square, but their tests
# are by the normal distribution.
testing_df <- function(x) {
  fit <- open_any(x)
  if (!is.null(fit$design$errors)) estimate_of(fit, "df")
}

#' @exportS3Method lmtest::coeftest
coeftest.slrmle <- function(x, vcov. = NULL, df = NULL, ...) {
  lmtest::coeftest.default(x, vcov., df %||% testing_df(x), ...)
}

#' @exportS3Method lmtest::coefci
coefci.slrmle <- function(
  x,
  parm = NULL,
  level = 0.95,
  vcov. = NULL,
  df = NULL,
  ...
) {
  lmtest::coefci.default(x, parm, level, vcov., df %||% testing_df(x), ...)
}
