#' Responses known only as a limit
#'
#' For detection limits and saturated instruments (the tobit model). The errors
#' are normal with variance `sigma2`, divided by any `weights`. Where a flag is
#' `TRUE`, the response holds the limit, and the true value lies beyond it. Each
#' row may have its own limit. A flagged row whose response is missing is an
#' error, since dropping it would bias the line.
#'
#' Predictions and [simulate()] are of the true values, uncensored.
#' [residuals()] of a flagged row measure its limit. [rstandard()] and the
#' diagnostic plots place such a row in the tail beyond its limit, by a fixed
#' sequence that spreads the rows evenly over it.
#'
#' @param below,above Logical vectors, evaluated in `data`: `TRUE` where the
#'   value lies below, or above, the response given.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' slrmle(pmax(dist, 20) ~ speed, cars, errors = errors_censored(dist <= 20))
#' @export
errors_censored <- function(below = FALSE, above = FALSE) {
  flags <- list(below = substitute(below), above = substitute(above))
  call <- as.call(c(quote(errors_censored), Filter(Negate(isFALSE), flags)))
  new_errors("censored", call, flags, parent.frame())
}

censored_errors <- list(
  title = "censored responses",
  rules = list(
    below = flag_rule,
    above = flag_rule
  ),
  statistics = function(fit) notes_of(fit, c("n_below", "n_above")),
  facts = function(fit, number) {
    counts <- count_text(unlist(censored_errors$statistics(fit)))
    list(Censored = paste(counts[1L], "below a limit,", counts[2L], "above"))
  },
  standardise = function(fit, z, columns) {
    side <- rep_len(columns$below - columns$above, length(z))
    at <- which(side != 0)
    share <- (seq_along(at) * (sqrt(5) - 1) / 2) %% 1
    tail <- pnorm(side[at] * z[at], log.p = TRUE) + log(share)
    replace(z, at, side[at] * qnorm(tail, log.p = TRUE))
  },
  marks = function(columns) list(side = columns$above - columns$below),
  conflict = function(columns) {
    list(
      rows = columns$below & columns$above,
      text = "`below` and `above` are both TRUE"
    )
  },
  no_maximum = paste(
    "The rows that are not censored are too few, lie exactly on a line, or",
    "share one value of the predictor."
  )
)
