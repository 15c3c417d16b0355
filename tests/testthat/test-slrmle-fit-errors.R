# What a fit found, without its rows.
findings <- function(fit) {
  list(
    unname(coef(summary(fit))),
    fit$parameters,
    c(logLik(fit)),
    unname(vcov(fit, type = "mle"))
  )
}

test_that("each group's fit is that of its rows, on any number of threads", {
  data <- errors_data(3000L)
  data$g <- withr::with_seed(1, sample(60L, 3000L, replace = TRUE))
  data$y[seq(7L, 3000L, 50L)] <- NA
  for_each_case(function(case, name) {
    data$w <- if (case$weighs) data$w else 1
    by <- bquote(slrmle_by(
      y ~ x,
      data,
      "g",
      weights = w,
      errors = .(case$errors)
    ))
    fits <- on_threads(2L, eval(by))
    table <- as.data.frame(fits)
    expect_identical(on_threads(1L, as.data.frame(eval(by))), table)
    for (g in c(1L, 17L, 60L)) {
      own <- data[data$g == g, ]
      one <- fit_case(case, own, weights = w)
      expect_equal(findings(fits[[g]]), findings(one), label = name)
      expect_equal(findings(fits[c(3L, g)][[2L]]), findings(one))
      expect_equal(
        unlist(table[g, names(one$parameters), drop = FALSE]) %||%
          one$parameters,
        one$parameters
      )
      expect_equal(table$p_value[g], coef(summary(one))[2L, 4L])
      expect_equal(
        unname(confint(fits, "intercept")[g, ]),
        unname(confint(one)[1L, ])
      )
      expect_equal(
        unname(c(AIC(fits)[g], BIC(fits)[g], df.residual(fits)[g])),
        c(AIC(one), BIC(one), df.residual(one))
      )
      expect_equal(residuals(fits)[names(residuals(one))], residuals(one))
      expect_equal(
        predict(fits, own, interval = "confidence"),
        predict(one, own, interval = "confidence")
      )
    }
  })
})

test_that("each column's fit is that of its values, in any layout", {
  tables <- lapply(1:3, errors_data, n = 30L)
  wide <- lapply(setNames(nm = names(tables[[1L]])), function(name) {
    sapply(tables, `[[`, name)
  })
  wide$y[4L, 2L] <- tables[[2L]]$y[4L] <- NA
  for_each_case(function(case, name) {
    across <- function(columns, along) {
      eval(
        bquote(slrmle_cols(x, y, along = .(along), errors = .(case$errors))),
        columns
      )
    }
    fits <- across(wide, 1L)
    for (j in 1:3) {
      expect_equal(
        findings(fits[[j]]),
        findings(fit_case(case, tables[[j]])),
        label = name
      )
    }
    expect_equal(
      as.data.frame(across(lapply(wide, t), 2L))[-1L],
      as.data.frame(fits)[-1L]
    )
    framed <- replace(
      wide,
      c("x", "y", "sy"),
      lapply(wide[c("x", "y", "sy")], as.data.frame)
    )
    expect_equal(
      as.data.frame(across(framed, 1L))[-1L],
      as.data.frame(fits)[-1L]
    )
  })
})

test_that("a fit that fails has a status, and disturbs no other", {
  good <- errors_data(12L)
  groups <- list(
    good,
    good[1:2, ],
    transform(good, x = 1),
    transform(good, y = NA, low = FALSE, high = FALSE),
    transform(good, y = 2 * x),
    transform(good, y = replace(y, 2L, Inf)),
    transform(
      good,
      y = replace(x, 2L, 50),
      time = 1,
      low = TRUE,
      high = FALSE,
      sy = 0
    )
  )
  data <- do.call(rbind, Map(transform, groups, g = seq_along(groups)))
  last <- c(
    timed = "tied times",
    t = "no maximum",
    censored = "all censored",
    scatter = "unusable errors"
  )
  for (name in names(last)) {
    case <- error_cases[[name]]
    fits <- expect_silent(eval(bquote(slrmle_by(
      y ~ x,
      data,
      "g",
      errors = .(case$errors)
    ))))
    table <- as.data.frame(fits)
    exact <- if (name == "scatter") "ok" else "exact line"
    expect_identical(
      table$status,
      c(
        "ok",
        "too few rows",
        "constant x",
        "no complete rows",
        exact,
        "infinite value",
        last[[name]]
      )
    )
    failed <- table[
      table$status != "ok",
      !names(table) %in% c("g", "n", "status")
    ]
    expect_true(all(is.na(failed)))
    expect_equal(coef(fits[[1L]]), coef(fit_case(case, good)))
    expect_output(print(fits), last[[name]])
    expect_output(print(fits[[7L]]), last[[name]])
  }
  expect_identical(nrow(as.data.frame(fits[0L])), 0L)
  expect_length(slrmle_by(y ~ x, data[0L, ], "g", errors = errors_t()), 0L)
  expect_refusal(anova(fits), "rests on least squares")
  expect_refusal(confint(fits, "tau2"), "one fit at a time")
  expect_refusal(
    predict(fits, data, interval = "prediction"),
    "one fit at a time"
  )
})

