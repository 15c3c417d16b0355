# Every contestant returns at least an intercept and a slope for each fit. The
# peers' data is already inside them: a DuckDB table, a data.table.
suppressPackageStartupMessages(library(data.table))
setDTthreads(2L)
collapse::set_collapse(nthreads = 2L)
RcppParallel::setThreadOptions(2L)
duck <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "2")))

by_collapse <- function(d) {
  g <- collapse::GRP(d$g, sort = FALSE, return.order = FALSE)
  mean_of <- function(v) collapse::fmean(v, g, use.g.names = FALSE)
  mean_x <- mean_of(d$x)
  dx <- collapse::TRA(d$x, mean_x, "-", g)
  sum_of <- function(v) collapse::fsum(v, g, dx, use.g.names = FALSE)
  slope <- sum_of(d$y) / sum_of(dx)
  list(mean_of(d$y) - slope * mean_x, slope)
}

# Plain means are what data.table computes without leaving C.
table_means <- quote(table[,
  list(g, x, y, xx = x * x, xy = x * y)
][, lapply(.SD, mean), by = "g"])
from_means <- function(x, y, xx, xy) {
  slope <- (xy - x * y) / (xx - x * x)
  list(y - slope * x, slope)
}

race_head()
n <- 1e7
d <- data.frame(x = rnorm(n), y = rnorm(n))
for (groups in c(100, 1e5, 1e6)) {
  codes <- sample.int(groups, n, replace = TRUE)
  for (key in c("integer", "text")) {
    d$g <- if (key == "text") paste0("id", seq_len(groups))[codes] else codes
    table <- as.data.table(d)
    DBI::dbWriteTable(duck, "d", d, overwrite = TRUE)
    race(
      paste(
        "1e7 rows in",
        sub(" rows", "", rows_text(groups)),
        "groups,",
        key,
        "key"
      ),
      if (key == "text") 2 else 4 + (groups < 1e6),
      coef(slrmle_by(y ~ x, d, "g")),
      DuckDB = DBI::dbGetQuery(
        duck,
        "SELECT g, regr_intercept(y, x), regr_slope(y, x) FROM d GROUP BY g"
      ),
      collapse = by_collapse(d),
      data.table = do.call(from_means, eval(table_means)[, -1L])
    )
  }
}
DBI::dbDisconnect(duck)
rm(d, table, codes)

wide <- matrix(rnorm(5e7), 1000L)
one <- rnorm(1000L)
race(
  "1,000 x 50,000 matrix as x, full table",
  5,
  as.data.frame(slrmle_cols(wide, one)),
  Rfast = Rfast::allbetas(one, wide, pvalue = TRUE)
)
race(
  "1,000 x 50,000 matrix as y, full table",
  5,
  as.data.frame(slrmle_cols(one, wide)),
  Rfast = Rfast::mvbetas(wide, one, pvalue = TRUE)
)
tall <- t(wide)
race(
  "the same with `along = 2`",
  1 / 2,
  slrmle_cols(one, tall, along = 2),
  "`along = 1`" = slrmle_cols(one, wide)
)
rm(wide, tall)

# It subtracts sums of squares, so it loses its digits on a tight fit.
by_products <- function(x, y) {
  n <- length(x)
  dx <- x - mean(x)
  means <- Matrix::colSums(y) / n
  sxy <- as.vector(Matrix::crossprod(y, dx))
  y@x <- y@x * y@x
  syy <- Matrix::colSums(y) - n * means^2
  slope <- sxy / sum(dx^2)
  se <- sqrt((syy - slope * sxy) / (n - 2) / sum(dx^2))
  p_value <- 2 * pt(-abs(slope / se), n - 2)
  list(means - slope * mean(x), slope, se, p_value, slope * sxy / syy)
}

sparse <- Matrix::rsparsematrix(1e4, 2e4, 0.05, rand.x = rexp)
one <- rnorm(1e4)
race(
  "10,000 x 20,000 sparse matrix, 5% filled, full table",
  2,
  as.data.frame(slrmle_cols(one, sparse)),
  Matrix = by_products(one, sparse)
)
rm(sparse)

x <- rnorm(1e6)
y <- rnorm(1e6)
for (width in c(20L, 252L, 10000L)) {
  work <- paste("1e6 rows, windows of", width)
  race(
    work,
    50,
    coef(slrmle_roll(x, y, width)),
    roll = roll::roll_lm(x, y, width)
  )
  race(
    work,
    2,
    coef(slrmle_roll(x, y, width)),
    frollmean = do.call(from_means, frollmean(list(x, y, x * x, x * y), width))
  )
}

# The harder kinds of window, against our own plain ones.
plain <- quote(coef(slrmle_roll(x, y, 252)))
time <- .POSIXct(1.8e9 + cumsum(rexp(1e6)), "UTC")
weights <- runif(1e6)
gappy <- replace(y, sample.int(1e6, 1e4), NA)
firm <- rep(1:1000, 1000L)
kinds <- alist(
  "a time index" = slrmle_roll(x, y, 252, time),
  "weights" = slrmle_roll(x, y, 252, weights = weights),
  "1% missing" = slrmle_roll(x, gappy, 252, min_obs = 200),
  "1,000 interleaved groups" = slrmle_roll(x, y, 252, by = firm),
  "a half-life" = slrmle_roll(x, y, 252, halflife = 60),
  "a half-life, expanding" = slrmle_roll(x, y, Inf, halflife = 60)
)
for (kind in names(kinds)) {
  race(
    paste("1e6 windows with", kind),
    1 / 3,
    coef(eval(kinds[[kind]])),
    "plain windows" = eval(plain)
  )
}

data <- data.frame(x = x[1:2e5], y = y[1:2e5], g = rep(1:1e4, 20L))
first <- split(data, data$g)[1:200]
each_lm <- function(method) {
  lapply(first, function(rows) method(lm(y ~ x, rows)))
}
methods <- list(
  "`confint`" = confint,
  "prediction intervals" = function(fit) {
    suppressWarnings(predict(fit, interval = "prediction"))
  },
  "`augment`" = broom::augment
)
for (name in names(methods)) {
  race(
    paste("1e4 groups of 20, fit and", name),
    100,
    methods[[name]](slrmle_by(y ~ x, data, "g")),
    "a loop of lm" = each_lm(methods[[name]]),
    share = 200 / 1e4
  )
}
