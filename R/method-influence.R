#' Leverage and influence of each row
#'
#' Each of these returns what it returns for [lm()]. Rows of zero weight are
#' left out, and `na.exclude` pads the result. They need the fit's rows.
#'
#' Where one row dwarfs the rest, the others are fitted afresh, so no digits are
#' lost. [dffits()], [covratio()] and [influence.measures()] are not generic,
#' and lose them there as they do for [lm()].
#'
#' @param model An `"slrmle"` fit.
#' @param infl Accepted as for [lm()], and not used: computing is as quick.
#' @param sd A number: the residual standard deviation to scale by.
#' @param type A string: `"sd.1"` for residuals of unit variance, or
#'   `"predictive"` for leave-one-out prediction errors.
#' @param do.coef `TRUE` or `FALSE`: whether to include the changes in the
#'   coefficients.
#' @param ... Not used. Any argument here is an error.
#' @return A named vector, or for `dfbeta()` and `dfbetas()` a matrix with a
#'   column for each coefficient. `influence()` gives the list of
#'   [lm.influence()].
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' which.max(cooks.distance(fit))
#' head(dfbetas(fit))
#' @name slrmle-influence
NULL

as_sd <- function(sd) {
  if (!identical(sd, NaN)) {
    check_number(sd, "sd", least = 0)
  }
  sd
}

#' @rdname slrmle-influence
#' @export
hatvalues.slrmle <- function(model, infl = NULL, ...) {
  check_no_dots(...)
  parts <- influence_of(model, with_residuals = FALSE)
  parts$finish(parts$hat, fill = 0)
}

#' @rdname slrmle-influence
#' @export
rstandard.slrmle <- function(
  model,
  infl = NULL,
  sd = sigma(model),
  type = c("sd.1", "predictive"),
  ...
) {
  check_no_dots(...)
  type <- choose_one(type, c("sd.1", "predictive"), "type")
  fit <- open_any(model)
  if (!is.null(fit$design$errors) && missing(sd) && type == "sd.1") {
    return(padded_scores(fit))
  }
  parts <- influence_of(model)
  parts$finish(
    if (type == "sd.1") {
      standardised(parts, as_sd(sd))
    } else {
      over_slack(parts$residuals, parts)
    }
  )
}

#' @rdname slrmle-influence
#' @export
rstudent.slrmle <- function(model, infl = NULL, ...) {
  check_no_dots(...)
  parts <- influence_of(model)
  parts$finish(standardised(parts, deleted_sigma(parts)))
}

#' @rdname slrmle-influence
#' @export
cooks.distance.slrmle <- function(model, infl = NULL, sd = sigma(model), ...) {
  check_no_dots(...)
  parts <- influence_of(model)
  moved <- over_slack(parts$residuals, parts) / as_sd(sd)
  parts$finish(moved^2 * parts$hat / parts$line$rank)
}

#' @rdname slrmle-influence
#' @export
dfbeta.slrmle <- function(model, infl = NULL, ...) {
  check_no_dots(...)
  parts <- influence_of(model)
  parts$finish(coefficient_changes(parts), fill = 0)
}

#' @rdname slrmle-influence
#' @export
dfbetas.slrmle <- function(model, infl = NULL, ...) {
  check_no_dots(...)
  parts <- influence_of(model)
  changes <- coefficient_changes(parts) / deleted_sigma(parts)
  unit_errors <- sqrt(diag(covariance_of(parts$fit, 1), names = FALSE))
  parts$finish(changes / rep(unit_errors, each = nrow(changes)), fill = 0)
}

#' @rdname slrmle-influence
#' @export
influence.slrmle <- function(model, do.coef = TRUE, ...) {
  check_no_dots(...)
  check_flag(do.coef, "do.coef")
  parts <- influence_of(model)
  c(
    list(hat = parts$finish(parts$hat, fill = 0)),
    if (do.coef) {
      list(coefficients = parts$finish(coefficient_changes(parts), fill = 0))
    },
    list(
      sigma = parts$finish(deleted_sigma(parts), fill = parts$line$sigma),
      wt.res = parts$finish(parts$residuals)
    )
  )
}
