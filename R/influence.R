#' Leverage and influence of each row
#'
#' Each of these returns what it returns for [lm()]. Rows of zero weight are
#' left out, and `na.exclude` pads the result. They need the fit's rows.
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

# The leverages and weighted residuals of the rows of positive weight, and a
# function that names and pads any result for those rows.
influence_of <- function(model, with_residuals = TRUE) {
  fit <- open_fit(model)
  rows <- rows_of(fit)
  omitted <- omitted_rows(fit, rows)
  positive <- positive_rows(fit, rows)
  shown <- rows$names
  if (!is.null(positive)) {
    omitted <- renumbered(omitted, positive)
    shown <- shown[replace(
      rep(TRUE, length(shown)),
      rows$complete %||% TRUE,
      positive
    )]
  }
  rows <- used_rows(fit, rows, positive)
  weights <- row_column(rows, "weights")
  hat <- row_values(fit, rows, "leverage", named = FALSE)
  if (!is.null(weights)) {
    hat <- hat * weights
  }
  if (max(hat) > 1 - 10 * .Machine$double.eps) {
    hat[hat > 1 - 10 * .Machine$double.eps] <- 1
  }
  line <- line_of(fit, c("rss", "df", "sigma", "rank"))
  list(
    fit = fit,
    rows = rows,
    line = line,
    hat = hat,
    # What is left of an exact fit's residuals is rounding.
    residuals = if (with_residuals) {
      if (line$rss > 0) weighted_residuals(fit, rows, FALSE) else 0 * hat
    },
    finish = function(values, fill = NULL) {
      names <- only_complete(rows$names, rows)
      if (is.matrix(values)) {
        rownames(values) <- names
      } else {
        names(values) <- names
      }
      values <- pad_rows(values, omitted, shown)
      if (!is.null(fill) && inherits(omitted, "exclude")) {
        values[is.na(values) & !is.nan(values)] <- fill
      }
      values
    }
  )
}

# The places of the omitted rows once the rows of zero weight are gone too.
renumbered <- function(omitted, positive) {
  if (!is.null(omitted)) {
    stays <- rep(TRUE, length(omitted) + length(positive))
    stays[-omitted] <- positive
    omitted[] <- cumsum(stays)[omitted]
  }
  omitted
}

# A row of leverage 1 fixes the line by itself, and has no such ratio.
over_slack <- function(values, hat, otherwise = NaN) {
  ratio <- values / (1 - hat)
  if (max(hat) == 1) {
    ratio[hat == 1] <- otherwise
  }
  ratio
}

# The residual standard deviation without each row in turn.
deleted_sigma <- function(parts) {
  rss <- parts$line$rss - over_slack(parts$residuals^2, parts$hat, 0)
  if (min(rss) < 0) {
    rss[rss < 0] <- 0
  }
  sqrt(rss / if (parts$line$df > 1) parts$line$df - 1 else NaN)
}

standardised <- function(parts, sigma = parts$line$sigma) {
  parts$residuals * sqrt(over_slack(1, parts$hat)) / sigma
}

as_sd <- function(sd) {
  if (!identical(sd, NaN)) {
    check_number(sd, "sd", least = 0)
  }
  sd
}

coefficient_changes <- function(parts) {
  fit <- parts$fit
  line <- line_of(fit, c("weight", "x_centre", "sxx"))
  pull <- over_slack(parts$residuals, parts$hat, 0) *
    sqrt(row_column(parts$rows, "weights") %||% 1)
  dx <- row_values(fit, parts$rows, "centred", named = FALSE)
  slope <- pull * dx * if (line$sxx > 0) 1 / line$sxx else 0
  changes <- cbind(pull / line$weight - line$x_centre * slope, slope)
  known <- !is.na(fit$coefficients)
  if (sum(known) < 2L) {
    changes <- changes[, c(1L, 2L)[fit$design$shape[1:2]][known], drop = FALSE]
  }
  colnames(changes) <- fit$design$names[known]
  changes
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
  parts <- influence_of(model)
  parts$finish(
    if (type == "sd.1") {
      standardised(parts, as_sd(sd))
    } else {
      over_slack(parts$residuals, parts$hat)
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
  moved <- over_slack(parts$residuals, parts$hat) / as_sd(sd)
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
