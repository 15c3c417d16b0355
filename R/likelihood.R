#' The log-likelihood, its score and its information
#'
#' Evaluates the likelihood of a fit's data at any parameters, without touching
#' the rows. A parameter that is left out is maximised over, given the others,
#' so `slrmle_loglik(fit, slope = b)` is the profile log-likelihood of the
#' slope.
#'
#' @param fit An `"slrmle"` fit.
#' @param intercept,slope,sigma2 Numbers, or `NULL` to maximise over that one.
#'   `slrmle_loglik()` takes vectors of one length, or of length 1. `sigma2`
#'   must be positive.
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
  point <- likelihood_point(open_fit(fit), intercept, slope, sigma2)
  loglik_at(point$fit, point$squares, point$sigma2)
}

loglik_at <- function(fit, squares, sigma2) {
  cpp_loglik(fit$summary, fit$design$shape, squares, sigma2)
}

#' @rdname slrmle_loglik
#' @export
slrmle_score <- function(fit, intercept = NULL, slope = NULL, sigma2 = NULL) {
  point <- likelihood_point(open_fit(fit), intercept, slope, sigma2, one = TRUE)
  variance <- point$sigma2
  score <- c(
    residual_sums(point),
    sigma2 = (point$squares / variance - point$line$n) / 2
  )
  (score / variance)[c(point$fit$design$shape[1:2], TRUE)]
}

#' @rdname slrmle_loglik
#' @export
slrmle_information <- function(
  fit,
  intercept = NULL,
  slope = NULL,
  sigma2 = NULL
) {
  point <- likelihood_point(open_fit(fit), intercept, slope, sigma2, one = TRUE)
  line <- point$line
  variance <- point$sigma2
  x_sum <- line$weight * line$x_centre
  mixed <- residual_sums(point) / variance
  information <- rbind(
    intercept = c(line$weight, x_sum, mixed[[1L]]),
    slope = c(x_sum, line$sxx + x_sum * line$x_centre, mixed[[2L]]),
    sigma2 = c(mixed, (point$squares / variance - line$n / 2) / variance)
  ) /
    variance
  colnames(information) <- rownames(information)
  in_model <- c(point$fit$design$shape[1:2], TRUE)
  information[in_model, in_model, drop = FALSE]
}

# The weighted sums of the residuals, and of the residuals times x.
residual_sums <- function(point) {
  line <- point$line
  total <- line$weight * point$gap
  c(intercept = total, slope = line$sxx * point$turn + line$x_centre * total)
}

check_parameters <- function(parameters, design, one) {
  size <- if (one) 1L else max(lengths(parameters), 1L)
  in_model <- c(design$shape[1:2], sigma2 = TRUE)
  for (name in names(parameters)[!vapply(parameters, is.null, NA)]) {
    value <- parameters[[name]]
    if (!in_model[[name]]) {
      abort("argument", "The model has no ", name, ". Leave `", name, "` out.")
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
  }
  if (any(parameters$sigma2 <= 0)) {
    abort_argument("sigma2", "positive", min(parameters$sigma2))
  }
}

# What a line adds to RSS, when the fitted line is `gap` above it at the centre
# of x and `turn` steeper. No term is negative, so nothing cancels.
excess_squares <- function(line, gap, turn) {
  line$weight * gap * gap + line$sxx * turn * turn
}

likelihood_point <- function(fit, intercept, slope, sigma2, one = FALSE) {
  parameters <- list(intercept = intercept, slope = slope, sigma2 = sigma2)
  check_parameters(parameters, fit$design, one)
  line <- line_of(
    fit,
    c("n", "weight", "x_centre", "sxx", "rss", "intercept", "slope")
  )
  gap <- 0
  turn <- 0
  if (!is.null(slope)) {
    turn <- (if (is.na(line$slope)) 0 else line$slope) - as.vector(slope)
  }
  if (!is.null(intercept)) {
    gap <- line$intercept - as.vector(intercept)
    x_squares <- line$sxx + line$weight * line$x_centre^2
    if (!is.null(slope)) {
      gap <- gap + turn * line$x_centre
    } else if (isTRUE(x_squares > 0)) {
      turn <- -gap * (line$weight * line$x_centre / x_squares)
      gap <- gap * (line$sxx / x_squares)
    }
  }
  excess <- excess_squares(line, gap, turn)
  squares <- line$rss + excess
  list(
    fit = fit,
    line = line,
    gap = gap,
    turn = turn,
    excess = excess,
    squares = squares,
    sigma2 = as.double(sigma2 %||% (squares / line$n))
  )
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
  point <- likelihood_point(fit, intercept, slope, NULL, one = TRUE)
  null <- c(intercept = unname(intercept), slope = unname(slope))
  if (length(null) == 0L) {
    abort("argument", "Give the `intercept`, the `slope` or both to test.")
  }
  if (has_predictor(fit$design)) {
    check_has_slope(fit, "A test")
  }
  line <- point$line
  df <- statistic_of(fit, "df")
  f <- (point$excess / length(null)) / (line$rss / df)
  structure(
    class = "htest",
    list(
      statistic = c(LR = line$n * log1p(point$excess / line$rss)),
      parameter = c(constraints = length(null)),
      fstatistic = c(value = f, numdf = length(null), dendf = df),
      p.value = pf(f, length(null), df, lower.tail = FALSE),
      estimate = unlist(line[names(null)]),
      null.value = null,
      alternative = "two.sided",
      method = "Likelihood ratio test of a straight line, exact through F",
      data.name = deparse1(fit$design$formula)
    )
  )
}

check_has_slope <- function(fit, purpose) {
  if (is.na(statistic_of(fit, "slope"))) {
    abort(
      "model",
      purpose,
      " needs a slope, and this fit has none. Fit rows in ",
      "which the predictor varies."
    )
  }
}
