# Pearson's points with York's weights (Canadian Journal of Physics 44, 1966).
pearson <- data.frame(
  x = c(0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4),
  y = c(5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5),
  sx = 1 / sqrt(c(1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1)),
  sy = 1 / sqrt(c(1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500))
)

lake <- data.frame(year = 1875:1972, level = as.numeric(LakeHuron))

# Rows that suit every model. x is exact after a shift to timestamps.
errors_data <- function(n = 40L, seed = 1L) {
  withr::with_seed(seed, {
    x <- round(runif(n, 1, 10) * 64) / 64
    noise <- stats::filter(rt(n, 3), 0.5, "recursive") * sqrt(0.5 + 0.03 * x^2)
    y <- 2 + 0.7 * x + as.numeric(noise)
    data.frame(
      x = x,
      y = y,
      to = x,
      w = runif(n, 0.5, 2),
      sx = runif(n, 0.05, 0.15),
      sy = runif(n, 0.3, 1),
      r = runif(n, -0.6, 0.6),
      time = cumsum(rexp(n) + 0.2),
      low = seq_len(n) %% 5L == 0L,
      high = seq_len(n) %% 10L == 3L
    )
  })
}

log_normal_density <- function(e, covariance) {
  root <- chol(covariance)
  z <- backsolve(root, e, transpose = TRUE)
  sum(dnorm(z, log = TRUE)) - sum(log(diag(root)))
}

serial_density <- function(d, e, p, steps) {
  scale <- sqrt(p$sigma2 / d$w)
  log_normal_density(
    e,
    outer(scale, scale) * p$rho^abs(outer(steps, steps, "-"))
  )
}

t_density <- function(d, e, p) {
  scale <- sqrt(p$sigma2 / d$w)
  sum(dt(e / scale, p$df %||% 4, log = TRUE) - log(scale))
}

# Each row's true x is at its best value, found by generalised least squares.
joint_density <- function(e, slope, sx, sy, r) {
  sum(mapply(
    function(e, sx, sy, r) {
      covariance <- matrix(c(sx^2, r * sx * sy, r * sx * sy, sy^2), 2L)
      pull <- solve(covariance, c(1, slope))
      shift <- sum(pull * c(0, e)) / sum(pull * c(1, slope))
      log_normal_density(c(0, e) - shift * c(1, slope), covariance)
    },
    e,
    sx,
    sy,
    r
  ))
}

`%||%` <- function(a, b) if (is.null(a)) b else a

# Each model, with its log-likelihood written from the definition: a function of
# the rows, their residuals and the parameters.
error_cases <- list(
  known = list(
    errors = quote(errors_known(sy)),
    weighs = FALSE,
    density = function(d, e, p) sum(dnorm(e, 0, d$sy, log = TRUE))
  ),
  scatter = list(
    errors = quote(errors_known(sy, scatter = TRUE)),
    weighs = FALSE,
    density = function(d, e, p) {
      sum(dnorm(e, 0, sqrt(d$sy^2 + p$tau2), log = TRUE))
    }
  ),
  proportional = list(
    errors = quote(errors_proportional(to)),
    weighs = TRUE,
    density = function(d, e, p) {
      sum(dnorm(e, 0, sqrt((p$sigma2 + (p$cv * d$to)^2) / d$w), log = TRUE))
    }
  ),
  ar1 = list(
    errors = quote(errors_ar1()),
    weighs = TRUE,
    density = function(d, e, p) serial_density(d, e, p, as.numeric(rownames(d)))
  ),
  timed = list(
    errors = quote(errors_ar1(time)),
    weighs = TRUE,
    density = function(d, e, p) {
      serial_density(d, e, p, d$time / median(diff(sort(d$time))))
    }
  ),
  t = list(errors = quote(errors_t()), weighs = TRUE, density = t_density),
  t_free = list(
    errors = quote(errors_t(NULL)),
    weighs = TRUE,
    density = t_density
  ),
  censored = list(
    errors = quote(errors_censored(low, high)),
    weighs = TRUE,
    density = function(d, e, p) {
      sd <- sqrt(p$sigma2 / d$w)
      sum(
        dnorm(e, 0, sd, log = TRUE)[!d$low & !d$high],
        pnorm(e, 0, sd, log.p = TRUE)[d$low],
        pnorm(-e, 0, sd, log.p = TRUE)[d$high]
      )
    }
  ),
  xy = list(
    errors = quote(errors_xy(sx, sy, r)),
    weighs = FALSE,
    density = function(d, e, p) joint_density(e, p$slope, d$sx, d$sy, d$r)
  ),
  deming = list(
    errors = quote(errors_deming(2)),
    weighs = TRUE,
    density = function(d, e, p) {
      sy <- sqrt(p$sigma2 / d$w)
      joint_density(e, p$slope, sy / sqrt(2), sy, 0)
    }
  )
)

fit_case <- function(case, data, formula = y ~ x, ...) {
  eval(bquote(
    slrmle(
      .(formula),
      data,
      ..(eval(substitute(alist(...)))),
      errors = .(case$errors)
    ),
    splice = TRUE
  ))
}

for_each_case <- function(check) {
  for (name in names(error_cases)) {
    check(error_cases[[name]], name)
  }
}

# The estimated parameters, named as the likelihood functions take them.
estimates_in <- function(fit) {
  names <- names(slrmle_score(fit))
  line <- unname(coef(fit))
  setNames(c(line, fit$parameters)[seq_along(names)], names)
}

density_at <- function(case, data, values) {
  p <- as.list(values)
  e <- data$y - (p$intercept %||% 0) - (p$slope %||% 0) * data$x
  case$density(data, e, p)
}

at_values <- function(method, fit, values) {
  do.call(method, c(list(fit), as.list(values)))
}

# Central differences, extrapolated once.
derivative_of <- function(f, at) {
  sapply(seq_along(at), function(j) {
    slope <- function(h) {
      step <- replace(0 * at, j, h * at[j])
      (f(at + step) - f(at - step)) / (2 * h * at[j])
    }
    (4 * slope(5e-4) - slope(1e-3)) / 3
  })
}

# To all the digits that `expected` is written with, given as text.
expect_digits <- function(actual, expected) {
  places <- nchar(sub(".*[.]", "", expected))
  testthat::expect_equal(round(unname(c(actual)), places), as.numeric(expected))
}

expect_relative <- function(actual, expected, tolerance, label = NULL) {
  gap <- abs(unname(c(actual)) - unname(c(expected)))
  worst <- max(
    gap[gap != 0 | is.na(gap)] / abs(c(expected))[gap != 0 | is.na(gap)],
    0
  )
  testthat::expect_length(c(actual), length(expected))
  testthat::expect_lt(worst, tolerance, label = label)
}

slope_se <- function(fit, ...) sqrt(vcov(fit, ...)[2L, 2L])

# The profile log-likelihood of normal errors, for each column of variances.
profile_over <- function(variances, x, y, has_scale) {
  w <- 1 / variances
  centred <- function(v) outer(v, colSums(w * v) / colSums(w), "-")
  dx <- centred(x)
  dy <- centred(y)
  slope <- colSums(w * dx * dy) / colSums(w * dx^2)
  squares <- colSums(w * (dy - t(t(dx) * slope))^2)
  n <- length(x)
  spread <- if (has_scale) n * log(squares / n) + n else squares
  -(colSums(log(variances)) + n * log(2 * pi) + spread) / 2
}
