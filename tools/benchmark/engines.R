source("tests/testthat/helper-engines.R", local = TRUE)
duck <- connect_duckdb()
arrow::set_cpu_count(2L)

# A Parquet file of n rows in 1,000 groups, with a timestamp each second.
parquet_of <- function(n, times = FALSE) {
  file <- tempfile(fileext = ".parquet")
  time <- "TO_TIMESTAMP(1767225600 + i) AS time,"
  DBI::dbExecute(
    duck,
    sprintf(
      "COPY (SELECT CAST(floor(1000 * random()) AS INTEGER) AS g, x, %s
       1 + 2 * x + 2 * random() AS y
     FROM (SELECT i, random() AS x FROM range(%.0f) AS r(i)))
     TO %s",
      if (times) time else "",
      n,
      DBI::dbQuoteString(duck, file)
    )
  )
  file
}

in_duckdb <- function(file) {
  dplyr::tbl(duck, dplyr::sql(paste("FROM", DBI::dbQuoteString(duck, file))))
}

# The six aggregates that hold as much as a summary does.
own_aggregates <- function(file, grouping = "") {
  parts <- c("count", "avgx", "avgy", "sxx", "sxy", "syy")
  DBI::dbGetQuery(
    duck,
    paste(
      "SELECT",
      toString(paste0("regr_", parts, "(y, x)")),
      "FROM",
      DBI::dbQuoteString(duck, file),
      grouping
    )
  )
}

chunked_biglm <- function(file) {
  reader <- arrow::ParquetFileReader$create(file)
  model <- NULL
  for (i in seq_len(reader$num_row_groups)) {
    rows <- as.data.frame(reader$ReadRowGroup(i - 1L, 1:2))
    model <- if (i == 1L) biglm::biglm(y ~ x, rows) else update(model, rows)
  }
  model
}

# What a user would write to pass over the batches and do nothing.
default_read <- function(dataset, ...) {
  reader <- arrow::as_record_batch_reader(dplyr::select(dataset, ...))
  while (!is.null(reader$read_next_batch())) {}
}

# The package's own reader, with no fit.
own_read <- function(dataset, names) {
  slrmle:::read_arrow(dataset, names, function(batch) NULL)
}

bare_fetch <- function(connection) {
  result <- DBI::dbSendQuery(connection, "SELECT x, y FROM rows")
  on.exit(DBI::dbClearResult(result))
  while (!DBI::dbHasCompleted(result)) {
    DBI::dbFetch(result, 2^17)
  }
}

race_head()
file <- parquet_of(5e7)
large <- in_duckdb(file)
dataset <- arrow::open_dataset(file)
work <- "Parquet in DuckDB, 5e7 rows"
race(work, 0.5, slrmle(y ~ x, large), "`regr_*`" = own_aggregates(file))
race(
  paste(work, "in 1,000 groups"),
  0.5,
  slrmle_by(y ~ x, large, "g"),
  "`regr_*`" = own_aggregates(file, "GROUP BY g")
)
race(work, 5, slrmle(y ~ x, large), biglm = chunked_biglm(file))

work <- "Parquet through Arrow, 5e7 rows"
race(
  work,
  1 / 1.5,
  slrmle(y ~ x, dataset),
  "a bare read, Arrow's defaults" = default_read(dataset, x, y)
)
race(
  work,
  1 / 1.5,
  slrmle(y ~ x, dataset),
  "a bare read, slrmle's settings" = own_read(dataset, c("y", "x"))
)
race(
  work,
  NA,
  slrmle(y ~ x, dataset),
  "DuckDB's `regr_*`" = own_aggregates(file)
)
race(
  paste(work, "in 1,000 groups"),
  NA,
  slrmle_by(y ~ x, dataset, "g"),
  "DuckDB's `regr_*`" = own_aggregates(file, "GROUP BY g")
)

sqlite <- connect_sqlite(tempfile())
DBI::dbWriteTable(sqlite, "rows", data.frame(x = runif(5e6), y = runif(5e6)))
stored <- dplyr::tbl(sqlite, "rows")
race(
  "SQLite, 5e6 rows",
  1 / 1.3,
  slrmle(y ~ x, stored),
  "a bare fetch" = bare_fetch(sqlite)
)
DBI::dbDisconnect(sqlite)

for (name in setdiff(names(engines), "Spark")) {
  local({
    small <- engines[[name]](environment())(data.frame(
      x = runif(100L),
      y = runif(100L)
    ))
    one_mean <- function() {
      dplyr::collect(dplyr::summarise(small, mean = mean(x, na.rm = TRUE)))
    }
    work <- paste0(name, ", 100 rows")
    race(work, 1 / 5, slrmle(y ~ x, small), "dplyr's `mean()`" = one_mean())
    race(
      paste0(work, ", a term six deep"),
      1 / 10,
      slrmle(y ~ exp(-(log(x / 10) / 0.5)^2 / 2), small),
      "dplyr's `mean()`" = one_mean()
    )
  })
}

spark <- connect_spark()
timed <- parquet_of(1e7, times = TRUE)
medium <- sparklyr::spark_read_parquet(spark, "medium", timed, memory = FALSE)
work <- "Parquet in Spark, 1e7 rows"
race(
  work,
  4,
  slrmle(y ~ x, medium),
  MLlib = sparklyr::ml_linear_regression(medium, y ~ x)
)
as_seconds <- dplyr::mutate(medium, time = as.numeric(time))
race(
  paste0(work, ", sorted timestamps as x"),
  4,
  slrmle(y ~ time, medium),
  MLlib = sparklyr::ml_linear_regression(as_seconds, y ~ time)
)
sparklyr::spark_disconnect(spark)

# The peak of a new process, in MB, after it has fitted the file.
peak_memory <- function(file, route) {
  callr::r(
    function(file, route) {
      arrow::set_cpu_count(2L)
      table <- if (route == "DuckDB") {
        connection <- DBI::dbConnect(duckdb::duckdb(
          config = list(threads = "2")
        ))
        query <- paste("FROM", DBI::dbQuoteString(connection, file))
        dplyr::tbl(connection, dplyr::sql(query))
      } else {
        arrow::open_dataset(file)
      }
      slowly <- function(x) {
        Sys.sleep(0.005 * (length(x) > 1000L))
        x
      }
      is_slow <- grepl("slow", route)
      formula <- if (is_slow) slowly(y) ~ x else y ~ x
      environment(formula) <- list2env(list(slowly = slowly))
      slrmle::slrmle(formula, table)
      peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
      paste(round(as.numeric(gsub("[^0-9]", "", peak)) / 1024), "MB")
    },
    list(file, route)
  )
}

cat("\n")
table_head("route", "peak memory, 5e7 rows", "5e8 rows")
huge <- parquet_of(5e8)
for (route in c("DuckDB", "Arrow", "Arrow, with a slow term")) {
  table_row(route, peak_memory(file, route), peak_memory(huge, route))
}
unlink(c(huge, file, timed))
DBI::dbDisconnect(duck)
