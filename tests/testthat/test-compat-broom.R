skip_if_not_installed("broom")

columns_of <- function(table) lapply(table, function(column) unname(c(column)))

test_that("tidy() and glance() equal lm()'s", {
  expect_like_lm(function(fit) {
    list(
      broom::tidy(fit, conf.int = TRUE, conf.level = 0.9),
      if (is.null(fit$offset)) columns_of(broom::glance(fit))
    )
  })
})

test_that("augment() equals lm()'s", {
  for (formula in c(mpg ~ wt, mpg ~ box, mpg ~ 0 + log(hp))) {
    tables <- function(fit) {
      lapply(
        list(
          broom::augment(fit),
          broom::augment(fit, motors, se_fit = TRUE),
          broom::augment(fit, newdata = motors[1:3, ], interval = "confidence")
        ),
        columns_of
      )
    }
    expect_equal(
      tables(slrmle(formula, motors, weights = w)),
      tables(lm(formula, motors, weights = w))
    )
  }
})

test_that("augment() aligns with missing rows and zero weights", {
  data <- transform(five, y = replace(y, 2L, NA))
  fit <- slrmle(y ~ x, data, na.action = na.exclude)
  for (table in list(
    broom::augment(fit),
    broom::augment(slrmle(y ~ x, data), data)
  )) {
    expect_identical(table$x, 1:5)
    expect_equal(table$.resid, unname(residuals(fit)))
    expect_equal(table$.cooksd, unname(cooks.distance(fit)))
  }
  table <- broom::augment(slrmle(y ~ x, five, weights = c(1, 0, 1, 1, 1)))
  expect_equal(table$.hat, unname(hatvalues(fit)))
  expect_refusal(broom::augment(fit, five[1:2, ]), "`newdata`")
})

test_that("modelsummary gives lm()'s table", {
  skip_if_not_installed("modelsummary")
  cells_of <- function(fit, ...) {
    table <- modelsummary::modelsummary(
      fit,
      "data.frame",
      statistic = c("std.error", "p.value", "conf.int"),
      gof_omit = "RMSE",
      fmt = function(value) sprintf("%.5f", value),
      ...
    )
    paste(table$term, table[["(1)"]])
  }
  theirs <- lm(y ~ x, five)
  expect_identical(cells_of(slrmle(y ~ x, five)), cells_of(theirs))
  for (vcov in c("classical", "HC1")) {
    expect_identical(
      cells_of(slrmle(y ~ x, five_seconds), vcov = vcov)[-(1:4)],
      cells_of(theirs, vcov = vcov)[-(1:4)]
    )
  }
})

test_that("tidy() honours or refuses each argument", {
  fit <- slrmle(y ~ x, five)
  expect_equal(broom::tidy(fit, vcov = vcov(fit)[2:1, 2:1]), broom::tidy(fit))
  expect_refusal(broom::tidy(fit, vcov. = vcov(fit)), "`vcov.`")
})

test_that("modelsummary's options act as on lm(), or stop", {
  skip_if_not_installed("modelsummary")
  table_of <- function(fit, ...) {
    as.list(modelsummary::modelsummary(fit, "data.frame", ...))[c(2L, 4L)]
  }
  tables <- function(fit) {
    list(
      table_of(fit, standardize = "refit"),
      table_of(fit, vcov = vcov(fit)[2:1, 2:1]),
      table_of(update(fit, log(.) ~ .))
    )
  }
  expect_equal(
    tables(slrmle(dist ~ speed, cars)),
    tables(lm(dist ~ speed, cars))
  )
  expect_error(table_of(slrmle(y ~ x, five_seconds), standardize = "refit"))
  expect_silent(table_of(slrmle(y ~ x, five, model = FALSE)))
})
