#' Plot the slopes of many lines
#'
#' Draws each slope with its confidence interval: along the index for windows,
#' by name for up to 40 groups or columns, and otherwise in order of size. Above
#' 2,000 fits, each step along the axis shows the widest limits among its fits.
#'
#' @param x An `"slrmle_many"`.
#' @param level A number between 0 and 1: the coverage of the intervals.
#' @param ... Arguments of [plot.default()], such as `main` and `ylim`.
#' @return `x`, invisibly.
#' @examples
#' plot(slrmle_by(circumference ~ age, Orange, by = "Tree"))
#' @export
plot.slrmle_many <- function(x, level = 0.95, ...) {
  check_level(level)
  draw_scene(slopes_scene(open_many(x), level), list(...))
  invisible(x)
}

slopes_scene <- function(fits, level) {
  line <- estimates_of(fits, c("slope", "slope_se", "df"), only_ok = TRUE)
  if (all(is.na(line$slope))) {
    abort("empty", "No fit has a slope, so there is nothing to plot.")
  }
  slopes <- c(
    line["slope"],
    t_interval(line$slope, line$slope_se, line$df, level)
  )
  zero <- layer(draw_rule, height = 0, colour = colours$guide)
  if (fits$kind == "window") {
    index <- fits$keys$index
    at <- as.double(index)
    axis <- list(
      limits = range(at),
      label = "End of window",
      prototype = prototype_of(index)
    )
    layers <- slope_band(at, slopes, zero)
  } else if (length(line$slope) > 40L) {
    sorted <- order(slopes$slope, na.last = NA)
    axis <- list(limits = c(1, length(sorted)), label = "Rank of slope")
    layers <- slope_band(seq_along(sorted), lapply(slopes, `[`, sorted), zero)
  } else {
    at <- seq_along(line$slope)
    axis <- list(
      limits = c(0.5, length(at) + 0.5),
      label = paste(names(fits$keys), collapse = ":"),
      ticks = setNames(at, key_labels(fits$keys))
    )
    layers <- list(
      zero = zero,
      intervals = c(
        layer(draw_bars, x = at, colour = colours$inner, lwd = 3),
        slopes[c("lower", "upper")]
      ),
      slopes = layer(draw_marks, x = at, y = slopes$slope, pch = 16L)
    )
  }
  list(
    note = paste0(many_title(fits), ", with ", percent(level), " intervals"),
    x = axis,
    y = list(limits = slope_limits(slopes), label = "Slope"),
    layers = layers
  )
}

# A fit of three rows can have an interval that would flatten all the others.
slope_limits <- function(slopes) {
  typical <- median(slopes$upper - slopes$slope, na.rm = TRUE)
  estimates <- range(slopes$slope, na.rm = TRUE)
  if (is.na(typical)) {
    return(estimates)
  }
  c(
    max(
      min(slopes$lower, estimates, na.rm = TRUE),
      estimates[1L] - 4 * typical
    ),
    min(max(slopes$upper, estimates, na.rm = TRUE), estimates[2L] + 4 * typical)
  )
}

# The least and greatest of each run of `size` values, NA where there are none.
run_ranges <- function(values, size) {
  length(values) <- size * ceiling(length(values) / size)
  runs <- matrix(values, size)
  ranges <- vapply(
    seq_len(ncol(runs)),
    function(j) {
      c(min(runs[, j], Inf, na.rm = TRUE), max(runs[, j], -Inf, na.rm = TRUE))
    },
    c(least = 0, greatest = 0)
  )
  replace(ranges, is.infinite(ranges), NA)
}

slope_band <- function(at, slopes, zero) {
  size <- ceiling(length(at) / 2000)
  at <- at[seq(1L, length(at), by = size)]
  list(
    intervals = layer(
      draw_band,
      x = at,
      lower = run_ranges(slopes$lower, size)["least", ],
      upper = run_ranges(slopes$upper, size)["greatest", ],
      colour = colours$inner,
      lone_width = 1
    ),
    zero = zero,
    slopes = layer(
      draw_line,
      x = rep(at, each = 2L),
      y = c(run_ranges(slopes$slope, size)),
      lwd = 1.5
    )
  )
}
