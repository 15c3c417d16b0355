# The frame and axes that every plot shares. Labels are passed as strings, so
# they are never parsed, and no par() setting is changed.
#
# An axis is list(limits, label, prototype, ticks). Ticks are named positions.

tick_gap <- 0.6

ticks_of <- function(side, axis) {
  if (!is.null(axis$ticks)) {
    return(list(at = unname(axis$ticks), labels = paste(names(axis$ticks))))
  }
  limits <- graphics::par("usr")[2L * side - 1:0]
  if (inherits(axis$prototype, c("Date", "POSIXt"))) {
    at <- pretty(restore(limits, axis$prototype), n = 6L)
    shows_seconds <- diff(limits) < 120 && inherits(at, "POSIXt")
    labels <- if (shows_seconds) format(at, "%H:%M:%S") else attr(at, "labels")
    return(list(at = as.double(at), labels = labels))
  }
  at <- graphics::axTicks(side)
  # Enough digits to tell the ticks apart, however far they are from zero.
  digits <- min(15, max(4, log10(max(abs(at)) / abs(diff(limits))) + 4))
  list(
    at = at,
    labels = format(at, digits = digits, trim = TRUE, scientific = 3L)
  )
}

# Sets the labels across the axis or along it, so that they stay clear of each
# other and of the title. `title_line` is where that stands, in margin lines.
laid_out <- function(ticks, side, is_named, title_line) {
  line <- graphics::par("csi") * graphics::par("mex")
  room <- (title_line - tick_gap - 0.3) * line
  cex <- graphics::par("cex.axis")
  widths <- function(text) graphics::strwidth(text, "inches", cex = cex)
  if (side == 2L) {
    return(c(
      ticks,
      las = as.integer(max(widths(ticks$labels)) <= room),
      cex = cex
    ))
  }
  # R leaves out labels that would overlap, which only numbers can spare.
  needed <- length(ticks$at) * (max(widths(ticks$labels)) + widths("m"))
  if (!is_named || needed <= graphics::par("pin")[1L]) {
    return(c(ticks, las = 1L, cex = cex))
  }
  cex <- 0.7 * cex
  for (i in which(widths(ticks$labels) > room)) {
    # Names often differ only at one end, so the middle goes.
    label <- ticks$labels[i]
    ends <- seq_len(min(40L, nchar(label) %/% 2L + 1L))
    tails <- substring(label, nchar(label) - ends + 1L)
    cuts <- paste0(substring(label, 1L, ends), "...", tails)
    ticks$labels[i] <- cuts[max(1L, which(widths(cuts) <= room))]
  }
  c(ticks, las = 2L, cex = cex)
}

draw_axis <- function(side, axis, title, is_own_title, style) {
  title_line <- (style$mgp %||% graphics::par("mgp"))[1L]
  lay_out <- function(line) {
    laid_out(ticks_of(side, axis), side, !is.null(axis$ticks), line)
  }
  ticks <- lay_out(title_line)
  # Names that are turned say what they are, and take the title's place.
  if (ticks$las == 2L && is_own_title) {
    title <- ""
    ticks <- lay_out(max(title_line, graphics::par("mar")[side]))
  }
  graphics::axis(
    side,
    ticks$at,
    ticks$labels,
    las = ticks$las,
    cex.axis = ticks$cex,
    col = NA,
    col.ticks = colours$guide,
    tcl = -0.3,
    mgp = c(title_line, tick_gap, 0)
  )
  title
}

axis_title <- function(axis) {
  is_duration <- inherits(axis$prototype, "difftime")
  paste0(
    axis$label,
    if (is_duration) paste0(" (", unit_of(axis$prototype), ")")
  )
}

open_plot <- function(scene, style) {
  if (!is.null(style$log) && nzchar(style$log)) {
    abort("argument", "`log` is not supported. Take logs in the formula.")
  }
  frame <- list(
    x = NA,
    y = NA,
    xlim = scene$x$limits,
    ylim = scene$y$limits,
    main = scene$title
  )
  frame[names(style)] <- style
  frame[c("xlim", "ylim")] <- lapply(frame[c("xlim", "ylim")], as.double)
  frame[c("type", "axes", "xlab", "ylab")] <- list("n", FALSE, "", "")
  do.call(graphics::plot.default, frame, quote = TRUE)
  titles <- list(
    xlab = style[["xlab"]] %||% axis_title(scene$x),
    ylab = style[["ylab"]] %||% axis_title(scene$y)
  )
  if (!isFALSE(style$axes)) {
    if (!identical(style$xaxt, "n")) {
      titles$xlab <- draw_axis(
        1L,
        scene$x,
        titles$xlab,
        is.null(style[["xlab"]]),
        style
      )
    }
    if (!identical(style$yaxt, "n")) {
      draw_axis(2L, scene$y, titles$ylab, FALSE, style)
    }
    graphics::box(col = colours$guide, bty = style$bty %||% "l")
  }
  if (style$ann %||% graphics::par("ann")) {
    lettering <- style[
      names(style) %in% c("cex.lab", "col.lab", "font.lab", "family", "mgp")
    ]
    do.call(graphics::title, c(titles, lettering), quote = TRUE)
  }
  if (!is.null(scene$note)) {
    room <- graphics::par("pin")[1L] / graphics::strwidth(scene$note, "inches")
    graphics::mtext(
      scene$note,
      line = 0.3,
      cex = graphics::par("cex") * min(0.95, room)
    )
  }
}
