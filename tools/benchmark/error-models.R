# Each peer maximises the same likelihood. It gets a ready data frame or matrix,
# and in a loop the groups are split beforehand.
rows_for <- function(n, groups = 1L) {
  size <- n * groups
  x <- runif(size, 1, 10)
  d <- data.frame(
    g = rep(seq_len(groups), each = n),
    x = x,
    sx = runif(size, 0.1, 0.4),
    sy = runif(size, 0.3, 1),
    y = x + rnorm(size),
    serial = x + as.numeric(stats::filter(rnorm(size), 0.6, "recursive")),
    growing = x + rnorm(size, 0, sqrt(1 + 0.1 * x^2)),
    heavy = x + rt(size, 4)
  )
  d$low <- d$y < 3.7
  d$limited <- pmax(d$y, 3.7)
  d
}

models <- list(
  "`errors_ar1()`" = list(
    formula = serial ~ x,
    errors = errors_ar1(),
    peer = "arima",
    fit = function(d) arima(d$serial, c(1, 0, 0), xreg = d$x, method = "ML")
  ),
  "`errors_proportional()`" = list(
    formula = growing ~ x,
    errors = errors_proportional(),
    peer = "nlme",
    fit = function(d) {
      nlme::gls(
        growing ~ x,
        d,
        weights = nlme::varConstProp(form = ~x),
        method = "ML",
        control = nlme::glsControl(sigma = 1, returnObject = TRUE)
      )
    }
  ),
  "`errors_censored()`" = list(
    formula = limited ~ x,
    errors = errors_censored(low),
    peer = "survival",
    fit = function(d) {
      survival::survreg(
        survival::Surv(limited, !low, type = "left") ~ x,
        d,
        dist = "gaussian"
      )
    }
  ),
  "`errors_t()`" = list(
    formula = heavy ~ x,
    errors = errors_t(),
    peer = "survival",
    fit = function(d) {
      survival::survreg(survival::Surv(heavy) ~ x, d, dist = "t")
    }
  ),
  "`errors_xy()`" = list(
    formula = y ~ x,
    errors = errors_xy(sx, sy),
    peer = "IsoplotR",
    prepare = function(d) cbind(d$x, d$sx, d$y, d$sy, 0),
    fit = IsoplotR::york
  ),
  "`errors_known(scatter = TRUE)`" = list(
    formula = y ~ x,
    errors = errors_known(sy, scatter = TRUE),
    peer = "metafor",
    fit = function(d) {
      metafor::rma(y, sei = sy, mods = ~x, data = d, method = "ML")
    }
  )
)

# A loop over every group would take minutes, so `share` of them are timed.
compare <- function(work, target, model, ours, tables, share = 1) {
  tables <- lapply(
    tables,
    if (is.null(model$prepare)) identity else model$prepare
  )
  theirs <- function() {
    for (table in tables) {
      try(model$fit(table), silent = TRUE)
    }
  }
  if (length(tables) == 1L) {
    theirs <- function() model$fit(tables[[1L]])
  }
  times <- c(
    seconds(quote(ours())),
    suppressWarnings(seconds(quote(theirs()))) / share
  )
  ratio <- times[2L] / times[1L]
  table_row(
    work,
    as_time(times[1L]),
    model$peer,
    as_time(times[2L]),
    paste0(signif(ratio, 3L), "x"),
    paste0(target, "x", if (ratio < target) ", missed")
  )
}

race_head()
for (name in names(models)) {
  model <- models[[name]]
  # metafor's time grows with the cube of the rows.
  large <- switch(
    model$peer,
    metafor = c(1e3, 200),
    IsoplotR = c(1e5, 5),
    c(1e5, 20)
  )
  for (size in list(c(100, 1), large)) {
    d <- rows_for(size[1L])
    ours <- function() slrmle(model$formula, d, errors = model$errors)
    compare(
      paste0(name, ", ", rows_text(size[1L])),
      size[2L],
      model,
      ours,
      list(d)
    )
  }
  d <- rows_for(40L, 1e4)
  ours <- function() slrmle_by(model$formula, d, "g", errors = model$errors)
  first <- split(d[1:2000, ], d$g[1:2000])
  compare(paste0(name, ", 1e4 groups of 40"), 100, model, ours, first, 50 / 1e4)
}

cat("\n")
table_head("time and memory", "1e6 rows", "1e7 rows")
tables <- lapply(c(1e6, 1e7), rows_for)
for (name in names(models)) {
  model <- models[[name]]
  costs <- vapply(tables, FUN.VALUE = "", function(d) {
    cost(function() slrmle(model$formula, d, errors = model$errors))
  })
  table_row(name, costs)
}
