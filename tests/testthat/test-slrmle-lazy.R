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
  alist(y ~ factor(h)),
  alist(y ~ ifelse(x > 2, x, 0), subset = day > "2026-01-09"),
  alist(log1p(w) ~ exp(-(log(x / 10) / 0.5)^2 / 2)),
  alist(y ~ x, weights = exp(-300 * x)),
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

expect_in_memory_fit <- function(table, arguments, digits = 12) {
  expect_collected_fit(table, arguments, digits, rows)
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
    digits = 6
  )
  expect_warning(slrmle(exact ~ x, table), "lie on a line")
  expect_warning(slrmle(y ~ flat, table), "`flat` is constant")
}

test_groups <- function(table) {
  expect_in_memory_fit(
    table,
    alist(y ~ far, by = c("g", "h"), weights = w)
  )
  expect_in_memory_fit(table, alist(y ~ side, by = "g", subset = h == 1))
  fits <- slrmle_by(y ~ time, dplyr::group_by(table, day))
  expect_gte(agreement(fits, slrmle_by(y ~ time, rows, "day")), 11)
  expect_identical(names(fits), format(sort(unique(rows$day))))
}

test_refusals <- function(table) {
  expect_refusal(slrmle(y ~ scale(x), table), "`scale\\(x\\)`")
  expect_refusal(slrmle(y ~ I(x - mean(x)), table), "`I\\(x - mean\\(x\\)\\)`")
  expect_refusal(slrmle(y ~ x, table, subset = x > median(w)), "median")
  expect_refusal(slrmle(y ~ absent, table), "no column `absent`.*\"side\"")
  expect_refusal(slrmle(y ~ x, table, weights = rows$w), "rows\\$w")
  expect_refusal(slrmle(y ~ x, table, subset = 1:5), "`subset`")
  expect_refusal(slrmle(y ~ g, table), "levels")
  expect_refusal(slrmle(y ~ log(w), table), "infinite|Inf in row")
  expect_refusal(slrmle(I(1 / w) ~ x, table), "infinite|Inf in row")
  expect_refusal(slrmle(y ~ x, table, weights = w - 1), "`weights` is -1")
  expect_refusal(slrmle(y ~ x, table, subset = x > 9), "no complete rows")
  expect_refusal(slrmle(y ~ endless, table), "infinite|Inf in row")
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

# The first thousand rows lie apart, and the rest repeat a few values in order,
# so that every addition of a plain sum rounds the same way.
test_repeated_values <- function(store) {
  counts <- c(500L, 500L, rep(1e5L, 4L))
  data <- data.frame(
    x = rep(c(90.1, 91.3, 0.1, 0.7, 1.3, 2.9), counts),
    y = rep(c(7.7, 3.1, 0.3, 1.1, 0.9, 2.3), counts),
    w = 0.1,
    g = 1:2
  )
  table <- store(data)
  expect_collected_fit(table, alist(y ~ x), 12.5, data)
  expect_collected_fit(table, alist(y ~ x, by = "g", weights = w), 12.5, data)
}

test_base_data <- function(store) {
  table <- store(five)
  slope <- function(...) slope_of(slrmle(...))
  expect_equal(
    slope(y ~ ifelse(x > 2, x, 0), table),
    0.4716981,
    tolerance = 1e-7
  )
  first <- head(dplyr::arrange(table, x), 4L)
  expect_identical(nobs(slrmle(y ~ x, first, subset = x > 1)), 3L)
  expect_equal(
    unname(sort(predict(slrmle(y ~ x, five), table))),
    0.6 + 0.8 * 1:5
  )
  sorted <- dplyr::arrange(dplyr::mutate(table, z = -y), z)
  expect_equal(
    unname(predict(slrmle(y ~ x, five), sorted)),
    0.6 + 0.8 * c(4, 5, 2, 3, 1)
  )
  first <- head(dplyr::arrange(dplyr::mutate(table, x = -x), x), 3L)
  expect_equal(slope(y ~ x, first), -1)
  expect_collected_fit(table, alist(y ~ pmin(x, 4, y + 1), weights = pmax(x)))
  means <- slrmle_by(y ~ 1, five, "x")
  expect_equal(unname(sort(predict(means, table))), 1:5)
  expect_refusal(slrmle(y ~ x, dplyr::filter(table, x > 9)), "no complete rows")
  expect_length(slrmle_by(y ~ x, table, "x", subset = x > 9), 0L)
  # The rows that the engine looks at first take no numeric branch.
  late <- data.frame(x = 1:1200, y = sin(1:1200))
  late$side <- rep(c("u", "v", "w"), c(1100L, 60L, 40L))
  table <- store(late)
  fits <- expect_collected_fit(table, alist(y ~ ifelse(x > 1100, x, NA)))
  expect_equal(predict(fits$ours, 1150), predict(fits$theirs, 1150))
  expect_collected_fit(table, alist(y ~ ifelse(x > 1100, x, x > 9)))
  expect_collected_fit(table, alist(y ~ x, weights = 0.5^x))
  expect_collected_fit(table, alist(y ~ I(ifelse(x > 1100, x, NA) > 1150)))
  expect_collected_fit(
    table,
    alist(y ~ relevel(factor(side), "v"), subset = x < 1150)
  )
  expect_collected_fit(table, alist(y ~ factor(side, c("w", "u"))))
  expect_collected_fit(
    table,
    alist(y ~ factor(side, labels = c("a", "b", "b")))
  )
  expect_collected_fit(table, alist(y ~ x, errors = errors_known(x * 100L)))
  expect_refusal(
    slrmle(y ~ x, table, errors = errors_known(1 / (x != 7))),
    "`sd`"
  )
  expect_refusal(
    slrmle(y ~ x, table, errors = errors_known(late$x)),
    "`sd`|late"
  )
  expect_refusal(
    slrmle(y ~ x, table, subset = seq_along(x) < 1150),
    "seq_along"
  )
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  expect_collected_fit(table, alist(y ~ I(x > 1100)))
}

test_spark_types <- function(connection) {
  table <- sql_table(
    connection,
    "SELECT TIMESTAMP_NTZ '2026-01-01 00:00:00' + MAKE_INTERVAL(0, 0, 0, 0, 0, 0, x) AS t,",
    "y, COLLATE(g, 'UTF8_LCASE') AS g FROM VALUES (1, 1, 'a'), (2, 3, 'a'),",
    "(3, 2, 'A'), (4, 5, 'A'), (5, 4, 'A') AS v(x, y, g)"
  )
  expect_equal(predict(slrmle(y ~ t, table), new_year + 6), c("1" = 5.4))
  expect_equal(coef(slrmle_by(y ~ t, table, "g"))[, 2L], c(A = 1, a = 2))
}

for (name in names(engines)) {
  test_that(paste(name, "gives the in-memory answers"), {
    store <- engines[[name]](environment())
    withr::local_options(slrmle.batch_rows = 1024L)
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
    test_base_data(store)
    # Spark takes a second for each query.
    test_generated_models(store, if (name == "Spark") 8L else 40L)
    withr::local_options(slrmle.batch_rows = NULL)
    test_repeated_values(store)
    if (name == "Spark") {
      test_spark_types(dbplyr::remote_con(table))
    }
  })
}
