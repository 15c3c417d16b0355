skip_if_not_installed("ggplot2")

smooth_of <- function(data, method) {
  mapping <- do.call(
    ggplot2::aes,
    lapply(setNames(nm = names(data)), as.symbol)
  )
  layer <- ggplot2::geom_smooth(method = method, formula = y ~ x)
  ggplot2::layer_data(ggplot2::ggplot(data, mapping) + layer)
}

test_that("geom_smooth() draws lm()'s line and band", {
  data <- data.frame(
    x = motors$wt,
    y = motors$mpg,
    weight = motors$w,
    colour = motors$box
  )
  expect_equal(smooth_of(data, slrmle), smooth_of(data, lm))
})

test_that("geom_smooth() is right on timestamps", {
  band <- c("y", "ymin", "ymax")
  expect_equal(
    smooth_of(five_seconds, slrmle)[band],
    smooth_of(transform(five, x = x + 0), lm)[band],
    tolerance = 1e-6
  )
})
