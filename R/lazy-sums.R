# The route on which an engine sums the rows.

engine_summaries <- function(model, source, progress) {
  # Without rows there are no types, and sparklyr makes up a row of NA.
  if (anyNA(source$type)) {
    read <- function(use) use(vctrs::vec_slice(source$sample, 0L))
    return(stream_summaries(model, read, progress))
  }
  model <- with_checked_subset(model, source$sample)
  source$level <- level_column(model, source$sample)
  formula <- if (is.null(source$level)) model$formula else model$aside
  input <- without_trace(batch_input(model, source$sample, formula, FALSE))
  if (!source$engine$streams) {
    zoned <- Filter(function(name) is_clock_time(name, source), model$columns)
    source$shifts <- sapply(zoned, clock_shifts, source, simplify = FALSE)
  }
  design <- if (is.null(source$level)) {
    engine_design(model, source, input$design)
  }
  source$coding <- design$coding
  pass <- first_pass(input$columns, source$engine)
  result <- settled_sums(model, source, pass, progress)
  check_summed_weights(result$sums)
  keys <- engine_keys(result$found, c(model$by, source$level), source)
  scan <- list(
    summary = result$summary,
    keys = keys[seq_along(model$by)],
    size = sum(result$sums$size),
    design = design
  )
  if (!is.null(source$level)) {
    scan <- with_engine_levels(scan, keys[[length(keys)]], model, source)
  }
  scan$design <- with_whole_columns(scan$design, whole_columns(result$sums))
  scan
}

check_summed_weights <- function(sums) {
  least <- min(sums$least_weight, 1, na.rm = TRUE)
  if (least < 0 || !all(is.finite(sums$weight[sums$n > 0]))) {
    abort_weight(if (least < 0) least else Inf, "a row")
  }
}

whole_columns <- function(sums) {
  is_whole <- function(least, most) any(c(least, most) != 0, na.rm = TRUE)
  c(
    whole_x = is_whole(sums$rest_x_min, sums$rest_x_max),
    whole_y = is_whole(sums$rest_y_min, sums$rest_y_max)
  )
}

with_engine_levels <- function(scan, found, model, source) {
  levels <- vctrs::vec_unique(found)
  examples <- vctrs::vec_slice(source$sample, rep(1L, length(levels)))
  examples[[source$level]] <- levels
  with_coded_levels(scan, vctrs::vec_match(found, levels), examples, model)
}

# The column whose values are the predictor's levels, or NULL if it has none.
level_column <- function(model, sample) {
  input <- without_trace(batch_input(model, sample, model$aside))
  values <- predictor_in(input, model)
  if (!has_levels(values, model)) {
    return(NULL)
  }
  check_few_levels(input, model, sample)
  expr <- model$variables[[model$predictors]]
  is_wrapped <- is.call(expr) &&
    length(expr) == 2L &&
    function_name(expr) %in% c("factor", "as.factor", "ordered", wrappers) &&
    !is_redefined(expr, environment(model$formula))
  column <- model$labelled %||% if (is_wrapped) expr[[2L]] else expr
  if (!is.symbol(column)) {
    abort_translation(expr, "its levels are not those of a column")
  }
  as.character(column)
}

# ifelse() is logical on rows that take no numeric branch, and missing values
# have no levels. If the first rows are such, the design needs one that is not.
engine_design <- function(model, source, design) {
  plan <- new_plan(source$engine)
  nodes <- model_nodes(model, source, plan)$variables
  seems_logical <- vapply(design$variables[seq_along(nodes)], is.logical, NA)
  for (at in model$predictors) {
    is_blank <- length(model$predictors) == 1L && is.null(design$coding)
    if (seems_logical[[at]] && (is_blank || !is.logical(nodes[[at]]$example))) {
      nodes[[at]] <- as_number_node(nodes[[at]], plan)
      is_flag <- compose(
        plan,
        "COALESCE({a} = 0 OR {a} = 1, {a} IS NULL)",
        a = nodes[[at]]
      )
      query <- select_from(
        unname(source$alias),
        with_steps(source$relation, plan),
        paste0(
          "ORDER BY ",
          is_flag$sql,
          ", ",
          nodes[[at]]$sql,
          " IS NULL LIMIT 1"
        )
      )
      telling <- under_own_names(fetch(source, query), source)
      source$sample <- vctrs::vec_rbind(source$sample, telling)
      design <- without_trace(batch_input(
        model,
        source$sample,
        subset = FALSE
      ))$design
    }
  }
  detached_design(design)
}

# The keys as the driver would give them in rows of the table, but with 64-bit
# integers exact.
engine_keys <- function(found, names, source) {
  key_at <- function(at) {
    key <- found[[paste0("key_", at)]]
    if (is.character(key)) {
      return(`attributes<-`(key, attributes(source$sample[[names[at]]])))
    }
    digits <- found[[paste0("digits_", at)]]
    is_large <- is.double(key) &&
      !is.object(key) &&
      any(abs(key) >= 2^53, na.rm = TRUE)
    if (is_large && !is.null(digits)) {
      need_package("bit64", paste0("The key `", names[at], "`"))
      return(bit64::as.integer64(digits))
    }
    if (is_large && !grepl("^(double|float|real)", source$type[[names[at]]])) {
      abort(
        "type",
        "The key `{names[at]}` holds numbers too large for a double. ",
        "Convert it to text, with dplyr::mutate()."
      )
    }
    key
  }
  setNames(lapply(seq_along(names), key_at), names)
}
