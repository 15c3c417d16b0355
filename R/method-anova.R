#' Analysis of variance for a fit
#'
#' These return what they return for [lm()], and need no rows.
#'
#' Under another [error model][errors_normal], `anova()` of one fit is the F
#' test of its slope. Of several it is a table of likelihood ratios, in which
#' each fit must be its neighbour with something held: a coefficient at 0,
#' `tau2`, `cv` or `rho` at 0, or `df` at a given value. Coefficients alone are
#' tested by the small-sample F, and the rest by chi-square, with allowance for
#' a value that is held on a boundary. `drop1()` is an error.
#'
#' @param object An `"slrmle"` fit.
#' @param ... For `anova()`, more fits of the same rows, `"slrmle"` or `"lm"`,
#'   to compare in order. Not used by `drop1()`.
#' @param scale A number: a known error variance, or 0 to estimate it.
#' @param test A string, or for `anova()` `NULL`: the test to add.
#' @param scope A formula or character vector: the terms to consider dropping.
#' @param k A number: the penalty for each parameter.
#' @return A data frame of class `"anova"`.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' anova(fit)
#' anova(slrmle(dist ~ 0 + speed, cars), fit)
#' drop1(fit, test = "F")
#' @export
anova.slrmle <- function(object, ..., scale = 0, test = "F") {
  if (...length() > 0L) {
    return(compare_fits(list(object, ...), scale, test))
  }
  fit <- open_any(object)
  if (!is.null(fit$design$errors)) {
    check_no_scale(fit, scale, test)
    return(slope_anova(fit))
  }
  line <- estimates_of(fit, c("df", "rss", "mss", "sigma", "slope"))
  shown <- c(!is.na(line$slope), TRUE)
  df <- c(1, line$df)
  squares <- c(line$mss, line$rss)
  f <- slope_f_test(line)
  table <- list(
    Df = as_count(df),
    "Sum Sq" = squares,
    "Mean Sq" = squares / df,
    "F value" = c(f$statistic, NA),
    "Pr(>F)" = c(f$p_value, NA)
  )
  anova_table(
    lapply(table, `[`, shown),
    c(if (shown[1L]) term_label(fit$design), "Residuals"),
    c(
      "Analysis of Variance Table\n",
      paste("Response:", response_label(fit$design))
    )
  )
}

check_no_scale <- function(fit, scale, test) {
  if (!identical(scale, 0) || !identical(test, "F")) {
    abort_least_squares(fit, "The choice of `scale` or `test`")
  }
}

check_comparable <- function(fits) {
  for (i in seq_along(fits)) {
    is_fit <- inherits(fits[[i]], c("slrmle", "lm")) &&
      !inherits(fits[[i]], "glm")
    if (!is_fit) {
      name <- c(names(fits)[i][nzchar(names(fits)[i])], paste0("..", i - 1L))[
        1L
      ]
      abort_argument(name, "an slrmle or lm fit", fits[[i]])
    }
  }
  responses <- vapply(fits, function(fit) label_of(formula(fit)[[2L]]), "")
  if (any(responses != responses[1L])) {
    abort(
      "model",
      "The fits have different responses ({ticked(unique(responses))}), so ",
      "they are not nested."
    )
  }
  counts <- vapply(fits, nobs, 0)
  if (any(counts != counts[1L])) {
    abort(
      "model",
      "The fits use different numbers of rows ({toString(counts)}). Fit them ",
      "all to the rows that are complete for the largest."
    )
  }
}

compare_fits <- function(fits, scale, test) {
  check_comparable(fits)
  for (fit in Filter(function(fit) inherits(fit, "slrmle"), fits)) {
    if (!is.null(open_any(fit)$design$errors)) {
      check_no_scale(open_any(fit), scale, test)
      return(compare_error_fits(fits))
    }
  }
  compare_nested(
    vapply(fits, deviance, 0),
    mapply(gain_between, fits[-length(fits)], fits[-1L]),
    vapply(fits, df.residual, 0),
    vapply(fits, function(fit) deparse1(formula(fit)), ""),
    scale,
    test,
    nobs(fits[[1L]])
  )
}

droppable_terms <- function(scope, design) {
  if (inherits(scope, "formula")) {
    scope <- attr(terms(update.formula(design$formula, scope)), "term.labels")
  }
  if (!is.character(scope) || !all(scope %in% term_label(design))) {
    abort_argument("scope", "a term of the model", scope)
  }
  unique(scope)
}

#' @rdname anova.slrmle
#' @export
drop1.slrmle <- function(
  object,
  scope,
  scale = 0,
  test = c("none", "Chisq", "F"),
  k = 2,
  ...
) {
  # step() passes `trace` to every method.
  if (!identical(...names(), "trace")) {
    check_no_dots(...)
  }
  test <- choose_one(test, c("none", "Chisq", "F"), "test")
  fit <- open_fit(object)
  line <- estimates_of(fit)
  design <- fit$design
  term <- if (missing(scope)) {
    term_label(design)
  } else {
    droppable_terms(scope, design)
  }
  df <- c(NA, 1 - is.na(line$slope))
  gain <- c(NA, line$mss)
  rss <- line$rss + c(0, line$mss)
  table <- list(Df = df, "Sum of Sq" = gain, RSS = rss)
  table[[if (isTRUE(scale > 0)) "Cp" else "AIC"]] <-
    information_criterion(rss, line$n, line$rank - c(0, df[2L]), scale, k)
  gain[df == 0] <- NA
  if (test == "Chisq") {
    ratio <- if (scale > 0) {
      gain / scale
    } else {
      0 * gain + error_model(fit)$likelihood_ratio(fit, list(slope = 0))
    }
    table[["Pr(>Chi)"]] <- pchisq(ratio, 1, lower.tail = FALSE)
  } else if (test == "F") {
    table[c("F value", "Pr(>F)")] <- f_test(gain, 1, line$sigma^2, line$df)
  }
  anova_table(
    lapply(table, `[`, seq_len(1L + length(term))),
    c("<none>", term),
    c(
      "Single term deletions",
      "\nModel:",
      deparse(design$formula),
      if (scale > 0) paste("\nscale: ", format(scale), "\n")
    )
  )
}
