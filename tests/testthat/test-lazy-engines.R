test_that("DuckDB fits Parquet and CSV files", {
  connection <- local_connection(connect_duckdb)
  csv <- withr::local_tempfile(fileext = ".csv")
  write.csv(five_seconds, csv, row.names = FALSE)
  for (file in c(csv, parquet_file(five_seconds))) {
    table <- sql_table(connection, "FROM", DBI::dbQuoteString(connection, file))
    fit <- slrmle(y ~ x, table)
    expect_equal(predict(fit, new_year + 6), c("1" = 5.4), tolerance = 1e-13)
  }
})

five_values <- "FROM (VALUES (1, 1), (2, 3), (3, 2), (4, 5), (5, 4)) AS v(i, j)"

for (name in names(summing_connections)) {
  connect <- summing_connections[[name]]

  test_that(paste(name, "reads each type as its driver does"), {
    table <- sql_table(
      local_connection(connect),
      "SELECT CAST(i * 0.1 AS REAL) AS single, i > 2 AS late,",
      "CAST(j * 0.001 AS DECIMAL(9, 3)) AS money, CAST(j AS SMALLINT) AS small,",
      "CAST('2026-01-01 01:00:0' || i || '.25+01' AS TIMESTAMPTZ) AS zoned,",
      "i * 1000000 AS large",
      five_values
    )
    for (formula in c(money ~ single, small ~ zoned, small ~ late)) {
      expect_streams(expect_collected_fit(table, list(formula)), FALSE)
    }
    expect_collected_fit(table, alist(money ~ I(large * 500L)))
  })

  test_that(paste(name, "keeps the rows of infinite dates and times"), {
    table <- sql_table(
      local_connection(connect),
      "SELECT i, j, CAST(t AS DATE) AS day, CAST(t AS TIMESTAMP) AS moment",
      "FROM (SELECT i, j, CASE i WHEN 1 THEN '-infinity' WHEN 5 THEN 'infinity'",
      "ELSE '2026-01-0' || i END AS t",
      five_values,
      ") AS q"
    )
    expect_equal(slope_of(slrmle(j ~ i, table, subset = day > "2026-01-02")), 1)
    early <- slrmle(j ~ i, table, subset = moment < "2026-01-03 18:00")
    expect_equal(slope_of(early), 0.5)
  })

  test_that(paste(name, "gives 64-bit keys exactly"), {
    skip_if_not_installed("bit64")
    table <- sql_table(
      local_connection(connect, bigint = "numeric"),
      "SELECT 9007199254740992 + i % 2 AS g, i, j,",
      "CAST(9007199254740993 AS DECIMAL(30, 0)) AS decimal",
      five_values
    )
    fits <- slrmle_by(j ~ i, table, "g")
    expect_named(fits, c("9007199254740992", "9007199254740993"))
    expect_equal(unname(coef(fits)[, 2L]), c(1, 0.75))
    expect_refusal(slrmle_by(j ~ i, table, "decimal"), "too large for a double")
  })

  test_that(paste(name, "gives R's values at the edges of its arithmetic"), {
    edges <- c(0, -0.5, 1, 8, 2^29, 1000, -3, 1e-200, 1e200, Inf, -Inf, NaN, NA)
    data <- expand.grid(a = edges, b = edges)
    data$id <- seq_len(nrow(data))
    table <- storing_in(connect(), environment())(data)
    terms <- alist(
      a^b,
      a / -b,
      a * a,
      floor(log2(a)) + floor(log10(b)),
      log(a, b),
      log1p(a),
      pmin(a, b),
      a %in% c(NaN, 8)
    )
    for (term in terms) {
      # One row a group shows each value, and whether it is missing or infinite.
      formula <- bquote(I(1e-100 * as.numeric(.(term))) ~ 1)
      fit <- function(data) {
        fits <- suppressWarnings(slrmle_by(eval(formula), data, "id"))
        as.data.frame(fits)[c("intercept", "status")]
      }
      ours <- fit(table)
      theirs <- fit(dplyr::collect(table))
      expect_identical(ours$status, theirs$status, label = deparse(term))
      ratio <- ours$intercept / theirs$intercept
      expect_lt(max(abs(ratio - 1), na.rm = TRUE), 1e-13, label = deparse(term))
    }
  })

  test_that(paste(name, "takes no longer for a deeply nested term"), {
    table <- storing_in(connect(), environment())(five)
    term <- Reduce(
      function(x, i) bquote(sqrt(log(2 + .(x)) / x)),
      1:12,
      quote(x)
    )
    arguments <- list(bquote(y ~ .(term)), subset = bquote(.(term) > 0))
    expect_streams(expect_collected_fit(table, arguments), FALSE)
  })
}

