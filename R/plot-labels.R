# Names points, without one name covering another.

# Each label goes on the side of its point that faces the middle, and moves up
# or down, towards the middle too, until it is clear of those before it.
label_places <- function(x, y, text, cex) {
  limits <- graphics::par("usr")
  gap <- abs(graphics::strwidth("n", cex = cex))
  width <- abs(graphics::strwidth(text, cex = cex))
  height <- 1.5 * abs(graphics::strheight("M", cex = cex))
  side <- ifelse(x > mean(limits[1:2]), -1, 1)
  step <- ifelse(y > mean(limits[3:4]), -1, 1) * height
  centre <- x + side * (gap + width / 2)
  for (i in seq_along(x)[-1L]) {
    before <- seq_len(i - 1L)
    beside <- before[
      abs(centre[before] - centre[i]) < (width[before] + width[i]) / 2
    ]
    for (try in seq_len(2L * length(beside))) {
      y[i] <- y[i] + step[i] * any(abs(y[beside] - y[i]) < 0.99 * height)
    }
  }
  list(x = centre, y = y, near = x + side * gap, width = width, height = height)
}

draw_labels <- function(x, y, text) {
  cex <- 0.75
  places <- label_places(x, y, text, cex)
  for (i in which(places$y != y)) {
    graphics::segments(
      x[i],
      y[i],
      places$near[i],
      places$y[i],
      col = colours$guide
    )
  }
  graphics::text(places$x, places$y, text, cex = cex)
}
