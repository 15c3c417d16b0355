#' Autocorrelated errors
#'
#' For a series. The errors are stationary and normal, with variance `sigma2`
#' (divided by any `weights`) and correlation `rho^steps` between rows that are
#' `steps` apart.
#'
#' Without `time`, a step is one row, and a row that is dropped for a missing
#' value or a zero weight leaves a gap. Rows that `subset` leaves out do not.
#' With `time`, rows may be in any order, and a step is the median gap between
#' them. Tied times are an error. `rho` can be negative only if every gap is a
#' whole number of steps, and `print()` says when it cannot. Calendar months
#' differ in length, so for monthly rows give a count of months as `time`.
#'
#' @section Forecasts:
#' `predict(interval = "prediction")` forecasts: it adds what remains of the
#' last residual, and its interval narrows to match. Otherwise [predict()] gives
#' the line. The steps ahead come from `time` in `newdata`. Without `time` they
#' come from the predictor if that moved evenly from row to row. If it went both
#' up and down, the new rows are taken to be the next ones, in order. If it rose
#' unevenly, as trading days do, or the newest row is first, a forecast is an
#' error that asks for `time`.
#'
#' @param time A vector of numbers, dates or times, evaluated in `data`, or
#'   `NULL`.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' lake <- data.frame(year = 1875:1972, level = as.numeric(LakeHuron))
#' fit <- slrmle(level ~ year, lake, errors = errors_ar1(year))
#' summary(fit)
#' predict(fit, 1973:1975, interval = "prediction")
#' @export
errors_ar1 <- function(time = NULL) {
  time <- substitute(time)
  call <- as.call(c(quote(errors_ar1), time))
  new_errors("ar1", call, list(time = time), parent.frame())
}

series_of <- function(fit) {
  notes_of(
    fit,
    c("step", "is_signed", "time", "dx", "residual", "weight", "x_step")
  )
}

# Steps that are whole but for the rounding of the times.
snapped <- function(steps) {
  ifelse(abs(steps - round(steps)) <= 1e-3 * round(steps), round(steps), steps)
}

# The order of the rows, and each one's correlation with the row before it.
links_of <- function(fit, columns) {
  time <- columns$time %||% columns$position
  order <- order(time)
  steps <- as.double(diff(time[order])) / series_of(fit)$step
  list(order = order, share = c(0, details_of(fit)$rho^snapped(steps)))
}

steps_ahead <- function(fit, columns, dx) {
  last <- series_of(fit)
  if (!is.null(columns$time)) {
    return((as.double(columns$time) - last$time) / last$step)
  }
  if (!is.na(last$x_step)) {
    steps <- round((dx - last$dx) / last$x_step)
    check_steps_known(fit, last, dx, steps)
    return(steps)
  }
  trailing <- fit$size + length(fit$kept$removed) - last$time
  max(trailing, 0, na.rm = TRUE) + seq_along(dx)
}

# An `x_step` is infinite if x moves one way, but unevenly.
check_steps_known <- function(fit, last, dx, steps) {
  is_even <- is.finite(last$x_step)
  is_unknown <- if (last$x_step > 0) {
    !is_even & dx > last$dx
  } else {
    !is_even | steps <= -last$time
  }
  if (any(is_unknown, na.rm = TRUE)) {
    abort(
      "newdata",
      "`{predictor_label(fit$design)}` ",
      if (last$x_step > 0) "rises unevenly" else "falls",
      " from row to row, so it does not say how many steps ahead a new row ",
      "is. To forecast, fit with `errors_ar1(time)`, where `time` is the date ",
      "or a count of the steps."
    )
  }
}

ar1_errors <- list(
  title = "AR(1) errors",
  rules = list(time = finite_rule),
  optional = "time",
  setting = function(errors) as.double(!is.null(errors$expressions$time)),
  bounds = list(sigma2 = c(0, Inf), rho = c(-1, 1)),
  range_of = function(fit, name) {
    is_unsigned <- name == "rho" && series_of(fit)$is_signed == 0
    if (is_unsigned) c(0, 1) else ar1_errors$bounds[[name]]
  },
  contains = function(fit, smaller) {
    if (is.null(smaller)) list(is_boundary = series_of(fit)$is_signed == 0)
  },
  extras = function(columns, rules) list(columns$time %||% columns$position),
  facts = function(fit, number) {
    time <- fit$design$errors$expressions$time
    unit <- unit_of(fit$design$variables[["(time)"]])
    facts <- list(
      Step = if (is.null(time)) {
        "one row"
      } else {
        paste(
          c(number(series_of(fit)$step), unit, "in", label_of(time)),
          collapse = " "
        )
      },
      Bound = if (series_of(fit)$is_signed == 0) {
        paste0(
          if (details_of(fit)$rho == 0) "rho is held at 0. It" else "rho",
          " cannot be negative with these gaps: see ?errors_ar1"
        )
      }
    )
    facts[lengths(facts) > 0L]
  },
  carried = function(fit, columns, dx) {
    steps <- snapped(steps_ahead(fit, columns, dx))
    share <- function(rho) {
      ifelse(steps > 0 & (steps == round(steps) | rho > 0), rho^steps, 0)
    }
    last <- series_of(fit)
    list(
      share = share(details_of(fit)$rho) *
        sqrt(last$weight / (columns$weights %||% 1)),
      unexplained = 1 - share(details_of(fit, "adjusted")$rho)^2,
      residual = last$residual,
      dx = last$dx
    )
  },
  standardise = function(fit, z, columns) {
    links <- links_of(fit, columns)
    sorted <- z[links$order]
    news <- sorted - links$share * c(0, sorted[-length(sorted)])
    replace(z, links$order, news / sqrt(1 - links$share^2))
  },
  draw = function(fit, columns, count) {
    links <- links_of(fit, columns)
    share <- links$share
    z <- rnorm(count) * sqrt(1 - share^2)
    for (i in seq_len(count)[-1L]) {
      z[i] <- z[i] + share[i] * z[i - 1L]
    }
    replace(z, links$order, z)
  },
  sequence = function(columns) {
    if (!is.null(columns$time)) order(columns$time)
  },
  no_maximum = paste(
    "It only grows as `rho` nears 1 or -1, as it can in a very short or",
    "exactly alternating series."
  )
)
