#' Per-row results of a fit
#'
#' Each of these returns what it returns for [lm()], computed when asked for and
#' in centred coordinates. They need the rows, so they stop on a fit made with
#' `model = FALSE`, by combining, or on a lazy table.
#'
#' @param object,formula An `"slrmle"` fit.
#' @param type A string, as in [residuals.lm()]. `"pearson"` and `"deviance"`
#'   residuals are multiplied by the square roots of the weights.
#' @param data A data frame to build the result from in place of the fit's rows,
#'   or `NULL`.
#' @param full `TRUE` or `FALSE`: whether to include rows of zero weight.
#' @param nsim A whole number: how many responses to simulate.
#' @param seed A number for [set.seed()], which leaves the caller's random
#'   stream as it was, or `NULL` to draw from that stream.
#' @param ... Not used. An argument here is an error, except in `weights()`,
#'   `model.frame()` and `model.matrix()`, to which other packages pass their
#'   own.
#' @return A vector, matrix or data frame with one element or row for each
#'   complete row. `na.exclude` pads it with `NA`.
#' @examples
#' fit <- slrmle(Ozone ~ Temp, airquality, na.action = na.exclude)
#' head(cbind(fitted = fitted(fit), residual = residuals(fit)))
#' head(simulate(fit, 2, seed = 1))
#' @name slrmle-rows
NULL

#' @rdname slrmle-rows
#' @export
fitted.slrmle <- function(object, ...) {
  check_no_dots(...)
  fit <- open_any(object)
  rows <- rows_of(fit)
  padded(row_values(fit, rows, "fitted"), fit, rows)
}

#' @rdname slrmle-rows
#' @export
residuals.slrmle <- function(object, type = "working", ...) {
  check_no_dots(...)
  types <- c("working", "response", "deviance", "pearson", "partial")
  type <- choose_one(type, types, "type")
  fit <- open_any(object)
  if (!is.null(fit$design$errors) && type %in% c("deviance", "partial")) {
    abort_least_squares(fit, paste0("`type = \"", type, "\"`"))
  }
  rows <- rows_of(fit)
  residuals <- if (type == "deviance" || type == "pearson") {
    weighted_residuals(fit, rows)
  } else {
    row_values(fit, rows, "residual")
  }
  residuals <- padded(residuals, fit, rows)
  if (type == "partial") {
    residuals + predict(object, type = "terms")
  } else {
    residuals
  }
}

#' @rdname slrmle-rows
#' @export
weights.slrmle <- function(object, ...) {
  if (is_weighted(.subset2(object, "design"))) {
    fit <- open_any(object)
    rows <- rows_of(fit)
    padded(row_column(rows, "weights"), fit, rows)
  }
}

#' @rdname slrmle-rows
#' @export
case.names.slrmle <- function(object, full = FALSE, ...) {
  check_no_dots(...)
  check_flag(full, "full")
  fit <- open_any(object)
  rows <- rows_of(fit)
  names <- as.character(only_complete(rows$names, rows))
  positive <- if (!full) positive_rows(fit, rows)
  if (is.null(positive)) {
    names(padded(setNames(nm = names), fit, rows))
  } else {
    names[positive]
  }
}

#' @rdname slrmle-rows
#' @export
model.frame.slrmle <- function(formula, data = NULL, ...) {
  fit <- open_any(formula)
  terms <- design_terms(fit$design)
  # lm() and glm() pass this, when aov(fit) and the like have them fit again.
  if ("drop.unused.levels" %in% ...names()) {
    check_near_zero(open_fit(fit))
  }
  if (!is.null(data)) {
    return(model.frame(terms, data, xlev = levels_of(fit$design), ...))
  }
  if (any(c("subset", "na.action") %in% ...names())) {
    return(model.frame(as_lm(fit), ...))
  }
  rows <- rows_of(fit)
  frame <- kept_frame(fit, rows)
  if (!is.null(rows$complete)) {
    frame <- frame[rows$complete, , drop = FALSE]
  }
  at <- fit$design$predictors[1L]
  if (!is.null(fit$design$coding) && nlevels(frame[[at]]) > 2L) {
    frame[[at]] <- droplevels(frame[[at]])
  }
  frame <- frame_for_caller(frame, parent.frame(), fit, rows)
  attr(frame, "terms") <- terms
  attr(frame, "na.action") <- omitted_rows(fit, rows)
  frame
}

#' @rdname slrmle-rows
#' @export
model.matrix.slrmle <- function(object, data = NULL, ...) {
  fit <- open_any(object)
  rows <- if (is.null(data)) {
    rows_of(fit)
  } else {
    newdata_rows(fit$design, as_newdata(data, fit$design), na.omit)
  }
  design_matrix(
    fit$design,
    row_column(rows, "x"),
    only_complete(rows$names, rows)
  )
}

#' @rdname slrmle-rows
#' @export
simulate.slrmle <- function(object, nsim = 1, seed = NULL, ...) {
  check_no_dots(...)
  check_count(nsim, "nsim", most = .Machine$integer.max)
  fit <- open_any(object)
  rows <- rows_of(fit)
  mean <- padded(row_values(fit, rows, "fitted"), fit, rows)
  errors <- error_sampler(fit, rows, length(mean))
  draw <- function(state) {
    force(state)
    # A row of zero weight has no finite variance, and comes out NaN.
    draws <- suppressWarnings(lapply(seq_len(nsim), function(i) {
      unname(mean) + errors()
    }))
    names(draws) <- paste0("sim_", seq_len(nsim))
    structure(new_data_frame(draws, names(mean)), seed = state)
  }
  if (is.null(seed)) {
    if (is.null(globalenv()[[".Random.seed"]])) {
      set.seed(NULL)
    }
    return(draw(globalenv()[[".Random.seed"]]))
  }
  check_count(seed, "seed", -.Machine$integer.max, .Machine$integer.max)
  keeping_seed({
    set.seed(seed)
    draw(structure(seed, kind = as.list(RNGkind())))
  })
}
