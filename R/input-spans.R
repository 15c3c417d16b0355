# Reads the `width` and `halflife` of rolling windows. A span is list(months,
# days, seconds): the first two follow the calendar, and the last is fixed.

span_units <- list(
  second = c(0, 0, 1),
  sec = c(0, 0, 1),
  minute = c(0, 0, 60),
  min = c(0, 0, 60),
  hour = c(0, 0, 3600),
  day = c(0, 1, 0),
  week = c(0, 7, 0),
  month = c(1, 0, 0),
  quarter = c(3, 0, 0),
  year = c(12, 0, 0)
)

# Of the Gregorian calendar's mean month, and of a day.
span_seconds <- function(span) {
  (span$months * 30.436875 + span$days) * 86400 + span$seconds
}

is_span <- function(value) is.character(value) || inherits(value, "Period")

is_timed <- function(value) {
  is.character(value) ||
    (is.object(value) && (is_span(value) || has_unit(value)))
}

# Text also gives its `count`, the number that it begins with.
as_span <- function(value, name) {
  span <- if (length(value) != 1L) {
    NULL
  } else if (is.character(value)) {
    text_span(value)
  } else {
    list(
      months = 12 * value@year + value@month,
      days = value@day,
      seconds = 3600 * value@hour + 60 * value@minute + value@.Data
    )
  }
  parts <- c(span$months, span$days, span$seconds, 0, 0)
  is_whole <- parts[1:2] == round(parts[1:2]) & parts[1:2] < c(1e5, 1e7)
  if (!isTRUE(all(parts >= 0, is_whole) && any(parts > 0))) {
    abort_argument(
      name,
      paste(
        "one positive span, such as \"90 mins\", \"2 weeks\" or \"3 months\",",
        "with whole days and months"
      ),
      value
    )
  }
  span
}

text_span <- function(text) {
  pattern <- "^ *([0-9]+[.]?[0-9]*)? *([a-z]+?)s? *$"
  text <- tolower(iconv(text, to = "ASCII", sub = "?"))
  parts <- regmatches(text, regexec(pattern, text, perl = TRUE))[[1L]]
  if (parts[3L] %in% names(span_units)) {
    count <- if (nzchar(parts[2L])) as.double(parts[2L]) else 1
    span <- as.list(count * span_units[[parts[3L]]])
    c(setNames(span, c("months", "days", "seconds")), count = count)
  }
}

# zoo keeps these as years.
counts_months <- function(index) inherits(index, c("yearmon", "yearqtr"))

# An amount of time, or a plain number, in the units of the index. A span is
# taken at its mean length.
in_index_units <- function(value, name, index) {
  if (!is.object(value) && !is.character(value)) {
    return(value)
  }
  if (is_span(value)) {
    span <- as_span(value, name)
    if (counts_months(index) && span$days + span$seconds == 0) {
      return(span$months / 12)
    }
    value <- .difftime(span_seconds(span), "secs")
  }
  value <- as_variable(value, name)
  if (!has_unit(value) || inherits(value, c("Date", "POSIXt"))) {
    return(if (is_integer64(value)) as.double(value) else value)
  }
  if (!has_unit(index)) {
    abort(
      "argument",
      "`{name}` is not a plain number, so it needs an `index` with a unit, ",
      "such as Date, POSIXct or difftime. Give one, or give `{name}` as a ",
      "number."
    )
  }
  as.double(in_units_of(value, index, c(name, "index")))
}

as_width <- function(width, index) {
  width <- in_index_units(width, "width", index)
  if (is.null(index)) {
    check_count(width, "width", least = 2)
  } else if (!is_plain_number(width) || width <= 0) {
    abort_argument("width", "one positive number, difftime or span", width)
  }
  width
}

# A plain number counts in the units that `width` was given in.
as_halflife <- function(halflife, width, index) {
  if (is.null(halflife)) {
    return(Inf)
  }
  unit <- 1
  if (!is_timed(halflife) && is_timed(width)) {
    if (isS4(width)) {
      abort(
        "argument",
        "`width` is a period or duration, so a plain `halflife` has no unit. ",
        "Give it one, as in `halflife = \"10 days\"`."
      )
    }
    unit <- if (is_span(width)) {
      in_index_units(width, "width", index) / as_span(width, "width")$count
    } else {
      in_index_units(`attributes<-`(1, attributes(width)), "width", index)
    }
  }
  value <- in_index_units(halflife, "halflife", index)
  if (!is_plain_number(value) || value <= 0) {
    abort_argument(
      "halflife",
      "one positive number, difftime or span",
      halflife
    )
  }
  value * unit
}

