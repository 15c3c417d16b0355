withr::local_seed(1)
n <- 3000L
rows <- data.frame(
  x = runif(n, 0.5, 4),
  w = c(0, rexp(n - 1L)),
  k = sample(2e9L, n),
  g = sample(c("a", "it's \\ \"b\"; --", "c", NA), n, TRUE),
  h = sample(c(1:2, NA), n, TRUE),
  side = sample(c("left", "right"), n, TRUE),
  time = new_year + sample(3840L, n, TRUE) / 64,
  day = as.Date("2026-01-01") + sample(30L, n, TRUE)
)
rows$y <- 9 + 2 * rows$x + as.numeric(rows$time - new_year) / 9 + rnorm(n)
rows$y[c(5L, 1500L)] <- c(NA, NaN)
rows$x[c(7L, 2500L)] <- c(NaN, NA)
rows$g[c(5L, 9L)] <- c("all missing", "one row")
rows$far <- rows$x + 1e9 * match(rows$g, unique(rows$g))
rows$tight <- 1 + 2 * rows$x + 1e-6 * rnorm(n)
rows$tighter <- 1 + 2 * rows$x + 1e-9 * rnorm(n)
rows$exact <- 0.3 - rows$x / 7
rows$flat <- 0.1
rows$endless <- replace(rows$w, 2000L, -Inf)
rows[["odd \"name\"; --"]] <- rows$x
third <- 1 / 3

models <- list(
  alist(y ~ x),
  alist(y ~ time, weights = w),
  alist(y ~ 0 + day),
  alist(y ~ 1),
  alist(exp(-exp(99 * x)) + y ~ I((x - 1)^0.5 + sin(1 / w))),
  alist(h ~ k),
  alist(k ~ I(k / h)),
  alist(y ~ side),
  alist(y ~ I(x > 2), offset = x),
  alist(y ~ `odd "name"; --`, subset = g == "it's \\ \"b\"; --" | x > 3),
  alist(
    log(y) ~ I(sqrt(x - 1) + (x - third)^2 / -exp(x) + log(x, 3)),
    weights = 1 / x
  ),
  alist(
    ifelse(is.na(h), y, abs(y - 15)) ~ I(
      pmin(floor(x), cos(x)) + pmax(ceiling(x), h)
    ),
    subset = !g %in% c("c", NA) & time > new_year + 9 & day != min(rows$day)
  )
)

expect_in_memory_fit <- function(
  table,
  arguments,
  fitter = slrmle,
  digits = 11,
  data = rows
) {
  theirs <- suppressWarnings(do.call(fitter, c(arguments, data = list(data))))
  ours <- do.call(fitter, c(arguments, data = list(table)))
  expect_gte(agreement(ours, theirs), digits, label = deparse1(arguments))
  invisible(list(ours = ours, theirs = theirs))
}

test_models <- function(table) {
  for (arguments in models) {
    expect_in_memory_fit(table, arguments)
  }
  fits <- expect_in_memory_fit(table, alist(y ~ time))
  expect_equal(
    predict(fits$ours, new_year),
    predict(fits$theirs, new_year),
    tolerance = 1e-11
  )
  expect_output(print(fits$ours), "2,998 used, 2 dropped")
  expect_lt(length(serialize(fits$ours, NULL)), 5000)
}

# A residual of 1e-9 beside a y of 5 has only six digits, in memory too.
test_tight_fits <- function(table) {
  expect_in_memory_fit(table, alist(tight ~ x), digits = 9)
  expect_in_memory_fit(table, alist(tighter ~ x), digits = 6)
  expect_in_memory_fit(
    table,
    alist(tighter ~ x, by = "h"),
    slrmle_by,
    digits = 6
  )
  expect_warning(slrmle(exact ~ x, table), "lie on a line")
  expect_warning(slrmle(y ~ flat, table), "`flat` is constant")
}

test_groups <- function(table) {
  fits <- expect_in_memory_fit(
    table,
    alist(y ~ far, by = c("g", "h"), weights = w),
    slrmle_by
  )
  described <- c("g", "h", "status")
  expect_equal(
    as.data.frame(fits$ours)[described],
    as.data.frame(fits$theirs)[described]
  )
  fits <- slrmle_by(y ~ time, dplyr::group_by(table, day))
  expect_gte(agreement(fits, slrmle_by(y ~ time, rows, "day")), 11)
  expect_identical(names(fits), format(sort(unique(rows$day))))
}

test_refusals <- function(table) {
  expect_refusal(slrmle(y ~ scale(x), table), "`scale\\(x\\)`")
  expect_refusal(slrmle(y ~ I(x - mean(x)), table), "`I\\(x - mean\\(x\\)\\)`")
  expect_refusal(slrmle(y ~ I(time - new_year), table), "no fixed unit")
  expect_refusal(slrmle(y ~ x, table, weights = rows$w), "rows\\$w")
  expect_refusal(slrmle(y ~ x, table, subset = 1:5), "`subset`")
  expect_refusal(slrmle(y ~ g, table), "levels")
  expect_refusal(slrmle(y ~ log(w), table), "infinite")
  expect_refusal(slrmle(I(1 / w) ~ x, table), "infinite")
  expect_refusal(slrmle(y ~ x, table, weights = w - 1), "`weights` is -1")
  expect_refusal(slrmle(y ~ x, table, subset = x > 9), "no complete rows")
  expect_refusal(slrmle(y ~ endless, table), "infinite")
  table <- as.data.frame(slrmle_by(y ~ log(w), table, "side"))
  expect_identical(
    table$status == "infinite value",
    table$side == rows$side[1L]
  )
}

test_large_values <- function(store) {
  skip_if_not_installed("bit64")
  start <- bit64::as.integer64("1767225600000000001")
  data <- data.frame(
    g = factor(rep(c("b", "a"), each = 5L), c("b", "a")),
    y = five$y,
    small = five$x,
    x = c(start + 1:5, 1:5 - start),
    spike = c(1e17, 2:5, 1:5),
    wide = 1e16 * five$x
  )
  table <- store(data)
  slopes <- function(formula) {
    unname(coef(slrmle_by(formula, table, "g"))[c("b", "a"), 2L])
  }
  for (formula in c(y ~ x, I(x) ~ y)) {
    expect_equal(slopes(formula), c(0.8, 0.8), tolerance = 1e-11)
  }
  expect_equal(slopes(y ~ spike)[2L], 0.8)
  expect_equal(slope_of(slrmle(y ~ wide, table)) * 1e16, 0.8)
  fit <- slrmle(
    y ~ I(x - start),
    table,
    subset = x > start + 0L & x != start + 5L
  )
  expect_equal(unname(coef(fit)), c(0, 1.1))
  expect_equal(slopes(y ~ I(small + 1e120 * (spike > 9)))[2L], 0.8)
}

for (name in names(engines)) {
  test_that(paste(name, "gives the in-memory answers"), {
    store <- engines[[name]](environment())
    table <- store(rows)
    tables <- function() {
      if (name != "Arrow") DBI::dbListTables(dbplyr::remote_con(table))
    }
    before <- tables()
    test_models(table)
    test_tight_fits(table)
    test_groups(table)
    test_refusals(table)
    expect_identical(tables(), before)
    test_large_values(store)
  })
}
