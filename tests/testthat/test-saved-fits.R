test_that("the current format has a saved example", {
  format <- unclass(slrmle(y ~ x, five))$format
  expect_identical(format, newest_format)
  expect_true(file.exists(test_path(
    "fixtures",
    paste0("format-", format, ".rds")
  )))
})

for (file in list.files(test_path("fixtures"), "^format-", full.names = TRUE)) {
  test_that(paste("fits saved as", basename(file), "open whole"), {
    saved <- readRDS(file)
    errors <- c(-0.4, 0.8, -1, 1.2, -0.6)
    new <- data.frame(x = 6, time = new_year + 6, g = "a")
    singles <- c(
      saved[c("vectors", "time", "rowless")],
      list(saved$groups[["a"]], saved$columns[["x"]], saved$windows[[5L]])
    )
    for (fit in singles) {
      expect_equal(
        predict(fit, new, se.fit = TRUE)[1:2],
        list(fit = c("1" = 5.4), se.fit = sqrt(1.32))
      )
      expect_equal(c(logLik(fit)), -6.2734324986)
      expect_output(print(summary(fit)), "5 used")
    }
    expect_equal(predict(saved$coded, "right"), c("1" = 11 / 3))
    expect_equal(predict(saved$groups, new), c("1" = 5.4))
    expect_equal(unname(residuals(saved$vectors)), errors)
    expect_equal(unname(residuals(saved$time)), c(errors, NA))
    expect_equal(unname(residuals(saved$groups)), c(errors, NA))
    expect_equal(unname(saved$summary$residuals), errors)
    expect_identical(as.data.frame(saved$columns)$status, c("ok", "constant x"))
    expect_equal(coef(saved$windows)[[5L, 2L]], 0.8)
    expect_equal(predict(saved$windows, 6)[5L], 5.4)
    expect_equal(confint(saved$windows[5])[1L, ], confint(saved$vectors)[2L, ])
    if (basename(file) != "format-1.rds") {
      expect_equal(unname(residuals(saved$cells)[2L, ]), c(errors, NA))
      expected <- confint(slrmle_roll(five$x, five$y, Inf, halflife = 1))[5L, ]
      expect_equal(confint(saved$panel)[10L, ], expected)
      expect_equal(confint(saved$discounted)[1L, ], expected)
    }
    expect_identical(
      nobs(slrmle_combine(saved$vectors, slrmle(y ~ x, five))),
      10L
    )
  })
}

test_that("saved fits under error models open whole", {
  saved <- readRDS(test_path("fixtures", "format-2.rds"))
  new <- data.frame(x = 6, time = new_year + 6, w = 2)
  found <- function(fit) {
    list(
      fit$parameters,
      confint(fit),
      vcov(fit, type = "mle"),
      logLik(fit),
      predict(fit, new, interval = "prediction")
    )
  }
  rows <- transform(five, time = new_year + x)
  fresh <- function(errors) found(slrmle(y ~ x, rows, errors = errors))
  expect_equal(found(saved$serial), fresh(errors_ar1(time)), tolerance = 1e-6)
  expect_equal(found(saved$known), fresh(errors_known(1)))
  expect_equal(found(saved$heavy_groups[["a"]]), fresh(errors_t()))
  expect_equal(slrmle_loglik(saved$serial), c(logLik(saved$serial)))
})

test_that("integer64 keys are read where bit64 is not loaded", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("callr")
  file <- withr::local_tempfile()
  saveRDS(
    slrmle_by(y ~ x, transform(five, g = bit64::as.integer64(rep(7, 5L))), "g"),
    file
  )
  for (read in list(function(fits) names(fits), function(fits) {
    format(as.data.frame(fits)$g)
  })) {
    environment(read) <- globalenv()
    key <- callr::r(args = list(file, read), function(file, read) {
      loadNamespace("slrmle")
      read(readRDS(file))
    })
    expect_identical(key, "7")
  }
})

test_that("a saved fit is right in a process that has not loaded the package", {
  skip_if_not_installed("callr")
  file <- withr::local_tempfile()
  # A formula written here would refer to the namespace by itself.
  saveRDS(slrmle(five$x, five$y), file)
  read <- function(file) {
    fit <- readRDS(file)
    c(stats::deviance(fit), stats::sigma(fit), stats::nobs(fit))
  }
  expect_equal(callr::r(read, list(file)), c(3.6, sqrt(1.2), 5))
  # Where it cannot be loaded, lm's methods must not sum no residuals to 0.
  expect_error(deviance(structure(unclass(readRDS(file)), class = "lm")))
})
