source("tests/testthat/helper-engines.R", local = TRUE)
duck <- connect_duckdb()

# A view of n rows in 1,000 groups, in a Parquet file.
parquet_view <- function(name, n) {
  file <- tempfile(fileext = ".parquet")
  quoted <- DBI::dbQuoteString(duck, file)
  DBI::dbExecute(
    duck,
    sprintf(
      "COPY (SELECT CAST(floor(1000 * random()) AS INTEGER) AS g, x,
       1 + 2 * x + 2 * random() AS y
     FROM (SELECT random() AS x FROM range(%.0f)))
     TO %s",
      n,
      quoted
    )
  )
  DBI::dbExecute(duck, paste("CREATE VIEW", name, "AS SELECT * FROM", quoted))
  structure(dplyr::tbl(duck, name), file = file)
}

# The six aggregates that hold as much as a summary does.
own_aggregates <- function(grouping = "") {
  parts <- c("count", "avgx", "avgy", "sxx", "sxy", "syy")
  DBI::dbGetQuery(
    duck,
    paste(
      "SELECT",
      toString(paste0("regr_", parts, "(y, x)")),
      "FROM large",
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

race_head()
large <- parquet_view("large", 5e7)
work <- "Parquet in DuckDB, 5e7 rows"
race(work, 0.5, slrmle(y ~ x, large), "`regr_*`" = own_aggregates())
race(
  paste(work, "in 1,000 groups"),
  0.5,
  slrmle_by(y ~ x, large, "g"),
  "`regr_*`" = own_aggregates("GROUP BY g")
)
race(work, 5, slrmle(y ~ x, large), biglm = chunked_biglm(attr(large, "file")))

spark <- connect_spark()
file <- attr(parquet_view("medium", 1e7), "file")
medium <- sparklyr::spark_read_parquet(spark, "medium", file, memory = FALSE)
race(
  "Parquet in Spark, 1e7 rows",
  3,
  slrmle(y ~ x, medium),
  sparklyr = sparklyr::ml_linear_regression(medium, y ~ x)
)
sparklyr::spark_disconnect(spark)

bytes <- function(table) {
  format(bench::bench_memory(slrmle(y ~ x, table))$mem_alloc)
}
huge <- parquet_view("huge", 5e8)
cat(
  "\nR allocates",
  bytes(large),
  "for 5e7 rows and",
  bytes(huge),
  "for 5e8.\n"
)
unlink(c(attr(huge, "file"), attr(large, "file"), file))
DBI::dbDisconnect(duck)
