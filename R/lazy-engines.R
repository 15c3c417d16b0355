# What differs between the engines that sum rows themselves. Text with braces is
# a template for compose().
#
# double, text  the names of those types
# type_of       a value's type, by name
# numbers       for each type, by a pattern of its name, the number that R reads
# recast        types that the driver cannot fetch, as ones that it can
# exact_text    for each type, the text that R reads, compared byte by byte
# string        quotes a text
# hash          64 bits that stand for some keys, of the type `hash_type`
# lines, field  split a text into rows at ";", and a row into fields at ","
# sum           the most accurate sum
# compensated   whether that sum's error is independent of the number of rows
# fence         keeps a subquery's expressions from being copied into each use
# clock_zone    the zone in which the driver reads the types in `clock_types`
# streams       whether the driver can fetch a result in batches
# fetch         runs a query, and returns its rows

sql_engine <- function(connection, ...) {
  engine <- list(
    double = "DOUBLE",
    text = "TEXT",
    type_of = "TYPEOF({a})",
    string = function(text) as.character(DBI::dbQuoteString(connection, text)),
    hash_type = "BIGINT",
    lines = "UNNEST(STRING_TO_ARRAY({a}, ';'))",
    field = "SPLIT_PART(line, ',', %d)",
    sum = "SUM",
    compensated = FALSE,
    clock_zone = "UTC",
    streams = FALSE,
    fetch = function(query) DBI::dbGetQuery(connection, query)
  )
  engine[...names()] <- list(...)
  engine
}

cast_to_double <- "CAST({a} AS {double})"

duckdb_engine <- function(connection) {
  # The driver reads an infinite time as the largest count of ticks.
  seconds <- function(count, per_second, ticks = per_second) {
    sprintf(
      paste(
        "CASE WHEN ISFINITE({a}) THEN %s({a}) / %s",
        "WHEN {a} > '1970-01-01' THEN %3$s WHEN ISINF({a}) THEN -%3$s END"
      ),
      count,
      sprintf("%.0e", per_second),
      sprintf("%.17e", 2^63 / ticks)
    )
  }
  is_forced <- connection@tz_out_convert == "force"
  sql_engine(
    connection,
    numbers = c(
      "^u?((tiny|small|big|huge)int|integer)$" = cast_to_double,
      "^(float|double|decimal.*)$" = cast_to_double,
      "^date$" = "CAST({a} - DATE '1970-01-01' AS {double})",
      "^timestamp( with time zone)?$" = seconds("EPOCH_US", 1e6),
      "^timestamp_s$" = seconds("EPOCH_US", 1e6, 1),
      "^timestamp_ms$" = seconds("EPOCH_US", 1e6, 1e3),
      "^timestamp_ns$" = seconds("EPOCH_NS", 1e9)
    ),
    exact_text = c("." = "CAST({a} AS {text}) COLLATE \"binary\""),
    hash = function(keys) paste0("HASH(", toString(keys), ")"),
    hash_type = "UBIGINT",
    sum = "FSUM",
    compensated = TRUE,
    clock_zone = if (is_forced) connection@timezone_out else "UTC",
    clock_types = "^timestamp"
  )
}

postgres_engine <- function(connection) {
  sql_engine(
    connection,
    double = "DOUBLE PRECISION",
    type_of = "CAST(PG_TYPEOF({a}) AS {text})",
    numbers = c(
      "^(smallint|integer|bigint|numeric|double precision)$" = cast_to_double,
      # Values reach R as text, in which a single-precision 0.1 is 0.1.
      "^real$" = "CAST(CAST({a} AS {text}) AS {double})",
      "^date$" = "DATE_PART('epoch', {a}) / 86400",
      "^timestamp with(out)? time zone$" = "DATE_PART('epoch', {a})"
    ),
    # A cast would drop the padding of char(n).
    exact_text = c(
      "^(text|character varying)$" = "CAST({a} AS {text}) COLLATE \"C\"",
      "." = "CASE WHEN {a} IS NOT NULL THEN CONCAT({a}) END COLLATE \"C\""
    ),
    hash = function(keys) {
      paste0("HASHTEXTEXTENDED(CAST(ROW(", toString(keys), ") AS TEXT), 0)")
    },
    fence = "OFFSET 0",
    clock_zone = connection@timezone,
    clock_types = "^timestamp without",
    streams = TRUE,
    fetch = function(query) fetch_at_savepoint(connection, query)
  )
}

# A failed query would otherwise spoil the caller's transaction.
fetch_at_savepoint <- function(connection, query) {
  if (RPostgres::postgresIsTransacting(connection)) {
    DBI::dbBegin(connection, name = "slrmle")
    on.exit(DBI::dbRollback(connection, name = "slrmle"))
  }
  DBI::dbGetQuery(connection, query)
}

spark_engine <- function(connection) {
  sql_engine(
    connection,
    text = "STRING",
    numbers = c(
      "^((tiny|small|big)?int|float|double|decimal.*)$" = cast_to_double,
      "^date$" = "CAST(UNIX_DATE({a}) AS {double})",
      "^timestamp$" = "UNIX_MICROS({a}) / 1e6"
    ),
    recast = c(
      "^string collate" = "CAST(CAST({a} AS BINARY) AS {text})",
      "^timestamp_ntz$" = paste(
        "TIMESTAMP_MICROS(TIMESTAMPDIFF(MICROSECOND,",
        "TIMESTAMP_NTZ '1970-01-01 00:00:00', {a}))"
      )
    ),
    exact_text = c("." = "{a}"),
    # sparklyr quotes text as standard SQL does, which Spark reads differently.
    string = function(text) {
      bytes <- paste(charToRaw(enc2utf8(text)), collapse = "")
      paste0("CAST(UNHEX('", bytes, "') AS STRING)")
    },
    # The hash passes over a NULL, wherever it stands.
    hash = function(keys) {
      paste0("XXHASH64(", toString(c(keys, paste(keys, "IS NULL"))), ")")
    },
    lines = "EXPLODE(SPLIT({a}, ';'))",
    field = "SPLIT(line, ',')[%d - 1]",
    fetch = function(query) {
      session <- sparklyr::spark_session(connection)
      sparklyr::sdf_collect(sparklyr::invoke(session, "sql", query))
    }
  )
}

# NULL for a connection whose rows must stream.
engine_of <- function(connection) {
  engines <- list(
    duckdb_connection = duckdb_engine,
    PqConnection = postgres_engine,
    spark_connection = spark_engine
  )
  # Redshift's driver extends PostgreSQL's, but its SQL does not.
  if (!inherits(connection, "RedshiftConnection")) {
    for (class in intersect(names(engines), .class2(connection))) {
      return(engines[[class]](connection))
    }
  }
}

# The entry of `templates` whose name matches `type`, or NULL.
for_type <- function(templates, type) {
  for (pattern in names(templates)) {
    if (grepl(pattern, type)) {
      return(templates[[pattern]])
    }
  }
}
