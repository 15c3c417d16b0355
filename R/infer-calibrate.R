# Reads a line backwards, by Fieller's method.

# The columns of slrmle_calibrate(). `weights_at` is a function of the
# estimates.
calibrate <- function(fit, y, level, weights_at) {
  line <- estimates_of(fit)
  # Both are measured from the rounded centre of x, to which they are added.
  rows <- rows_at(rep(line$x_centre, length(y)))
  rows$columns$y <- y
  at_centre <- function(what) row_values(fit, rows, what, named = FALSE)
  shift <- at_centre("centred")
  rise <- at_centre("residual") + line$slope * shift
  rise[is.infinite(rise)] <- NA
  as_x <- function(dx) {
    restore(line$x_centre + (dx - shift), predictor_prototype(fit$design))
  }
  dx <- rise / line$slope
  reading <- reading_variance(fit, weights_at(as_x(dx)))
  growth <- if (any(reading$rate > 0)) {
    reading$rate * (line$x_centre + dx)^2
  } else {
    0
  }
  rise_se <- sqrt(reading$constant + growth + line$level_se^2)
  region <- if (is.null(fit$design$errors)) {
    quantile <- t_quantile(level, line$df)
    fieller_region(
      rise,
      line$slope,
      quantile * line$slope_se,
      quantile * rise_se
    )
  } else {
    error_region(fit, rise, reading, level)
  }
  # An estimate that is the last standard but for rounding is not beyond it.
  ends <- x_range(fit) - line$x_centre
  slack <- 1e-12 * max(abs(ends))
  list(
    estimate = as_x(dx),
    lower = as_x(region$lower),
    upper = as_x(region$upper),
    region = region$region,
    se = sqrt(rise_se^2 + (dx * line$slope_se)^2) / abs(line$slope),
    extrapolated = dx - shift < ends[1L] - slack | dx - shift > ends[2L] + slack
  )
}

# A variance that grows with x keeps the inequality quadratic, about another
# centre. The line's quantile depends on x, so each limit is found again with
# its own until it settles.
error_region <- function(fit, rise, reading, level) {
  line <- estimates_of(fit)
  noise <- lapply(reading, `*`, noise_quantile(fit, level)^2)
  region_on <- function(df) {
    quantile <- t_quantile(level, df)
    tilt <- (quantile * line$slope_se)^2
    share <- noise$rate / (noise$rate + tilt)
    centre <- -share * line$x_centre
    least <- (quantile * line$level_se)^2 +
      noise$constant +
      share * tilt * line$x_centre^2
    region <- fieller_region(
      rise - line$slope * centre,
      line$slope,
      sqrt(noise$rate + tilt),
      sqrt(least)
    )
    region[c("lower", "upper")] <- lapply(
      region[c("lower", "upper")],
      `+`,
      centre
    )
    region
  }
  region <- region_on(line$df)
  for (end in rep(c("lower", "upper"), 12L * (line$df != line$level_df))) {
    rows <- rows_at(line$x_centre + region[[end]])
    again <- region_on(row_values(fit, rows, "df", named = FALSE))
    at <- which(region$region == "interval" & again$region == "interval")
    region[[end]][at] <- again[[end]][at]
  }
  region
}

# The dx for which (rise - slope dx)^2 <= level_margin^2 + (slope_margin dx)^2.
fieller_region <- function(rise, slope, slope_margin, level_margin) {
  unit <- pmax(abs(slope), slope_margin)
  a <- (slope / unit)^2 - (slope_margin / unit)^2
  b <- (slope / unit) * (rise / unit)
  discriminant <- (slope_margin / unit * rise / unit)^2 +
    a * (level_margin / unit)^2
  # This form of the roots does not cancel, and gives a half line where a is 0.
  far <- b + ifelse(b < 0, -1, 1) * sqrt(pmax(discriminant, 0))
  near <- ((rise / unit)^2 - (level_margin / unit)^2) / far
  near[which(far == 0)] <- 0
  is_everything <- (a <= 0 & discriminant <= 0) | is.infinite(level_margin)
  list(
    lower = ifelse(is_everything, -Inf, pmin(near, far / a)) + 0,
    upper = ifelse(is_everything, Inf, pmax(near, far / a)) + 0,
    region = c("interval", "outside", "everything")[
      as.integer(ifelse(is_everything, 3L, 1L + (a < 0)))
    ]
  )
}
