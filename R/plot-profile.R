#' @rdname profile.slrmle
#' @export
plot.slrmle_profile <- function(x, ...) {
  if (is.null(attr(x, "limits"))) {
    return(NextMethod())
  }
  names <- unique(x$parameter)
  # A layout that the user has set up is theirs to fill.
  if (length(names) > 1L && prod(graphics::par("mfrow")) == 1L) {
    before <- graphics::par(c("mfrow", "cex", "mex"))
    on.exit(graphics::par(before))
    graphics::par(mfrow = rev(grDevices::n2mfrow(length(names))))
  }
  for (name in names) {
    draw_scene(parameter_scene(x, name), list(...))
  }
  invisible(x)
}

parameter_scene <- function(profile, name) {
  is_shown <- profile$parameter == name
  values <- profile$value[is_shown]
  fall <- profile$loglik[is_shown] - attr(profile, "peak")
  level <- attr(profile, "level")
  marks <- attr(profile, "limits")[name, ]
  cut <- -qchisq(level, 1) / 2
  ends <- pmin(pmax(marks[-1L], min(values)), max(values))
  inside <- c(ends[1L], values[values > ends[1L] & values < ends[2L]], ends[2L])
  heights <- range(fall, cut, 0, finite = TRUE)
  # Enough digits to tell the limits apart.
  digits <- min(15, 3 + max(0, log10(max(abs(ends)) / diff(ends))))
  shown <- format(marks[-1L], digits = digits, trim = TRUE)
  list(
    note = paste0(percent(level), ": ", shown[1L], " to ", shown[2L]),
    x = list(limits = range(values), label = name),
    y = list(limits = heights, label = "Log-likelihood, less its maximum"),
    layers = list(
      interval = layer(
        draw_band,
        x = unname(inside),
        lower = rep(heights[1L], length(inside)),
        upper = approx(values, fall, inside)$y
      ),
      cut = layer(draw_rule, height = cut, colour = colours$guide),
      curve = layer(draw_line, x = values, y = fall),
      estimate = layer(draw_marks, x = marks[[1L]], y = 0)
    )
  )
}
