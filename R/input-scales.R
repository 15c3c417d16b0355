# Values that must share a scale are converted to one unit, or refused.

scale_text <- function(values) {
  if (inherits(values, c("difftime", "units"))) {
    paste("in", as.character(units(values)))
  } else {
    class(values)[1L]
  }
}

has_unit <- function(values) {
  inherits(values, "units") || !is.null(time_unit(values))
}

# An amount in the unit of `reference`. Plain numbers are taken to be in it
# already. `names` are those of the two.
in_units_of <- function(values, reference, names) {
  if (!has_unit(values) || !has_unit(reference)) {
    return(values)
  }
  from <- time_unit(values)
  to <- time_unit(reference)
  is_instant <- inherits(values, c("Date", "POSIXt"))
  converted <- if (identical(from, to) && !is.null(to)) {
    values
  } else if (is.null(from) && is.null(to)) {
    need_package("units", paste0("The column `", names[1L], "`"))
    tryCatch(`units<-`(values, units(reference)), error = function(error) NULL)
  } else if (!is.null(from) && !is.null(to) && !is_instant) {
    `units<-`(.difftime(as.double(values), from), to)
  }
  if (is.null(converted)) {
    abort(
      "type",
      "`{names[1L]}` is {scale_text(values)} and `{names[2L]}` is ",
      "{scale_text(reference)}. Convert them to one unit."
    )
  }
  converted
}

# Puts new values on the scale that the fit was made on, or refuses.
conform <- function(values, prototype, name) {
  values <- as_variable(values, name)
  check_readable(values, name)
  if (inherits(values, "Duration") && inherits(prototype, "difftime")) {
    values <- .difftime(as.double(values), "secs")
  }
  if (
    !is.null(attr(prototype, "counts_in")) &&
      kind_of(values) %in% c("numeric", "difftime")
  ) {
    need_package("lubridate", paste0("The column `", name, "`"))
    seconds <- in_units_of(
      values,
      lubridate::dseconds(),
      c(name, paste(name, "in the fit"))
    )
    return(lubridate::dseconds(as.double(seconds)))
  }
  is_blank <- is.logical(values) && all(is.na(values))
  if (kind_of(values) != kind_of(prototype) && !is_blank) {
    abort(
      "type",
      "`{name}` was {kind_of(prototype)} in the fit, but is {kind_of(values)} ",
      "here. Convert it to {kind_of(prototype)}."
    )
  }
  if (inherits(values, "POSIXct")) {
    attr(values, "tzone") <- attr(prototype, "tzone")
  } else if (nlevels(prototype) > 0L) {
    check_levels(values, levels(prototype), name)
    values <- factor(values, levels(prototype), ordered = is.ordered(prototype))
  } else if (is.character(prototype)) {
    values <- as.character(values)
  }
  in_units_of(values, prototype, c(name, paste(name, "in the fit")))
}

check_levels <- function(values, levels, name) {
  unseen <- setdiff(as.character(unique(values)), c(levels, NA))
  if (length(unseen)) {
    abort(
      "newdata",
      "`{name}` has the new level {quoted(unseen)}. The fit knows only ",
      "{quoted(levels)}."
    )
  }
}

is_series <- function(values) inherits(values, c("ts", "zoo"))

times_of <- function(values, name) {
  if (!is.ts(values)) {
    need_package(
      if (inherits(values, "xts")) "xts" else "zoo",
      paste0("The series `", name, "`")
    )
  }
  time(values)
}

# Series would otherwise be paired by position.
check_same_times <- function(series) {
  if (length(series) < 2L) {
    return(invisible())
  }
  names <- argument_names(series)
  times <- Map(times_of, series, names)
  slack <- if (any(vapply(series, is.ts, NA))) getOption("ts.eps") else 0
  first <- as.double(times[[1L]])
  for (i in seq_along(times)[-1L]) {
    own <- as.double(times[[i]])
    if (length(own) != length(first) || any(abs(own - first) > slack)) {
      abort(
        "length",
        "`{names[i]}` and `{names[1L]}` are series of different times. Align ",
        "them with ts.intersect(), or for zoo and xts merge(all = FALSE)."
      )
    }
  }
}

# A model frame writes the argument `weights` as "(weights)".
argument_names <- function(frame) sub("^[(]([a-z_]+)[)]$", "\\1", names(frame))
