test_that("an unknown argument is passed over only in another package's call", {
  fit <- slrmle(y ~ x, five)
  in_package <- function(code) {
    home <- list2env(
      list(fit = fit, five = five),
      parent = asNamespace("utils")
    )
    as.function(list(substitute(code)), envir = home)()
  }
  expect_equal(in_package(stats::predict(fit, re.form = NA)), predict(fit))
  expect_refusal(predict(fit, re.form = NA), "`re.form`")
  expect_refusal(in_package(stats::predict(fit, new_data = five)), "`new_data`")
  expect_refusal(in_package(stats::predict(fit, data = five)), "`data`")
  expect_refusal(
    in_package(slrmle::slrmle(y ~ x, five, contrasts = NULL)),
    "`contrasts`"
  )
  expect_refusal(lapply(list(fit), confint, alpha = 0.1), "`alpha`")
  skip_if_not_installed("purrr")
  expect_refusal(purrr::map(list(fit), confint, alpha = 0.1), "`alpha`")
})
