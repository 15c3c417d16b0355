plots <- c(
  "fit",
  "linearity",
  "normality",
  "variance",
  "independence",
  "likelihood"
)

# The strings that `code` draws.
drawn_text <- function(code) {
  file <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(file, code, compress = FALSE, useKerning = FALSE)
  lines <- grep(
    " Tj$",
    readLines(file, warn = FALSE),
    value = TRUE,
    useBytes = TRUE
  )
  gsub("\\\\", "", sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines))
}

test_that("every plot draws every kind of model and leaves settings alone", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  seed <- .Random.seed
  settings <- function() {
    all <- par(no.readonly = TRUE)
    all[setdiff(names(all), c("usr", "xaxp", "yaxp"))]
  }
  before <- settings()
  for (arguments in model_grid[seq(1L, length(model_grid), by = 5L)]) {
    expect_silent(plot(do.call(slrmle, arguments), plots))
  }
  expect_silent(plot(slrmle(sqrt(1:20000), sin(1:20000)), plots))
  expect_identical(settings(), before)
  expect_identical(.Random.seed, seed)
})

test_that("the plot shows the equation, on time axes for times", {
  expect_true(
    "dist = -17.58 + 3.932 * speed" %in%
      drawn_text(plot(slrmle(dist ~ speed, cars)))
  )
  fit <- slrmle(y ~ x, five_seconds)
  expect_match(drawn_text(plot(fit)), "^00:00:0[1-5]$", all = FALSE)
  expect_match(
    drawn_text(plot(fit, "likelihood")),
    "Mean of y at x = 2026",
    all = FALSE
  )
})

test_that("names and labels are drawn as text", {
  data <- setNames(five, c("stop('x')", "a^2"))
  text <- drawn_text(plot(slrmle(`a^2` ~ `stop('x')`, data), main = "Title"))
  expect_true(all(c("a^2", "Title") %in% text))
  expect_match(text, "^stop", all = FALSE)
})

test_that("degenerate and rowless fits draw what they can", {
  withr::local_pdf(NULL)
  exact <- suppressWarnings(slrmle(1:2, 3:4))
  expect_silent(plot(exact))
  expect_refusal(plot(exact, "normality"), "exact")
  expect_silent(plot(suppressWarnings(slrmle(rep(1, 5), five$y)), plots))
  bare <- slrmle(y ~ x, five, model = FALSE)
  expect_silent(plot(bare, c("fit", "likelihood")))
  expect_refusal(plot(bare, "variance"), "model = TRUE")
  expect_refusal(plot(bare, "residual"), "`which`")
  expect_silent(plot(slrmle(dist ~ speed, cars), which = 1:6))
})

# What `code` sends to the device: the arguments of each call, under the name of
# the graphics routine.
drawn <- function(code) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  code
  calls <- lapply(grDevices::recordPlot()[[1L]], function(entry) {
    as.list(entry[[2L]])
  })
  setNames(
    lapply(calls, `[`, -1L),
    vapply(calls, function(call) call[[1L]]$name, "")
  )
}

has_drawn <- function(calls, routine, x, y) {
  matches <- function(arguments) {
    at <- if (is.list(arguments[[1L]])) arguments[[1L]] else arguments
    isTRUE(all.equal(unname(at[1:2]), list(x, y), check.attributes = FALSE))
  }
  any(vapply(calls[names(calls) == routine], matches, NA))
}

ours <- open_fit(slrmle(mpg ~ wt, motors, weights = w))
theirs <- lm(mpg ~ wt, motors, weights = w)
extreme <- sort(-abs(rstandard(theirs)))[1:3]

test_that("the line and its bands are lm()'s", {
  layers <- line_scene(ours, 0.8)$layers
  expect_equal(layers$points[c("x", "y")], list(x = motors$wt, y = motors$mpg))
  expect_equal(range(layers$line$x), range(motors$wt))
  for (band in c("confidence", "prediction")) {
    new <- data.frame(wt = layers[[band]]$x)
    expect_equal(
      cbind(layers$line$y, layers[[band]]$lower, layers[[band]]$upper),
      unname(predict(
        theirs,
        new,
        interval = band,
        level = 0.8,
        weights = mean(motors$w)
      ))
    )
  }
})

test_that("the diagnostics show lm()'s residuals, and name the largest", {
  residuals <- unname(rstandard(theirs))
  for (case in list(
    list(linearity_scene, residuals),
    list(variance_scene, abs(residuals))
  )) {
    layers <- case[[1L]](ours, 0.9)$layers
    expect_equal(
      layers$points[c("x", "y")],
      list(x = motors$wt, y = case[[2L]])
    )
    expect_equal(
      layers$trend[c("x", "y")],
      lowess(motors$wt, case[[2L]], iter = 0L)
    )
    expect_identical(layers$labels$text, names(extreme))
    expect_equal(layers$labels$x, motors[names(extreme), "wt"])
  }
  layers <- normality_scene(ours, 0.9)$layers
  expect_equal(layers$points$x, qnorm(ppoints(32L, 3 / 8)))
  expect_equal(layers$points$y, sort(residuals))
  expect_equal(
    layers$labels$x,
    layers$points$x[rank(rstandard(theirs))[names(extreme)]]
  )
  # The largest of 32 normal values lies below z with probability pnorm(z)^32.
  expect_equal(
    pnorm(c(layers$band$lower[32L], layers$band$upper[32L]))^32,
    c(0.05, 0.95)
  )
  layers <- independence_scene(ours, 0.9)$layers
  expect_equal(
    layers$points$y[2L],
    sum(residuals[1:30] * residuals[3:32]) / sum(residuals^2)
  )
  expect_equal(layers$band$upper, rep(1.644853627 / sqrt(32), 2L))
})

