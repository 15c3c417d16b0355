test_that("windows by group equal single fits, in the order of the rows", {
  position <- ave(panel$id, panel$id, FUN = seq_along)
  cases <- list(
    list(width = 12, index = NULL),
    list(width = 40, index = panel$day),
    list(width = Inf, index = as.integer(panel$day))
  )
  for_each_path(function(path) {
    for (case in cases) {
      members <- window_members(case$width, case$index %||% position, panel$id)
      at <- seq(40, 900, by = 13)
      for (intercept in c(TRUE, FALSE)) {
        fits <- with(
          panel,
          slrmle_roll(x, y, case$width, case$index, 2, w, firm, NULL, intercept)
        )
        singles <- with(panel, single_fits_of(members[at], x, y, w, intercept))
        expect_same_fits(fits, singles, at, 1e-9)
      }
      expect_identical(as.data.frame(fits)$group, panel$firm)
    }
  })
})

test_that("hard data keeps its digits at every width", {
  withr::local_seed(3)
  n <- 3000
  noise <- rnorm(n)
  walk <- cumsum(rnorm(n))
  wild <- rcauchy(n)^3
  sets <- list(
    list(x = 1.8e9 + 1:n, y = 1e12 + walk),
    list(x = walk, y = 3 * walk + 1e-4 * noise),
    list(x = wild, y = noise),
    list(x = noise, y = wild),
    list(x = noise, y = walk, w = 10^runif(n, -9, 9))
  )
  at <- seq(1201, n, by = 89)
  for (set in sets) {
    for (width in c(4, 20, 255, 300, 700, 1200)) {
      table <- as.data.frame(slrmle_roll(set$x, set$y, width, weights = set$w))
      members <- lapply(at, function(i) (i - width + 1):i)
      singles <- single_fits_of(members, set$x, set$y, set$w)
      exact <- vapply(singles, table_row_of, numeric(10L))
      scale <- abs(exact[3L, ]) + exact[7L, ]
      expect_lt(max(abs(table$slope[at] - exact[3L, ]) / scale), 1e-12)
      expect_lt(max(abs(table$sigma2[at] / exact[4L, ] - 1)), 1e-9)
    }
  }
})

test_that("an infinite value spoils only the windows that hold it", {
  x <- sin(1:2000)
  for (width in c(5, 600)) {
    fits <- slrmle_roll(x, replace(cos(1:2000), 900, Inf), width, min_obs = 2)
    expect_identical(
      which(as.data.frame(fits)$status == "infinite value"),
      899L + seq_len(width)
    )
  }
})

test_that("the columns of a matrix roll separately", {
  wide <- cbind(u = panel$y, v = rev(panel$y))
  for (y in list(wide, as.data.frame(wide))) {
    fits <- slrmle_roll(panel$x, y, 30, panel$day, by = panel["firm"])
    table <- as.data.frame(fits)
    expect_named(table[1:3], c("firm", "index", "column"))
    for (name in colnames(wide)) {
      one <- slrmle_roll(panel$x, wide[, name], 30, panel$day, by = panel$firm)
      expect_identical(coef(fits)[table$column == name, ], coef(one))
      expect_identical(
        residuals(fits, lag = 1)[, name],
        residuals(one, lag = 1)
      )
    }
  }
  last <- list(firm = panel$firm[900], index = panel$day[900], column = "v")
  expect_identical(coef(fits[[last]]), coef(fits)[1800L, ])
})

test_that("a window has the same bits alone, in a table and on any threads", {
  withr::local_seed(4)
  n <- 70000
  x <- rnorm(n)
  y <- rnorm(n)
  by <- sample(3L, n, TRUE)
  at <- c(n, 5, 40000, 40000, 39999)
  for (width in c(20, 5000, Inf)) {
    for (extra in list(list(), list(by = by), list(halflife = 900))) {
      roll <- function() do.call(slrmle_roll, c(list(x, y, width), extra))
      table <- on_threads(1, as.data.frame(roll()))
      expect_identical(on_threads(2, as.data.frame(roll())), table)
      expect_identical(as.list(as.data.frame(roll()[at])), as.list(table[at, ]))
      expect_identical(coef(roll())[, 2L], table$slope)
    }
  }
})

