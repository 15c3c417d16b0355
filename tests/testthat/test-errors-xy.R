test_that("Pearson's points give York's fit", {
  fit <- slrmle(y ~ x, pearson, errors = errors_xy(sx, sy))
  expect_digits(
    c(coef(fit), slope_se(fit), deviance(fit)),
    c("5.4799102", "-0.4805334", "0.057985", "11.866353")
  )
  expect_equal(summary(fit)$reduced_chi_square, deviance(fit) / 8)
  expect_identical(attr(logLik(fit), "nobs"), 20L)
  expect_warning(AIC(fit, slrmle(y ~ x, pearson)), "number of observations")
})

test_that("it agrees with IsoplotR, with correlated errors", {
  skip_if_not_installed("IsoplotR")
  for (seed in 1:4) {
    data <- errors_data(30L, seed)
    fit <- slrmle(y ~ x, data, errors = errors_xy(sx, sy, r))
    theirs <- IsoplotR::york(as.matrix(data[c("x", "sx", "y", "sy", "r")]))
    expect_relative(
      c(
        t(coef(summary(fit))[, 1:2]),
        vcov(fit)[2L],
        summary(fit)$reduced_chi_square
      ),
      c(theirs$a, theirs$b, theirs$cov.ab, theirs$mswd),
      1e-6
    )
  }
})

test_that("no slope has a smaller chi-square, and swapping gives the same line", {
  withr::local_seed(6)
  slopes <- tan(seq(-1.5705, 1.5705, length.out = 1000L))
  gaps <- replicate(100L, {
    n <- sample(4:15, 1L)
    sx <- exp(rnorm(n, -1, 1.5))
    sy <- exp(rnorm(n, -1, 1.5))
    r <- runif(n, -0.99, 0.99)
    x <- rnorm(n)
    y <- x * rnorm(1L) + rt(n, 3) * sy
    x <- x + rt(n, 3) * sx
    fit <- slrmle(x, y, errors = errors_xy(sx, sy, r))
    swapped <- coef(slrmle(y, x, errors = errors_xy(sy, sx, r)))
    w <- 1 / (sy^2 + outer(sx^2, slopes^2) - 2 * outer(r * sx * sy, slopes))
    e <- y - outer(x, slopes)
    c(
      deviance(fit) - min(colSums(w * e^2) - colSums(w * e)^2 / colSums(w)),
      abs(c(-swapped[[1L]], 1) / swapped[[2L]] / coef(fit) - 1)
    )
  })
  expect_lt(max(gaps), 1e-9)
})
