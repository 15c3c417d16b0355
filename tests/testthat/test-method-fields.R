test_that("the fields that scripts read equal lm()'s", {
  fields <- c(
    "coefficients",
    "residuals",
    "fitted.values",
    "df.residual",
    "rank",
    "weights",
    "na.action",
    "terms",
    "xlevels",
    "contrasts",
    "assign",
    "offset"
  )
  expect_like_lm(function(fit) lapply(fields, function(name) fit[[name]]))
  expect_like_lm(function(fit) {
    list(
      fit$coef,
      fit$resid,
      fit$fitted,
      fit$df,
      fit$absent,
      formula(fit),
      terms(fit),
      variable.names(fit),
      labels(fit)
    )
  })
})

test_that("a fit is lm()'s list, with sigma2 at the end", {
  for_each_model(function(ours, theirs, label) {
    size <- length(theirs)
    expect_identical(class(ours), c("slrmle", "lm"), info = label)
    expect_identical(
      names(ours)[seq_len(size + 1L)],
      c(names(theirs), "sigma2"),
      info = label
    )
    expect_identical(lengths(list(ours)), length(names(ours)))
    by_position <- lapply(seq_len(size), function(i) ours[[i]])
    same <- !names(theirs) %in% c("call", "model", "effects", "qr")
    expect_equal(by_position[same], unname(unclass(theirs))[same], info = label)
  })
})

test_that("with(), lapply() and purrr see the fields, also far from zero", {
  errors <- setNames(c(-0.4, 0.8, -1, 1.2, -0.6), 1:5)
  for (fit in list(slrmle(y ~ x, five), slrmle(y ~ x, five_seconds))) {
    expect_equal(with(fit, residuals), errors)
    expect_equal(lapply(fit, identity)$residuals, errors)
    expect_equal(fit[2:3], fit[c("residuals", "effects")])
    expect_identical(fit[[c("qr", "rank")]], 2L)
    expect_null(fit[["resid"]])
    expect_equal(fit[["resid", exact = FALSE]], errors)
  }
  skip_if_not_installed("purrr")
  expect_equal(purrr::map(list(fit), "residuals"), list(errors))
  expect_equal(purrr::map_dbl(list(fit), "sigma2"), 0.72)
})

test_that("sapply() never puts lm's names on the stored fields", {
  for (formula in c(mpg ~ wt, mpg ~ 1, mpg ~ box, mpg ~ gappy)) {
    fits <- sapply(1:2, function(i) slrmle(formula, motors))
    expect_s3_class(fits[[2L]], "slrmle")
  }
})

test_that("the class is lm's up to the bound on mean / sd", {
  class_at <- function(x, formula = y ~ x) {
    class(slrmle(formula, list(x = x, y = sin(seq_along(x)))))
  }
  both <- c("slrmle", "lm")
  expect_identical(class_at(2020:2025), both)
  expect_identical(class_at(as.Date("2026-01-01") + 0:6), both)
  expect_identical(class_at(31600 + c(-1, -1, 1, 1)), both)
  expect_identical(class_at(-31700 + c(-1, -1, 1, 1)), "slrmle")
  expect_identical(class_at(new_year + 60 * 1:30), "slrmle")
  expect_identical(class_at(new_year + 60 * 1:30, y ~ 0 + x), both)
  expect_identical(class(slrmle(five$x, five$y)), both)
  expect_identical(class(slrmle(1e9 + five$x, five$y)), "slrmle")
  skip_if_not_installed("bit64")
  expect_identical(class_at(bit64::as.integer64(1:5)), "slrmle")
})

test_that("x = TRUE and y = TRUE give lm()'s fields", {
  options <- function(fitter) {
    fit <- fitter(mpg ~ gappy, motors, offset = drat, x = TRUE, y = TRUE)
    list(
      fit$x,
      fit[["y"]],
      names(fit)[1:16],
      fitter(mpg ~ gappy, motors, qr = TRUE)[["x"]],
      fitter(mpg ~ gappy, motors, model = FALSE, method = "model.frame")
    )
  }
  expect_equal(options(slrmle), options(lm), ignore_formula_env = TRUE)
  fit <- slrmle(five$x, five$y)
  expect_equal(unname(fit$x[, 2L]), -2:2)
  expect_equal(unname(update(fit, x = TRUE)$x[, 2L]), 1:5)
  expect_refusal(slrmle(y ~ x, five, method = "svd"), "`method`")
  expect_refusal(slrmle(y ~ x, five, x = 1:5), "`x` must be TRUE or FALSE")
})

