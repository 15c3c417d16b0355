test_that("each likelihood is its definition, with weights, gaps and every shape", {
  for_each_case(function(case, name) {
    data <- errors_data()
    data$y[c(4L, 11L, 12L)] <- NA
    data$w <- if (case$weighs) replace(data$w, 20L, 0) else 1
    used <- data[!is.na(data$y) & data$w > 0, ]
    shapes <- c(y ~ x, y ~ 0 + x, if (!name %in% c("xy", "deming")) y ~ 1)
    for (formula in shapes) {
      fit <- fit_case(case, data, formula, weights = w)
      best <- estimates_in(fit)
      label <- paste(name, deparse(formula))
      expect_equal(c(logLik(fit)), density_at(case, used, best), label = label)
      away <- best * seq(1.1, 0.8, length.out = length(best))
      away[is.infinite(away)] <- 50
      expect_equal(
        at_values(slrmle_loglik, fit, away),
        density_at(case, used, away),
        label = label
      )
    }
  })
})

test_that("the score and information are its derivatives, at every vector width", {
  data <- errors_data(43L)
  for_each_path(function(path) {
    for_each_case(function(case, name) {
      fit <- fit_case(case, data)
      best <- estimates_in(fit)
      away <- best * seq(1.2, 0.9, length.out = length(best))
      loglik <- function(values) at_values(slrmle_loglik, fit, values)
      score <- function(values) at_values(slrmle_score, fit, values)
      information <- at_values(slrmle_information, fit, away)
      expect_relative(score(away), derivative_of(loglik, away), 1e-6, name)
      expect_relative(information, -derivative_of(score, away), 1e-5, name)
      expect_lt(max(abs(score(best) * best)), 1e-8, label = name)
      inverse <- solve(slrmle_information(fit))[1:2, 1:2]
      expect_relative(vcov(fit, type = "mle"), inverse, 1e-7, name)
    })
  })
})

test_that("a parameter that is left out is maximised over", {
  data <- transform(errors_data(), w = 1)
  for_each_case(function(case, name) {
    fit <- fit_case(case, data)
    best <- estimates_in(fit)
    for (j in seq_along(best)) {
      held <- best[j] * 0.9
      rest <- optim(
        best[-j],
        function(free) at_values(slrmle_loglik, fit, c(held, free)),
        method = if (length(best) > 2L) "Nelder-Mead" else "BFGS",
        control = list(fnscale = -1, reltol = 1e-10, parscale = abs(best[-j]))
      )
      found <- at_values(slrmle_loglik, fit, held)
      expect_equal(found, rest$value, tolerance = 1e-6, label = name)
      expect_gte(found, rest$value - 1e-9)
    }
  })
})

test_that("outside the parameter space the likelihood is -Inf", {
  data <- errors_data()
  at <- function(name, ...) {
    slrmle_loglik(fit_case(error_cases[[name]], data), ...)
  }
  expect_identical(at("ar1", rho = c(-1, 1, 2)), rep(-Inf, 3L))
  expect_identical(at("timed", rho = -0.1), -Inf)
  expect_identical(at("scatter", tau2 = -1), -Inf)
  expect_identical(at("proportional", cv = c(-1, 0), sigma2 = 0), c(-Inf, -Inf))
  expect_identical(at("t_free", df = 0.5), -Inf)
  expect_identical(at("censored", sigma2 = 0), -Inf)
  plain <- c(logLik(slrmle(y ~ x, data)))
  expect_equal(at("t_free", df = Inf), plain)
  expect_equal(at("ar1", rho = 0), plain)
  expect_equal(at("timed", rho = 0), plain)
  expect_equal(at("proportional", cv = 0), plain)
  expect_refusal(at("known", sigma2 = 1), "has no sigma2")
  expect_refusal(at("ar1", cv = 1), "has no cv")
  expect_refusal(at("ar1", 1, 1, 1, 0.5), "by name")
  fit <- fit_case(error_cases$ar1, data)
  expect_refusal(slrmle_score(fit, rho = 2), "outside the parameter space")
})

