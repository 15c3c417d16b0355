withr::local_options(slrmle.batch_rows = 4L)

# A reader that gives each data frame as a batch of its own.
reader_of <- function(...) {
  skip_without("arrow")
  batches <- lapply(list(...), arrow::as_record_batch)
  arrow::RecordBatchReader$create(batches = batches)
}

in_sqlite <- function(data, env = parent.frame()) {
  storing_in(connect_sqlite(), env)(data)
}

twelve <- data.frame(
  x = c(1:11, 14),
  y = c(1, 3, 2, 5, 4, 7, 9, 6, 8, 12, 10, 11),
  side = rep(c("right", "left"), c(9L, 3L)),
  g = rep(c(NA, "b", "a"), each = 4L),
  step = rep(1:3, each = 4L)
)

test_that("any row-wise function works", {
  table <- in_sqlite(twelve)
  assign("shift", function(x) x + 3, globalenv())
  withr::defer(rm("shift", envir = globalenv()))
  expect_collected_fit(table, alist(y ~ shift(x), weights = pnorm(x, 5)))
  expect_collected_fit(table, alist(y ~ x, subset = with(list(z = 3), x > z)))
  expect_collected_fit(table, alist(y ~ I(2 * nchar(side) + x)))
  expect_collected_fit(table, alist(y ~ x, subset = startsWith(side, "r")))
  fits <- expect_collected_fit(table, alist(y ~ scale(x, 5, 2)))
  expect_equal(predict(fits$ours, 20), predict(fits$theirs, 20))
})

test_that("levels and keys may first appear in any batch", {
  table <- in_sqlite(twelve)
  models <- list(
    alist(y ~ side),
    alist(y ~ g),
    alist(y ~ x, by = "g"),
    alist(y ~ side, by = "g", subset = g != "b" | x > 5),
    alist(y ~ ifelse(x > 9, "high", "low")),
    alist(y ~ ifelse(x > 6, side, NA)),
    alist(y ~ factor(step), subset = step != 2),
    alist(ifelse(step == 2, NA, y) ~ factor(step)),
    alist(y ~ ifelse(x > 9, x, x > 2)),
    alist(y ~ ifelse(x < 3, x, x > 9))
  )
  for (arguments in models) {
    expect_collected_fit(table, arguments)
  }
  expect_refusal(slrmle(y ~ factor(step), table), "3 levels")
  expect_refusal(slrmle(y ~ side, table, subset = x < 9), "needs two levels")
})

test_that("Parquet files may differ in their factor levels", {
  skip_without("arrow")
  part <- function(rows) {
    parquet_file(transform(twelve[rows, ], side = factor(side)))
  }
  table <- arrow::open_dataset(c(part(1:9), part(10:12)))
  expect_collected_fit(table, alist(y ~ side))
  expect_collected_fit(table, alist(y ~ x, by = "side"))
  expect_refusal(slrmle(y ~ I(x / nlevels(side)), table), "nlevels")
  fits <- expect_collected_fit(table, alist(y ~ as.numeric(side)))
  left <- data.frame(side = "left")
  expect_equal(predict(fits$ours, left), predict(fits$theirs, left))
})

test_that("a term that reads other rows is refused, however the batches fall", {
  table <- in_sqlite(twelve)
  expect_refusal(slrmle(y ~ I(step - mean(step)), table), "mean\\(step\\)")
  expect_refusal(slrmle(y ~ as.numeric(factor(g)), table), "factor\\(g\\)")
  expect_refusal(slrmle(y ~ cut(x, 2), table), "`cut\\(x, 2\\)`")
  expect_refusal(slrmle(y ~ x, table, weights = seq_along(x)), "seq_along")
  expect_refusal(slrmle(y ~ x, table, subset = c(TRUE, FALSE)), "`subset`")
  outside <- 1:4
  expect_refusal(slrmle(y ~ outside, table), "`outside` reads no column")
  times <- in_sqlite(data.frame(t = new_year + 40 * 1:12, y = twelve$y))
  expect_refusal(slrmle(y ~ I(t - new_year), times), "its unit")
  expect_collected_fit(times, alist(y ~ difftime(t, new_year, units = "hours")))
})

test_that("an error names the row, and a warning is given once", {
  table <- in_sqlite(twelve)
  expect_refusal(slrmle(y ~ I(1 / (x - 10)), table), "Inf in row 10")
  expect_refusal(
    slrmle_by(y ~ x, table, "g", weights = 10 - x, subset = x > 2),
    "-1 in row 11"
  )
  expect_length(capture_warnings(slrmle(y ~ sqrt(x - 6), table)), 1L)
})

