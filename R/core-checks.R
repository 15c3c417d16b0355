is_plain_number <- function(value) {
  is.numeric(value) && !is.object(value) && length(value) == 1L && !is.na(value)
}

check_flag <- function(value, name) {
  if (!is.logical(value) || length(value) != 1L || is.na(value)) {
    abort_argument(name, "TRUE or FALSE", value)
  }
}

check_level <- function(value, name = "level") {
  if (!is_plain_number(value) || value <= 0 || value >= 1) {
    abort_argument(name, "one number between 0 and 1, such as 0.95", value)
  }
}

check_number <- function(value, name, least = -Inf) {
  if (!is_plain_number(value) || value < least) {
    bound <- if (least > -Inf) paste0(", ", least, " or more")
    abort_argument(name, paste0("one number", bound), value)
  }
}

check_count <- function(value, name, least = 1, most = Inf) {
  is_valid <- is_plain_number(value) &&
    value >= least &&
    value <= most &&
    value == floor(value)
  if (!is_valid) {
    range <- if (most < Inf) {
      paste(" from", least, "to", most)
    } else {
      paste0(", ", least, " or more")
    }
    abort_argument(name, paste0("one whole number", range), value)
  }
}

# One variance or weight for all rows, or one for each.
check_per_row <- function(value, name, size) {
  is_valid <- is.numeric(value) &&
    length(value) %in% c(1L, size) &&
    !any(value < 0, na.rm = TRUE)
  if (!is_valid) {
    expected <- paste0("1 or ", count_text(size), " numbers, none negative")
    abort_argument(name, expected, value)
  }
}

# match.arg() with a message that names the argument, in a tenth of the time.
choose_one <- function(value, choices, name) {
  if (is.null(value) || identical(value, choices)) {
    return(choices[1L])
  }
  at <- if (is.character(value) && length(value) == 1L) pmatch(value, choices)
  if (is.null(at) || is.na(at)) {
    abort_argument(name, paste("one of", quoted(choices, Inf)), value)
  }
  choices[at]
}

# Whether another package's code called the generic whose method runs in
# `frame`. Such code passes arguments that are meant for other kinds of model,
# and counts on lm's methods to ignore them. lapply() and purrr only relay the
# user's call.
is_call_by_package <- function(frame) {
  generic <- get0(".Generic", sys.frame(frame), inherits = FALSE)
  if (is.null(generic) || generic == "slrmle") {
    return(FALSE)
  }
  home <- topenv(parent.frame(3L))
  if (!isNamespace(home) || getNamespaceName(home) %in% c("base", "slrmle")) {
    return(FALSE)
  }
  head <- sys.call(frame - 1L)[[1L]]
  relayed <- names(formals(sys.function(sys.parents()[frame])))
  !is.symbol(head) || !as.character(head) %in% relayed
}

# As `new_data` and `data` are for `newdata`.
is_slip_for <- function(name, known) {
  distance <- min(utils::adist(name, known, ignore.case = TRUE))
  nchar(name) > 3L && (distance <= 2L || any(endsWith(known, name)))
}

# A misspelt argument lands in `...`, where ignoring it gives a wrong answer.
check_no_dots <- function(...) {
  if (...length() == 0L) {
    return(invisible())
  }
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  names <- ...names()
  if (is_call_by_package(sys.parent())) {
    names <- Filter(function(name) is_slip_for(name, known), names)
    if (length(names) == 0L) {
      return(invisible())
    }
  }
  name <- c(names, "")[1L]
  if (is.na(name) || !nzchar(name)) {
    abort("argument", "Too many arguments. Use only ", ticked(known), ".")
  }
  distance <- utils::adist(name, known, ignore.case = TRUE)
  abort(
    "argument",
    "There is no argument `{name}`. ",
    if (min(distance) <= 2L && min(distance) < nchar(name)) {
      paste0("Did you mean `", known[which.min(distance)], "`?")
    } else {
      paste0("The arguments are ", ticked(known), ".")
    }
  )
}
