test_that("DuckDB fits Parquet and CSV files", {
  connection <- connect_duckdb()
  withr::defer(DBI::dbDisconnect(connection))
  csv <- withr::local_tempfile(fileext = ".csv")
  write.csv(five_seconds, csv, row.names = FALSE)
  for (file in c(csv, parquet_file(five_seconds))) {
    query <- paste("SELECT * FROM", DBI::dbQuoteString(connection, file))
    fit <- slrmle(y ~ x, dplyr::tbl(connection, dplyr::sql(query)))
    expect_equal(predict(fit, new_year + 6), c("1" = 5.4), tolerance = 1e-13)
  }
})

test_that("single precision, decimals and zoned times are summed as doubles", {
  for (connect in c(connect_duckdb, connect_postgres)) {
    connection <- connect()
    table <- dplyr::tbl(
      connection,
      dplyr::sql(paste(
        "SELECT CAST(i + 16000000 AS REAL) AS single, i > 2 AS late,",
        "CAST(j * 0.001 AS DECIMAL(9, 3)) AS money,",
        "CAST(j AS SMALLINT) AS small,",
        "CAST('2026-01-01 01:00:0' || i || '.25+01' AS TIMESTAMPTZ) AS zoned",
        "FROM (VALUES (1, 1), (2, 3), (3, 2), (4, 5), (5, 4)) AS v(i, j)"
      ))
    )
    expect_equal(
      slope_of(slrmle(money ~ single, table)),
      8e-4,
      tolerance = 1e-13
    )
    expect_equal(
      predict(slrmle(small ~ zoned, table), new_year + 6.25),
      c("1" = 5.4)
    )
    expect_equal(
      coef(slrmle(small ~ late, table)),
      c("(Intercept)" = 2, lateTRUE = 5 / 3)
    )
    DBI::dbDisconnect(connection)
  }
})

test_that("text in a numeric column of SQLite is an error", {
  connection <- connect_sqlite()
  table <- storing_in(connection, environment())(five)
  name <- dbplyr::remote_name(table)
  DBI::dbExecute(connection, paste("UPDATE", name, "SET y = 'n/a' WHERE x = 3"))
  expect_refusal(slrmle(y ~ x, table), "`y`.*\"n/a\"")
  expect_refusal(slrmle_by(x ~ 1, table, "x", subset = y > 0), "`y`.*\"n/a\"")
})

test_that("SQLite's computed columns and Arrow's levels keep their meaning", {
  data <- transform(
    five,
    g = factor(c("z", "z", "a", "a", "a"), c("z", "a")),
    flag = x < 5L
  )
  table <- storing_in(connect_sqlite(), environment())(data)
  expect_equal(slope_of(slrmle(y ~ x, table, subset = flag)), 1.1)
  computed <- dplyr::mutate(table, k = ifelse(x > 2L, "v", "u"))
  expect_equal(coef(slrmle(y ~ k, computed)), c("(Intercept)" = 2, kv = 5 / 3))
  skip_without("arrow")
  sorted <- dplyr::arrange(arrow::arrow_table(data), y)
  expect_equal(coef(slrmle(y ~ g, sorted)), coef(slrmle(y ~ g, data)))
  log2 <- function(x) x
  expect_refusal(slrmle(y ~ log2(x), table), "`log2`")
})

test_that("keys that a double would merge are refused", {
  connection <- connect_duckdb()
  withr::defer(DBI::dbDisconnect(connection))
  query <- "SELECT 9007199254740992 + i % 2 AS g, i AS x, i * i AS y
    FROM range(9) t(i)"
  expect_refusal(
    slrmle_by(y ~ x, dplyr::tbl(connection, dplyr::sql(query)), "g"),
    "integer64"
  )
})

test_that("read-only access is enough", {
  data <- data.frame(g = rep(1:2, each = 5L), x = c(1:5, 1e9 + 1:5), y = five$y)
  file <- withr::local_tempfile(fileext = ".duckdb")
  writer <- connect_duckdb(dbdir = file)
  DBI::dbWriteTable(writer, "frozen", data)
  DBI::dbDisconnect(writer)
  writer <- connect_postgres()
  DBI::dbWriteTable(writer, "frozen", data, overwrite = TRUE)
  DBI::dbDisconnect(writer)
  readers <- list(
    connect_duckdb(dbdir = file, read_only = TRUE),
    connect_postgres(options = "-c default_transaction_read_only=on")
  )
  for (reader in readers) {
    fits <- slrmle_by(y ~ x, dplyr::tbl(reader, "frozen"), "g")
    expect_equal(unname(coef(fits)[, 2L]), c(0.8, 0.8))
    DBI::dbDisconnect(reader)
  }
})

# Runs `action` just before each of a fit's queries, and returns the fit.
between_scans <- function(code, action) {
  withr::local_options(slrmle.progress = TRUE)
  withCallingHandlers(code, message = function(message) {
    if (grepl("slrmle: ", conditionMessage(message))) {
      action()
    }
    invokeRestart("muffleMessage")
  })
}

test_that("a table that changes gives the fit of its last state, or an error", {
  connection <- connect_duckdb()
  table <- storing_in(connection, environment())(cbind(five, g = 1L))
  name <- dbplyr::remote_name(table)
  changes <- 0L
  grow <- function() {
    changes <<- changes + 1L
    row <- data.frame(x = 6L + changes, y = changes^2, g = changes %% 2L)
    DBI::dbAppendTable(connection, name, row)
  }
  fit <- between_scans(slrmle(y ~ x, table), grow)
  expect_gte(changes, 2L)
  expect_gte(agreement(fit, slrmle(y ~ x, dplyr::collect(table))), 12)
  fits <- between_scans(slrmle_by(y ~ x, table, "g"), grow)
  expect_gte(agreement(fits, slrmle_by(y ~ x, dplyr::collect(table), "g")), 12)
  flee <- function() {
    DBI::dbExecute(connection, paste("UPDATE", name, "SET y = y + 1e9"))
  }
  expect_refusal(between_scans(slrmle(y ~ x, table), flee), "changing")
})

test_that("a lost connection or table is a clear error", {
  connection <- connect_postgres()
  table <- storing_in(connection, environment())(five)
  other <- connect_postgres()
  withr::defer(DBI::dbDisconnect(other))
  gone <- storing_in(connect_sqlite(), environment())(five)
  DBI::dbRemoveTable(dbplyr::remote_con(gone), dbplyr::remote_name(gone))
  expect_refusal(slrmle(y ~ x, gone), "could not run the query.*no such table")
  pid <- DBI::dbGetQuery(connection, "SELECT pg_backend_pid()")[[1L]]
  hang_up <- function() {
    DBI::dbGetQuery(other, "SELECT pg_terminate_backend($1, 5000)", list(pid))
  }
  expect_refusal(
    between_scans(slrmle(y ~ x, table), hang_up),
    "connection is open"
  )
})

test_that("a stream or an unknown engine is refused", {
  skip_without("arrow", "dbplyr")
  stream <- arrow::as_record_batch_reader(five)
  expect_refusal(slrmle(y ~ x, stream), "only once")
  expect_refusal(slrmle(y ~ x, dplyr::filter(stream, x > 0)), "only once")
  expect_refusal(
    slrmle(y ~ x, dbplyr::tbl_lazy(five, dbplyr::simulate_mysql())),
    "Only DuckDB"
  )
})
