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
