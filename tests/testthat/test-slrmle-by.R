single_fits <- function(data, formula = y ~ x, fitter = lm) {
  lapply(split(data, data$g), function(rows) {
    do.call(fitter, list(formula, rows, weights = rows$w))
  })
}

# Unsorted rows in groups of these sizes, with a few values missing.
grouped_rows <- function(sizes) {
  g <- sample(rep(seq_along(sizes), sizes))
  x <- rnorm(length(g))
  y <- replace(g * x / 7 + rnorm(length(g)), sample(length(g), 3L), NA)
  data.frame(g, x, y)
}

test_that("each group's fit equals lm() on its rows, on every route", {
  withr::local_seed(1)
  shapes <- list(rep(9L, 30L), c(700L, 1500L, 3001L), c(6000L, rep(7L, 40L)))
  for (sizes in shapes) {
    data <- grouped_rows(sizes)
    expected <- single_fits(data)
    weighted <- transform(data, w = replace(rexp(nrow(data)), 5L, 0))
    expected_weighted <- single_fits(weighted)
    for_each_path(function(path) {
      expect_lines(slrmle_by(y ~ x, data, "g"), expected)
      expect_lines(slrmle_by(y ~ x, data[order(data$g), ], "g"), expected)
      expect_lines(slrmle_by(y ~ x, weighted, "g", w), expected_weighted)
    })
    formula <- I(y / 3) ~ exp(x) + offset(x / 7)
    expect_lines(
      slrmle_by(formula, data, "g"),
      single_fits(data, formula, slrmle)
    )
  }
})

test_that("one thread and two give identical bits", {
  withr::local_seed(2)
  shapes <- list(rep(2e5, 3L), rep(1000L, 90L), c(5e4, rep(5L, 8000L)))
  for (sizes in shapes) {
    data <- grouped_rows(sizes)
    data$text <- paste0("k", data$g)
    fit <- function() {
      list(
        slrmle_by(y ~ x, data, "g"),
        slrmle_by(y ~ x, data, "text", abs(x)),
        slrmle_by(y ~ x, data[order(data$g), ], "g")
      )
    }
    expect_identical(
      lapply(on_threads(1L, fit()), as.data.frame),
      lapply(on_threads(2L, fit()), as.data.frame)
    )
    largest <- slrmle(y ~ x, data, subset = g == 1L)
    expect_lines(fit()[[1L]][1L], list(largest), tolerance = 1e-12)
  }
})

test_that("a group that cannot be fitted has its row, NA and a reason", {
  data <- data.frame(
    g = rep(
      c("all NA", "constant", "good", "inf", "one", "two"),
      c(2, 3, 5, 3, 1, 2)
    ),
    x = c(1, 2, 0.3, 0.1 + 0.2, 0.3, 1:5, 1, Inf, 3, 1, 1, 2),
    y = c(NA, NA, 1, 2, 4, five$y, 1, 2, 4, 1, 1, 3)
  )
  table <- expect_silent(as.data.frame(slrmle_by(y ~ x, data, "g")))
  expect_identical(
    table$status,
    c(
      "no complete rows",
      "constant x",
      "ok",
      "infinite value",
      "one row",
      "ok"
    )
  )
  expect_identical(table$n, c(0L, 3L, 5L, 3L, 1L, 2L))
  expect_equal(table$slope, c(NA, NA, 0.8, NA, NA, 2))
  expect_true(all(is.na(table[table$status != "ok", 3:11])))
  expect_identical(table$p_value[6L], NaN)
})

test_that("tibbles, grouped tibbles and data.tables are accepted", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("data.table")
  expected <- slrmle_by(mpg ~ wt, mtcars, c("cyl", "am"))
  grouped <- dplyr::group_by(mtcars, cyl, am)
  expect_identical(coef(slrmle_by(mpg ~ wt, grouped)), coef(expected))
  expect_length(slrmle_by(mpg ~ wt, grouped, "vs"), 2L)
  table <- data.table::as.data.table(mtcars)
  fits <- slrmle_by(mpg ~ wt, table, c("cyl", "am"))
  data.table::setorderv(table, "wt")
  expect_equal(unname(residuals(fits)), unname(residuals(expected)))
})

test_that("`.`, `subset` and smaller models work by group", {
  data <- data.frame(g = rep(1:2, each = 5L), x = five$x, y = five$y)
  expect_equal(unname(coef(slrmle_by(y ~ ., data, "g"))[, 2L]), c(0.8, 0.8))
  fits <- slrmle_by(y ~ x, data, "g", subset = g == 2L & x < 5L)
  expect_equal(coef(fits), rbind("2" = c("(Intercept)" = 0, x = 1.1)))
  expect_named(fitted(fits), as.character(6:9))
  expect_equal(unname(coef(slrmle_by(y ~ 1, data, "g"))[1L, ]), c(3, NA))
  expect_equal(
    unname(coef(slrmle_by(y ~ 0 + x, data, "g"))[1L, ]),
    c(NA, 53 / 55)
  )
  expect_length(slrmle_by(y ~ x, data[0L, ], "g"), 0L)
})

