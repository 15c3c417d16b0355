# Reads one column. A column with a class means what its own as.double() and
# is.na() say.

# These store those very numbers, so they need not be asked.
stores_numbers <- function(values) {
  !is.object(values) || all(oldClass(values) %in% plain_classes)
}

# fmt: skip
plain_classes <- c(
  "AsIs", "Date", "POSIXct", "POSIXt", "difftime", "factor", "ordered",
  "integer64", "poly", "matrix", "array", "ts", "mts", "units"
)

# The column in a form whose storage the kernel can read.
as_variable <- function(values, name = "x") {
  if (stores_numbers(values)) {
    return(values)
  }
  if (is.data.frame(values)) {
    return(
      if (length(values) == 1L) as_variable(values[[1L]], name) else values
    )
  }
  if (inherits(values, "POSIXlt")) {
    return(as.POSIXct(values))
  }
  if (is_integer64(values)) {
    return(structure(as.vector(unclass(values)), class = "integer64"))
  }
  # A period keeps its minutes and hours apart, and a duration keeps the unit.
  if (inherits(values, "Period")) {
    return(lubridate::as.duration(values))
  }
  if (holds_numbers(values)) with_own_numbers(values, name) else values
}

with_own_numbers <- function(values, name) {
  own <- tryCatch(as.double(values), error = function(error) NULL)
  stored <- as.double(unclass(values))
  if (length(own) != length(stored)) {
    abort_argument(name, "numbers that as.double() can read", values)
  }
  own <- replace(as.vector(own), as.vector(is.na(values)), NA)
  if (any(own != stored, na.rm = TRUE)) {
    return(structure(own, dim = dim(values), dimnames = dimnames(values)))
  }
  # A class may declare values missing, as SPSS files do with 99.
  declared <- is.na(own) & !is.na(stored)
  if (!any(declared)) {
    return(values)
  }
  `oldClass<-`(replace(unclass(values), declared, NA), oldClass(values))
}

check_numbers <- function(values, name) {
  if (is.numeric(values) && is.null(attributes(values))) {
    return(invisible())
  }
  check_one_column(values, name)
  check_holds_numbers(values, name)
}

check_holds_numbers <- function(values, name) {
  if (is.factor(values) || is.character(values)) {
    abort_text(if (is.factor(values)) levels(values) else values, name)
  }
  if (!holds_numbers(values)) {
    abort_argument(name, "a vector of numbers", values)
  }
  check_readable(values, name)
}

check_one_column <- function(values, name) {
  if (length(dim(values)) > 1L && prod(dim(values)[-1L]) != 1L) {
    abort(
      "model",
      "`{name}` has {prod(dim(values)[-1L])} columns, but a straight line has ",
      "one x and one y. Use slrmle_cols() for one line per column, or lm() ",
      "for multiple regression."
    )
  }
}

reads_as_number <- function(text) {
  text <- iconv(text, to = "ASCII", sub = "?")
  !is.na(suppressWarnings(as.numeric(text)))
}

looks_numeric <- function(text) grepl("^[^A-Za-z]*[0-9]", text, useBytes = TRUE)

abort_text <- function(text, name) {
  text <- unique(text[!is.na(text)])
  culprits <- text[!reads_as_number(text)]
  if (length(culprits) == 0L) {
    abort(
      "text",
      "`{name}` holds numbers as text or factor levels, such as ",
      "{quoted(text, 2L)}. Convert it with as.numeric(as.character())."
    )
  }
  date <- "^ *[0-9]{1,4}[-/. ]([0-9]{1,2}|[A-Za-z]+)[-/. ][0-9]{2,4}([ T]|$)"
  if (all(grepl(date, utils::head(culprits, 3L), useBytes = TRUE))) {
    abort(
      "text",
      "`{name}` holds dates as text, such as {quoted(culprits[1L])}. Convert ",
      "it with as.Date() or as.POSIXct()."
    )
  }
  abort(
    "text",
    "`{name}` must hold numbers, but it holds text that is not a number: ",
    "{quoted(culprits, 3L)}. Correct those values, or read the file again ",
    "with its decimal mark, missing-value codes and header row. If they are ",
    "two groups, wrap the predictor in factor()."
  )
}
