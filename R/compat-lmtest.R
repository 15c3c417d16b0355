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
  # lmtest would test any two likelihoods, nested or not.
  fits <- Filter(is.list, list(object, ...))
  has_errors <- function(fit) {
    inherits(fit, "slrmle") && !is.null(open_any(fit)$design$errors)
  }
  if (length(fits) > 1L && any(vapply(fits, has_errors, NA))) {
    compare_fits(fits, 0, "F")
  }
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
# are by the normal distribution. Under other models each coefficient has its
# own.
testing_df <- function(x) {
  fit <- open_any(x)
  if (!is.null(fit$design$errors)) {
    unique(coefficient_df(estimates_of(fit), fit$design))
  }
}

#' @exportS3Method lmtest::coeftest
coeftest.slrmle <- function(x, vcov. = NULL, df = NULL, ...) {
  own <- if (is.null(df)) testing_df(x)
  test <- lmtest::coeftest.default(x, vcov., df %||% own, ...)
  if (length(own) > 1L) {
    class(test) <- c("slrmle_coeftest", class(test))
  }
  test
}

# lmtest takes one df for all coefficients. `limits_at(df)` gives its limits.
limits_by_df <- function(limits_at, df, parm) {
  limits <- limits_at(df[1L])
  limits[2L, ] <- limits_at(df[2L])[2L, ]
  if (is.character(parm)) {
    parm <- rownames(limits) %in% parm
  }
  limits[parm %||% TRUE, , drop = FALSE]
}

#' @export
confint.slrmle_coeftest <- function(object, parm = NULL, level = 0.95, ...) {
  limits_at <- function(df) {
    confint(structure(object, class = "coeftest", df = df), level = level, ...)
  }
  limits_by_df(limits_at, attr(object, "df"), parm)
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
  own <- if (is.null(df)) testing_df(x)
  if (length(own) < 2L) {
    return(lmtest::coefci.default(x, parm, level, vcov., df %||% own, ...))
  }
  limits_at <- function(df) {
    lmtest::coefci.default(x, NULL, level, vcov., df, ...)
  }
  limits_by_df(limits_at, own, parm)
}
