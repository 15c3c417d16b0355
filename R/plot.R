#' Plot a fit, its diagnostics or its likelihood
#'
#' | `which` | draws | look for |
#' | --- | --- | --- |
#' | `"fit"` | data, line, confidence and prediction bands | |
#' | `"linearity"` | residuals against x | a curve |
#' | `"normality"` | a normal quantile plot | points off the line |
#' | `"variance"` | the size of the residuals against x | a trend |
#' | `"independence"` | autocorrelation in row order | bars past the band |
#' | `"likelihood"` | contours and exact confidence regions | |
#'
#' The three largest residuals are labelled with their rows' names.
#'
#' Under another [error model][errors_normal], known errors show as bars of one
#' standard deviation, and a censored row as a triangle that points beyond its
#' limit. The diagnostics are of [rstandard()], so they show what that model
#' has not explained. With errors in x they are drawn against the estimated
#' true x. Under any of these models `which` must be text.
#'
#' Above 5,000 rows the points become a shaded grid, darker where there are
#' more, in which a lone outlier still shows. The prediction band of a weighted
#' fit is for an observation of average weight. Where x is far from zero, the
#' likelihood is drawn over the mean of y at the centre of x in place of the
#' intercept. `"fit"` and `"likelihood"` need no rows.
#'
#' @param x An `"slrmle"` fit.
#' @param which A character vector of the plots above. Numbers draw those of
#'   [plot.lm()].
#' @param level A number between 0 and 1: the coverage of bands and regions.
#' @param ... Arguments of [plot.default()], such as `main`, `xlab` and `ylim`.
#'   `col`, `pch` and `cex` apply to the points.
#' @return `x`, invisibly.
#' @examples
#' fit <- slrmle(dist ~ speed, cars)
#' plot(fit)
#' plot(fit, which = "likelihood")
#'
#' old <- par(mfrow = c(2, 2))
#' plot(fit, which = c("linearity", "normality", "variance", "independence"))
#' par(old)
#' @export
plot.slrmle <- function(x, which = "fit", level = 0.95, ...) {
  check_level(level)
  fit <- open_any(x)
  is_lm_plot <- is.numeric(which) && length(which) > 0L && all(which %in% 1:6)
  if (is_lm_plot && is.null(fit$design$errors)) {
    plot(as_lm(x), which = which, ...)
    return(invisible(x))
  }
  plots <- list(
    fit = line_scene,
    linearity = linearity_scene,
    normality = normality_scene,
    variance = variance_scene,
    independence = independence_scene,
    likelihood = likelihood_scene
  )
  if (!is.character(which) || length(which) == 0L) {
    abort_argument("which", paste("among", quoted(names(plots), Inf)), which)
  }
  which <- vapply(which, choose_one, "", names(plots), "which")
  if (nobs(x) == 0) {
    abort("empty", "The fit has no rows, so there is nothing to plot.")
  }
  if (
    grDevices::dev.interactive() && length(which) > prod(graphics::par("mfcol"))
  ) {
    asking <- grDevices::devAskNewPage(TRUE)
    on.exit(grDevices::devAskNewPage(asking))
  }
  for (name in which) {
    draw_scene(plots[[name]](fit, level), list(...))
  }
  invisible(x)
}
