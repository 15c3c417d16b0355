test_that("a profile follows the likelihood with the rest maximised", {
  curves <- split(profile(slrmle(y ~ x, five)), ~parameter)
  expect_named(curves, c("(Intercept)", "sigma2", "x"))
  held_slope <- function(b) c(logLik(lm(y ~ 1, five, offset = b * x)))
  expect_equal(curves$x$loglik, vapply(curves$x$value, held_slope, 0))
  variance <- curves$sigma2$value
  expect_equal(
    curves$sigma2$loglik,
    -2.5 * log(2 * pi * variance) - 1.8 / variance
  )
  for (curve in curves) {
    expect_equal(range(curve$z), c(-1.25, 1.25) * qnorm(0.975))
  }
})

test_that("it needs no rows, and keeps its digits on timestamps", {
  far <- slrmle(y ~ x, five_seconds, model = FALSE)
  near <- profile(slrmle(y ~ x, five), 2, level = 0.5, points = 2)
  expect_equal(profile(far, "x", level = 0.5, points = 2), near)
  expect_identical(nrow(near), 5L)
})

test_that("the plot shades the interval, and leaves the layout as it was", {
  fit <- slrmle(dist ~ 0 + speed, cars)
  curves <- profile(fit, level = 0.9)
  band <- parameter_scene(curves, "speed")$layers$interval
  expect_equal(range(band$x), unname(confint(fit, 1, 0.9, "profile")[1L, ]))
  expect_equal(min(band$upper), -qchisq(0.9, 1) / 2, tolerance = 1e-3)
  withr::local_pdf(NULL)
  par(cex = 1.3)
  expect_silent(plot(curves))
  expect_identical(par("mfrow", "cex"), list(mfrow = c(1L, 1L), cex = 1.3))
})

test_that("what has no profile is refused", {
  expect_refusal(profile(suppressWarnings(slrmle(1:5, 1:5))), "no peak")
  expect_refusal(profile(slrmle(y ~ x, five), "z"), "`which` must be among")
})
