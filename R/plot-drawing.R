# What a plot shows is computed first, as a scene: its axes `x` and `y`, a
# `title`, a `note`, and named `layers`. This file draws scenes.

# A layer is the function that draws it, and that function's arguments.
layer <- function(draw, ...) list(draw = draw, ...)

draw_scene <- function(scene, style) {
  open_plot(scene, style)
  for (layer in scene$layers[lengths(scene$layers) > 0L]) {
    arguments <- layer[names(layer) != "draw"]
    if ("style" %in% names(formals(layer$draw))) {
      arguments$style <- style
    }
    do.call(layer$draw, arguments, quote = TRUE)
  }
}

colours <- list(
  line = "#08519C",
  inner = "#9ECAE1",
  outer = "#E1EDF8",
  point = "#303030",
  trend = "#D55E00",
  guide = "#808080"
)

crowd <- 300L
most_points <- 5000L

percent <- function(level) paste0(format(100 * level, digits = 6L), "%")

# A gap in the limits parts the band.
draw_band <- function(
  x,
  lower,
  upper,
  colour = colours$outer,
  lone_width = 12
) {
  is_known <- !is.na(lower)
  for (run in split(which(is_known), cumsum(!is_known)[is_known])) {
    at <- run[1L]
    if (x[at] == x[run[length(run)]]) {
      graphics::segments(
        x[at],
        lower[at],
        y1 = upper[at],
        col = colour,
        lwd = lone_width,
        lend = 1L
      )
    }
    draw_region(c(x[run], rev(x[run])), c(lower[run], rev(upper[run])), colour)
  }
}

draw_region <- function(x, y, colour) {
  graphics::polygon(x, y, col = colour, border = NA)
}

draw_line <- function(x, y, colour = colours$line, lwd = 2, lty = 1L) {
  y <- as.matrix(y)
  for (j in seq_len(ncol(y))) {
    graphics::lines(x, y[, j], col = colour, lwd = lwd, lty = lty[j])
  }
}

draw_rule <- function(height, slope = 0, colour = colours$line) {
  graphics::abline(height, slope, col = colour, lty = 2L)
}

draw_bars <- function(x, lower, upper, colour = colours$point, lwd = 1) {
  graphics::segments(x, lower, y1 = upper, col = colour, lwd = lwd)
}

draw_marks <- function(x, y, pch = 3L) {
  graphics::points(x, y, pch = pch, lwd = 2, col = colours$line)
}

draw_contours <- function(x, y, z, levels) {
  size <- 0.85 * graphics::par("cex")
  graphics::contour(
    x,
    y,
    z,
    levels = levels,
    add = TRUE,
    col = colours$point,
    lwd = 0.6,
    labcex = size
  )
}

draw_key <- function(corner, labels, fills) {
  graphics::legend(
    corner,
    legend = labels,
    fill = fills,
    border = NA,
    bty = "n",
    cex = 0.85
  )
}

# The cell of each value among `count` equal cells, or NA outside the limits.
cell_of <- function(values, limits, count) {
  cell <- floor((values - limits[1L]) * (count / diff(limits)))
  cell[cell < 0 | cell >= count] <- NA
  cell
}

# Bars of one SD, which a crowd of points would only blacken.
draw_error_bars <- function(x, y, sd_x = NULL, sd_y = NULL) {
  if (!is.null(sd_x)) {
    graphics::segments(x - sd_x, y, x + sd_x, col = colours$guide)
  }
  draw_bars(x, y - sd_y, y + sd_y, colours$guide)
}

# `side` is 1 where the value lies above the point, and -1 where below.
draw_points <- function(x, y, style, side = NULL) {
  if (length(x) <= most_points) {
    is_crowded <- length(x) > crowd
    return(graphics::points(
      x,
      y,
      pch = symbols_for(side, style$pch %||% 16L),
      cex = style$cex %||% if (is_crowded) 0.45 else 0.8,
      col = style$col %||% colours$point
    ))
  }
  limits <- graphics::par("usr")
  # About 50 cells an inch, so that one row makes a visible dot.
  size <- pmax(20L, as.integer(50 * graphics::par("pin")))
  cells <- cell_of(x, limits[1:2], size[1L]) *
    size[2L] +
    cell_of(y, limits[4:3], size[2L]) +
    1
  counts <- tabulate(cells, prod(size))
  filled <- which(counts > 0L) - 1L
  depth <- log(counts[filled + 1L]) / log(max(counts, 2L))
  left <- limits[1L] + filled %/% size[2L] * diff(limits[1:2]) / size[1L]
  top <- limits[4L] - filled %% size[2L] * diff(limits[3:4]) / size[2L]
  shade <- grDevices::grey(0.78 - 0.3 * depth)
  graphics::rect(
    left,
    top - diff(limits[3:4]) / size[2L],
    left + diff(limits[1:2]) / size[1L],
    top,
    col = shade,
    border = shade,
    lwd = 0.5
  )
}

symbols_for <- function(side, plain) {
  if (length(side) == 0L) {
    plain
  } else {
    ifelse(side == 0, plain, ifelse(side > 0, 2L, 6L))
  }
}
