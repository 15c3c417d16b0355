# Compares nested fits of which some have an error model.

# What decides whether one model is another with something held.
model_outline <- function(fit) {
  if (!inherits(fit, "slrmle")) {
    abort_lm_compared()
  }
  open_any(fit)
}

abort_lm_compared <- function() {
  abort(
    "model",
    "An lm fit cannot be compared with one under an error model. Fit it ",
    "with slrmle() too."
  )
}

# The values that the errors of each row were given, or failing that their
# names.
error_values <- function(fits, pick) {
  has_rows <- all(vapply(fits, function(fit) !is.null(fit$kept), NA))
  lapply(fits, function(fit) {
    errors <- fit$design$errors
    if (!has_rows) {
      is_own <- is_weighted(fit$design) &&
        !isFALSE(error_model(fit)$takes_weights)
      return(pick(list(
        weights = if (is_own) {
          signif(summary_field(fit$summary, "log_weight"), 9L)
        },
        own = lapply(errors$expressions, label_of)
      )))
    }
    rows <- used_rows(fit, rows_of(fit))
    if (is.null(errors)) {
      return(pick(list(weights = row_column(rows, "weights"))))
    }
    columns <- row_errors(fit, rows)
    family <- error_model(fit)
    own <- lapply(family$extras(columns, family$rules), function(values) {
      rep_len(as.double(values), complete_count(rows))
    })
    pick(list(weights = columns$weights, own = own))
  })
}

share_values <- function(smaller, larger, name) {
  values <- error_values(list(smaller, larger), function(found) found[[name]])
  isTRUE(all.equal(values[[1L]], values[[2L]], tolerance = 1e-12))
}

# The coefficients that `larger` must hold at 0 to have the mean of `smaller`.
dropped_coefficients <- function(smaller, larger) {
  offsets <- function(design) {
    vapply(frame_expressions(design, "variables")[design$offsets], label_of, "")
  }
  small <- smaller$design
  large <- larger$design
  is_nested <- all(in_model(small) <= in_model(large)) &&
    (!has_predictor(small) ||
      identical(term_label(small), term_label(large))) &&
    identical(offsets(small), offsets(large))
  if (!is_nested) {
    abort(
      "model",
      "The mean of {deparse1(small$formula)} is not that of ",
      "{deparse1(large$formula)} with a coefficient left out. Compare the ",
      "fits by AIC(), or test a value with slrmle_test()."
    )
  }
  list(intercept = 0, slope = 0)[in_model(large) & !in_model(small)]
}

# NULL if the errors are the same. Otherwise list(is_boundary).
dropped_parameter <- function(smaller, larger) {
  small <- smaller$design$errors
  large <- larger$design$errors
  if (isTRUE(family_of(small)$is_joint) != isTRUE(family_of(large)$is_joint)) {
    abort(
      "model",
      "With errors in x the likelihood is of x and y together, so it cannot ",
      "be compared with a likelihood of y alone."
    )
  }
  is_same <- identical(
    small[c("model", "setting")],
    large[c("model", "setting")]
  )
  dropped <- if (!is_same && !is.null(large)) {
    error_model(larger)$contains(larger, small)
  }
  is_nested <- (is_same || !is.null(dropped)) &&
    share_values(smaller, larger, "weights") &&
    (is.null(small) || share_values(smaller, larger, "own"))
  if (!is_nested) {
    is_censored <- "censored" %in% c(small$model, large$model)
    abort(
      "model",
      "{errors_label(small)} is not a special case of {errors_label(large)} ",
      "with the same columns and weights, so no test compares them. ",
      if (is_censored) {
        "Nor does AIC(), unless both censor the same rows."
      } else {
        "Use AIC()."
      }
    )
  }
  dropped
}

# For coefficients alone, the small-sample F. Otherwise chi-square, or for a
# null on the boundary its even mixture with one degree of freedom fewer.
nested_test <- function(smaller, larger) {
  parameter <- dropped_parameter(smaller, larger)
  held <- dropped_coefficients(smaller, larger)
  count <- length(held) + !is.null(parameter)
  gain <- estimate_of(larger, "loglik") - estimate_of(smaller, "loglik")
  ratio <- if (gain > 1e-9) 2 * gain else 0
  tail <- function(df) {
    if (df > 0) pchisq(ratio, df, lower.tail = FALSE) else as.double(ratio == 0)
  }
  test <- if (count == 0L) {
    list(p = NA_real_, by = NULL)
  } else if (is.null(parameter)) {
    list(p = held_test(larger, held)$p_value, by = "the small-sample F test")
  } else if (parameter$is_boundary) {
    by <- "chi-square, allowing for a null on the boundary"
    list(p = (tail(count) + tail(count - 1L)) / 2, by = by)
  } else {
    list(p = tail(count), by = "chi-square")
  }
  c(test, ratio = if (count > 0L) ratio else NA)
}

compare_error_fits <- function(fits) {
  fits <- lapply(unname(fits), model_outline)
  count <- vapply(fits, parameter_count, 0)
  loglik <- vapply(fits, estimate_of, 0, "loglik")
  steps <- lapply(seq_along(fits)[-1L], function(i) {
    pair <- fits[(i - 1:0)[order(count[i - 1:0])]]
    nested_test(pair[[1L]], pair[[2L]])
  })
  table <- list(
    Parameters = count,
    logLik = loglik,
    AIC = 2 * (count - loglik),
    Df = c(NA, diff(count)),
    LR = c(NA, vapply(steps, `[[`, 0, "ratio")),
    "Pr(>LR)" = c(NA, vapply(steps, `[[`, 0, "p"))
  )
  describe_model <- function(fit, step, number) {
    paste0(
      "Model ",
      number,
      ": ",
      deparse1(fit$design$formula),
      ", ",
      errors_label(fit$design$errors),
      if (!is.null(step$by)) paste0("\n  p-value from ", step$by)
    )
  }
  models <- mapply(describe_model, fits, c(list(NULL), steps), seq_along(fits))
  anova_table(
    table,
    as.character(seq_along(fits)),
    c("Likelihood Ratio Table\n", paste(models, collapse = "\n"))
  )
}

slope_anova <- function(fit) {
  design <- fit$design
  f <- if (has_predictor(design)) held_test(fit, list(slope = 0))
  anova_table(
    list(
      Df = rep(1L, length(f$df)),
      Res.Df = as.double(f$df),
      "F value" = as.double(f$statistic),
      "Pr(>F)" = as.double(f$p_value)
    ),
    term_label(design),
    c(
      paste0("Test of the slope under ", errors_label(design$errors), "\n"),
      paste("Response:", response_label(design))
    )
  )
}
