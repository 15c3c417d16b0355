# Evaluates a design's predictor and offset on new rows.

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

# Puts new values on the scale that the fit was made on, or refuses.
conform <- function(values, prototype, name) {
  values <- as_variable(values)
  check_readable(values, name)
  is_blank <- is.logical(values) && all(is.na(values))
  if (kind_of(values) != kind_of(prototype) && !is_blank) {
    abort(
      "type",
      "`",
      name,
      "` was ",
      kind_of(prototype),
      " in the fit, but is ",
      kind_of(values),
      " here. Convert it to ",
      kind_of(prototype),
      "."
    )
  }
  if (inherits(values, "units") && inherits(prototype, "units")) {
    need_package("units", paste0("The column `", name, "`"))
    units(values) <- units(prototype)
  } else if (inherits(values, "difftime")) {
    units(values) <- units(prototype)
  } else if (inherits(values, "POSIXct")) {
    attr(values, "tzone") <- attr(prototype, "tzone")
  } else if (
    inherits(values, "integer64") && !inherits(prototype, "integer64")
  ) {
    values <- as.double(values)
  } else if (nlevels(prototype) > 0L) {
    check_levels(values, levels(prototype), name)
    values <- factor(values, levels(prototype), ordered = is.ordered(prototype))
  } else if (is.character(prototype)) {
    values <- as.character(values)
  }
  values
}

check_replayable <- function(design) {
  if (length(design$unstable)) {
    abort(
      "term",
      "The term ",
      ticked(design$unstable),
      " depends on rows other ",
      "than its own, so new rows cannot reproduce it. Compute it as a column ",
      "before fitting, centre with scale(x), or give a time difference its ",
      "units."
    )
  }
}

check_has_inputs <- function(newdata, design) {
  lacking <- setdiff(names(design$inputs), names(newdata))
  if (length(lacking) == 0L) {
    return(invisible())
  }
  if (
    is.list(design$inputs[[lacking[1L]]]) &&
      kind_of(design$inputs[[lacking[1L]]]) == "list"
  ) {
    abort(
      "newdata",
      "The formula takes its columns from `",
      lacking[1L],
      "`, so ",
      "`newdata` cannot replace them. Fit it as slrmle(y ~ x, data = ",
      lacking[1L],
      ")."
    )
  }
  abort(
    "newdata",
    "`newdata` has no column ",
    ticked(lacking),
    ". Add it, or ",
    "give the column the name that it had in the fit."
  )
}

as_newdata <- function(newdata, design) {
  if (is.matrix(newdata) && !is.null(colnames(newdata))) {
    return(as.data.frame(newdata))
  }
  if (is.list(newdata) && !inherits(newdata, "POSIXlt")) {
    return(newdata)
  }
  is_vector <- (is.atomic(newdata) || is.list(newdata)) && NCOL(newdata) == 1L
  if (!is_vector || length(design$inputs) > 1L) {
    expected <- paste("a data frame with", ticked(names(design$inputs)))
    abort_argument("newdata", expected, newdata)
  }
  columns <- setNames(list(newdata), c(names(design$inputs), "x")[1L])
  new_data_frame(columns, names(newdata) %||% seq_along(newdata))
}

check_levels <- function(values, levels, name) {
  unseen <- setdiff(as.character(unique(values)), c(levels, NA))
  if (length(unseen)) {
    abort(
      "newdata",
      "`",
      name,
      "` has the new level ",
      quoted(unseen),
      ". The ",
      "fit knows only ",
      quoted(levels),
      "."
    )
  }
}

# The model frame of `newdata`, with NULL for what a prediction does not read.
replay_frame <- function(design, newdata) {
  check_has_inputs(newdata, design)
  check_replayable(design)
  names <- names(design$inputs)
  inputs <- Map(conform, .subset(newdata, names), design$inputs, names)
  exprs <- frame_expressions(design, "predvars")
  frame <- vector("list", length(design$variables))
  for (at in c(design$predictors, design$offsets)) {
    name <- names(design$variables)[at]
    values <- explaining(eval(
      exprs[[at]],
      c(inputs, design$constants),
      environment(design$formula)
    ))
    # difftime() picks its units from the values, so a term can change them.
    values <- conform(values, design$variables[[at]], name)
    if (at %in% design$predictors && !is.null(design$coding)) {
      check_levels(values, design$coding$levels, name)
    } else {
      check_numbers(values, name)
    }
    frame[[at]] <- values
  }
  frame
}

# The kernel's columns for new rows, with their names and their numbers in
# `newdata` (NULL if `action` kept them all).
newdata_rows <- function(design, newdata, action = na.pass) {
  frame <- replay_frame(design, newdata)
  present <- !vapply(frame, is.null, NA)
  sizes <- vapply(frame[present], NROW, 0)
  is_table <- is.data.frame(newdata)
  size <- if (is_table) nrow(newdata) else c(sizes, lengths(newdata), 0)[[1L]]
  if (any(sizes != size)) {
    abort("length", "The columns of `newdata` differ in length.")
  }
  names <- row_labels(if (is_table) .row_names_info(newdata, 0L), size)
  kept <- NULL
  action <- as_na_action(action)
  if (!identical(action, na.pass) && any(present)) {
    table <- new_data_frame(c(list(row = seq_len(size)), frame[present]))
    names(table) <- seq_along(table)
    kept <- action(table)[[1L]]
    frame[present] <- lapply(frame[present], take_rows, kept)
    names <- names[kept]
  }
  columns <- frame_columns(frame, design)
  columns["x"] <- list(columns$x %||% numeric(length(names)))
  list(columns = columns, names = names, kept = kept)
}
