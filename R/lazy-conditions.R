# Translates comparisons: see lazy-terms.R.

# R reads text that is compared with a date or a time as one.
read_like <- function(node, other, plan) {
  read <- switch(kind_of(other$example), Date = as.Date, POSIXct = as.POSIXct)
  if (is.null(read) || !is.character(node$constant)) {
    return(node)
  }
  constant_node(explaining(read(node$constant)), plan)
}

sql_comparison <- function(operator, left, right, plan) {
  sides <- list(read_like(left, right, plan), read_like(right, left, plan))
  if (all(vapply(sides, is_text_node, NA))) {
    if (!operator %in% c("=", "<>")) {
      untranslatable("it does not order text as R does")
    }
  } else {
    sides <- on_one_scale(sides, plan)
    is_small <- function(node) {
      !is.null(node$constant) && isTRUE(abs(as.double(node$constant)) < 2^53)
    }
    if (
      needs_rests(sides) && !suppressWarnings(any(vapply(sides, is_small, NA)))
    ) {
      sides <- list(whole_sum(sides, "-", plan), constant_node(0, plan))
    }
    sides <- lapply(sides, without_nan, plan)
  }
  template <- paste("{a}", operator, "{b}")
  sql_condition(plan, template, a = sides[[1L]], b = sides[[2L]])
}

# Unlike SQL's IN, R's %in% is never NA.
membership_node <- function(expr, table, scope) {
  plan <- scope$plan
  if (reads_columns(table, scope)) {
    untranslatable("`%in%` needs constants on its right")
  }
  node <- translate(expr, scope)
  values <- unique(constants_of(table, scope))
  known <- values[!is.na(values)]
  kinds <- sub("logical", "numeric", c(kind_of(node$example), kind_of(values)))
  if (length(known) && kinds[1L] != kinds[2L]) {
    untranslatable("it looks for ", kinds[1L], " among ", kinds[2L])
  }
  # match() tells NaN from NA, which only a bare column still does.
  tells_nan <- anyNA(values) && !node$is_known
  if (tells_nan && !is.symbol(expr)) {
    untranslatable("it cannot tell NA from NaN; use is.na()")
  }
  node <- as_step(node, plan)
  is_nan <- if (is.double(values) && !is.object(values)) {
    is.nan(values)
  } else {
    FALSE
  }
  tests <- c(
    list(constant_node(FALSE, plan)),
    lapply(seq_along(known), function(i) {
      sql_comparison("=", node, constant_node(known[i], plan), plan)
    }),
    if (any(is.na(values) & !is_nan)) {
      list(sql_condition(plan, "{a} IS NULL", a = node))
    },
    if (any(is_nan) && tells_nan) {
      list(sql_condition(plan, "{a} = {nan}", a = node))
    }
  )
  sql_condition(plan, "COALESCE({a}, FALSE)", a = sql_joined(plan, tests, "OR"))
}
