# Intercept 0.6, slope 0.8, RSS 3.6: see test-by-hand.R.
five <- data.frame(x = 1:5, y = c(1, 3, 2, 5, 4))

new_year <- as.POSIXct("2026-01-01", tz = "UTC")

five_seconds <- data.frame(x = new_year + 1:5, y = five$y)

# mtcars with a column of each awkward kind.
motors <- local({
  data <- mtcars
  data$w <- rep(c(1, 2.5, 0.3, 7), 8L)
  data$w0 <- replace(data$w, c(3L, 20L), 0)
  data$gappy <- replace(data$wt, c(2L, 11L), NA)
  data$gears <- factor(data$gear)
  data$box <- c("automatic", "manual")[data$am + 1]
  data[["odd name"]] <- data$hp
  data
})

# Arguments that lm() and slrmle() both take.
model_grid <- local({
  formulas <- c(
    mpg ~ wt,
    mpg ~ gappy,
    log(mpg) ~ I(1 / hp),
    mpg ~ 0 + wt,
    mpg ~ 1,
    mpg ~ scale(wt),
    mpg ~ poly(wt, 1),
    mpg ~ wt + offset(qsec / 10),
    mpg ~ box,
    mpg ~ I(hp > 120),
    mpg ~ ordered(am),
    mpg ~ wt:hp,
    mpg ~ `odd name`,
    gappy ~ hp - 1
  )
  options <- list(
    list(),
    alist(weights = w),
    alist(weights = w0),
    alist(subset = cyl > 4),
    alist(na.action = na.exclude),
    alist(offset = drat, weights = w)
  )
  unlist(
    lapply(formulas, function(formula) {
      lapply(options, function(option) c(formula, data = quote(motors), option))
    }),
    recursive = FALSE
  )
})

# Calls check(ours, theirs, label) with both fits of every model in the grid.
for_each_model <- function(check) {
  for (arguments in model_grid) {
    check(
      do.call("slrmle", arguments),
      do.call("lm", arguments),
      deparse1(arguments)
    )
  }
}

expect_like_lm <- function(method, tolerance = 1e-9) {
  for_each_model(function(ours, theirs, label) {
    testthat::expect_equal(
      method(ours),
      suppressWarnings(method(theirs)),
      tolerance = tolerance,
      info = label
    )
  })
}

slope_of <- function(fit) coef(fit)[[2L]]

expect_refusal <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "slrmle_error")
}

for_each_path <- function(check) {
  previous <- slrmle:::cpp_use_simd_path("baseline")
  on.exit(slrmle:::cpp_use_simd_path(previous))
  for (path in slrmle:::cpp_simd_paths()) {
    slrmle:::cpp_use_simd_path(path)
    check(path)
  }
}

# What a row of as.data.frame() should hold, from an lm() or slrmle() fit.
table_row_of <- function(fit) {
  result <- summary(fit)
  table <- coef(result)
  unname(c(
    nobs(fit),
    table[, 1L],
    deviance(fit) / nobs(fit),
    logLik(fit),
    table[, 2L],
    table[2L, 3:4],
    result$r.squared
  ))
}

# `fits` holds the same lines as the list of single fits.
expect_lines <- function(fits, singles, tolerance = 1e-10) {
  table <- as.data.frame(fits)
  columns <- table[match("n", names(table)) + 0:9]
  expected <- vapply(singles, table_row_of, numeric(10L))
  for (j in seq_along(columns)) {
    testthat::expect_equal(
      columns[[j]],
      unname(expected[j, ]),
      tolerance = tolerance,
      label = names(columns)[j]
    )
  }
}

on_threads <- function(threads, code) {
  withr::with_options(list(slrmle.threads = threads), code)
}
