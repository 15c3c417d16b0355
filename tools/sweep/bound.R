# Measures how far from zero x can lie before other packages lose their digits.
# Each fit is given the class "lm", or converted where slrmle would refuse.
# Prints the worst relative error of a standard error, over
# samples of 30 rows, against lm() on centred x.
#
#   tools/environment.sh Rscript tools/sweep/bound.R
library(slrmle)

at_mean <- function(d) data.frame(x = mean(d$x))

errors <- list(
  "marginaleffects, slope" = function(fit, d) {
    marginaleffects::avg_slopes(fit)$std.error
  },
  "marginaleffects, mean" = function(fit, d) {
    marginaleffects::predictions(fit, newdata = at_mean(d))$std.error
  },
  "effects, mean" = function(fit, d) {
    effects::Effect("x", as_lm(fit), xlevels = list(x = mean(d$x) + 0:1))$se[[
      1L
    ]]
  },
  "sandwich, clustered slope" = function(fit, d) {
    sqrt(sandwich::vcovCL(as_lm(fit), rep(1:6, 5L))[2L, 2L])
  }
)

relative_errors <- function(seed, ratio) {
  set.seed(seed)
  x <- c(scale(runif(30L)))
  y <- 10 + 2 * x + rnorm(30L)
  measure <- function(origin) {
    d <<- data.frame(x = origin + x, y = y)
    fit <- slrmle(y ~ x, d)
    class(fit) <- c("slrmle", "lm")
    vapply(errors, function(error) suppressWarnings(error(fit, d)), 0)
  }
  centred <- lm(y ~ x)
  exact <- c(
    sqrt(vcov(centred)[2L, 2L]),
    rep(sigma(centred) / sqrt(30), 2L),
    sqrt(sandwich::vcovCL(centred, rep(1:6, 5L))[2L, 2L])
  )
  abs(measure(ratio) / exact - 1)
}

ratios <- c(1, 1e2, 1e3, 1e4, 3e4, 1e5, 1e6, 1e7)
worst <- vapply(
  ratios,
  function(ratio) apply(sapply(1:20, relative_errors, ratio), 1L, max),
  numeric(length(errors))
)
colnames(worst) <- format(ratios)
print(signif(t(worst), 1L))
