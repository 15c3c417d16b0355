# Every error has the classes "slrmle_error" and "slrmle_error_<kind>", and
# every warning their like. The pieces in `...` are pasted together. A string
# written in the call may hold {code}, which a string that arrives as a value,
# such as a user's, never does.
abort <- function(kind, ...) {
  text <- message_text(list(...), substitute(list(...)), parent.frame())
  class <- paste0("slrmle_error", c(paste0("_", kind), ""))
  stop(errorCondition(text, class = class, call = user_call()))
}

warn <- function(kind, ...) {
  text <- message_text(list(...), substitute(list(...)), parent.frame())
  class <- paste0("slrmle_warning", c(paste0("_", kind), ""))
  warning(warningCondition(text, class = class, call = user_call()))
}

message_text <- function(pieces, written, env) {
  for (i in which(vapply(as.list(written)[-1L], is.character, NA))) {
    pieces[[i]] <- cli::pluralize(pieces[[i]], .envir = env)
  }
  do.call(paste0, pieces, quote = TRUE)
}

# The call by which the user's code entered the package.
user_call <- function() {
  namespace <- topenv()
  parents <- sys.parents()
  frame <- sys.nframe()
  entry <- frame
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), namespace)) {
      entry <- frame
    }
    frame <- min(parents[frame], frame - 1L)
  }
  call <- without_data(sys.call(entry))
  if (is.symbol(call[[1L]])) {
    method <- "[.](summary[.])?(slrmle|slrmle_many|formula|default)$"
    call[[1L]] <- as.symbol(sub(method, "", as.character(call[[1L]])))
  }
  call
}

describe <- function(value) {
  if (is.null(value)) {
    return("NULL")
  }
  if (is.atomic(value) && length(value) == 1L && !is.object(value)) {
    return(strtrim(deparse1(as.vector(value)), 40L))
  }
  paste0("of class \"", class(value)[1L], "\" and length ", length(value))
}

abort_argument <- function(name, expected, value) {
  abort("argument", "`{name}` must be {expected}, but it is {describe(value)}.")
}

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(
      "package",
      "{purpose} needs the package {package}. Run ",
      "install.packages(\"{package}\")."
    )
  }
}

# Gives R's own errors about a formula the user's call and our class.
explaining <- function(code, diagnose = function(error) NULL) {
  withCallingHandlers(code, error = function(error) {
    if (!inherits(error, "slrmle_error")) {
      diagnose(error)
      abort(
        "formula",
        "The model's variables could not be evaluated: ",
        "{conditionMessage(error)}"
      )
    }
  })
}
