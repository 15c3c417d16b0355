# The default error model. Every model has these entries, as functions of a fit.
#
# `held` is a named list of values for some of the parameters. The rest are
# maximised over. `level`, the mean at the centre of x, can stand in for the
# intercept.
#
# parameters         the estimates besides the line's, by name
# loglik             at each of the points in `held`
# score, information in the intercept, the slope and `parameters`
# gain               what holding them adds to the sum of squared residuals
# likelihood_ratio   twice the fall in the log-likelihood that it causes
# limits             for `parameters`, by the most exact method
# profile_limits     for every parameter, from the likelihood ratio
# restricted_loglik  the likelihood of the residuals
normal_errors <- list(
  bounds = list(sigma2 = c(0, Inf)),
  estimated = function(errors) "sigma2",
  parameters = function(fit) estimates_of(fit, "sigma2"),
  loglik = function(fit, held) cpp_normal_loglik(fit, held),
  score = function(fit, held) cpp_normal_score(fit, held),
  information = function(fit, held) cpp_normal_information(fit, held),
  gain = function(fit, held) cpp_normal_excess(fit, held),
  likelihood_ratio = function(fit, held) {
    line <- estimates_of(fit, c("n", "rss"))
    line$n * log1p(cpp_normal_excess(fit, held) / line$rss)
  },
  limits = function(fit, level, names) {
    line <- estimates_of(fit, c("df", "rss"))
    rbind(
      sigma2 = unlist(
        variance_interval(line$rss, line$df, level),
        use.names = FALSE
      )
    )
  },
  profile_limits = function(fit, level, names = TRUE) {
    line <- estimates_of(fit)
    drop <- qchisq(level, 1) / line$n
    reach <- c(-1, 1) * sqrt(line$df * expm1(drop))
    rbind(
      intercept = line$intercept + reach * line$intercept_se,
      slope = line$slope + reach * line$slope_se,
      sigma2 = if (line$df > 0) line$sigma2 * variance_ratios(drop) else NaN
    )[names, , drop = FALSE]
  },
  restricted_loglik = function(fit) {
    line <- estimates_of(fit, c("df", "sigma", "weight", "sxx"))
    pivots <- c(if (has_intercept(fit$design)) line$weight, line$sxx)
    spread <- line$df * (log(2 * pi * line$sigma^2) + 1)
    log_weight <- summary_field(fit$summary, "log_weight")
    (log_weight - spread - sum(log(pivots[pivots > 0]))) / 2
  }
)

# The two ratios r of a variance to its estimate with log(r) + 1 / r - 1 = drop.
variance_ratios <- function(drop) {
  # In u = log(r) / sqrt(drop) the roots stay near 1 however large n is.
  unit <- sqrt(drop)
  excess <- function(u) (u * unit + expm1(-u * unit)) / drop - 1
  root <- function(end) uniroot(excess, sort(c(0, end)), tol = 1e-13)$root
  exp(unit * c(root(-2), root(2 + unit)))
}

# For a variance, from a sum of squares that has `df` degrees of freedom.
variance_interval <- function(squares, df, level) {
  limit <- function(tail) squares / qchisq(tail, df, lower.tail = FALSE)
  list(lower = limit((1 - level) / 2), upper = limit((1 + level) / 2))
}
