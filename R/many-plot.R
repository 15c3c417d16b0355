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
  fits <- open_many(x)
  table <- statistics_of(fits, c("slope", "slope_se", "df"))
  if (all(is.na(table$slope))) {
    abort("empty", "No fit has a slope, so there is nothing to plot.")
  }
  dfs <- unique(table$df[!is.na(table$df)])
  quantiles <- vapply(dfs, t_quantile, 0, level = level)
  half <- table$slope_se * quantiles[match(table$df, dfs)]
  slopes <- list(
    slope = table$slope,
    lower = table$slope - half,
    upper = table$slope + half
  )
  open <- function(x_limits, x_axis) {
    open_plot(
      x_limits,
      slope_limits(slopes),
      x_axis,
      list(label = "Slope"),
      list(...),
      note = paste0(many_title(fits), ", with ", percent(level), " intervals")
    )
  }
  if (fits$kind == "window") {
    index <- fits$keys[[1L]]
    at <- as.double(index)
    open(
      range(at),
      list(label = "End of window", prototype = prototype_of(index))
    )
    draw_slope_band(at, slopes)
  } else if (length(x) > 40L) {
    sorted <- order(slopes$slope, na.last = NA)
    open(c(1, length(sorted)), list(label = "Rank of slope"))
    draw_slope_band(seq_along(sorted), lapply(slopes, `[`, sorted))
  } else {
    at <- seq_along(x)
    # R leaves out labels that would overlap, so long names are turned, and take
    # the place of the axis title.
    letters_across <- graphics::par("pin")[1L] /
      graphics::par("cin")[1L] /
      graphics::par("cex")
    is_turned <- (0.7 * max(nchar(names(x), keepNA = FALSE)) + 0.7) *
      length(at) >
      letters_across
    label <- if (is_turned) "" else paste(names(fits$keys), collapse = ":")
    open(
      c(0.5, length(at) + 0.5),
      list(label = label, ticks = setNames(at, names(x)), is_turned = is_turned)
    )
    graphics::abline(h = 0, col = colours$guide, lty = 2L)
    graphics::segments(
      at,
      slopes$lower,
      y1 = slopes$upper,
      col = colours$inner,
      lwd = 3
    )
    graphics::points(at, slopes$slope, pch = 16L, col = colours$line)
  }
  invisible(x)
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
    numeric(2L)
  )
  replace(ranges, is.infinite(ranges), NA)
}

draw_slope_band <- function(at, slopes) {
  size <- ceiling(length(at) / 2000)
  at <- at[seq(1L, length(at), by = size)]
  lower <- run_ranges(slopes$lower, size)[1L, ]
  upper <- run_ranges(slopes$upper, size)[2L, ]
  is_known <- !is.na(lower)
  for (run in split(which(is_known), cumsum(!is_known)[is_known])) {
    draw_band(at[run], lower[run], upper[run], colours$inner, lone_width = 1)
  }
  graphics::abline(h = 0, col = colours$guide, lty = 2L)
  graphics::lines(
    rep(at, each = 2L),
    run_ranges(slopes$slope, size),
    col = colours$line,
    lwd = 1.5
  )
}
