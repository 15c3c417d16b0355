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
      if (key == "text") 2 else 4,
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
rm(wide)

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
