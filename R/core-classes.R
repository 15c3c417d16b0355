# What the class of a column says about its numbers.

holds_numbers <- function(values) {
  is.double(values) ||
    is.logical(values) ||
    (is.integer(values) && !is.factor(values))
}

is_categorical <- function(values) {
  is.factor(values) || is.character(values) || is.logical(values)
}

is_integer64 <- function(values) inherits(values, "integer64")

# Without bit64's methods, even subsetting turns an integer64 into nonsense.
check_readable <- function(values, name) {
  if (inherits(values, "integer64")) {
    need_package("bit64", paste0("The integer64 column `", name, "`"))
  }
}

kind_of <- function(values) {
  if (inherits(values, "POSIXt")) {
    return("POSIXct")
  }
  for (class in c("Date", "difftime")) {
    if (inherits(values, class)) {
      return(class)
    }
  }
  if (is.factor(values) || is.character(values)) {
    return("text or factor")
  }
  if (is.logical(values)) {
    return("logical")
  }
  if (holds_numbers(values)) "numeric" else class(values)[1L]
}

# What a time or a duration counts in, as difftime() names it. Otherwise NULL.
time_unit <- function(values) {
  switch(
    kind_of(values),
    POSIXct = "secs",
    Date = "days",
    difftime = units(values),
    if (inherits(values, c("Duration", "Period"))) {
      "secs"
    } else {
      attr(values, "counts_in")
    }
  )
}

unit_of <- function(prototype) {
  unit <- time_unit(prototype)
  if (!is.null(unit)) sub("secs", "seconds", sub("mins", "minutes", unit))
}

no_numbers <- numeric()

# No values, but the class and the units that give them their meaning.
prototype_of <- function(values) {
  if (inherits(values, c("Date", "POSIXt", "difftime", "units"))) {
    return(unname(values[0L]))
  }
  if (is_integer64(values)) {
    return(structure(numeric(), class = "integer64"))
  }
  if (inherits(values, c("Duration", "Period"))) {
    return(structure(numeric(), counts_in = "secs"))
  }
  if (is.factor(values)) {
    return(factor(ordered = is.ordered(values)))
  }
  vector(if (is.integer(values)) "double" else typeof(values))
}

prototypes_of <- function(variables) {
  if (is.object(variables)) {
    variables <- .subset(variables, seq_along(variables))
  }
  for (i in seq_along(variables)) {
    values <- variables[[i]]
    is_plain <- !is.object(values) && is.numeric(values)
    variables[[i]] <- if (is_plain) no_numbers else prototype_of(values)
  }
  variables
}

# Gives numbers back the class of the column that they came from.
restore <- function(values, prototype) {
  if (inherits(prototype, "POSIXt")) {
    return(.POSIXct(values, attr(prototype, "tzone")))
  }
  if (inherits(prototype, "Date")) {
    return(.Date(values))
  }
  if (inherits(prototype, "difftime")) {
    return(.difftime(values, units(prototype)))
  }
  values
}
