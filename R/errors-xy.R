#' Known errors in both variables
#'
#' York's regression, for points with error bars in x and in y. Least squares
#' would flatten the slope. Swapping x and y gives the same line, and chi-square
#' tests whether the bars explain the residuals. The reduced chi-square is the
#' MSWD of geochronology.
#'
#' The standard errors are York's while the errors in x are small beside its
#' spread. Otherwise York's are too small, and are widened: see
#' `vignette("methods")`.
#'
#' The likelihood is of x and y together, so [logLik()] counts two observations
#' a row, and [anova()] will not compare it with a likelihood of y alone.
#' Prediction intervals are of y at a measured x. [simulate()] is an error, as
#' it cannot draw x. The predictor must be a number, not a label. This model
#' takes no `weights`. For [slrmle_calibrate()], give the precision of each new
#' reading as `weights = 1 / sd_y^2`.
#'
#' @param sd_x,sd_y Numeric vectors of positive standard deviations, or one for
#'   all rows. They are evaluated in `data`.
#' @param cor A numeric vector between -1 and 1, evaluated in `data`: the
#'   correlation of each row's two errors.
#' @inherit errors_normal return
#' @family error models
#' @examples
#' points <- data.frame(x = 1:5, y = c(1, 3, 2, 5, 4), se = 1:5 / 4)
#' slrmle(y ~ x, points, errors = errors_xy(sd_x = 0.2, sd_y = se))
#' @export
errors_xy <- function(sd_x, sd_y, cor = 0) {
  expressions <- list(
    sd_x = substitute(sd_x),
    sd_y = substitute(sd_y),
    cor = substitute(cor)
  )
  call <- as.call(c(
    quote(errors_xy),
    expressions[c(TRUE, TRUE, !missing(cor))]
  ))
  new_errors("xy", call, expressions, parent.frame())
}

# What a row's residual falls by when x's error is one SD.
lean_of <- function(fit, columns) {
  estimate_of(fit, "slope") * columns$sd_x - columns$cor * columns$sd_y
}

xy_errors <- list(
  title = "known errors in x and y",
  rules = list(
    sd_x = sd_rule("x"),
    sd_y = sd_rule("y"),
    cor = column_rule("between -1 and 1", function(cor) abs(cor) < 1)
  ),
  takes_weights = FALSE,
  is_joint = TRUE,
  bounds = list(),
  statistics = function(fit) {
    chi_square_statistics(fit, notes_of(fit, "chi_square")$chi_square)
  },
  facts = function(fit, number) chi_square_facts(fit, number),
  variance = function(fit, columns, parameters) {
    lean_of(fit, columns)^2 + (1 - columns$cor^2) * columns$sd_y^2
  },
  x_shift = function(fit, columns) {
    lean_of(fit, columns) * columns$sd_x / xy_errors$variance(fit, columns)
  },
  reading = function(fit, parameters) NULL,
  marks = function(columns) list(x = columns$sd_x, y = columns$sd_y),
  no_maximum = "The best line is vertical. Swap x and y."
)
