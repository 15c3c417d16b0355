#' Plot the slopes of many lines
#'
#' Draws each slope with its confidence interval: along the index for windows,
#' by name for up to 40 groups or columns, and otherwise in order of size. Above
#' 2,000 fits, each step along the axis shows the widest limits among its fits.
#' Windows by group or over several columns get a line each, and no intervals.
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
  draw_scene(slopes_scene(open_any_many(x), level), list(...))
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
    keys <- keys_of(fits)
    index <- keys$index
    at <- as.double(index)
    axis <- list(
      limits = range(at),
      label = "End of window",
      prototype = prototype_of(index)
    )
    keys$index <- NULL
    series <- if (length(keys)) rows_by_group(keys)
    if (length(series) > 1L) {
      return(series_scene(fits, axis, keys, series, at, line$slope, zero))
    }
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

# Bands would hide each other, so several rolling series get a line each.
series_scene <- function(fits, axis, keys, series, at, slopes, zero) {
  shades <- grDevices::hcl.colors(length(series), "Dark 3")
  trace <- function(rows, shade) {
    c(slope_trace(at[rows], slopes[rows]), colour = shade)
  }
  labels <- key_labels(lapply(keys, slice_key, vapply(series, `[`, 0L, 1L)))
  key <- if (length(series) <= 8L) {
    layer(draw_key, corner = "topleft", labels = labels, fills = shades)
  }
  list(
    note = many_title(fits),
    x = axis,
    y = list(limits = range(slopes, na.rm = TRUE), label = "Slope"),
    layers = c(list(zero = zero), Map(trace, series, shades), list(key = key))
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
  list(
    intervals = layer(
      draw_band,
      x = at[seq(1L, length(at), by = size)],
      lower = run_ranges(slopes$lower, size)["least", ],
      upper = run_ranges(slopes$upper, size)["greatest", ],
      colour = colours$inner,
      lone_width = 1
    ),
    zero = zero,
    slopes = slope_trace(at, slopes$slope)
  )
}

slope_trace <- function(at, slopes) {
  size <- ceiling(length(at) / 2000)
  layer(
    draw_line,
    x = rep(at[seq(1L, length(at), by = size)], each = 2L),
    y = c(run_ranges(slopes, size)),
    lwd = 1.5
  )
}