test_that("many batches and many groups merge", {
  withr::local_seed(1)
  data <- data.frame(
    x = 1e9 + 1:1200,
    y = 1:1200 + rnorm(1200L, sd = 99),
    g = sample(99L, 1200L, TRUE)
  )
  expect_collected_fit(in_sqlite(data), alist(y ~ x, by = "g"))
})

test_that("SQLite's loose types keep their meaning", {
  data <- transform(twelve, day = sprintf("2026-01-%02d", x), flag = x < 5)
  table <- in_sqlite(data)
  expect_collected_fit(
    table,
    alist(y ~ as.Date(day), subset = day > "2026-01-02")
  )
  expect_equal(slope_of(slrmle(y ~ x, table, subset = flag)), 1.1)
  computed <- dplyr::mutate(
    table,
    k = ifelse(x > 9L, "v", ifelse(x > 4L, "u", NA))
  )
  expect_collected_fit(computed, alist(y ~ k))
  expect_collected_fit(computed, alist(y ~ x, by = "k"))
  update <- paste(
    "UPDATE",
    dbplyr::remote_name(table),
    "SET y = 'n/a' WHERE x = 6"
  )
  DBI::dbExecute(dbplyr::remote_con(table), update)
  expect_refusal(slrmle(y ~ x, table), "`y`.*\"n/a\"")
  expect_refusal(slrmle_by(x ~ 1, table, "g", subset = y > 0), "`y`.*\"n/a\"")
})

test_that("a column's type may show only in a later batch", {
  skip_if_not_installed("bit64")
  table <- in_sqlite(transform(twelve, code = x))
  late <- dplyr::mutate(table, flag = ifelse(x > 4, x < 11, NA))
  expect_identical(nobs(slrmle(y ~ x, late, subset = flag)), 6L)
  wide <- function(test) {
    dplyr::mutate(
      table,
      k = dplyr::sql(paste(
        "CAST(x AS INT) * 50000 + 5000000000 * (",
        test,
        ")"
      ))
    )
  }
  expect_collected_fit(wide("x = 1"), alist(y ~ I(k * k)))
  expect_collected_fit(wide("x = 14"), alist(y ~ k))
  expect_collected_fit(wide("x = 14"), alist(y ~ x, by = "k"))
  expect_collected_fit(wide("x = 14"), alist(y ~ I(k * k)))
  expect_no_warning(slrmle(y ~ I(k * k), wide("x = 14")))
  update <- paste(
    "UPDATE",
    dbplyr::remote_name(table),
    "SET code = 'n/a' WHERE step = 2"
  )
  DBI::dbExecute(dbplyr::remote_con(table), update)
  expect_refusal(slrmle(y ~ x, table, subset = code > 2), "`code`")
})

test_that("a reader is read once, also inside a query", {
  both <- rbind(twelve, twelve)
  expect_collected_fit(reader_of(twelve, twelve), alist(y ~ x), data = both)
  expect_collected_fit(
    dplyr::union_all(arrow::arrow_table(twelve), reader_of(twelve)),
    alist(y ~ x, by = "g"),
    data = both
  )
  expect_refusal(slrmle(y ~ x, reader_of(twelve[0L, ])), "only once")
  skip_if_not_installed("bit64")
  sized <- function(k) transform(twelve, k = bit64::as.integer64(k) + step)
  expect_refusal(
    slrmle(y ~ I(k * k), reader_of(sized(5e4), sized(5e9))),
    "its type"
  )
})

test_that("Arrow's queries give the same rows piece by piece", {
  skip_without("arrow")
  table <- arrow::open_dataset(parquet_file(twelve))
  other <- data.frame(step = c(1L, 1L, 3L, 4L), w = 1:4)
  arrow::register_scalar_function(
    "twice",
    function(context, x) 2 * x,
    arrow::float64(),
    arrow::float64(),
    auto_convert = TRUE
  )
  queries <- alist(
    left_join(filter(table, x > 1), other, by = "step"),
    inner_join(rename(table, x = y, y = x), other, by = "step"),
    semi_join(table, other, by = "step"),
    anti_join(table, other, by = "step"),
    right_join(table, other, by = "step"),
    full_join(table, other, by = "step"),
    mutate(left_join(table, other, by = "step"), x = twice(x) + w),
    mutate(group_by(table, step), x = x - mean(x)),
    summarise(group_by(table, step), x = max(x), y = mean(y)),
    union_all(mutate(table, x = x * 2), arrange(table, y)),
    head(mutate(table, x = twice(x)), 9L),
    union(table, table),
    filter(head(arrange(table, y), 7L), x > 1)
  )
  for (query in queries) {
    query <- eval(
      query,
      list(table = table, other = other),
      asNamespace("dplyr")
    )
    fits <- expect_collected_fit(query, alist(y ~ x))
    expect_identical(fits$ours$size, fits$theirs$size)
  }
})

