# The data and the fits on which every call is made.

sample_rows <- function() {
  set.seed(11L)
  x <- round(runif(40L, -8, 8), 1L)
  z <- rnorm(40L)
  data.frame(
    x = x - round(mean(x), 1L),
    y = 12 + 0.5 * x + z + rnorm(40L, sd = 1 + (x + 8) / 16),
    z = z,
    w = runif(40L, 0.5, 3),
    g = rep(1:8, 5L)
  )
}

near_zero <- 10

# arguments  given to both fitters
# change     applied to the data
# origin     added to slrmle's x. lm's x always stays near zero.
# fitted     the call that makes the fit, where it is not like lm's
# class      the class that the fit must have
# may_stop   whether to accept an error, or a result with parts left out
# skip       a pattern for the calls that have no meaning here
scenario <- function(
  arguments = list(),
  change = identity,
  origin = near_zero,
  fitted = NULL,
  class = c("slrmle", "lm"),
  may_stop = FALSE,
  skip = NULL
) {
  mget(names(formals()))
}

with_gaps <- function(d) {
  d$x[3L] <- NA
  d$y[c(11L, 40L)] <- NA
  d
}

with_levels <- function(d) {
  d$x <- factor(ifelse(d$x > median(d$x), "b", "a"))
  d
}

scenarios <- list(
  plain = scenario(),
  weights = scenario(alist(weights = w)),
  missing = scenario(change = with_gaps),
  excluded = scenario(alist(na.action = na.exclude), with_gaps),
  # With two fitted values, rounding alone ranks the leverages and shapes a
  # smooth curve, in lm() too. The ggplot2 layers fit each level apart.
  levels = scenario(
    change = with_levels,
    skip = "influence.*Plot|spreadLevel|marginalModel|ggplot\\("
  ),
  # The mean of x is 28,000 of its standard deviations, just within the bound.
  bound = scenario(origin = 1.2e5),
  timestamps = scenario(origin = 1.8e9, class = "slrmle", may_stop = TRUE),
  rowless = scenario(
    fitted = quote(slrmle(y ~ x, data = d, model = FALSE)),
    may_stop = TRUE
  ),
  # It has no call to repeat. The rows are all in one group.
  taken = scenario(
    fitted = quote(slrmle_by(y ~ x, cbind(d, all = 1), "all")[[1L]]),
    may_stop = TRUE
  ),
  # Its call has no formula and no data for other packages to read.
  vectors = scenario(fitted = quote(slrmle(d$x, d$y)), may_stop = TRUE)
)

# Other packages look for a model's data in the workspace, so it goes there.
set_scene <- function(scenario, fitter, origin) {
  d <- sample_rows()
  d$x <- d$x + origin
  d <- scenario$change(d)
  has_levels <- is.factor(d$x)
  new_x <- if (has_levels) factor(c("a", "b", "b")) else origin + c(-3, 1, 6)
  workspace <- list(
    d = d,
    # Decoys, for a tool that would look for the variables in the wrong place.
    x = rev(d$x),
    y = d$y + d$z,
    new = data.frame(x = new_x),
    slope = if (has_levels) "xb" else "x",
    at = if (has_levels) 1 else origin + 1,
    fitter = get(fitter)
  )
  list2env(workspace, globalenv())
  arguments <- c(alist(y ~ x, data = d), scenario$arguments)
  fit <- if (fitter == "slrmle" && !is.null(scenario$fitted)) {
    eval(scenario$fitted, globalenv())
  } else {
    do.call(fitter, arguments, envir = globalenv())
  }
  stopifnot(fitter == "lm" || identical(class(fit), scenario$class))
  assign("fit", fit, globalenv())
}