test_that("the likelihood's regions are those of the exact test", {
  layers <- likelihood_scene(ours, 0.9)$layers
  for (i in c(1L, 50L, 200L)) {
    p_at <- function(region) slrmle_test(ours, region$x[i], region$y[i])$p.value
    expect_equal(c(p_at(layers$outer), p_at(layers$inner)), c(0.1, 0.5))
  }
  grid <- layers$contours
  expect_equal(
    grid$z[20L, 150L],
    slrmle_loglik(ours) - slrmle_loglik(ours, grid$x[20L], grid$y[150L])
  )
  for (formula in c(y ~ 0 + x, y ~ 1)) {
    band <- likelihood_scene(open_fit(slrmle(formula, five)), 0.9)$layers$band
    expect_equal(range(band$x), c(confint(lm(formula, five), level = 0.9)))
  }
})

test_that("the slopes of many fits have lm()'s intervals", {
  layers <- slopes_scene(
    open_many(slrmle_by(mpg ~ wt, mtcars, "cyl")),
    0.9
  )$layers
  limits <- sapply(split(mtcars, mtcars$cyl), function(rows) {
    confint(lm(mpg ~ wt, rows), "wt", 0.9)
  })
  expect_equal(
    rbind(layers$intervals$lower, layers$intervals$upper),
    unname(limits)
  )
  band <- slopes_scene(
    open_many(slrmle_roll(five$x, five$y, 4)),
    0.9
  )$layers$intervals
  expect_equal(
    c(band$lower[5L], band$upper[5L]),
    c(confint(lm(y ~ x, five[-1L, ]), "x", 0.9))
  )
})

test_that("what a scene holds reaches the device", {
  fit <- slrmle(mpg ~ wt, motors, weights = w)
  layers <- line_scene(ours, 0.8)$layers
  calls <- drawn(plot(fit, level = 0.8))
  expect_true(has_drawn(calls, "C_plotXY", motors$wt, motors$mpg))
  expect_true(has_drawn(calls, "C_plotXY", layers$line$x, layers$line$y))
  for (band in layers[c("confidence", "prediction")]) {
    expect_true(has_drawn(
      calls,
      "C_polygon",
      c(band$x, rev(band$x)),
      c(band$lower, rev(band$upper))
    ))
  }
  layers <- linearity_scene(ours, 0.95)$layers
  calls <- drawn(plot(fit, "linearity"))
  expect_true(has_drawn(calls, "C_plotXY", layers$trend$x, layers$trend$y))
  expect_identical(calls$C_text[[2L]], names(extreme))
  bars <- independence_scene(ours, 0.95)$layers$bars
  expect_equal(drawn(plot(fit, "independence"))$C_segments[[4L]], bars$upper)
})

test_that("a lone outlier shows in a crowd", {
  x <- sqrt(1:20000)
  cells <- drawn(plot(slrmle(x, replace(sin(x), 400L, 50))))$C_rect
  high <- cells[[2L]] > 10
  expect_equal(
    c(cells[[1L]][high], cells[[2L]][high]),
    c(20, 50),
    tolerance = 0.02
  )
})

test_that("tick labels stay clear of the axis title", {
  withr::local_pdf(NULL)
  plot.new()
  room <- (3 - tick_gap) * par("csi")
  for (size in c(1, 1.5)) {
    par(cex.axis = size)
    for (label in c("5", "-0.25", "20000", "1234567")) {
      ticks <- laid_out(list(at = 1, labels = label), 2L, FALSE, 3)
      across <- if (ticks$las == 1L) {
        strwidth(label, "inches", size)
      } else {
        strheight(label, "inches", size)
      }
      expect_lt(across, room - 0.25 * par("csi"))
    }
    ticks <- laid_out(
      list(at = 1:9, labels = strrep(letters[1:9], 30L)),
      1L,
      TRUE,
      3
    )
    expect_lt(max(strwidth(ticks$labels, "inches", ticks$cex)), room)
  }
  expect_identical(laid_out(list(at = 1, labels = "5"), 2L, FALSE, 3)$las, 1L)
})

test_that("labels stand beside their points, and apart", {
  withr::local_pdf(NULL)
  plot(0:1, 0:1)
  places <- label_places(
    c(0.9, 0.91, 0.1),
    c(0.9, 0.9, 0.9),
    rep("name", 3L),
    1
  )
  expect_equal(places$y, 0.9 - c(0, places$height, 0))
  expect_identical(sign(places$x - c(0.9, 0.91, 0.1)), c(-1, -1, 1))
  expect_lt(max(abs(places$x - c(0.9, 0.91, 0.1))), places$width[1L])
})
