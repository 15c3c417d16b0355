# What differs between engines. Each entry builds an expression for a dplyr
# verb. dbplyr passes a function that it does not know, such as NULLIF, to the
# engine as it is.
#
# number     a double literal with all its digits; SQL would read 0.1 as a
#            decimal, and dbplyr writes only 15 digits
# string     a text literal
# integer    a value as a 64-bit integer
# prototype  the table with no rows, as a data frame
# double     a numeric column as a double, so that nothing overflows, divides as
#            an integer or sums in single precision
# seconds    a timestamp column as R counts it; days, a date column
# known      NaN as NULL; DuckDB, PostgreSQL and Spark hold NaN above infinity
# comparable the same for Arrow, which needs it only in a comparison
# count      the number of values that are not NULL
# log, sum   the natural logarithm, and the most accurate sum
# compensated   whether that sum's error is independent of the number of rows
# joins_null    whether a join that matches NULL keys is still a hash join

no_rows <- function(table) fetch(utils::head(table, 0L))

plain_sum <- function(value) call("sum", value, na.rm = TRUE)

sql_cast <- function(value, type) {
  call("CAST", call("%AS%", value, dbplyr::sql(type)))
}

sql_engine <- function(type, ...) {
  double <- function(value) sql_cast(value, type)
  number <- function(value) {
    digits <- sub("Inf", "Infinity", sprintf("%.17g", value))
    dbplyr::sql(sprintf("CAST('%s' AS %s)", digits, type))
  }
  utils::modifyList(
    list(
      number = number,
      integer = function(value) sql_cast(value, "BIGINT"),
      double = double,
      known = function(value) call("NULLIF", value, number(NaN)),
      comparable = identity,
      prototype = no_rows,
      string = identity,
      text = applying("as.character"),
      log = applying("LN"),
      count = applying("COUNT"),
      sum = plain_sum,
      compensated = FALSE,
      joins_null = FALSE
    ),
    list(...)
  )
}

# A column's count of ticks, from the engine's function `name`, in larger units.
counting <- function(name, ticks) {
  function(column) op("/", sql_cast(call(name, column), "DOUBLE"), ticks)
}

duckdb_engine <- function() {
  sql_engine(
    "DOUBLE",
    seconds = counting("EPOCH_US", 1000000L),
    days = counting("EPOCH", 86400L),
    sum = applying("FSUM"),
    compensated = TRUE,
    joins_null = TRUE
  )
}

postgres_engine <- function() {
  seconds <- function(column) {
    epoch <- call("EXTRACT", call("%FROM%", dbplyr::sql("EPOCH"), column))
    sql_cast(epoch, "DOUBLE PRECISION")
  }
  sql_engine(
    "DOUBLE PRECISION",
    seconds = seconds,
    days = function(column) op("/", seconds(column), 86400L)
  )
}

# sparklyr loses the types of an empty result, and quotes text as standard SQL
# does, which Spark reads differently.
spark_engine <- function() {
  prototypes <- list(
    TimestampType = .POSIXct(numeric(), "UTC"),
    DateType = .Date(numeric()),
    BooleanType = logical(),
    StringType = character(),
    LongType = integer()
  )
  prototype_of_field <- function(field) {
    is_number <- grepl(
      "^(Byte|Short|Integer|Float|Double|Decimal)Type",
      field$type
    )
    prototypes[[field$type]] %||% if (is_number) numeric() else raw()
  }
  sql_engine(
    "DOUBLE",
    seconds = counting("UNIX_MICROS", 1000000L),
    days = counting("UNIX_DATE", 1L),
    prototype = function(table) {
      new_data_frame(lapply(sparklyr::sdf_schema(table), prototype_of_field))
    },
    string = function(text) {
      bytes <- paste(charToRaw(enc2utf8(text)), collapse = "")
      sql_cast(call("UNHEX", bytes), "STRING")
    }
  )
}

