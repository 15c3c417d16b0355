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
  fit <- open_fit(x)
  if (is.numeric(which) && length(which) > 0L && all(which %in% 1:6)) {
    plot(as_lm(x), which = which, ...)
    return(invisible(x))
  }
  plots <- list(
    fit = plot_line,
    linearity = plot_linearity,
    normality = plot_normality,
    variance = plot_variance,
    independence = plot_independence,
    likelihood = plot_likelihood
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
    plots[[name]](fit, level, list(...))
  }
  invisible(x)
}

# x, and y less its offset, of the rows in the fit.
plotted_rows <- function(fit) {
  rows <- used_rows(fit, rows_of(fit))
  list(x = plotted_x(rows), y = response_less_offset(rows))
}

plotted_x <- function(rows) {
  row_column(rows, "x") %||% seq_len(complete_count(rows))
}

x_axis_of <- function(design) {
  list(
    label = if (has_predictor(design)) predictor_label(design) else "Row",
    prototype = predictor_prototype(design),
    ticks = setNames(design$coding$values, design$coding$levels)
  )
}

plot_line <- function(fit, level, style) {
  design <- fit$design
  line <- line_of(fit)
  data <- if (!is.null(fit$rows)) plotted_rows(fit)
  limits <- if (has_predictor(design)) x_range(fit) else c(1, line$n)
  x <- seq(limits[1L], limits[2L], length.out = 201L)
  band <- function(added) {
    cpp_band(
      fit$summary,
      design$shape,
      list(x * has_predictor(design), NULL, NULL, NULL),
      t_quantile(level, line$df),
      line$sigma^2,
      added
    )
  }
  confidence <- band(0)
  prediction <- band(line$sigma^2 * line$n / line$weight)
  heights <- range(prediction, if (!is.null(data)) range(data$y), finite = TRUE)
  y_label <- paste0(
    response_label(design),
    if (length(design$offsets)) " less offset"
  )
  open_plot(
    limits,
    heights + c(0, 0.15) * diff(heights),
    x_axis_of(design),
    list(label = y_label, prototype = design$variables[[1L]]),
    style,
    note = equation_text(fit, 4L)
  )
  draw_band(x, prediction[, 2L], prediction[, 3L], colours$outer)
  draw_band(x, confidence[, 2L], confidence[, 3L], colours$inner)
  if (!is.null(data)) {
    draw_points(data$x, data$y, style)
  }
  # A crowd of points hides the bands, so their edges go on top.
  if (length(data$x) > crowd) {
    graphics::matlines(
      x,
      cbind(confidence[, -1L], prediction[, -1L]),
      col = colours$line,
      lty = c(1L, 1L, 2L, 2L),
      lwd = 0.8
    )
  }
  graphics::lines(x, confidence[, 1L], col = colours$line, lwd = 2)
  draw_key(
    if (isTRUE(line$slope < 0)) "topright" else "topleft",
    paste(
      percent(level),
      c(
        "confidence",
        paste0("prediction", if (is_weighted(design)) ", mean weight")
      )
    ),
    c(colours$inner, colours$outer)
  )
}
