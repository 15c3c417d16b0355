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

# The points with any error bars, and the `heights` and `widths` that they span.
data_layers <- function(fit) {
  rows <- used_rows(fit, rows_of(fit))
  x <- plotted_x(rows)
  y <- response_less_offset(rows)
  marks <- if (!is.null(fit$design$errors)) {
    error_model(fit)$marks(row_errors(fit, rows))
  }
  layers <- list(points = layer(draw_points, x = x, y = y), heights = range(y))
  layers$points$side <- marks$side
  if (!is.null(marks$y) && length(x) <= most_points) {
    layers$bars <- layer(
      draw_error_bars,
      x = x,
      y = y,
      sd_x = marks$x,
      sd_y = marks$y
    )
    layers$heights <- range(y - marks$y, y + marks$y)
    layers$widths <- c(x - marks$x, x + marks$x)
  }
  layers
}

# Of a new observation of average weight at each x. NULL if x does not fix it.
typical_variance <- function(fit, x) {
  family <- error_model(fit)
  weight <- summary_field(fit$summary, "weight") / used_count(fit)
  if (is.null(fit$design$errors)) {
    return(estimate_of(fit, "sigma")^2 / weight)
  }
  reading <- if (!family$is_joint) family$reading(fit, family$adjusted(fit))
  if (!is.null(reading)) (reading[1L] + reading[2L] * x^2) / weight
}

line_scene <- function(fit, level) {
  design <- fit$design
  line <- estimates_of(fit)
  data <- if (!is.null(fit$kept)) data_layers(fit)
  points <- data$points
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
  added <- typical_variance(fit, x)
  outer <- if (!is.null(added)) band(added, colours$outer)
  mean <- row_values(fit, rows_at(x * has_predictor(design)), "fitted", FALSE)
  heights <- range(
    mean,
    outer$lower,
    outer$upper,
    data$heights,
    finite = TRUE
  )
  bands <- c(
    "confidence",
    if (!is.null(outer)) {
      paste0("prediction", if (is_weighted(design)) ", mean weight")
    }
  )
  list(
    note = equation_text(fit, 4L),
    x = x_axis_of(design, range(limits, data$widths)),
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
      bars = data$bars,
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
        fills = c(colours$inner, colours$outer)[seq_along(bands)]
      )
    )
  )
}
