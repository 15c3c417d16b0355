#' Errors that grow with the signal
#'
#' Each row's error is normal with variance `sigma2 + (cv * to)^2`, divided by
#' any `weights`: a constant noise floor, and a part proportional to `to`.
#' Either may be estimated as 0.
#'
#' `to` may be 0, as in a blank. The likelihood then grows without bound as the
#' line passes through a lone blank and `sigma2` shrinks. That does not count as
#' a maximum, and often there is no other: measure the blank more than once.
#'
#' @param to A numeric vector, evaluated in `data`, or `NULL` for the predictor.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' fit <- slrmle(dist ~ speed, cars, errors = errors_proportional())
#' fit
#' predict(fit, c(5, 25), interval = "prediction")
#' @export
errors_proportional <- function(to = NULL) {
  call <- as.call(c(quote(errors_proportional), substitute(to)))
  new_errors("proportional", call, list(to = substitute(to)), parent.frame())
}

proportional_errors <- list(
  title = "errors that grow with the signal",
  rules = list(to = finite_rule),
  optional = "to",
  needs_x = function(errors) is.null(errors$expressions$to),
  bounds = list(sigma2 = c(0, Inf), cv = c(0, Inf)),
  contains = function(fit, smaller) {
    if (is.null(smaller)) list(is_boundary = TRUE)
  },
  extras = function(columns, rules) list(columns$to %||% columns$x),
  facts = function(fit, number) {
    to <- fit$design$errors$expressions$to
    label <- if (is.null(to)) slope_name(fit$design) else label_of(to)
    list(Variance = paste0("sigma2 + (cv * ", label, ")^2"))
  },
  variance = function(fit, columns, parameters) {
    parameters$sigma2 + (parameters$cv * (columns$to %||% columns$x))^2
  },
  reading = function(fit, parameters) {
    to <- fit$design$errors$expressions$to
    if (is.null(to) || identical(label_of(to), term_label(fit$design))) {
      c(parameters$sigma2, parameters$cv^2)
    }
  },
  no_maximum = paste(
    "It only grows as the line passes through the rows where `to` is 0 and",
    "`sigma2` shrinks. Give the blank two or more distinct readings, or leave",
    "it out."
  )
)