test_that("a fit without rows stops where lm's code needs them", {
  fit <- slrmle(y ~ x, five, model = FALSE)
  expect_s3_class(fit, "lm")
  for (tool in list(summary.lm, lm.influence, dffits, kappa, as.list)) {
    expect_refusal(tool(fit), "needs the rows")
  }
  expect_output(str(fit), "computed when read: residuals, effects")
})

test_that("predict() follows assigned coefficients, as for lm()", {
  expect_like_lm(function(fit) {
    fit$coefficients <- fit$coefficients * 1.5
    fit[[1L]][1L] <- 2
    list(
      predict(fit, interval = "confidence"),
      if (length(labels(fit)) && is.null(fit$na.action)) {
        predict(fit, type = "terms")
      },
      fitted(fit)
    )
  })
  fit <- slrmle(y ~ x, five_seconds)
  fit["coefficients"] <- list(coef(fit) + c(1, 0))
  expect_equal(predict(fit, new_year + 6), c("1" = 6.4), tolerance = 1e-7)
  fit$coefficients <- 1
  expect_refusal(predict(fit), "2 numbers")
})

test_that("other assignments act as they do on lm()", {
  changed <- function(fit) {
    fit$note <- "kept"
    fit$residuals <- 2 * fit$residuals
    list(class(fit), sigma(fit), fit$note)
  }
  expect_equal(changed(slrmle(y ~ x, five)), changed(lm(y ~ x, five)))
  fit <- slrmle(y ~ x, five)
  fit$note <- "kept"
  expect_identical(as.list(fit)$note, "kept")
  fit$note <- NULL
  expect_false("note" %in% names(fit))
})

test_that("a field of one's own may have the name of an internal one", {
  fit <- slrmle(y ~ x, five)
  noted <- fit
  for (name in c("summary", "size", "design", "kept", "format", "solution")) {
    noted[[name]] <- name
    expect_identical(noted[[name]], name)
    expect_identical(as_lm(noted)[[name]], name)
    expect_equal(coef(summary(noted)), coef(summary(fit)))
    expect_equal(residuals(noted), residuals(fit))
  }
  expect_identical(noted$summ, "summary")
})

test_that("an assignment that changes nothing leaves a fit", {
  for (model in c(TRUE, FALSE)) {
    fit <- slrmle(y ~ x, five, model = model)
    stripped <- fit
    stripped[c("model", "residuals", "qr", "weights")] <- list(NULL)
    stripped$terms <- terms(fit)
    expect_identical(stripped, fit)
  }
})

test_that("without na.action, residuals are not padded", {
  unpadded <- function(fitter) {
    fit <- fitter(Ozone ~ Temp, airquality, na.action = na.exclude)
    fit$na.action <- NULL
    residuals(fit)
  }
  expect_equal(unpadded(slrmle), unpadded(lm))
})

test_that("c(), unlist() and lengths() see the fields", {
  flat <- function(fit) {
    list(
      c(fit)$fitted.values,
      append(fit, list(note = quote(a)))[c("residuals", "note")],
      unlist(fit)[1:7],
      lengths(fit)[1:6]
    )
  }
  expect_equal(flat(slrmle(y ~ x, five)), flat(lm(y ~ x, five)))
})

test_that("all.equal() allows for rounding, and a list column needs no rows", {
  fit_times <- function(factor) slrmle(five$x, five$y * factor)
  expect_true(all.equal(fit_times(1), fit_times(1 + 1e-12)))
  expect_match(all.equal(fit_times(1), fit_times(2))[1L], "coefficients")
  expect_match(all.equal(fit_times(1), lm(y ~ x, five)), "as_lm")
  expect_identical(format(slrmle(y ~ x, five, model = FALSE)), "slrmle: y ~ x")
})

test_that("broom and emmeans follow assigned coefficients", {
  skip_if_not_installed("broom")
  skip_if_not_installed("emmeans")
  results <- function(fit) {
    fit$coefficients[] <- c(2, 0.5)
    means <- summary(emmeans::emmeans(fit, ~x, at = list(x = c(1, 9))))$emmean
    resid <- unname(broom::augment(fit, newdata = five)$.resid)
    names(fit$coefficients) <- c("a", "b")
    list(means, resid, broom::tidy(fit)$term)
  }
  expect_equal(results(slrmle(y ~ x, five)), results(lm(y ~ x, five)))
})

test_that("an object that only borrows a fit's classes is left alone", {
  value <- structure(c(a = 1), class = c("logLik", "slrmle", "lm"))
  value[1L] <- value[[1L]] + 1
  expect_identical(list(names(value), length(value)), list("a", 1L))
  expect_identical(unclass(value), c(a = 2))
})