test_that("profile limits are where the likelihood has fallen by the cutoff", {
  for_each_case(function(case, name) {
    fit <- fit_case(case, errors_data(80L))
    limits <- confint(fit, method = "profile", level = 0.8)
    best <- estimates_in(fit)
    expect_true(all(limits[, 1L] <= best | name == "deming"), label = name)
    expect_true(all(limits[, 2L] > best), label = name)
    for (j in seq_along(best)[name != "deming"]) {
      held <- setNames(list(limits[j, ]), names(best)[j])
      ratio <- 2 * (c(logLik(fit)) - at_values(slrmle_loglik, fit, held))
      is_bound <- limits[j, ] %in% c(0, 1, Inf)
      expect_equal(ratio[!is_bound], rep(qchisq(0.8, 1), sum(!is_bound)))
      expect_true(all(ratio[is_bound] < qchisq(0.8, 1)))
    }
  })
})

test_that("an estimate on a boundary has its limit there", {
  even <- data.frame(x = 1:20, y = rep(c(1, -1, -1, 1), 5L) * (21 - 1:20)^0.2)
  scatter <- slrmle(y ~ x, even, errors = errors_known(3, scatter = TRUE))
  growing <- slrmle(y ~ x, even, errors = errors_proportional())
  heavy <- slrmle(y ~ x, even, errors = errors_t(NULL))
  expect_identical(scatter$parameters, c(tau2 = 0))
  expect_identical(growing$parameters[["cv"]], 0)
  expect_identical(heavy$parameters[["df"]], Inf)
  ratio <- function(fit, name, end) {
    limits <- confint(fit, name, method = "profile")
    expect_identical(limits[[3L - end]], fit$parameters[[name]])
    2 *
      (c(logLik(fit)) -
        at_values(slrmle_loglik, fit, setNames(limits[end], name)))
  }
  expect_equal(ratio(scatter, "tau2", 2L), qchisq(0.95, 1))
  expect_equal(ratio(growing, "cv", 2L), qchisq(0.95, 1))
  expect_equal(ratio(heavy, "df", 1L), qchisq(0.95, 1))
  expect_equal(coef(heavy), coef(slrmle(y ~ x, even)))
})

test_that("estimates keep ten digits on timestamps and under any units", {
  data <- errors_data()
  described <- function(fit, x, per_x = 1, per_y = 1) {
    units <- c(sigma2 = per_y^2, tau2 = per_y^2, cv = per_y, rho = 1, df = 1)
    c(
      c(slope_of(fit), slope_se(fit)) * per_x / per_y,
      predict(fit, x, interval = "confidence") / per_y,
      fit$parameters / units[names(fit$parameters)]
    )
  }
  for_each_case(function(case, name) {
    expected <- described(fit_case(case, data), 3)
    timed <- fit_case(case, transform(data, x = new_year + x))
    expect_relative(described(timed, new_year + 3), expected, 1e-10, name)
    for (per in list(c(1e60, 1e60), c(1e-50, 1), c(1, 1e-90), c(7, 1e100))) {
      scaled <- transform(
        data,
        x = x * per[1L],
        sx = sx * per[1L],
        y = y * per[2L],
        sy = sy * per[2L]
      )
      if (name == "deming") {
        case$errors <- call("errors_deming", 2 * (per[2L] / per[1L])^2)
      }
      found <- described(fit_case(case, scaled), 3 * per[1L], per[1L], per[2L])
      expect_relative(found, expected, 1e-10, paste(name, toString(per)))
    }
  })
})

test_that("a steep line, an offset and 64-bit integers cost no digits", {
  skip_if_not_installed("bit64")
  data <- transform(
    errors_data(),
    x = 64 * x,
    y = round(1024 * y),
    sy = 1024 * sy
  )
  origin <- bit64::as.integer64("1700000000000000001")
  whole <- data
  whole$x <- origin + data$x
  whole$y <- origin + data$y
  for_each_case(function(case, name) {
    plain <- fit_case(case, data)
    found <- function(fit) c(slope_se(fit), logLik(fit), residuals(fit)[1:3])
    expect_relative(found(fit_case(case, whole)), found(plain), 1e-9, name)
    lifted <- transform(data, y = y + 2^40 * to)
    moved <- fit_case(case, lifted, y ~ x + offset(2^40 * to))
    expect_relative(found(moved), found(plain), 1e-9, name)
    if (!name %in% c("xy", "deming")) {
      steep <- fit_case(case, transform(data, y = y + 2^20 * x))
      expect_relative(found(steep), found(plain), 1e-7, name)
    }
  })
})
