# Each engine is a function of the test's environment that returns another,
# which stores a data frame in the engine and gives it back as a lazy table.
# PostgreSQL and Spark run only where tools/with-servers.sh has set them up.

storing_in <- function(connection, env) {
  force(connection)
  withr::defer(DBI::dbDisconnect(connection), env)
  function(data) {
    name <- basename(tempfile("t"))
    DBI::dbWriteTable(connection, name, data)
    dplyr::tbl(connection, name)
  }
}

skip_without <- function(...) {
  for (package in c("dplyr", ...)) {
    testthat::skip_if_not_installed(package)
  }
}

connect_duckdb <- function(...) {
  skip_without("dbplyr", "duckdb")
  DBI::dbConnect(duckdb::duckdb(config = list(threads = "2"), ...))
}

connect_sqlite <- function(...) {
  skip_without("dbplyr", "RSQLite")
  DBI::dbConnect(RSQLite::SQLite(), ..., extended_types = TRUE)
}

connect_postgres <- function(...) {
  skip_without("dbplyr", "RPostgres")
  port <- Sys.getenv("SLRMLE_POSTGRES_PORT")
  testthat::skip_if(port == "", "No PostgreSQL server was started")
  DBI::dbConnect(
    RPostgres::Postgres(),
    host = "127.0.0.1",
    port = port,
    user = "slrmle",
    dbname = "postgres",
    password = Sys.getenv("SLRMLE_POSTGRES_PASSWORD"),
    ...
  )
}

connect_spark <- function() {
  skip_without("arrow", "sparklyr")
  testthat::skip_if(Sys.getenv("SLRMLE_SPARK") == "", "Spark was not set up")
  config <- sparklyr::spark_config()
  config[c("spark.driver.host", "spark.driver.bindAddress")] <- "127.0.0.1"
  config$spark.sql.shuffle.partitions <- 2L
  config$spark.sql.catalogImplementation <- "in-memory"
  config$spark.sql.warehouse.dir <- tempfile()
  config$spark.sql.session.timeZone <- "UTC"
  config$sparklyr.gateway.address <- "127.0.0.1"
  withr::with_dir(
    tempdir(),
    sparklyr::spark_connect(
      "local-cluster[2,1,1024]",
      Sys.getenv("SPARK_HOME"),
      config = config
    )
  )
}

parquet_file <- function(data) {
  skip_without("arrow")
  file <- tempfile(fileext = ".parquet")
  arrow::write_parquet(data, file)
  file
}

engines <- list(
  DuckDB = function(env) storing_in(connect_duckdb(bigint = "integer64"), env),
  SQLite = function(env) storing_in(connect_sqlite(), env),
  PostgreSQL = function(env) storing_in(connect_postgres(), env),
  Arrow = function(env) {
    skip_without("arrow")
    function(data) arrow::open_dataset(parquet_file(data))
  },
  Spark = function(env) {
    connection <- connect_spark()
    withr::defer(sparklyr::spark_disconnect(connection), env)
    function(data) {
      sparklyr::spark_read_parquet(
        connection,
        basename(tempfile("t")),
        parquet_file(data),
        memory = FALSE
      )
    }
  }
)

# The digits on which two fits, or two sets of them, agree.
agreement <- function(ours, theirs) {
  numbers <- function(fit) {
    if (inherits(fit, "slrmle_many")) {
      return(unlist(as.data.frame(fit)[c(
        "n",
        "slope",
        "sigma2",
        "slope_se",
        "loglik"
      )]))
    }
    c(nobs(fit), coef(fit), fit$sigma2, vcov(fit), logLik(fit))
  }
  a <- unname(numbers(ours))
  b <- unname(numbers(theirs))
  if (!identical(is.na(a), is.na(b))) {
    return(0)
  }
  -log10(max(abs(a / b - 1)[a != b], 1e-17, na.rm = TRUE))
}

# Those that sum rows in the engine and that start quickly.
summing_connections <- list(
  DuckDB = connect_duckdb,
  PostgreSQL = connect_postgres
)

local_connection <- function(connect, ..., env = parent.frame()) {
  connection <- connect(...)
  withr::defer(suppressWarnings(DBI::dbDisconnect(connection)), env)
  connection
}

sql_table <- function(connection, ...) {
  # Connecting is what skips a test when dplyr is absent.
  force(connection)
  dplyr::tbl(connection, dplyr::sql(paste(...)))
}

# `arguments` is a list of unevaluated ones. Returns both fits.
expect_collected_fit <- function(
  table,
  arguments,
  digits = 12,
  data = dplyr::collect(table),
  env = parent.frame()
) {
  force(table)
  fitter <- if (is.null(arguments[["by"]])) slrmle else slrmle_by
  fit <- function(data) {
    arguments$data <- data
    suppressWarnings(do.call(fitter, arguments, envir = env))
  }
  fits <- list(theirs = fit(data), ours = fit(table))
  label <- deparse1(arguments)
  testthat::expect_gte(agreement(fits$ours, fits$theirs), digits, label = label)
  if (is.null(arguments[["by"]])) {
    testthat::expect_named(coef(fits$ours), names(coef(fits$theirs)))
  } else {
    described <- c(eval(arguments[["by"]]), "status")
    testthat::expect_equal(
      as.data.frame(fits$ours)[described],
      as.data.frame(fits$theirs)[described],
      ignore_attr = "tzone",
      label = label
    )
  }
  invisible(fits)
}

# Runs `code`, and action(text) at each step of a fit's progress.
at_each_step <- function(code, action) {
  withr::local_options(slrmle.progress = TRUE)
  withCallingHandlers(code, message = function(message) {
    if (grepl("slrmle: ", conditionMessage(message))) {
      action(conditionMessage(message))
    }
    invokeRestart("muffleMessage")
  })
}

steps_of <- function(code) {
  steps <- character()
  at_each_step(code, function(text) steps <<- c(steps, text))
  steps
}

expect_streams <- function(code, streams = TRUE) {
  testthat::expect_identical(any(grepl("rows read", steps_of(code))), streams)
}
