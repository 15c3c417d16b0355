# Turns a predictor of two levels into numbers.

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
      "`{name}` has {count_text(length(levels))} levels ({quoted(levels)}), ",
      "but a straight line can compare only two. Use lm() for more, or ",
      "convert it to numbers."
    )
  }
  if (length(levels) < 2L) {
    abort(
      "model",
      "`{name}` needs two levels, but its complete rows have only ",
      "{quoted(levels)}. Declare both with factor(levels = ), or leave it out."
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
