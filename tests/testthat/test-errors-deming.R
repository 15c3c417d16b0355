test_that("with ratio 1 the line is the first principal axis", {
  fit <- slrmle(y ~ x, pearson, errors = errors_deming())
  expect_digits(coef(fit), c("5.7840438", "-0.5455612"))
  axes <- prcomp(pearson[c("x", "y")])
  expect_equal(slope_of(fit), axes$rotation[2L, 1L] / axes$rotation[1L, 1L])
  squares <- 9 * axes$sdev[2L]^2
  expect_equal(c(fit$sigma2, sigma(fit)^2), squares / c(20, 8))
  expect_equal(c(confint(fit, "sigma2")), squares / qchisq(c(0.975, 0.025), 8))
})

test_that("swapping gives the same line, and a huge ratio least squares", {
  data <- errors_data()
  for (ratio in c(1e-6, 0.3, 50)) {
    line <- coef(slrmle(
      y ~ x,
      data,
      weights = w,
      errors = errors_deming(ratio)
    ))
    swapped <- coef(slrmle(
      x ~ y,
      data,
      weights = w,
      errors = errors_deming(1 / ratio)
    ))
    expect_relative(c(-swapped[[1L]], 1) / swapped[[2L]], line, 1e-11)
  }
  plain <- slrmle(y ~ x, data)
  fit <- update(plain, errors = errors_deming(1e14))
  expect_equal(confint(fit), confint(plain))
  expect_equal(c(confint(fit, 1:2, method = "profile")), c(confint(plain)))
})

test_that("profile intervals keep their level", {
  withr::local_seed(7)
  truth <- qnorm(ppoints(30L))
  covers <- replicate(300L, {
    fit <- slrmle(
      rnorm(30L, truth, 0.5),
      rnorm(30L, truth, 0.5),
      errors = errors_deming()
    )
    limits <- confint(fit, "x", method = "profile")
    limits[1L] < 1 && 1 < limits[2L]
  })
  expect_gt(mean(covers), 0.91)
})

test_that("a line with no direction, and a bad ratio, are errors", {
  circle <- list(x = c(1, 0, -1, 0), y = c(0, 1, 0, -1))
  expect_refusal(
    slrmle(y ~ x, circle, errors = errors_deming()),
    "no direction"
  )
  for (ratio in list(0, -1, Inf, NA, 1:2)) {
    expect_refusal(errors_deming(ratio), "`ratio` must be")
  }
})
