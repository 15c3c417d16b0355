# Reduces the result of a call to its numbers and words, and judges it.

# Every atomic vector inside `value`, named by its path. Attributes are left
# out: packages keep the model, its class and its call there.
leaves <- function(value) {
  if (inherits(value, c("lm", "slrmle"))) {
    value <- coef(summary(value))
  } else if (inherits(value, "ggplot")) {
    # ggpmisc names the fitter and the fit's class in its columns "fm.*".
    value <- lapply(ggplot2::ggplot_build(value)$data, function(layer) {
      layer[!startsWith(names(layer), "fm.")]
    })
  } else if (inherits(value, "formula")) {
    value <- deparse1(value)
  }
  if (is.list(value)) {
    parts <- lapply(unclass(as.list(value)), leaves)
    return(unlist(parts, recursive = FALSE))
  }
  if (is.character(value) || is.factor(value)) {
    return(text_leaves(as.character(value)))
  }
  if (is.atomic(value) && length(value)) list(as.double(unclass(value)))
}

text_leaves <- function(text) {
  text <- gsub("slrmle", "lm", paste(text, collapse = " "), fixed = TRUE)
  number <- "-?[0-9]+([.][0-9]+)?(e[-+]?[0-9]+)?"
  list(
    words = gsub("[-= ]+", " ", gsub(number, "#", text)),
    numbers = as.double(regmatches(text, gregexpr(number, text))[[1L]])
  )
}

# The coordinates of the points, lines and shapes on the current page.
drawn_leaves <- function() {
  steps <- lapply(grDevices::recordPlot()[[1L]], function(step) {
    as.list(step[[2L]])
  })
  shapes <- c("C_plotXY", "C_abline", "C_segments", "C_polygon", "C_rect")
  is_shape <- function(step) is.list(step[[1L]]) && step[[1L]]$name %in% shapes
  coordinates <- function(step) {
    rapply(step[-1L], identity, c("numeric", "integer"), how = "list")
  }
  leaves(lapply(Filter(is_shape, steps), coordinates))
}

# The leaves of a call's value and of what it draws, or else its error.
outcome_of <- function(call) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  set.seed(1L)
  warnings <- character()
  note <- function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  evaluate <- function() {
    found <- c(value = leaves(eval(call, globalenv())), drawn = drawn_leaves())
    list(leaves = found)
  }
  utils::capture.output(
    outcome <- tryCatch(
      suppressMessages(withCallingHandlers(evaluate(), warning = note)),
      error = function(error) list(error = conditionMessage(error))
    )
  )
  names(outcome$leaves) <- if (length(outcome$leaves)) {
    make.unique(names(outcome$leaves))
  }
  c(outcome, list(warnings = warnings))
}

# Relative, but rounding noise beside a vector's larger values is not a gap.
gaps <- function(ours, theirs) {
  if (
    !is.double(ours) || !is.double(theirs) || length(ours) != length(theirs)
  ) {
    return(if (identical(ours, theirs)) 0 else Inf)
  }
  floor <- 1e-4 * max(abs(theirs[is.finite(theirs)]), 1e-3)
  gap <- abs(ours - theirs) / pmax(abs(theirs), floor)
  gap[which(ours == theirs | is.na(ours) & is.na(theirs))] <- 0
  replace(gap, is.na(gap), Inf)
}

# The gaps of all that can be compared, named by their leaves. `moved` is lm's
# result with x shifted: what a shift changes, such as the intercept, cannot be.
comparable_gaps <- function(ours, theirs, moved, tolerance, may_omit) {
  gaps_in <- function(name) {
    found <- gaps(ours[[name]], theirs[[name]])
    is_compared <- gaps(moved[[name]], theirs[[name]]) < tolerance
    if (length(ours[[name]]) != length(theirs[[name]])) {
      is_compared <- all(is_compared)
    } else if (may_omit) {
      is_compared <- is_compared & !is.na(ours[[name]])
    }
    if (any(is_compared)) max(found[is_compared])
  }
  compared <- union(names(ours), if (!may_omit) names(theirs))
  unlist(sapply(compared, gaps_in, simplify = FALSE))
}

verdict <- function(kind, detail = "") c(kind = kind, detail = detail[[1L]])

# "same", "declines" (stops, warns or leaves parts out, where that is allowed),
# "untried" (lm stops too, or shows nothing), or "stops", "differs" or "warns".
judge <- function(call, scenario, tolerance) {
  run <- function(fitter, origin) {
    set_scene(scenario, fitter, origin)
    outcome_of(call)
  }
  theirs <- run("lm", near_zero)
  if (!length(theirs$leaves)) {
    return(verdict("untried", c(theirs$error, "no result")))
  }
  ours <- run("slrmle", scenario$origin)
  complaints <- c(ours$error, if (!length(theirs$warnings)) ours$warnings)
  if (scenario$may_stop && (length(complaints) || !length(ours$leaves))) {
    return(verdict("declines", c(complaints, "no result")))
  }
  if (!is.null(ours$error)) {
    lm_stops_too <- !is.null(run("lm", scenario$origin)$error)
    return(verdict(if (lm_stops_too) "untried" else "stops", ours$error))
  }
  is_moved <- scenario$origin != near_zero
  moved <- if (is_moved) run("lm", 3 * near_zero) else theirs
  found <- comparable_gaps(
    ours$leaves,
    theirs$leaves,
    moved$leaves,
    tolerance,
    scenario$may_stop
  )
  if (!length(found)) {
    return(verdict("untried", "nothing that a shift of x leaves alone"))
  }
  gap <- found[which.max(found)]
  if (gap > tolerance) {
    return(verdict("differs", paste(names(gap), "by", signif(gap, 2L))))
  }
  if (length(complaints)) verdict("warns", complaints) else verdict("same")
}
