# The log-likelihood over the line's parameters, with the others maximised.

likelihood_scene <- function(fit, level) {
  line <- estimates_of(fit)
  if (line$sigma == 0 || line$rank == 0) {
    abort(
      "exact",
      "The fit is exact or has no coefficients, so its likelihood has no ",
      "surface to draw."
    )
  }
  scene <- if (line$rank == 2) surface_scene else profile_scene
  c(scene(fit, line, level), title = "Log-likelihood")
}

centre_label <- function(design, line) {
  centre <- restore(line$x_centre, predictor_prototype(design))
  spread <- sqrt(line$sxx / line$weight)
  at <- if (is.object(centre)) {
    format(centre)
  } else {
    format_near(centre, spread, 3L)
  }
  paste(
    "Mean of",
    response_label(design),
    "at",
    predictor_label(design),
    "=",
    at
  )
}

surface_scene <- function(fit, line, level) {
  # Far from zero, the intercept and slope are so correlated that every contour
  # collapses to one line.
  is_far <- is_far_from_zero(fit, 16)
  height <- if (is_far) {
    list(name = "level", value = line$y_centre, se = line$level_se, lever = 0)
  } else {
    list(
      name = "intercept",
      value = line$intercept,
      se = line$intercept_se,
      lever = line$x_centre
    )
  }
  levels <- c(level, if (level > 0.5) 0.5 else level / 2)
  radii <- sqrt(2 * qf(levels, 2, min(line$df, line$level_df)))
  angle <- seq(0, 2 * pi, length.out = 361L)
  region <- function(radius, colour) {
    turn <- radius * sin(angle) * line$slope_se
    x <- height$value +
      radius * cos(angle) * line$level_se -
      turn * height$lever
    layer(draw_region, x = x, y = line$slope + turn, colour = colour)
  }
  # Under an iterative model each point of the grid is a fit.
  count <- if (needs_rows(fit$design)) 41L else 201L
  steps <- seq(-1.35, 1.35, length.out = count) * radii[1L]
  x <- height$value + steps * height$se
  y <- line$slope + steps * line$slope_se
  fall <- outer(x, y, function(x, y) {
    held <- setNames(list(x, y), c(height$name, "slope"))
    line$loglik - error_model(fit)$loglik(fit, held)
  })
  list(
    note = paste(
      "Contours show the fall from the maximum,",
      format(round(line$loglik, 2L), nsmall = 2L)
    ),
    x = list(
      limits = range(x),
      label = if (is_far) centre_label(fit$design, line) else "Intercept"
    ),
    y = list(limits = range(y) + c(0, diff(range(y)) / 8), label = "Slope"),
    layers = list(
      outer = region(radii[1L], colours$outer),
      inner = region(radii[2L], colours$inner),
      contours = layer(
        draw_contours,
        x = x,
        y = y,
        z = fall,
        levels = c(1, 2, 4, 6)
      ),
      maximum = layer(draw_marks, x = height$value, y = line$slope),
      key = layer(
        draw_key,
        corner = if (height$lever < 0) "topleft" else "topright",
        labels = paste(vapply(levels, percent, ""), "region"),
        fills = c(colours$outer, colours$inner)
      )
    )
  )
}

profile_scene <- function(fit, line, level) {
  name <- if (is.na(line$slope)) "intercept" else "slope"
  curve <- function(stretch) {
    se <- stretch * line[[paste0(name, "_se")]]
    ends <- t_interval(line[[name]], se, line$df, level)
    x <- seq(ends$lower, ends$upper, length.out = 201L)
    held <- if (name == "slope") list(slope = x) else list(level = x)
    list(x = x, y = error_model(fit)$loglik(fit, held))
  }
  whole <- curve(1.6)
  inside <- curve(1)
  floor <- rep(grDevices::extendrange(whole$y, f = 0.04)[1L], length(inside$x))
  list(
    x = list(
      limits = range(whole$x),
      label = if (name == "slope") "Slope" else "Intercept"
    ),
    y = list(limits = range(whole$y), label = "Log-likelihood"),
    layers = list(
      band = layer(draw_band, x = inside$x, lower = floor, upper = inside$y),
      curve = c(layer(draw_line), whole),
      maximum = layer(draw_marks, x = line[[name]], y = line$loglik),
      key = layer(
        draw_key,
        corner = "topright",
        labels = paste(percent(level), "interval"),
        fills = colours$outer
      )
    )
  )
}