test_that("a query grows linearly with its term", {
  connection <- local_connection(connect_duckdb)
  query <- "SELECT 1.5 AS column_1, 2.5 AS column_2"
  source <- new_source(query, c("y", "x"), engine_of(connection))
  size <- function(depth) {
    term <- Reduce(
      function(x, i) bquote(log(1 / .(x))^0.5),
      seq_len(depth),
      quote(x)
    )
    model <- lazy_model(eval(bquote(y ~ I(.(term)))), c("y", "x"), list(), NULL)
    pass <- first_pass(list(x = 1, y = 1), source$engine)
    nchar(sums_query(model, source, pass)$sql)
  }
  expect_lt(size(20L), 2.1 * size(10L))
})

test_that("DuckDB refuses by name what it cannot compute as R does", {
  data <- cbind(five_seconds, g = letters[1:5])
  table <- storing_in(connect_duckdb(), environment())(data)
  log2 <- function(x) x
  expect_refusal(slrmle(log2(y) ~ x, table), "`log2\\(y\\)`.*mutate")
  expect_refusal(slrmle(y ~ I(x - new_year), table), "no fixed unit")
  expect_refusal(slrmle(y ~ x, table, subset = g > "a"), "order text")
  expect_refusal(slrmle(qnorm(y / 9) ~ x, table), "`qnorm`")
  expect_collected_fit(table, alist(scale(y, 5, 2) ~ x))
})

test_that("PostgreSQL streams what it cannot compute as R does", {
  connection <- connect_postgres()
  data <- data.frame(x = 1:1200, y = sin(1:1200), tiny = c(1e-200, 2, 3))
  table <- storing_in(connection, environment())(data)
  expect_streams(expect_collected_fit(table, alist(y ~ qnorm(x / 2000))))
  expect_streams(expect_collected_fit(table, alist(y ~ I(tiny^2))))
  DBI::dbBegin(connection)
  expect_streams(expect_collected_fit(table, alist(y ~ x, weights = exp(-x))))
  expect_identical(DBI::dbGetQuery(connection, "SELECT 1 AS one")$one, 1L)
  DBI::dbRollback(connection)
})

expect_exact_text <- function(connection, type) {
  force(connection)
  DBI::dbExecute(
    connection,
    paste("CREATE TEMPORARY TABLE words (x int, y int, g", type, ")")
  )
  on.exit(DBI::dbExecute(connection, "DROP TABLE words"))
  DBI::dbExecute(
    connection,
    "INSERT INTO words VALUES
      (1, 1, 'a'), (2, 3, 'a'), (3, 2, 'A'), (4, 5, 'A'), (5, 4, 'A')"
  )
  table <- dplyr::tbl(connection, "words")
  expect_length(expect_collected_fit(table, alist(y ~ x, by = "g"))$ours, 2L)
  expect_collected_fit(table, alist(y ~ g))
  expect_collected_fit(table, alist(y ~ x, subset = g != "a"))
}

test_that("DuckDB's text compares as in R", {
  connection <- local_connection(connect_duckdb)
  expect_exact_text(connection, "VARCHAR COLLATE NOCASE")
  expect_exact_text(connection, "ENUM ('a', 'unused', 'A')")
})

test_that("SQLite's text compares as in R", {
  expect_exact_text(local_connection(connect_sqlite), "TEXT COLLATE NOCASE")
})

test_that("PostgreSQL's text compares as in R", {
  connection <- local_connection(connect_postgres)
  DBI::dbExecute(connection, "SET client_min_messages = error")
  DBI::dbExecute(connection, "CREATE EXTENSION IF NOT EXISTS citext")
  expect_exact_text(connection, "citext")
  expect_exact_text(connection, "char(3)")
})

# Every seven hours across both changes of the clocks.
expect_clock_times <- function(connection) {
  table <- sql_table(
    connection,
    "SELECT TIMESTAMP '2026-03-01 00:00:00' + i * INTERVAL '7 hours' AS t,",
    "SIN(i) + i / 99.0 AS y FROM GENERATE_SERIES(1, 1200) AS v(i)"
  )
  noon <- as.POSIXct("2026-03-03 12:00", tz = "America/New_York")
  fits <- expect_collected_fit(table, alist(y ~ t, subset = t > noon))
  expect_equal(predict(fits$ours, noon), predict(fits$theirs, noon))
}

