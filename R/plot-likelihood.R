# The log-likelihood over the line's parameters, with the variance maximised.

plot_likelihood <- function(fit, level, style) {
  line <- line_of(fit)
  if (line$rss == 0 || line$rank == 0) {
    abort(
      "exact",
      "The fit is exact or has no coefficients, so its likelihood has ",
      "no surface to draw."
    )
  }
  if (line$rank == 2) {
    plot_surface(fit, line, level, style)
  } else {
    plot_profile(fit, line, level, style)
  }
}

profile_at <- function(fit, line, gap, turn) {
  squares <- line$rss + excess_squares(line, gap, turn)
  loglik_at(fit, squares, squares / line$n)
}

plot_surface <- function(fit, line, level, style) {
  design <- fit$design
  # Far from zero, the intercept and slope are so correlated that every contour
  # collapses to one line.
  is_far <- is_far_from_zero(fit, 16)
  lever <- if (is_far) 0 else line$x_centre
  height <- if (is_far) line$y_centre else line$intercept
  levels <- c(level, if (level > 0.5) 0.5 else level / 2)
  radii <- line$sigma * sqrt(2 * qf(levels, 2, line$df))
  reach <- 1.35 *
    radii[1L] *
    sqrt(c(1 / line$weight + lever / line$sxx * lever, 1 / line$sxx))
  label <- if (is_far) {
    centre <- restore(line$x_centre, predictor_prototype(design))
    spread <- sqrt(line$sxx / line$weight)
    at <- if (is.object(centre)) {
      format(centre)
    } else {
      format_near(centre, spread, 3L)
    }
    paste0(
      "Mean of ",
      response_label(design),
      " at ",
      predictor_label(design),
      " = ",
      at
    )
  } else {
    "Intercept"
  }
  open_plot(
    height + c(-1, 1) * reach[1L],
    line$slope + c(-1, 1.25) * reach[2L],
    list(label = label),
    list(label = "Slope"),
    style,
    "Log-likelihood",
    paste(
      "Contours show the fall from the maximum,",
      format(round(line$loglik, 2L), nsmall = 2L)
    )
  )
  angle <- seq(0, 2 * pi, length.out = 361L)
  ellipse <- function(radius) {
    turn <- radius * sin(angle) / sqrt(line$sxx)
    gap <- radius * cos(angle) / sqrt(line$weight)
    list(x = height + gap - turn * lever, y = line$slope + turn)
  }
  fills <- c(colours$outer, colours$inner)
  for (i in 1:2) {
    graphics::polygon(ellipse(radii[i]), col = fills[i], border = NA)
  }
  steps <- seq(-1.35, 1.35, length.out = 201L)
  fall <- outer(steps * reach[1L], steps * reach[2L], function(rise, turn) {
    line$loglik - profile_at(fit, line, rise + turn * lever, turn)
  })
  graphics::contour(
    height + steps * reach[1L],
    line$slope + steps * reach[2L],
    fall,
    levels = c(1, 2, 4, 6),
    add = TRUE,
    col = colours$point,
    lwd = 0.6,
    labcex = 0.85 * graphics::par("cex")
  )
  graphics::points(height, line$slope, pch = 3L, lwd = 2, col = colours$line)
  draw_key(
    if (lever < 0) "topleft" else "topright",
    paste(c(percent(levels[1L]), percent(levels[2L])), "region"),
    fills
  )
}

plot_profile <- function(fit, line, level, style) {
  is_slope <- !is.na(line$slope)
  estimate <- if (is_slope) line$slope else line$intercept
  margin <- t_quantile(level, line$df) *
    if (is_slope) line$slope_se else line$intercept_se
  curve <- function(reach) {
    step <- seq(-reach, reach, length.out = 201L)
    loglik <- profile_at(fit, line, step * !is_slope, step * is_slope)
    list(x = estimate + step, y = loglik)
  }
  whole <- curve(1.6 * margin)
  inside <- curve(margin)
  open_plot(
    range(whole$x),
    range(whole$y),
    list(label = if (is_slope) "Slope" else "Intercept"),
    list(label = "Log-likelihood"),
    style,
    "Log-likelihood"
  )
  draw_band(
    inside$x,
    rep(graphics::par("usr")[3L], 201L),
    inside$y,
    colours$outer
  )
  graphics::lines(whole, col = colours$line, lwd = 2)
  graphics::points(estimate, line$loglik, pch = 3L, lwd = 2, col = colours$line)
  draw_key("topright", paste(percent(level), "interval"), colours$outer)
}
