Rcpp::sourceCpp("tools/benchmark/bare-read.cpp", env = environment())
race_head()

for (n in c(100, 1e4, 1e7)) {
  x <- runif(n, 1, 10)
  y <- 5 + 2 * x + runif(n)
  d <- data.frame(x, y)
  design <- cbind(1, x)
  size <- match(n, c(100, 1e4, 1e7))
  work <- paste0("`slrmle(x, y)`, ", rows_text(n))
  if (n == 100) {
    race(work, 1, slrmle(x, y), .lm.fit = .lm.fit(cbind(1, x), y))
  } else {
    race(
      work,
      c(NA, 4, 8)[size],
      slrmle(x, y),
      .lm.fit = .lm.fit(design, y),
      collapse = collapse::flm(y, design, method = "chol"),
      Rfast = Rfast::lmfit(design, y),
      RcppEigen = RcppEigen::fastLmPure(design, y, 2L),
      RcppArmadillo = RcppArmadillo::fastLmPure(design, y)
    )
  }
  race(
    paste0("`slrmle(y ~ x, d)`, ", rows_text(n)),
    c(10, 20, 200)[size],
    slrmle(y ~ x, d),
    lm = lm(y ~ x, d)
  )
  race(
    paste0("`log(y) ~ I(1 / x)`, ", rows_text(n)),
    c(1, NA, 10)[size],
    slrmle(log(y) ~ I(1 / x), d),
    lm = lm(log(y) ~ I(1 / x), d)
  )
}

race("1e7 rows", NA, slrmle(x, y), "a bare read" = bare_read(x, y))
w <- rexp(n)
gappy <- replace(y, sample(n, n / 100), NA)
whole <- sample(1000L, n, replace = TRUE)
time <- .POSIXct(1.8e9 + sort(x), "UTC")
race("weights", 1 / 3, slrmle(x, y, w), "clean data" = slrmle(x, y))
race("1% missing", 1 / 3, slrmle(x, gappy), "clean data" = slrmle(x, y))
race("integer x", 1 / 3, slrmle(whole, y), "clean data" = slrmle(x, y))
race("POSIXct x", 1 / 3, slrmle(time, y), "clean data" = slrmle(x, y))

new <- data.frame(x = runif(1e6))
ours <- slrmle(y ~ x, d[1:1000, ])
theirs <- lm(y ~ x, d[1:1000, ])
race(
  "`predict` with intervals, 1e6 rows",
  10,
  predict(ours, new, interval = "prediction"),
  lm = predict(theirs, new, interval = "prediction")
)

bytes <- function(code) format(bench::bench_memory(code)$mem_alloc)
cat(
  "\nR allocates",
  bytes(slrmle(y ~ x, d)),
  "for slrmle(y ~ x, d) on 1e7 rows",
  "(target: under 100 kB), and",
  bytes(lm(y ~ x, d)),
  "for lm().\n"
)
