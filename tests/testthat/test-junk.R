junk <- list(
  NULL,
  NA,
  NA_real_,
  NA_character_,
  NaN,
  Inf,
  -1,
  0,
  2.5,
  1e300,
  -2^31,
  TRUE,
  "",
  "a",
  "\xff",
  c("a", "b"),
  character(),
  numeric(),
  1:3,
  1i,
  as.raw(1:5),
  list(),
  list(1, "a"),
  as.list(1:5),
  matrix(0, 0L, 0L),
  matrix("a", 5L, 2L),
  array(1, c(5L, 2L, 2L)),
  factor(1:5),
  data.frame(),
  cars,
  sum,
  emptyenv(),
  ~x,
  y ~ x | x,
  expression(1),
  new_year,
  structure(1:5, class = "odd"),
  structure(list(), class = "slrmle"),
  structure(1, class = "slrmle_many")
)

grouped <- cbind(five, g = c(1, 1, 2, 2, 2))
fit <- slrmle(y ~ x, five)
fits <- slrmle_by(y ~ x, grouped, "g")

# A sound call of each function. Every argument takes every junk value in turn.
calls <- list(
  list(slrmle, x = five$x, y = five$y, weights = NULL, model = TRUE),
  list(
    slrmle,
    formula = y ~ x,
    data = five,
    subset = TRUE,
    weights = NULL,
    na.action = na.omit,
    offset = NULL,
    model = TRUE
  ),
  list(
    slrmle_by,
    formula = y ~ x,
    data = grouped,
    by = "g",
    weights = NULL,
    subset = TRUE,
    model = TRUE
  ),
  list(slrmle_cols, x = five, y = five$y, weights = NULL),
  list(
    slrmle_roll,
    x = five$x,
    y = five$y,
    width = 3,
    index = NULL,
    min_obs = 2,
    weights = NULL
  ),
  list(slrmle_roll, five$x, five$y, width = 3, index = 1:5),
  list(slrmle_combine, a = fit, b = fit),
  list(slrmle_combine, a = fits, b = fits),
  list(slrmle_loglik, fit = fit, intercept = 1, slope = 1, sigma2 = 1),
  list(slrmle_score, fit = fit, intercept = 1, slope = 1, sigma2 = 1),
  list(slrmle_information, fit = fit, intercept = 1, slope = 1, sigma2 = 1),
  list(slrmle_test, fit = fit, intercept = 1, slope = 1),
  list(slrmle_calibrate, fit = fit, y = 1, level = 0.9, weights = 1),
  list(as_lm, fit = fit),
  list(
    predict,
    fit,
    newdata = five,
    se.fit = TRUE,
    scale = 1,
    df = 3,
    interval = "prediction",
    level = 0.9,
    type = "response",
    na.action = na.pass,
    pred.var = NULL,
    weights = NULL
  ),
  list(predict, fit, type = "terms", terms = 1),
  list(confint, fit, parm = 1, level = 0.9, method = "exact"),
  list(vcov, fit, complete = TRUE, type = "mle"),
  list(residuals, fit, type = "response"),
  list(summary, fit, correlation = TRUE),
  list(print, fit, digits = 3),
  list(anova, fit, other = fit, scale = 0, test = "F"),
  list(drop1, fit, scope = "x", scale = 0, test = "F", k = 2),
  list(simulate, fit, nsim = 1, seed = 1),
  list(update, fit, formula. = . ~ 1, evaluate = FALSE),
  list(model.matrix, fit, data = five),
  list(plot, fit, which = "fit", level = 0.9),
  list(`[`, fits, i = 1),
  list(`[[`, fits, i = 1),
  list(predict, fits, newdata = grouped),
  list(print, fits, n = 1, digits = 3),
  list(plot, fits, level = 0.9)
)

# The message of an error that is not one of the package's own, or NULL.
foreign_error <- function(fun, arguments) {
  tryCatch(
    {
      capture.output(suppressWarnings(do.call(fun, arguments)))
      NULL
    },
    slrmle_error = function(error) NULL,
    error = conditionMessage
  )
}

test_that("junk in any argument works or gets one of the package's errors", {
  withr::local_pdf(NULL)
  for (i in seq_along(calls)) {
    arguments <- calls[[i]][-1L]
    found <- character()
    for (name in setdiff(names(arguments), "")) {
      for (j in seq_along(junk)) {
        message <- foreign_error(
          calls[[i]][[1L]],
          replace(arguments, name, junk[j])
        )
        found <- c(found, if (!is.null(message)) paste(i, name, j, message))
      }
    }
    expect_identical(found, character())
  }
})

test_that("a damaged fit is an error, not a crash", {
  for (field in c("summary", "design", "kept")) {
    for (value in list(NULL, "a", 1:3, list(1))) {
      broken <- structure(
        replace(unclass(fit), field, list(value)),
        class = "slrmle"
      )
      expect_error(residuals(broken))
    }
  }
})

test_that("an absurd width or key range allocates nothing absurd", {
  data <- data.frame(five, g = c(-1L, 1L, 1L, 1L, -1L) * .Machine$integer.max)
  before <- gc(reset = TRUE)["Vcells", "used"]
  expect_length(slrmle_roll(five$x, five$y, 1e18), 5L)
  expect_length(slrmle_by(y ~ x, data, "g"), 2L)
  expect_lt(gc()["Vcells", "max used"] - before, 1e6)
})
