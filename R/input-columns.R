# Checks a model frame's variables, and presents them as the kernel's columns.

holds_numbers <- function(values) {
  is.double(values) ||
    is.logical(values) ||
    (is.integer(values) && !is.factor(values))
}

# Classes whose missing values are stored as NA, which is all the kernel sees.
has_plain_na <- function(values) {
  !is.object(values) ||
    inherits(
      values,
      c(
        "Date",
        "POSIXct",
        "difftime",
        "factor",
        "integer64",
        "ts",
        "units"
      )
    )
}

# A class may declare other values missing, as SPSS files do with 99.
with_plain_na <- function(values) {
  if (has_plain_na(values) || !holds_numbers(values) || !any(is.na(values))) {
    return(values)
  }
  `oldClass<-`(replace(unclass(values), is.na(values), NA), oldClass(values))
}

is_categorical <- function(values) {
  is.factor(values) || is.character(values) || is.logical(values)
}

# Without bit64's methods, even subsetting turns an integer64 into nonsense.
check_readable <- function(values, name) {
  if (inherits(values, "integer64")) {
    need_package("bit64", paste0("The integer64 column `", name, "`"))
  }
}

check_one_column <- function(values, name) {
  if (length(dim(values)) > 1L && prod(dim(values)[-1L]) != 1L) {
    abort(
      "model",
      "`",
      name,
      "` has ",
      prod(dim(values)[-1L]),
      " columns, but a ",
      "straight line has one x and one y. Use slrmle_cols() for one line per ",
      "column, or lm() for multiple regression."
    )
  }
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
      "`",
      name,
      "` holds numbers as text or factor levels, such as ",
      quoted(text, 2L),
      ". Convert it with as.numeric(as.character())."
    )
  }
  abort(
    "text",
    "`",
    name,
    "` must hold numbers, but it holds text that is not a ",
    "number: ",
    quoted(culprits, 3L),
    ". Correct those values, or read the ",
    "file again with its decimal mark, missing-value codes and header row. ",
    "If they are two groups, wrap the predictor in factor()."
  )
}

# Declared levels stand even if one is absent, so that pieces of a data set
# share a coding. Of more than two, only those of complete rows count.
levels_in_use <- function(values, frame) {
  if (is.logical(values)) {
    return(c("FALSE", "TRUE"))
  }
  if (nlevels(values) == 2L) {
    return(levels(values))
  }
  found <- unique(values)
  found <- found[!is.na(found)]
  if (length(found) != 2L) {
    found <- unique(values[!is_incomplete(frame)])
  }
  if (length(found) == 0L) {
    # Any two serve: the fit goes on to report that no row is complete.
    return(c("first", "second"))
  }
  if (length(found) > 2L) as.character(found) else as.character(sort(found))
}

check_two_levels <- function(levels, values, name) {
  decimal_comma <- grepl("^ *[-+]?[0-9.]+,[0-9]+ *$", levels, useBytes = TRUE)
  is_number <- reads_as_number(levels)
  mistyped <- if (length(levels) == 2L) {
    is.character(values) &&
      any((is_number & looks_numeric(levels)) | decimal_comma) &&
      !all(is_number)
  } else {
    any(looks_numeric(levels)) && !(is.factor(values) && all(is_number))
  }
  if (mistyped) {
    abort_text(levels, name)
  }
  if (length(levels) > 2L) {
    abort(
      "model",
      "`",
      name,
      "` has ",
      count_text(length(levels)),
      " levels (",
      quoted(levels),
      "), but a straight line can compare only two. Use lm() ",
      "for more, or convert it to numbers."
    )
  }
  if (length(levels) < 2L) {
    abort(
      "model",
      "`",
      name,
      "` needs two levels, but its complete rows have only ",
      quoted(levels),
      ". Declare both with factor(levels = ), or leave it out."
    )
  }
}

# How a categorical predictor becomes numbers. NULL for a numeric one.
predictor_coding <- function(frame, at) {
  values <- frame[[at]]
  name <- names(frame)[at]
  # A column with no values is read as logical, whatever it should hold.
  is_blank <- is.logical(values) && anyNA(values) && all(is.na(values))
  if (!is_categorical(values) || is_blank) {
    check_numbers(values, name)
    return(NULL)
  }
  check_one_column(values, name)
  levels <- levels_in_use(values, frame)
  if (length(levels) != 2L || is.character(values)) {
    check_two_levels(levels, values, name)
  }
  contrast <- (if (nlevels(values) == 2L) attr(values, "contrasts")) %||%
    getOption("contrasts")[[1L + is.ordered(values)]]
  codes <- if (identical(contrast, "contr.treatment")) {
    matrix(0:1, dimnames = list(NULL, levels[2L]))
  } else {
    pair <- factor(levels, levels, exclude = NULL)
    contrasts(`attr<-`(pair, "contrasts", contrast))
  }
  list(
    levels = levels,
    values = as.double(codes[, 1L]),
    suffix = colnames(codes)[1L] %||% "1",
    contrast = contrast
  )
}

encode <- function(values, coding) {
  if (is.logical(values) && identical(coding$values, c(0, 1))) {
    return(values)
  }
  if (is.factor(values)) {
    return(encode(levels(values), coding)[values])
  }
  coding$values[match(values, coding$levels)]
}

combine_variables <- function(frame, places, operator) {
  if (length(places) == 1L) {
    return(.subset2(frame, places))
  }
  Reduce(operator, lapply(.subset(frame, places), as.double))
}

# The x, y, weights and offset that the C++ core reads.
frame_columns <- function(frame, design) {
  x <- combine_variables(frame, design$predictors, `*`)
  list(
    x = if (is.null(design$coding)) x else encode(x, design$coding),
    y = .subset2(frame, 1L),
    weights = .subset2(frame, "(weights)"),
    offset = if (length(design$offsets)) {
      combine_variables(frame, design$offsets, `+`)
    }
  )
}

is_incomplete <- function(frame) {
  is_missing <- function(values) {
    missing <- is.na(values)
    if (is.matrix(missing)) rowSums(missing) > 0 else as.vector(missing)
  }
  gappy <- Filter(anyNA, frame)
  if (length(gappy) == 0L) {
    return(logical(NROW(frame[[1L]])))
  }
  Reduce(`|`, lapply(gappy, is_missing))
}