test_that("the short way to coefficients agrees at every degeneracy", {
  withr::local_seed(5)
  noise <- rnorm(40)
  scales <- c(0, 1e-300, 1e-140, 1e-105, 1e-16, 1e-13, 1, 1e105, 1e160)
  sides <- outer(noise, scales)
  sides <- cbind(sides, sides + 1)
  pairs <- expand.grid(x = seq_len(ncol(sides)), y = seq_len(ncol(sides)))
  x <- sides[, pairs$x]
  y <- sides[40:1, pairs$y]
  for (fits in list(slrmle_cols(x, y), slrmle_roll(x, y, 10))) {
    table <- as.data.frame(fits)
    expect_identical(unname(coef(fits)), cbind(table$intercept, table$slope))
  }
  whole <- as.data.frame(slrmle_roll(x, y, 40))$status[40 * seq_len(ncol(x))]
  expect_identical(whole, as.data.frame(slrmle_cols(x, y))$status)
})

test_that("a rolling fit is small, and outlives changes in place", {
  skip_if_not_installed("data.table")
  n <- 10000
  table <- data.table::data.table(x = sin(1:n), y = cos(1:n), t = 1:n + 0)
  table$id <- rep(1:4, length.out = n)
  expect_lt(object.size(slrmle_roll(table$x, table$y, 20)), 32 * n)
  fits <- slrmle_roll(table$x, table$y, 20, table$t, by = table$id)
  expect_lt(length(serialize(fits, NULL)), (32 + 8 + 4) * n)
  before <- list(as.data.frame(fits), residuals(fits))
  data.table::setorderv(table, "x")
  data.table::set(table, 1:50, "y", 0)
  expect_identical(list(as.data.frame(fits), residuals(fits)), before)
})

test_that("an index out of order in a group is named by its row", {
  by <- c(1, 2, 1, 2, 2)
  expect_length(slrmle_roll(five$x, five$y, 2, c(5, 1, 6, 2, 3), by = by), 5L)
  expect_refusal(
    slrmle_roll(five$x, five$y, 2, c(5, 3, 6, 2, 4), by = by),
    "in each group of `by`, and finite, but row 4 is 2 after 3"
  )
  expect_refusal(slrmle_roll(five$x, five$y, 2, by = "id"), "by = data\\$id")
})

test_that("damaged windows are an error, not a crash", {
  fits <- open_many(with(panel, slrmle_roll(x, y, 9, day, by = firm)))
  for (name in c(
    "columns",
    "count",
    "order",
    "group_ends",
    "cutoff",
    "width"
  )) {
    for (value in list("a", -1L, rep(1000L, 900L), list(x = 1))) {
      broken <- fits
      broken$windows[[name]] <- value
      if (name != "columns" || is.list(value)) {
        expect_error(coef(seal_many(broken)))
      }
    }
  }
})

# The discounted estimate and its errors, from the matrices.
discounted_by_hand <- function(x, y, w, discount, intercept) {
  used <- !is.na(y) & w > 0
  centre <- if (intercept) x[length(x)] else 0
  design <- cbind(if (intercept) 1, x - centre)[used, , drop = FALSE]
  weight <- (w * discount)[used]
  map <- solve(crossprod(design, weight * design), t(weight * design))
  to_errors <- (diag(sum(used)) - design %*% map) %*% diag(w[used]^-0.5)
  form <- crossprod(to_errors, weight * to_errors)
  estimate <- map %*% y[used]
  residuals <- y[used] - design %*% estimate
  variance <- sum(weight * residuals^2) / sum(diag(form))
  covariance <- variance * map %*% (t(map) / w[used])
  last <- design[sum(used), ]
  c(
    slope = estimate[length(estimate)],
    se = sqrt(covariance[length(covariance)]),
    df = sum(diag(form))^2 / sum(form^2),
    se_fit = sqrt(c(last %*% covariance %*% last)),
    z = residuals[sum(used)] / sqrt(variance * sum(to_errors[sum(used), ]^2))
  )
}