test_that("Arrow reads no further than it is asked", {
  skip_without("arrow")
  batch <- arrow::as_record_batch(twelve)
  given <- 0L
  give <- function() {
    given <<- given + 1L
    if (given <= 50L) batch
  }
  reader <- arrow::as_record_batch_reader(give, schema = batch$schema)
  query <- dplyr::left_join(reader, data.frame(step = 1L, w = -1), by = "step")
  expect_refusal(slrmle(y ~ x, query, weights = w), "`weights` is -1")
  # One piece of a join is eight batches of four rows, or three of these.
  expect_identical(given, 3L)
})

test_that("a scan that is cut short is finished or let go of", {
  skip_without("arrow")
  started <- function() {
    reader <- serial_reader(as_query(arrow::arrow_table(twelve)), 2L)
    reader$read_next_batch()
    reader
  }
  expect_true(end_scan(started(), seconds = 60))
  reader <- started()
  expect_false(end_scan(reader, seconds = 0))
  expect_error(reader$read_next_batch(), "null")
})

test_that("Arrow's columns keep their R attributes", {
  skip_without("arrow", "haven")
  data <- twelve
  data$x <- haven::labelled_spss(data$x, na_values = 14)
  table <- arrow::open_dataset(parquet_file(data))
  expect_identical(nobs(expect_collected_fit(table, alist(y ~ x))$ours), 11L)
})

test_that("progress shows the rows read", {
  expect_match(steps_of(slrmle(y ~ x, in_sqlite(twelve)))[1L], "4 rows read")
})

test_that("a failure or an interrupt leaves no result open", {
  table <- in_sqlite(twelve)
  connection <- dbplyr::remote_con(table)
  interrupt <- function(step) {
    signalCondition(structure(list(), class = c("interrupt", "condition")))
  }
  caught <- tryCatch(
    at_each_step(slrmle(y ~ x, table), interrupt),
    interrupt = identity
  )
  expect_s3_class(caught, "interrupt")
  expect_no_warning(DBI::dbGetQuery(connection, "SELECT 1"))
  expect_refusal(slrmle(y ~ log(x - 1), table), "-Inf in row 1")
  expect_no_warning(DBI::dbRemoveTable(connection, dbplyr::remote_name(table)))
  expect_refusal(slrmle(y ~ x, table), "could not run the query.*no such table")
})

test_that("an interrupt that nobody handles is an error", {
  skip_without("dbplyr", "RSQLite", "callr")
  skip_on_os("windows")
  code <- 'connection <- DBI::dbConnect(RSQLite::SQLite())
    stall <- function(x) {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(5)
      x
    }
    table <- dplyr::copy_to(connection, cars)
    tryCatch(
      slrmle::slrmle(dist ~ stall(speed), table),
      slrmle_error = function(error) cat(conditionMessage(error))
    )'
  script <- withr::local_tempfile(lines = code)
  expect_match(callr::rscript(script, show = FALSE)$stdout, "interrupted")
})

test_that("a pool gets its connection back", {
  skip_without("dbplyr", "RSQLite", "pool")
  pool <- pool::dbPool(RSQLite::SQLite(), dbname = withr::local_tempfile())
  withr::defer(pool::poolClose(pool))
  DBI::dbWriteTable(pool, "twelve", twelve)
  table <- dplyr::tbl(pool, "twelve")
  expect_collected_fit(table, alist(y ~ x))
  expect_refusal(slrmle(y ~ log(x - 1), table), "-Inf")
  expect_equal(pool$counters$taken, 0)
})

test_that("a dtplyr table is fitted", {
  skip_without("dtplyr")
  # data.table's syntax would be switched off inside the package's namespace.
  table <- eval(bquote(dtplyr::lazy_dt(.(twelve))), globalenv())
  table <- dplyr::filter(table, x > 1)
  expect_collected_fit(table, alist(y ~ tanh(x / 9)))
  expect_length(slrmle_by(y ~ x, dplyr::group_by(table, g)), 3L)
})

test_that("a duckplyr frame is summed in DuckDB unless it loads its rows", {
  skip_without("dbplyr", "duckplyr")
  withr::local_envvar(DUCKPLYR_FALLBACK_COLLECT = "0")
  file <- parquet_file(five)
  frame <- duckplyr::read_parquet_duckdb(file, prudence = "stingy")
  expect_equal(slope_of(slrmle(y ~ x, frame)), 0.8)
  expect_length(slrmle_by(y ~ x, frame, "x"), 5L)
  expect_length(
    residuals(slrmle(y ~ x, duckplyr::read_parquet_duckdb(file))),
    5L
  )
})
