# How often the 95% interval for the slope holds the true one, which is 1. A
# peer gives its own default interval, on the same data.
runs <- 4000L

serial_noise <- function(n, rho) {
  fresh <- rnorm(n) * c(1, rep(sqrt(1 - rho^2), n - 1L))
  as.numeric(stats::filter(fresh, rho, "recursive"))
}

wald <- function(estimate, se) estimate + c(-1, 1) * qnorm(0.975) * se

with_bars <- function(n, tau) {
  function() {
    sd <- exp(runif(n, -0.7, 0.7))
    data.frame(x = 1:n, y = 1:n + rnorm(n, 0, sqrt(sd^2 + tau^2)), sd = sd)
  }
}

by_metafor <- function(method) {
  function(d) {
    fit <- metafor::rma(y, sei = sd, mods = ~x, data = d, method = method)
    c(fit$ci.lb[2L], fit$ci.ub[2L])
  }
}

by_nlme <- function(...) {
  function(d) {
    fit <- nlme::gls(y ~ x, d, ..., method = "ML")
    nlme::intervals(fit, which = "coef")$coef[2L, c(1L, 3L)]
  }
}

serial <- function(rho) {
  list(
    errors = errors_ar1(),
    draw = function() data.frame(x = 1:30, y = 1:30 + serial_noise(30L, rho)),
    peer = "nlme",
    interval = by_nlme(correlation = nlme::corAR1())
  )
}

scattered <- function(n) {
  list(
    errors = errors_known(sd, scatter = TRUE),
    draw = with_bars(n, 1),
    peer = "metafor",
    interval = by_metafor("ML")
  )
}

heavy <- function() data.frame(x = 1:30, y = 1:30 + rt(30L, 4))

# The errors in x and y have about this share of the SD of the true x.
in_both <- function(share, spread) {
  function() {
    truth <- qnorm(ppoints(30L))
    sx <- share * runif(30L, 1 - spread, 1 + spread)
    sy <- share * runif(30L, 1 - spread, 1 + spread)
    data.frame(x = rnorm(30L, truth, sx), sx, y = rnorm(30L, truth, sy), sy)
  }
}

york <- function(share) {
  list(
    errors = errors_xy(sx, sy),
    draw = in_both(share, 0.5),
    peer = "IsoplotR",
    interval = function(d) {
      slope <- IsoplotR::york(cbind(as.matrix(d), 0))$b
      wald(slope[[1L]], slope[[2L]])
    }
  )
}

settings <- list(
  "known errors" = list(
    errors = errors_known(sd),
    draw = with_bars(30L, 0),
    peer = "metafor",
    interval = by_metafor("FE")
  ),
  "scatter as large as the errors" = scattered(30L),
  "the same, 10 rows" = scattered(10L),
  "proportional, SD from 1 to 6" = list(
    errors = errors_proportional(),
    draw = function() {
      data.frame(x = 1:30, y = rnorm(30L, 1:30, sqrt(1 + (0.2 * 1:30)^2)))
    },
    peer = "nlme",
    interval = by_nlme(
      weights = nlme::varConstProp(form = ~x),
      control = nlme::glsControl(sigma = 1)
    )
  ),
  "AR(1), `rho` 0.6" = serial(0.6),
  "AR(1), `rho` 0.9" = serial(0.9),
  "t, 4 df" = list(
    errors = errors_t(),
    draw = heavy,
    peer = "survival",
    interval = function(d) {
      confint(survival::survreg(survival::Surv(y) ~ x, d, dist = "t"))[2L, ]
    }
  ),
  "t, df estimated" = list(errors = errors_t(NULL), draw = heavy),
  "30% censored" = list(
    errors = errors_censored(low),
    draw = function() {
      y <- rnorm(30L, 1:30, 5)
      data.frame(x = 1:30, y = pmax(y, 9.4), low = y < 9.4)
    },
    peer = "survival",
    interval = function(d) {
      response <- survival::Surv(d$y, !d$low, type = "left")
      confint(survival::survreg(response ~ d$x, dist = "gaussian"))[2L, ]
    }
  ),
  "known errors in both, 0.2 of x's SD" = york(0.2),
  "the same, 0.7 of x's SD" = york(0.7),
  "Deming, 0.5 of x's SD" = list(
    errors = errors_deming(),
    draw = in_both(0.5, 0)
  )
)

# Among the data sets for which `interval` gives one.
coverage <- function(tables, interval) {
  covers <- vapply(tables, FUN.VALUE = NA, function(d) {
    ends <- tryCatch(suppressWarnings(interval(d)), error = function(error) NA)
    ends[1L] <= 1 && 1 <= ends[2L]
  })
  failures <- sum(is.na(covers))
  paste0(
    sprintf("%.1f%%", 100 * mean(covers, na.rm = TRUE)),
    if (failures > 0L) paste0(" (", failures, " failed)")
  )
}

table_head("errors", "slrmle", "with `type = \"mle\"`", "peer", "its coverage")
for (name in names(settings)) {
  setting <- settings[[name]]
  tables <- replicate(runs, setting$draw(), simplify = FALSE)
  fits <- lapply(tables, function(d) slrmle(y ~ x, d, errors = setting$errors))
  table_row(
    name,
    coverage(fits, function(fit) confint(fit, "x")),
    coverage(fits, function(fit) {
      wald(coef(fit)[[2L]], sqrt(vcov(fit, type = "mle")[2L, 2L]))
    }),
    if (is.null(setting$peer)) {
      c("", "")
    } else {
      c(setting$peer, coverage(tables, setting$interval))
    }
  )
}
