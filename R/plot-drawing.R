# The frame, axes and marks that every plot shares. Labels are passed as
# strings, so they are never parsed, and no par() setting is changed.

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

# `axis` is list(label, prototype, ticks, is_turned). Ticks are named positions.
draw_axis <- function(side, axis) {
  limits <- graphics::par("usr")[2L * side - 1:0]
  if (!is.null(axis$ticks)) {
    ticks <- axis$ticks
    labels <- paste(names(ticks))
  } else if (inherits(axis$prototype, c("Date", "POSIXt"))) {
    ticks <- pretty(restore(limits, axis$prototype), n = 6L)
    labels <- attr(ticks, "labels")
    if (diff(limits) < 120 && inherits(ticks, "POSIXt")) {
      labels <- format(ticks, "%H:%M:%S")
    }
  } else {
    ticks <- graphics::axTicks(side)
    # Enough digits to tell the ticks apart, however far they are from zero.
    digits <- log10(max(abs(ticks)) / abs(diff(limits))) + 4
    labels <- format(
      ticks,
      digits = min(15, max(4, digits)),
      trim = TRUE,
      scientific = 3L
    )
  }
  is_upright <- side == 1L || max(nchar(labels)) <= 5L
  is_turned <- isTRUE(axis$is_turned)
  graphics::axis(
    side,
    as.double(ticks),
    labels,
    las = is_upright + is_turned,
    cex.axis = graphics::par("cex.axis") * if (is_turned) 0.7 else 1,
    col = NA,
    col.ticks = colours$guide,
    tcl = -0.3,
    mgp = c(3, 0.6, 0)
  )
}

axis_title <- function(axis) {
  is_duration <- inherits(axis$prototype, "difftime")
  paste0(
    axis$label,
    if (is_duration) paste0(" (", unit_of(axis$prototype), ")")
  )
}

open_plot <- function(
  x_limits,
  y_limits,
  x_axis,
  y_axis,
  style,
  title = NULL,
  note = NULL
) {
  if (!is.null(style$log) && nzchar(style$log)) {
    abort("argument", "`log` is not supported. Take logs in the formula.")
  }
  if (length(x_axis$ticks) == 2L) {
    x_limits <- grDevices::extendrange(x_axis$ticks, f = 0.25)
  }
  frame <- list(
    x = NA,
    y = NA,
    xlim = x_limits,
    ylim = y_limits,
    main = title,
    xlab = axis_title(x_axis),
    ylab = axis_title(y_axis)
  )
  frame[names(style)] <- style
  frame[c("xlim", "ylim")] <- lapply(frame[c("xlim", "ylim")], as.double)
  frame[c("type", "axes")] <- list("n", FALSE)
  do.call(graphics::plot.default, frame, quote = TRUE)
  if (!isFALSE(style$axes)) {
    if (!identical(style$xaxt, "n")) {
      draw_axis(1L, x_axis)
    }
    if (!identical(style$yaxt, "n")) {
      draw_axis(2L, y_axis)
    }
    graphics::box(col = colours$guide, bty = style$bty %||% "l")
  }
  if (!is.null(note)) {
    room <- graphics::par("pin")[1L] / graphics::strwidth(note, "inches")
    graphics::mtext(
      note,
      line = 0.3,
      cex = graphics::par("cex") * min(0.95, room)
    )
  }
}

draw_band <- function(x, lower, upper, colour, lone_width = 12) {
  if (x[1L] == x[length(x)]) {
    graphics::segments(
      x[1L],
      lower[1L],
      y1 = upper[1L],
      col = colour,
      lwd = lone_width,
      lend = 1L
    )
  }
  graphics::polygon(
    c(x, rev(x)),
    c(lower, rev(upper)),
    col = colour,
    border = NA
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

draw_points <- function(x, y, style) {
  if (length(x) <= most_points) {
    is_crowded <- length(x) > crowd
    return(graphics::points(
      x,
      y,
      pch = style$pch %||% 16L,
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

draw_trend <- function(x, y) {
  if (length(x) < 5L || min(x) == max(x)) {
    return(invisible())
  }
  if (length(x) <= most_points) {
    trend <- lowess(x - min(x), y, iter = 0L)
    trend$x <- trend$x + min(x)
  } else {
    cell <- cell_of(x, grDevices::extendrange(range(x), f = 1e-6), 40L)
    sums <- rowsum(cbind(x, y, 1, deparse.level = 0L), as.integer(cell))
    sums <- sums[sums[, 3L] >= 30, , drop = FALSE]
    trend <- list(x = sums[, 1L] / sums[, 3L], y = sums[, 2L] / sums[, 3L])
  }
  graphics::lines(trend, col = colours$trend, lwd = 2)
}