test_that("DuckDB's times are read in the connection's zone", {
  skip_without("dbplyr", "duckdb")
  for (conversion in c("force", "with")) {
    expect_clock_times(local_connection(
      DBI::dbConnect,
      duckdb::duckdb(),
      timezone_out = "America/New_York",
      tz_out_convert = conversion
    ))
  }
})

test_that("PostgreSQL's times are read in the connection's zone", {
  expect_clock_times(
    local_connection(connect_postgres, timezone = "America/New_York")
  )
})

far_groups <- data.frame(
  g = rep(1:2, each = 5L),
  x = c(1:5, 1e9 + 1:5),
  y = five$y
)

test_that("read-only access to DuckDB is enough", {
  file <- withr::local_tempfile(fileext = ".duckdb")
  writer <- connect_duckdb(dbdir = file)
  DBI::dbWriteTable(writer, "frozen", far_groups)
  DBI::dbDisconnect(writer)
  reader <- local_connection(connect_duckdb, dbdir = file, read_only = TRUE)
  fits <- slrmle_by(y ~ x, dplyr::tbl(reader, "frozen"), "g")
  expect_equal(unname(coef(fits)[, 2L]), c(0.8, 0.8))
})

test_that("read-only access to PostgreSQL is enough", {
  writer <- local_connection(connect_postgres)
  DBI::dbWriteTable(writer, "frozen", far_groups, overwrite = TRUE)
  reader <- local_connection(
    connect_postgres,
    options = "-c default_transaction_read_only=on"
  )
  fits <- slrmle_by(y ~ x, dplyr::tbl(reader, "frozen"), "g")
  expect_equal(unname(coef(fits)[, 2L]), c(0.8, 0.8))
})

test_that("ordinary data takes one pass", {
  withr::local_seed(1)
  data <- data.frame(x = new_year + 1:5000, y = c(NA, rnorm(4999L)), g = 1:4)
  table <- storing_in(connect_duckdb(), environment())(data)
  expect_length(steps_of(slrmle(y ~ x, table)), 2L)
  expect_length(steps_of(slrmle_by(y ~ x, table, "g")), 2L)
})

test_that("a table that changes gives the fit of its last state, or an error", {
  connection <- connect_duckdb()
  table <- storing_in(connection, environment())(cbind(five, g = 1L))
  name <- dbplyr::remote_name(table)
  changes <- 0L
  grow <- function(step) {
    changes <<- changes + 1L
    row <- data.frame(x = 6L + changes, y = changes^2, g = changes %% 2L)
    DBI::dbAppendTable(connection, name, row)
  }
  fit <- at_each_step(slrmle(y ~ x, table), grow)
  expect_gte(changes, 2L)
  expect_gte(agreement(fit, slrmle(y ~ x, dplyr::collect(table))), 12)
  fits <- at_each_step(slrmle_by(y ~ x, table, "g"), grow)
  expect_gte(agreement(fits, slrmle_by(y ~ x, dplyr::collect(table), "g")), 12)
  flee <- function(step) {
    DBI::dbExecute(connection, paste("UPDATE", name, "SET y = y + 1e9"))
  }
  expect_refusal(at_each_step(slrmle(y ~ x, table), flee), "changing")
})

test_that("a lost PostgreSQL connection is a clear error", {
  other <- local_connection(connect_postgres)
  withr::local_options(slrmle.batch_rows = 1000L)
  for (formula in c(y ~ x, y ~ tanh(x))) {
    connection <- local_connection(connect_postgres)
    table <- sql_table(
      connection,
      "SELECT x, x % 7 AS y FROM GENERATE_SERIES(1, 2000000) AS v(x)"
    )
    pid <- DBI::dbGetQuery(connection, "SELECT pg_backend_pid()")[[1L]]
    hang_up <- function(step) {
      if (!grepl("sampling", step)) {
        DBI::dbGetQuery(
          other,
          "SELECT pg_terminate_backend($1, 5000)",
          list(pid)
        )
      }
    }
    expect_refusal(
      at_each_step(slrmle(formula, table), hang_up),
      "connection is open"
    )
  }
})
