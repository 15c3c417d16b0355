# lmtest's tests are not generic, and compute with whatever a fit hands them. So
# to keep their digits, the fit reads the arguments in the `caller`'s frame.

is_lmtest <- function(caller) environmentName(topenv(caller)) == "lmtest"

# bptest() builds the columns of `varformula` itself.
check_variance_formula <- function(caller) {
  formula <- get0("varformula", caller, inherits = FALSE)
  if (!is.null(formula)) {
    check_columns_near_zero(model.frame(formula, data = caller$data))
  }
}

# resettest() raises the model frame's predictor to powers. Far from zero those
# are collinear, lmtest drops them, and p is 1. The powers 2 to k span the same
# models about any origin, so for them the frame is centred.
frame_for_caller <- function(frame, caller, fit, rows) {
  powers <- if (is_lmtest(caller)) get0("power", caller, inherits = FALSE)
  at <- fit$design$predictors
  if (is.null(powers) || length(at) != 1L) {
    return(frame)
  }
  if (is_integer64(frame[[at]])) {
    frame[[at]] <- as.double(frame[[at]])
  }
  if (!is_far_from_zero(fit, 1e3)) {
    return(frame)
  }
  if (setequal(powers, 2:max(powers))) {
    frame[[at]] <- row_values(fit, rows, "centred", named = FALSE)
  } else if (!startsWith("fitted", caller$type[[1L]])) {
    # The last of k powers is apart from the rest by (sd / mean)^(k + 1), and
    # lm.fit() drops a column at 1e-7.
    check_near_zero(fit, 1e12^(1 / (length(powers) + 1)))
  }
  frame
}

# A comparison dispatches on its first model alone. If that is an lm, our fit
# learns of it only when asked for a number.
is_running <- function(method) {
  is_it <- function(frame) identical(sys.function(frame), method)
  any(vapply(seq_len(sys.nframe()), is_it, NA))
}

check_not_in_lm_anova <- function(fit) {
  if (
    !is.null(fit$design$errors) && is_running(utils::getS3method("anova", "lm"))
  ) {
    abort_lm_compared()
  }
}

check_not_in_lrtest <- function(fit) {
  if (isNamespaceLoaded("lmtest") && is_running(lmtest::lrtest.default)) {
    abort(
      "model",
      "Under {errors_label(fit$design$errors)} the likelihood is of x and y ",
      "together, with a parameter for each true x, so lrtest()'s chi-square ",
      "does not hold. Use anova()."
    )
  }
}
