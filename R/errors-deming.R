#' Errors in both variables, in a known ratio
#'
#' Deming's regression, for comparing two methods of measurement. Both variables
#' have normal errors, of variance `sigma2` in y and `sigma2 / ratio` in x, each
#' divided by any `weights`. With `ratio = 1` it is orthogonal regression.
#'
#' Every true x is a parameter, so the maximum likelihood `sigma2` is half of
#' what it should be, however many rows there are. `print()` gives the corrected
#' value too, and [sigma()] is its root. For the same reason plain likelihood
#' intervals would be far too narrow. [confint()], with `method = "profile"`
#' too, and the tests are calibrated; only `type = "mle"` is not.
#'
#' The likelihood is of x and y together, so [logLik()] counts two observations
#' a row, and [anova()] will not compare it with a likelihood of y alone.
#' Prediction intervals are of y at a measured x. [simulate()] is an error, as
#' it cannot draw x. The predictor must be a number, not a label.
#'
#' @param ratio A positive number: the variance of y's error over that of x's.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' fit <- slrmle(Sepal.Length ~ Petal.Length, iris, errors = errors_deming())
#' fit
#' confint(fit, method = "profile")
#' @export
errors_deming <- function(ratio = 1) {
  if (!is_plain_number(ratio) || ratio <= 0 || ratio == Inf) {
    abort_argument("ratio", "one positive, finite number", ratio)
  }
  new_errors("deming", call("errors_deming", ratio = ratio), setting = ratio)
}

deming_errors <- list(
  title = "errors in x and y (Deming)",
  needs_rows = FALSE,
  is_joint = TRUE,
  parameters = function(fit) estimates_of(fit, "sigma2"),
  adjusted = function(fit) {
    line <- estimates_of(fit, c("sigma2", "n", "df"))
    list(sigma2 = line$sigma2 * 2 * line$n / line$df)
  },
  # The maximum likelihood variance is no basis for residuals or simulation.
  working = function(fit) deming_errors$adjusted(fit),
  facts = function(fit, number) {
    list(
      Corrected = paste0(
        "sigma2 = ",
        number(deming_errors$adjusted(fit)$sigma2),
        ", of y's error; maximum likelihood gives about half"
      ),
      Ratio = paste(number(fit$design$errors$setting), "(y's variance to x's)")
    )
  },
  variance = function(fit, columns, parameters) {
    slope <- estimate_of(fit, "slope")
    parameters$sigma2 * (1 + slope^2 / fit$design$errors$setting)
  },
  x_shift = function(fit, columns) {
    slope <- estimate_of(fit, "slope")
    slope / (fit$design$errors$setting + slope^2)
  },
  # The likelihood ratio is 2 n log(Q / its minimum), for the sum of squares Q.
  # That ratio of sums is referred to F, as in least squares, after allowing for
  # the noise in x.
  cutoff = function(fit, name, level) {
    line <- estimates_of(fit, c("n", "df", paste0(name, "_se")))
    plain <- estimate_of(plain_fit(fit), paste0(name, "_se"))
    excess <- qf(level, 1, line$df) * (line[[3L]] / plain)^2
    2 * line$n * log1p(excess / (2 * line$n))
  },
  limits = function(fit, level, names) {
    df <- estimate_of(fit, "df")
    squares <- deming_errors$adjusted(fit)$sigma2 * df
    rbind(sigma2 = unlist(variance_interval(squares, df, level)))
  },
  profile_limits = function(fit, level, names = estimated_names(fit)) {
    line <- ratio_limits(fit, level, setdiff(names, "sigma2"), FALSE)
    rbind(line, deming_errors$limits(fit, level))[names, , drop = FALSE]
  },
  no_maximum = paste(
    "The variables are uncorrelated, so the best line is vertical or has no",
    "direction."
  )
)
