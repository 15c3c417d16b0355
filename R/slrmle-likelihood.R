#' The log-likelihood, its score and its information
#'
#' Evaluates the likelihood of a fit's data at any parameters. A parameter that
#' is left out is maximised over, given the others, so
#' `slrmle_loglik(fit, slope = b)` is the profile log-likelihood of the slope.
#'
#' With the default errors, [errors_known()] without scatter and
#' [errors_deming()], this does not touch the rows. Other [error
#' models][errors_normal] need them, and give `NaN` where the parameters that
#' are left out have no maximum.
#'
#' @param fit An `"slrmle"` fit.
#' @param intercept,slope,sigma2 Numbers, or `NULL` to maximise over that one.
#'   `slrmle_loglik()` takes vectors of one length, or of length 1. Outside the
#'   parameter space, as where `sigma2` is negative, the log-likelihood is
#'   `-Inf`, so that [optim()] can use it, and its derivatives are an error.
#' @param ... Numbers for the error model's other parameters, by their names in
#'   `fit$parameters`, such as `rho = 0.5`.
#' @return `slrmle_loglik()`: a numeric vector. `slrmle_score()`: the first
#'   derivative in each estimated parameter. `slrmle_information()`: the
#'   observed information, which is minus the matrix of second derivatives.
#' @seealso [slrmle_test()], [confint.slrmle()]
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' slrmle_loglik(fit, slope = c(3, 4, 5))
#' slrmle_score(fit, intercept = -10, slope = 3, sigma2 = 200)
#' solve(slrmle_information(fit))
#'
#' growing <- update(fit, errors = errors_proportional())
#' slrmle_loglik(growing, cv = c(0, 0.5, 1))
#' @export
slrmle_loglik <- function(
  fit,
  intercept = NULL,
  slope = NULL,
  sigma2 = NULL,
  ...
) {
  fit <- open_any(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2, ...)
  error_model(fit)$loglik(fit, as_held(held, fit, max(lengths(held), 1L)))
}

#' @rdname slrmle_loglik
#' @export
slrmle_score <- function(
  fit,
  intercept = NULL,
  slope = NULL,
  sigma2 = NULL,
  ...
) {
  fit <- open_any(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2, ...)
  score <- error_model(fit)$score(fit, as_inner_point(held, fit))
  shown <- model_parameters(fit)
  setNames(score, names(shown))[shown]
}

#' @rdname slrmle_loglik
#' @export
slrmle_information <- function(
  fit,
  intercept = NULL,
  slope = NULL,
  sigma2 = NULL,
  ...
) {
  fit <- open_any(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2, ...)
  values <- error_model(fit)$information(fit, as_inner_point(held, fit))
  shown <- model_parameters(fit)
  dim(values) <- rep(length(shown), 2L)
  dimnames(values) <- list(names(shown), names(shown))
  values[shown, shown, drop = FALSE]
}

# Whether the model estimates each parameter of its error model, by name.
model_parameters <- function(fit) {
  names <- c("intercept", "slope", names(error_model(fit)$bounds))
  setNames(names %in% estimated_names(fit), names)
}

# The parameters that were given, as `size` doubles or one.
as_held <- function(given, fit, size = 1L) {
  bounds <- error_model(fit)$bounds
  known <- c(c("intercept", "slope")[in_model(fit$design)], names(bounds))
  held <- list()
  for (i in seq_along(given)) {
    name <- names(given)[i]
    value <- given[[i]]
    if (is.null(value)) {
      next
    }
    if (!nzchar(name)) {
      abort("argument", "Give each parameter by name: {ticked(known)}.")
    }
    if (!name %in% known) {
      abort("argument", "The model has no {name}. Leave `{name}` out.")
    }
    # Inf is an estimate only of what may be Inf in `fit$parameters`.
    may_be_infinite <- name %in% error_model(fit)$unbounded
    is_valid <- is.numeric(value) &&
      !is.object(value) &&
      length(value) %in% c(1L, size) &&
      all(is.finite(value) | (may_be_infinite & is.infinite(value)))
    if (!is_valid) {
      count <- if (size == 1L) {
        "one finite number"
      } else {
        paste("1 or", size, "finite numbers")
      }
      abort_argument(name, count, value)
    }
    held[[name]] <- as.double(value)
  }
  held
}

as_inner_point <- function(given, fit) {
  held <- as_held(given, fit)
  if (is.null(fit$design$errors) && any(held$sigma2 <= 0)) {
    abort_argument("sigma2", "positive", held$sigma2)
  }
  held
}

#' Likelihood ratio test of a line
#'
#' Tests a value of the intercept, of the slope, or of both together. The
#' likelihood ratio is an increasing function of an F statistic, so the p-value
#' is exact at any number of rows.
#'
#' Under another [error model][errors_normal] the likelihood ratio is still
#' given, but its chi-square limit rejects too often in small samples. The
#' p-value is that of Wald's F with the fit's default covariance, so it agrees
#' with [confint()] and `summary()`.
#'
#' @param fit An `"slrmle"` fit.
#' @param intercept,slope One number each: the value under the null hypothesis,
#'   or `NULL` to leave that one free. Give at least one.
#' @return An `"htest"`. `statistic` is twice the log of the likelihood ratio,
#'   and `fstatistic` holds the F statistic and its degrees of freedom.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' slrmle_test(fit, slope = 3)
#' slrmle_test(fit, intercept = 0, slope = 3)
#' @export
slrmle_test <- function(fit, intercept = NULL, slope = NULL) {
  fit <- open_any(fit)
  held <- as_held(list(intercept = intercept, slope = slope), fit)
  count <- length(held)
  if (count == 0L) {
    abort("argument", "Give the `intercept`, the `slope` or both to test.")
  }
  if (has_predictor(fit$design)) {
    check_has_slope(fit, "A test")
  }
  f <- held_test(fit, held)
  test <- list(
    statistic = c(LR = error_model(fit)$likelihood_ratio(fit, held)),
    parameter = c(constraints = count),
    fstatistic = c(value = f$statistic, numdf = count, dendf = f$df),
    p.value = f$p_value,
    estimate = unlist(estimates_of(fit, names(held))),
    null.value = unlist(held),
    alternative = "two.sided",
    method = if (is.null(fit$design$errors)) {
      "Likelihood ratio test of a straight line, exact through F"
    } else {
      paste0(
        "Test of a straight line with ",
        error_model(fit)$title,
        ", p-value from the small-sample F"
      )
    },
    data.name = deparse1(fit$design$formula)
  )
  structure(test, class = "htest")
}
