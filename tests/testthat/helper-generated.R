# Draws models and dplyr verbs at random, to compare an engine with memory.

one_of <- function(...) ...elt(sample.int(...length(), 1L))

random_number <- function(depth) {
  if (depth == 0L) {
    return(one_of(quote(a), quote(b), quote(k), quote(edge), quote(a)))
  }
  u <- random_number(depth - 1L)
  v <- one_of(random_number(sample.int(depth, 1L) - 1L), one_of(0, 2, -1.5, 3L))
  unary <- c("abs", "sqrt", "log", "log2", "log10", "log1p", "sign", "-")
  binary <- c("+", "-", "*", "/", "pmin", "pmax")
  one_of(
    call(sample(unary, 1L), u),
    call(sample(c("floor", "ceiling"), 1L), random_number(0L)),
    call(sample(c("sin", "cos", "exp"), 1L), call("pmin", call("abs", u), 9)),
    call(sample(binary, 1L), u, v),
    call(sample(binary, 1L), v, u),
    call("^", u, one_of(0, 2, 3, -1, 0.5, quote(k))),
    call("ifelse", random_condition(depth - 1L), u, one_of(v, NA)),
    call("+", random_condition(depth - 1L), u)
  )
}

random_condition <- function(depth) {
  operator <- sample(c("<", "<=", ">", ">=", "!="), 1L)
  if (depth == 0L) {
    return(one_of(
      call(operator, random_number(0L), one_of(0, 1, quote(b), quote(k))),
      call(operator, quote(day), "2026-01-04"),
      quote(g == "a"),
      quote(g %in% c("A", NA)),
      quote(k %in% c(0, 2, NA))
    ))
  }
  one_of(
    call(operator, random_number(depth), 0.7371),
    call("is.na", random_number(depth)),
    call("!", random_condition(depth - 1L)),
    call(one_of("&", "|"), random_condition(depth - 1L), random_condition(0L))
  )
}

random_verb <- function() {
  one_of(
    quote(table),
    quote(dplyr::filter(table, id > 20L)),
    quote(dplyr::arrange(table, dplyr::desc(id))),
    quote(head(dplyr::arrange(table, id), 150L)),
    quote(dplyr::mutate(table, b = b * 2 + id)),
    quote(dplyr::rename(table, a = b, b = a)),
    quote(dplyr::group_by(table, day)),
    quote(head(
      dplyr::arrange(dplyr::mutate(table, id = -id, a = -a), id),
      150L
    )),
    quote(dplyr::distinct(dplyr::union_all(table, table))),
    quote(dplyr::left_join(
      dplyr::select(table, !y),
      dplyr::filter(dplyr::select(table, id, y), id > 30L),
      by = "id"
    )),
    quote(dplyr::union_all(table, dplyr::filter(table, id < 50L)))
  )
}

random_arguments <- function() {
  finite <- function(term) bquote(pmax(pmin(.(term), 50), -50))
  term <- one_of(
    finite(random_number(sample(3L, 1L))),
    finite(random_number(sample(3L, 1L))),
    random_number(2L),
    random_condition(1L)
  )
  arguments <- list(
    formula = bquote(I(y + .(finite(random_number(1L)))) ~ I(.(term))),
    subset = one_of(NULL, random_condition(sample(0:3, 1L))),
    weights = one_of(NULL, call("abs", finite(random_number(1L)))),
    offset = one_of(NULL, NULL, quote(b)),
    by = one_of(NULL, NULL, "g", c("g", "k"))
  )
  arguments[lengths(arguments) > 0L]
}

generated_rows <- function(size = 240L) {
  gappy <- function(values) replace(values, sample.int(size, 6L), NA)
  data.frame(
    id = seq_len(size),
    y = gappy(rnorm(size)),
    a = gappy(runif(size, -1, 4)),
    b = gappy(rexp(size)),
    k = gappy(sample(-1:3, size, TRUE)),
    edge = sample(c(0, 1, -1, 8, 1000, 0.25, NaN, NA, Inf, -Inf), size, TRUE),
    g = gappy(sample(c("a", "A", "b"), size, TRUE)),
    day = gappy(as.Date("2026-01-01") + sample(7L, size, TRUE))
  )
}

# What a fit says, with each estimate in units of its own standard error where
# that is larger: an estimate that is near 0 by chance has no leading digits.
comparable_numbers <- function(fit) {
  if (inherits(fit, "slrmle_many")) {
    table <- as.data.frame(fit)
    return(list(
      exact = table[c(seq_len(match("n", names(table))), ncol(table))],
      values = c(table$slope, table$sigma2),
      scale = c(table$slope_se, table$sigma2)
    ))
  }
  list(
    exact = list(nobs(fit), fit$size, names(coef(fit))),
    values = unname(c(coef(fit), fit$sigma2)),
    scale = unname(c(sqrt(diag(vcov(fit))), fit$sigma2))
  )
}

test_generated_models <- function(store, count, seed = 1L) {
  withr::local_seed(seed)
  withr::local_options(slrmle.batch_rows = 64L)
  whole <- store(generated_rows())
  fitted <- 0L
  for (i in seq_len(count)) {
    verb <- random_verb()
    arguments <- random_arguments()
    label <- paste(deparse1(verb), deparse1(arguments))
    table <- eval(verb, list(table = whole))
    fit <- function(data) {
      fitter <- if (is.null(arguments$by)) slrmle else slrmle_by
      tryCatch(
        suppressWarnings(comparable_numbers(
          do.call(fitter, c(arguments, data = list(data)))
        )),
        slrmle_error = function(error) list(exact = class(error))
      )
    }
    theirs <- fit(suppressWarnings(dplyr::collect(table)))
    ours <- fit(table)
    testthat::expect_equal(ours$exact, theirs$exact, label = label)
    if (length(theirs$values) && length(ours$values) == length(theirs$values)) {
      fitted <- fitted + 1L
      scale <- pmax(abs(theirs$values), theirs$scale, na.rm = TRUE)
      error <- abs(ours$values - theirs$values) / scale
      testthat::expect_identical(
        is.na(ours$values),
        is.na(theirs$values),
        label = label
      )
      testthat::expect_lt(max(error, 0, na.rm = TRUE), 1e-10, label = label)
    }
  }
  testthat::expect_gt(fitted, count / 2)
}
