#' The log-likelihood, its score and its information
#'
#' Evaluates the likelihood of a fit's data at any parameters, without touching
#' the rows. A parameter that is left out is maximised over, given the others,
#' so `slrmle_loglik(fit, slope = b)` is the profile log-likelihood of the
#' slope.
#'
#' @param fit An `"slrmle"` fit.
#' @param intercept,slope,sigma2 Numbers, or `NULL` to maximise over that one.
#'   `slrmle_loglik()` takes vectors of one length, or of length 1. Where
#'   `sigma2` is not positive the log-likelihood is `-Inf`, so that [optim()]
#'   can use it, and its derivatives are an error.
#' @return `slrmle_loglik()`: a numeric vector. `slrmle_score()`: the three
#'   first derivatives. `slrmle_information()`: the observed information, which
#'   is minus the 3 x 3 matrix of second derivatives. A model without an
#'   intercept or a slope has no entry for it.
#' @seealso [slrmle_test()], [confint.slrmle()]
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' slrmle_loglik(fit, slope = c(3, 4, 5))
#' slrmle_score(fit, intercept = -10, slope = 3, sigma2 = 200)
#' solve(slrmle_information(fit))
#' @export
slrmle_loglik <- function(fit, intercept = NULL, slope = NULL, sigma2 = NULL) {
  fit <- open_fit(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2)
  error_model(fit)$loglik(
    fit,
    as_held(held, fit$design, max(lengths(held), 1L))
  )
}

#' @rdname slrmle_loglik
#' @export
slrmle_score <- function(fit, intercept = NULL, slope = NULL, sigma2 = NULL) {
  fit <- open_fit(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2)
  score <- error_model(fit)$score(fit, as_inner_point(held, fit$design))
  shown <- model_parameters(fit)
  setNames(score, names(shown))[shown]
}

#' @rdname slrmle_loglik
#' @export
slrmle_information <- function(
  fit,
  intercept = NULL,
  slope = NULL,
  sigma2 = NULL
) {
  fit <- open_fit(fit)
  held <- list(intercept = intercept, slope = slope, sigma2 = sigma2)
  values <- error_model(fit)$information(fit, as_inner_point(held, fit$design))
  shown <- model_parameters(fit)
  dim(values) <- rep(length(shown), 2L)
  dimnames(values) <- list(names(shown), names(shown))
  values[shown, shown, drop = FALSE]
}

# Whether the model has each parameter of its error model, by name.
model_parameters <- function(fit) {
  c(in_model(fit$design), lengths(error_model(fit)$parameters(fit)) > 0L)
}

# The parameters that were given, as `size` doubles or one.
as_held <- function(given, design, size = 1L) {
  held <- list()
  for (name in names(given)) {
    value <- given[[name]]
    if (is.null(value)) {
      next
    }
    if (isFALSE(design$shape[name][[1L]])) {
      abort("argument", "The model has no {name}. Leave `{name}` out.")
    }
    is_valid <- is.numeric(value) &&
      !is.object(value) &&
      length(value) %in% c(1L, size) &&
      all(is.finite(value))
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

as_inner_point <- function(given, design) {
  held <- as_held(given, design)
  if (any(held$sigma2 <= 0)) {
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
  fit <- open_fit(fit)
  held <- as_held(list(intercept = intercept, slope = slope), fit$design)
  count <- length(held)
  if (count == 0L) {
    abort("argument", "Give the `intercept`, the `slope` or both to test.")
  }
  if (has_predictor(fit$design)) {
    check_has_slope(fit, "A test")
  }
  errors <- error_model(fit)
  line <- estimates_of(fit, c("df", "sigma", names(held)))
  f <- f_test(errors$gain(fit, held), count, line$sigma^2, line$df)
  test <- list(
    statistic = c(LR = errors$likelihood_ratio(fit, held)),
    parameter = c(constraints = count),
    fstatistic = c(value = f$statistic, numdf = count, dendf = line$df),
    p.value = f$p_value,
    estimate = unlist(line[names(held)]),
    null.value = unlist(held),
    alternative = "two.sided",
    method = "Likelihood ratio test of a straight line, exact through F",
    data.name = deparse1(fit$design$formula)
  )
  structure(test, class = "htest")
}