test_that("an expression sees one group's rows at a time", {
  options <- list(
    alist(mpg ~ scale(wt)),
    alist(I(mpg / max(mpg)) ~ rank(wt)),
    alist(mpg ~ wt, weights = hp / sum(hp)),
    alist(mpg ~ wt, offset = qsec - mean(qsec)),
    alist(mpg ~ wt, subset = abs(scale(wt)) < 1),
    alist(mpg ~ wt, subset = -which(hp == max(hp))),
    alist(mpg ~ wt, subset = which(hp > median(hp))),
    alist(mpg ~ factor(wt > median(wt))),
    alist(mpg ~ I((wt - mean(wt)) / sd(mtcars$wt))),
    alist(mpg ~ poly(wt, 1)),
    alist(mpg ~ scale(get("wt")))
  )
  for (option in options) {
    singles <- lapply(split(mtcars, mtcars$cyl), function(rows) {
      do.call(slrmle, c(option, list(data = rows)))
    })
    expect_lines(
      do.call(slrmle_by, c(option, list(data = mtcars, by = "cyl"))),
      singles
    )
  }
  fits <- slrmle_by(mpg ~ wt, mtcars, "cyl", subset = abs(scale(wt)) < 1)
  expect_equal(unname(nobs(fits)), c(7, 6, 10))
  fits <- slrmle_by(mpg ~ scale(wt), mtcars, "cyl")
  expect_refusal(predict(fits, mtcars), "`scale\\(wt\\)`")
  expect_refusal(slrmle_by(mpg ~ cut(wt, 2), mtcars, "cyl"), "other levels")
})

test_that("a vector from outside is split, unless it is a table to look up", {
  z <- mtcars$hp
  expect_equal(
    unname(coef(slrmle_by(mpg ~ scale(wt * z), mtcars, "cyl"))),
    unname(coef(slrmle_by(mpg ~ scale(wt * hp), mtcars, "cyl")))
  )
  expect_equal(
    unname(coef(slrmle_by(mpg ~ I(z[carb]), mtcars, "cyl"))),
    unname(coef(slrmle_by(mpg ~ v, transform(mtcars, v = z[carb]), "cyl")))
  )
  expect_equal(sum(nobs(slrmle_by(mpg ~ wt, mtcars, "cyl", subset = 1:10))), 10)
})

test_that("a term that fails in one group disturbs no other", {
  expect_warning(
    fits <- slrmle_by(mpg ~ poly(wt, 1), mtcars, "carb"),
    "missing in 2 groups"
  )
  expect_identical(
    unname(is.na(coef(fits)[, 2L])),
    rep(c(FALSE, TRUE), c(4L, 2L))
  )
  expect_refusal(slrmle_by(mpg ~ absent(wt), mtcars, "carb"), "absent")
})

test_that("bad arguments are refused by name", {
  expect_refusal(
    slrmle_by(mpg ~ wt, mtcars, "am", weights = wt - 2),
    "row Honda Civic"
  )
  expect_refusal(slrmle_by(mpg ~ wt, mtcars, "gears"), "\"gears\"")
  expect_refusal(slrmle_by(mpg ~ wt, mtcars, cyl), "by = \"cyl\"")
  expect_refusal(slrmle_by(mpg ~ wt, mtcars), "`by`")
})

test_that("`subset` comes before counting levels, and lengths must agree", {
  fits <- slrmle_by(mpg ~ gears, motors, "vs", subset = gear < 5)
  single <- slrmle(mpg ~ gears, motors, subset = gear < 5 & vs == 0)
  expect_equal(coef(fits[[1L]]), coef(single))
  expect_length(update(fits, subset = gear < 5 & vs == 0), 1L)
  expect_refusal(
    slrmle_by(cars$dist ~ cars$speed, motors, "vs", subset = am == 0),
    "50 rows"
  )
})

test_that("positions, and vectors made on the spot, count in the whole table", {
  ids <- c(32:3, 99, 100)
  data <- transform(mtcars, id = 1:32)
  pairs <- list(
    alist(weights = ifelse(am == 1, 1:32, 1), weights = ifelse(am == 1, id, 1)),
    alist(weights = hp * 0.9^(32:1), weights = hp * 0.9^(33 - id)),
    alist(subset = seq_len(32)[hp > 90], subset = hp > 90),
    alist(subset = -which(hp > 200), subset = hp <= 200),
    alist(subset = setdiff(which(hp > 60), 1:2), subset = hp > 60 & id > 2),
    alist(subset = id %in% ids & wt > min(wt), subset = id > 2 & wt > min(wt))
  )
  for (pair in pairs) {
    fit <- function(i) {
      coef(do.call(slrmle_by, c(list(mpg ~ wt, data, "cyl"), pair[i])))
    }
    expect_equal(fit(1L), fit(2L), info = deparse1(pair))
  }
})