# SQLite has no NaN and no time types, and any column can hold text. The base of
# its LOG depends on how it was built.
sqlite_engine <- function() {
  real <- function(value) sql_cast(value, "REAL")
  sql_engine(
    "REAL",
    number = function(value) {
      dbplyr::sql(paste0(
        "(",
        sub("Inf", "9e999", sprintf("%.17e", value)),
        ")"
      ))
    },
    log = function(value) op("/", call("LOG", value), quote(LOG(EXP(1L)))),
    prototype = sqlite_prototype,
    seconds = real,
    days = real,
    known = identity,
    joins_null = TRUE,
    untyped = TRUE
  )
}

# A computed column has no declared type, so its first value decides.
sqlite_prototype <- function(table) {
  prototype <- no_rows(table)
  for (name in names(Filter(is.logical, prototype))) {
    column <- as.symbol(name)
    first <- utils::head(
      verb("filter", table, list(is_present(column))),
      1L
    )
    type <- fetch(verb(
      "transmute",
      first,
      list(type = call("TYPEOF", column))
    ))$type
    prototype[[name]] <- switch(
      c(type, "real")[1L],
      text = character(),
      integer = integer(),
      numeric()
    )
  }
  prototype
}

arrow_engine <- function() {
  cast <- function(value, type) call("cast", value, type, safe = FALSE)
  double <- function(value) cast(value, arrow::float64())
  ticks <- function(column, type, count) double(cast(cast(column, type), count))
  list(
    # A bare number would be converted to the type of the other operand.
    number = function(value) arrow::Expression$scalar(as.double(value)),
    integer = function(value) cast(value, arrow::int64()),
    double = double,
    seconds = function(column) {
      call("/", ticks(column, arrow::timestamp("us"), arrow::int64()), 1e6)
    },
    days = function(column) ticks(column, arrow::date32(), arrow::int32()),
    # An empty result has lost its factor levels.
    prototype = function(table) {
      fetch(utils::head(table, 1L))[0L, , drop = FALSE]
    },
    string = identity,
    known = identity,
    comparable = function(value) when(is_present(value), value),
    # Arrow evaluates every branch of a test, and its checked functions stop at
    # the first row outside their domain. The unchecked ones behave as R's do.
    native = c(
      "/" = "arrow_divide",
      "^" = "arrow_power",
      sqrt = "arrow_sqrt",
      sin = "arrow_sin",
      cos = "arrow_cos",
      tan = "arrow_tan",
      floor = "arrow_floor",
      ceiling = "arrow_ceil",
      ln = "arrow_ln",
      exp = "exp"
    ),
    text = applying("as.character"),
    log = applying("arrow_ln"),
    count = function(value) plain_sum(is_present(value)),
    sum = plain_sum,
    compensated = FALSE,
    joins_null = FALSE
  )
}

is_stream <- function(data) {
  inherits(data, "RecordBatchReader") ||
    (inherits(data, "arrow_dplyr_query") && is_stream(data$.data))
}

engine_of <- function(data) {
  need_package("dplyr", "A lazy table")
  if (!inherits(data, "tbl_lazy")) {
    if (is_stream(data)) {
      abort(
        "engine",
        "`data` is a stream, which can be read only once. Open it as ",
        "a dataset, or fit each batch and use slrmle_combine()."
      )
    }
    return(arrow_engine())
  }
  engines <- list(
    duckdb_connection = duckdb_engine,
    SQLiteConnection = sqlite_engine,
    PqConnection = postgres_engine,
    spark_connection = spark_engine
  )
  connection <- dbplyr::remote_con(data)
  at <- which(inherits(connection, names(engines), which = TRUE) > 0L)
  if (length(at) == 0L) {
    abort(
      "engine",
      "`data` is on a connection of class \"",
      class(connection)[1L],
      "\". Only DuckDB, SQLite, PostgreSQL (RPostgres), Spark and Arrow are ",
      "supported. Fetch it in chunks and use slrmle_combine()."
    )
  }
  engines[[at[1L]]]()
}
