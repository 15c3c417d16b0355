#' Known errors in y
#'
#' For data with error bars. Each row's error is normal with standard deviation
#' `sd`, so nothing about the errors is estimated: intervals come from the
#' normal distribution, and chi-square tests whether the bars explain the
#' residuals. `lm(weights = 1 / sd^2)` gives the same line, but rescales its
#' standard errors by the residuals.
#'
#' If chi-square is too large, `scatter = TRUE` adds a variance `tau2` to every
#' row: the intrinsic scatter of astronomy, or the heterogeneity of a
#' meta-regression.
#'
#' An `sd` that is not positive and finite is an error for one fit and for a
#' lazy table. Among many fits it spoils only its own, whose `status` is
#' `"infinite value"`, or with scatter `"unusable errors"`.
#'
#' These models take no `weights`. For [slrmle_calibrate()], give the precision
#' of each new reading as `weights = 1 / sd^2`.
#'
#' @param sd A numeric vector of positive standard deviations, or one for all
#'   rows. It is evaluated in `data`.
#' @param scatter `TRUE` or `FALSE`: whether to estimate `tau2`.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' stops <- data.frame(
#'   speed = c(10, 15, 20, 25, 30),
#'   dist = c(24, 33, 55, 71, 99),
#'   se = c(2, 2, 3, 5, 8)
#' )
#' slrmle(dist ~ speed, stops, errors = errors_known(se))
#' slrmle(dist ~ speed, stops, errors = errors_known(se, scatter = TRUE))
#' @export
errors_known <- function(sd, scatter = FALSE) {
  check_flag(scatter, "scatter")
  call <- call("errors_known", substitute(sd))
  call$scatter <- if (scatter) TRUE
  model <- if (scatter) "scatter" else "known"
  new_errors(model, call, list(sd = substitute(sd)), parent.frame())
}

known_errors <- list(
  title = "known errors in y",
  rules = list(sd = sd_rule("y")),
  takes_weights = FALSE,
  needs_rows = FALSE,
  bounds = list(),
  weights = function(columns) {
    sd <- columns$sd
    sd <- if (is.list(sd)) as.matrix(sd) else sd
    # An infinite weight marks its fit as one that cannot be made.
    replace(1 / sd^2, which(sd < 0 | sd == Inf), Inf)
  },
  parameters = function(fit) list(),
  # The log-likelihood is a parabola.
  profile_limits = function(fit, level, names = estimated_names(fit)) {
    line <- unlist(estimates_of(fit))
    reach <- qnorm((1 - level) / 2) * line[sprintf("%s_se", names)]
    cbind(line[names] + reach, line[names] - reach)
  },
  statistics = function(fit) {
    chi_square_statistics(fit, estimate_of(fit, "rss"))
  },
  facts = function(fit, number) chi_square_facts(fit, number),
  variance = function(fit, columns, parameters) {
    columns$sd^2 + (parameters$tau2 %||% 0)
  },
  reading = function(fit, parameters) NULL,
  marks = function(columns) list(y = columns$sd)
)

scatter_errors <- list(
  title = "known errors in y and further scatter",
  needs_rows = TRUE,
  bounds = list(tau2 = c(0, Inf)),
  contains = function(fit, smaller) {
    if (identical(smaller$model, "known")) list(is_boundary = TRUE)
  },
  weights = function(columns) NULL,
  parameters = function(fit) details_of(fit),
  profile_limits = function(...) general_likelihood$profile_limits(...),
  statistics = function(fit) {
    chi_square_statistics(fit, notes_of(fit, "chi_square")$chi_square)
  },
  facts = function(fit, number) {
    chi_square_facts(fit, number, " without scatter")
  }
)