test_that("discounted windows follow their definition", {
  data <- panel[!duplicated(panel$day), ]
  data$x <- data$x - 1.8e9 + 3
  at <- which(!is.na(data$y) & data$w > 0)[c(9, 100, 300, 550)]
  for (width in c(30, 800, Inf)) {
    for (intercept in c(TRUE, FALSE)) {
      fits <- with(
        data,
        slrmle_roll(x, y, width, day, 2, w, NULL, halflife = 70.5, intercept)
      )
      table <- as.data.frame(fits)
      ours <- cbind(
        table$slope,
        table$slope_se,
        df.residual(fits),
        predict(fits, se.fit = TRUE)$se.fit,
        rstandard(fits)
      )
      for (i in at) {
        rows <- data[data$day <= data$day[i] & data$day > data$day[i] - width, ]
        rows$d <- 2^((rows$day - data$day[i]) / 70.5)
        expected <- with(rows, discounted_by_hand(x, y, w, d, intercept))
        expect_equal(ours[i, ], unname(expected), tolerance = 1e-9)
        single <- slrmle(
          if (intercept) y ~ x else y ~ 0 + x,
          rows,
          weights = w * d
        )
        expect_equal(table$r_squared[i], summary(single)$r.squared)
      }
    }
  }
  fits <- slrmle_roll(five_seconds$x, five$y, Inf, halflife = 1)
  expect_equal(coef(fits)[[5L, 2L]], 0.6024955, tolerance = 1e-7)
  expect_identical(confint(fits[5]), confint(fits)[5L, , drop = FALSE])
  expect_refusal(logLik(fits), "no likelihood")
  expect_refusal(AIC(fits[5]), "no likelihood")
  expect_refusal(fits[[5]], "with `\\[`")
})

test_that("discounted intervals keep their level, and a million rows their size", {
  withr::local_seed(6)
  n <- 1e6
  errors <- rnorm(n)
  for (x in list(rnorm(n), as.double(1:n))) {
    for (halflife in c(5, 20)) {
      fits <- slrmle_roll(x, 2 * x + errors, Inf, halflife = halflife)
      expect_false(anyNA(coef(fits)[-1L, ]))
      # Ten half-lives apart, the windows are all but independent.
      apart <- seq(1000, n - 1, by = 10 * halflife)
      limits <- confint(fits[apart])
      forecast <- predict(fits[apart], x[apart + 1], interval = "prediction")
      y <- 2 * x[apart + 1] + errors[apart + 1]
      coverage <- c(
        mean(limits[, 1L] < 2 & 2 < limits[, 2L]),
        mean(forecast[, "lwr"] < y & y < forecast[, "upr"]),
        mean(sigma(fits[apart])^2) - 0.05
      )
      expect_true(
        all(coverage > 0.93 & coverage < 0.97),
        info = toString(coverage)
      )
    }
  }
})

test_that("after a long gap, errors wait for three new rows", {
  withr::local_seed(7)
  for (gap in c(200, 5000)) {
    index <- c(1:20, gap + 1:6)
    x <- rnorm(26)
    y <- rnorm(26)
    table <- as.data.frame(slrmle_roll(x, y, Inf, index, halflife = 2))
    expect_true(all(is.na(table$slope_se[21:22])))
    expect_identical(table$status[21:22], c("one row", "ok"))
    fresh <- as.data.frame(slrmle_roll(x[21:26], y[21:26], Inf, halflife = 2))
    expect_equal(table$slope_se[23:26], fresh$slope_se[3:6])
  }
  y <- c(five$y, rep(NA, 3000))
  fits <- slrmle_roll(seq_along(y), y, Inf, halflife = 1)
  expect_equal(confint(fits)[3005L, ], confint(fits)[5L, ])
})
