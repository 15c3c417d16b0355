# Time and peak memory at the benchmark's sizes and ten times them, and one
# vector longer than 2^31. It needs Linux and 20 GB.
costs <- sapply(c(1, 10), function(size) {
  n <- 1e7 * size
  d <- data.frame(x = runif(n), y = runif(n))
  d$few <- sample.int(100L, n, replace = TRUE)
  d$many <- sample.int(n / 10, n, replace = TRUE)
  short <- d[seq_len(n / 10), 1:2]
  wide <- matrix(runif(5 * n), 1000L)
  c(
    "one line, 1e7 rows" = cost(function() slrmle(y ~ x, d)),
    "100 groups, 1e7 rows" = cost(function() slrmle_by(y ~ x, d, "few")),
    "1e6 groups, 1e7 rows" = cost(function() slrmle_by(y ~ x, d, "many")),
    "50,000 columns" = cost(function() slrmle_cols(wide, 1:1000)),
    "1e6 windows" = cost(function() coef(slrmle_roll(short$x, short$y, 252)))
  )
})
table_head("work", "time, peak memory", "at ten times the size")
for (work in rownames(costs)) {
  table_row(work, costs[work, ])
}

invisible(gc())
x <- rep_len(1:5, 5 * 43e7)
y <- rep_len(c(1L, 3L, 2L, 5L, 4L), length(x))
table_row("2.15e9 integer rows", cost(function() slrmle(x, y)), "")
fit <- slrmle(x, y)
stopifnot(
  nobs(fit) == length(x),
  abs(c(coef(fit), fit$sigma2) / c(0.6, 0.8, 0.72) - 1) < 1e-13
)
rm(x, y, fit)
