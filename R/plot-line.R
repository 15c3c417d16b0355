# The data, the fitted line and its bands.

plotted_x <- function(rows) {
  row_column(rows, "x") %||% seq_len(complete_count(rows))
}

x_axis_of <- function(design, limits) {
  ticks <- setNames(design$coding$values, design$coding$levels)
  list(
    limits = if (is.null(ticks)) {
      limits
    } else {
      grDevices::extendrange(ticks, f = 0.25)
    },
    label = if (has_predictor(design)) predictor_label(design) else "Row",
    prototype = predictor_prototype(design),
    ticks = ticks
  )
}

line_scene <- function(fit, level) {
  design <- fit$design
  line <- estimates_of(fit)
  points <- if (!is.null(fit$kept)) {
    rows <- used_rows(fit, rows_of(fit))
    layer(draw_points, x = plotted_x(rows), y = response_less_offset(rows))
  }
  limits <- if (has_predictor(design)) x_range(fit) else c(1, line$n)
  x <- seq(limits[1L], limits[2L], length.out = 201L)
  band <- function(added, colour) {
    ends <- band_of(fit, rows_at(x * has_predictor(design)), level, line, added)
    layer(
      draw_band,
      x = x,
      lower = unname(ends[, "lwr"]),
      upper = unname(ends[, "upr"]),
      colour = colour
    )
  }
  inner <- band(0, colours$inner)
  outer <- band(line$sigma^2 * line$n / line$weight, colours$outer)
  mean <- row_values(fit, rows_at(x * has_predictor(design)), "fitted", FALSE)
  heights <- range(
    mean,
    outer$lower,
    outer$upper,
    if (!is.null(points)) range(points$y),
    finite = TRUE
  )
  bands <- c(
    "confidence",
    paste0("prediction", if (is_weighted(design)) ", mean weight")
  )
  list(
    note = equation_text(fit, 4L),
    x = x_axis_of(design, limits),
    y = list(
      limits = heights + c(0, 0.15) * diff(heights),
      label = paste0(
        response_label(design),
        if (length(design$offsets)) " less offset"
      ),
      prototype = design$variables[[1L]]
    ),
    layers = list(
      prediction = outer,
      confidence = inner,
      points = points,
      # A crowd of points hides the bands, so their edges go on top.
      edges = if (length(points$x) > crowd) {
        edges <- cbind(inner$lower, inner$upper, outer$lower, outer$upper)
        layer(draw_line, x = x, y = edges, lwd = 0.8, lty = c(1L, 1L, 2L, 2L))
      },
      line = layer(draw_line, x = x, y = mean),
      key = layer(
        draw_key,
        corner = if (isTRUE(line$slope < 0)) "topright" else "topleft",
        labels = paste(percent(level), bands),
        fills = c(colours$inner, colours$outer)
      )
    )
  )
}