# 0.4 - 0.1 and 0.5 - 0.2 differ as doubles. A row that lies within rounding of
# the window's open end is left out, so that even steps give even windows.
index_rounding <- function(index, width, is_sorted) {
  if (!is.double(index) || is_integer64(index) || length(index) == 0L) {
    return(0)
  }
  ends <- as.double(
    if (is_sorted) index[c(1L, length(index))] else c(min(index), max(index))
  )
  # seq() rounds each step's distance from the start, and then the sum.
  size <- max(abs(ends)) + diff(ends) + width
  if (size < 2^52) min(size * .Machine$double.eps, width / 2) else 0
}

# The open end of each row's window. NULL if all windows are equally long.
calendar_cutoffs <- function(width, index) {
  if (!is_span(width) || counts_months(index)) {
    return(NULL)
  }
  span <- as_span(width, "width")
  is_clock <- inherits(index, "POSIXct")
  if (span$months == 0 && (span$days == 0 || !is_clock)) {
    return(NULL)
  }
  if (!is_clock && !inherits(index, "Date")) {
    abort(
      "argument",
      "Months differ in length, so this `width` needs a Date or POSIXct ",
      "`index`. Give one, or give `width` in days."
    )
  }
  times <- as.double(index)
  lengths <- if (is_clock) {
    zone <- attr(index, "tzone")[1L] %||% ""
    by_steps(times, 900, function(times) seconds_back(times, span, zone)) +
      span$seconds
  } else {
    by_steps(times, 1, function(days) days_back(floor(days), span)) +
      span$seconds / 86400
  }
  if (anyNA(lengths)) {
    abort(
      "index",
      "`index` lies beyond the calendar. Give `width` as a number."
    )
  }
  times - lengths
}

# f(times), for an f that is slow and seldom changes. It is taken as constant on
# a step at both ends of which it agrees.
by_steps <- function(times, step, f) {
  first <- floor(min(times, Inf) / step)
  count <- floor(max(times, -Inf) / step) - first + 1
  if (length(times) == 0L || !isTRUE(2 * count <= length(times))) {
    return(f(times))
  }
  starts <- (first + seq_len(count) - 1) * step
  table <- f(starts)
  table[table != f(starts + step * (1 - 1e-6))] <- NA
  values <- table[times / step - (first - 1)]
  if (anyNA(values)) {
    values[is.na(values)] <- f(times[is.na(values)])
  }
  values
}

# How many days the span covers before each day. A month that lacks the day's
# number ends the count at its last day.
days_back <- function(days, span) {
  date <- as.POSIXlt(.Date(days))
  day <- date$mday
  date$mday <- rep(1L, length(days))
  first_of <- function(months) {
    date$mon <- date$mon - as.integer(months)
    as.double(as.Date(date))
  }
  earlier <- pmin(first_of(span$months) + day, first_of(span$months - 1)) - 1
  days - earlier + span$days
}

# A clock time that occurred twice means the first, and one that was skipped is
# read on the clock as it stood before.
seconds_back <- function(times, span, zone) {
  offset_at <- function(times) {
    by_steps(times, 86400, function(times) zone_offsets(floor(times), zone))
  }
  now <- floor(times) + offset_at(times)
  days <- by_steps(now / 86400, 1, function(days) days_back(floor(days), span))
  then <- now - 86400 * days
  offsets <- offset_at(then - 86400)
  after <- offset_at(then + 86400)
  at <- which(offsets != after)
  is_after <- offset_at(then[at] - offsets[at]) != offsets[at] &
    offset_at(then[at] - after[at]) == after[at]
  offsets[at[is_after]] <- after[at[is_after]]
  floor(times) - (then - offsets)
}

# How many seconds the zone's clocks are ahead of UTC.
zone_offsets <- function(times, zone) {
  clock <- as.POSIXlt(.POSIXct(times, zone))
  seconds <- clock$hour * 3600 + clock$min * 60 + clock$sec
  as.double(as.Date(clock)) * 86400 + seconds - times
}