test_that("the default interval keeps its level in small samples", {
  withr::local_seed(8)
  runs <- 4000L
  noise <- function(n = 30L) matrix(rnorm(n * runs), n)
  expect_level <- function(x, y, errors) {
    limits <- confint(slrmle_cols(x, y, errors = errors))
    share <- mean(limits[, 1L] <= 1 & 1 <= limits[, 2L])
    label <- paste(deparse1(substitute(errors)), share)
    expect_true(share >= 0.925 && share <= 0.97, label = label)
  }
  x <- 1:30
  sd <- exp(runif(30L, -0.7, 0.7))
  expect_level(x, x + sd * noise(), errors_known(sd))
  for (tau in c(0, 1, 3)) {
    expect_level(x, x + sqrt(sd^2 + tau^2) * noise(), errors_known(sd, TRUE))
    few <- sd[1:10]
    expect_level(
      1:10,
      1:10 + sqrt(few^2 + tau^2) * noise(10L),
      errors_known(few, TRUE)
    )
  }
  for (cv in c(0, 0.2, 5)) {
    expect_level(x, x + sqrt(1 + (cv * x)^2) * noise(), errors_proportional())
  }
  for (rho in c(0, 0.6)) {
    serial <- t(chol(rho^abs(outer(x, x, "-")))) %*% noise()
    expect_level(x, x + serial, errors_ar1())
  }
  heavy <- x + matrix(rt(30L * runs, 4), 30L)
  expect_level(x, heavy, errors_t())
  expect_level(x, heavy, errors_t(NULL))
  y <- x + 5 * noise()
  limit <- quantile(y, 0.3)
  expect_level(x, pmax(y, limit), errors_censored(y < limit))
  expect_level(
    x + 3 * sd * noise(),
    x + 3 * rev(sd) * noise(),
    errors_xy(3 * sd, 3 * rev(sd))
  )
  expect_level(x + 4 * noise(), x + 4 * noise(), errors_deming())
})

test_that("windows and pieces serve the models that need only summaries", {
  data <- errors_data()
  for (case in error_cases[c("known", "deming")]) {
    windows <- eval(
      bquote(slrmle_roll(x, y, 10, errors = .(case$errors))),
      data
    )
    last <- fit_case(case, data[31:40, ])
    expect_equal(findings(windows[[40L]]), findings(last))
    expect_equal(unname(coef(windows)[40L, ]), unname(coef(last)))
    expect_equal(
      as.data.frame(windows)$p_value[40L],
      coef(summary(last))[2L, 4L]
    )
    expect_identical(as.data.frame(windows)$status[9L], "too few rows")

    piece <- function(rows) {
      suppressWarnings(fit_case(case, data[rows, ], model = FALSE))
    }
    whole <- slrmle_combine(piece(1:2), piece(integer()), piece(3:40))
    expect_equal(findings(whole), findings(fit_case(case, data)))
    expect_refusal(slrmle_combine(whole, slrmle(y ~ x, data)), "error models")
  }
  instruments <- slrmle_combine(
    slrmle(y ~ x, data[1:20, ], errors = errors_known(1)),
    slrmle(y ~ x, data[21:40, ], errors = errors_known(2))
  )
  expect_equal(
    findings(instruments),
    findings(slrmle(y ~ x, data, errors = errors_known(rep(1:2, each = 20L))))
  )
  expect_refusal(predict(instruments, 1, interval = "prediction"), "pred.var")

  heavy <- slrmle(y ~ x, data, errors = errors_t())
  expect_refusal(slrmle_combine(heavy, heavy), "errors_t.* must read the rows")
  expect_refusal(
    slrmle_roll(data$x, data$y, 5, errors = errors_ar1()),
    "errors_ar1.* must read"
  )
  expect_refusal(
    slrmle_roll(data$x, data$y, 5, halflife = 2, errors = errors_deming()),
    "`halflife`"
  )
})

test_that("so do lazy tables, whether the engine sums or the rows stream", {
  data <- transform(errors_data(), g = rep(1:2, 20L))
  for (connect in list(connect_duckdb, connect_sqlite)) {
    store <- storing_in(connect(), environment())
    lazy <- store(data)
    for (errors in list(
      errors_known(2 * sy),
      errors_known(0.5),
      errors_deming(2)
    )) {
      fit <- slrmle(y ~ x, lazy, errors = errors)
      expected <- slrmle(y ~ x, data, errors = errors)
      expect_equal(findings(fit), findings(expected))
      expect_equal(
        predict(fit, data, interval = "prediction"),
        predict(expected, data, interval = "prediction")
      )
      expect_equal(
        as.data.frame(slrmle_by(y ~ x, lazy, "g", errors = errors)),
        as.data.frame(slrmle_by(y ~ x, data, "g", errors = errors))
      )
    }
    expect_refusal(
      slrmle(y ~ x, lazy, errors = errors_known(r)),
      "`sd` must be positive"
    )
    expect_refusal(
      slrmle(y ~ x, lazy, errors = errors_t()),
      "Lazy tables keep only summaries"
    )
  }
})
