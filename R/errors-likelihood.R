# The likelihood of any error model but the default, and intervals from it.

# Rows that another `na.action` removed still leave their gaps.
positions_of_rows <- function(kept) {
  if (length(kept$removed)) {
    seq_len(NROW(kept$frame[[1L]]) + length(kept$removed))[-kept$removed]
  }
}

# The constructor's columns for a fit's own rows.
kept_errors <- function(kept, columns, errors) {
  columns <- error_columns(kept$frame, columns, errors)
  columns$position <- positions_of_rows(kept)
  columns
}

extras_of <- function(kept, columns, errors) {
  family <- family_of(errors)
  family$extras(kept_errors(kept, columns, errors), family$rules)
}

# A function of `held` that gives, at each of its points, the `parameters` at
# the maximum over the rest, and the `loglik`, `score` and `information` there.
likelihood_of <- function(fit) {
  family <- error_model(fit)
  names <- c("intercept", "slope", names(family$bounds))
  columns <- if (family$needs_rows) rows_of(fit)$columns
  extras <- if (family$needs_rows) {
    extras_of(fit$kept, columns, fit$design$errors)
  }
  own <- seq_along(names)
  function(held, restricted = FALSE) {
    if (!is.null(held$level)) {
      rise <- (held$slope %||% 0) * estimate_of(fit, "x_centre")
      held <- c(
        list(intercept = held$level - rise),
        held[-match("level", names(held))]
      )
    }
    points <- matrix(NaN, 4L, max(lengths(held), 1L))
    for (name in names(held)) {
      points[match(name, names), ] <- held[[name]]
    }
    size <- length(columns$y)
    found <- cpp_evaluate_errors(fit, columns, extras, size, points, restricted)
    list(
      parameters = setNames(found[own, 1L], names),
      loglik = found[5L, ],
      score = found[5L + own, 1L],
      information = matrix(found[10:25, 1L], 4L)[own, own]
    )
  }
}

derivatives_at <- function(fit, held, which) {
  found <- likelihood_of(fit)(held)
  if (identical(found$loglik, -Inf)) {
    abort(
      "argument",
      "The likelihood has no derivatives outside the parameter space. Check ",
      "{ticked(names(held))}."
    )
  }
  found[[which]]
}

general_likelihood <- list(
  loglik = function(fit, held) likelihood_of(fit)(held)$loglik,
  score = function(fit, held) derivatives_at(fit, held, "score"),
  information = function(fit, held) derivatives_at(fit, held, "information"),
  gain = function(fit, held) cpp_normal_excess(fit, held),
  likelihood_ratio = function(fit, held) {
    fall <- estimate_of(fit, "loglik") - likelihood_of(fit)(held)$loglik
    pmax(2 * fall, 0)
  },
  # The likelihood ratio at the ends of a profile interval.
  cutoff = function(fit, name, level) qchisq(level, 1),
  limits = function(fit, level, names) {
    ratio_limits(fit, level, names, restricted = TRUE)
  },
  profile_limits = function(fit, level, names = estimated_names(fit)) {
    ratio_limits(fit, level, names, restricted = FALSE)
  },
  restricted_loglik = function(fit) abort_least_squares(fit, "`REML = TRUE`")
)

estimated_names <- function(fit) {
  c(
    c("intercept", "slope")[in_model(fit$design)],
    error_model(fit)$estimated(fit$design$errors)
  )
}

# Where the likelihood, maximised over the other parameters, has fallen by the
# cutoff on each side of its maximum.
ratio_limits <- function(fit, level, names, restricted) {
  family <- error_model(fit)
  likelihood <- likelihood_of(fit)
  top <- likelihood(list(), restricted)
  limits_for <- function(name) {
    cutoff <- family$cutoff(fit, name, level)
    # Near a straight line in the parameter, which suits the root finder.
    excess <- function(value) {
      held <- setNames(list(value), name)
      fall <- top$loglik - likelihood(held, restricted)$loglik
      min(sqrt(max(2 * fall, 0)), 1e6) - sqrt(cutoff)
    }
    best <- top$parameters[[name]]
    bounds <- family$range_of(fit, name)
    if (is.null(bounds)) {
      se <- estimate_of(fit, paste0(name, "_se"))
      steps <- function(side) function(t) best + side * se * t
      return(c(
        first_crossing(excess, steps(-1)),
        first_crossing(excess, steps(1))
      ))
    }
    vapply(1:2, function(end) bounded_limit(excess, best, bounds, end), 0)
  }
  t(vapply(setNames(nm = names), limits_for, c(0, 0)))
}

# The first root of excess(path(t)) for t up to `longest`, given that it is
# negative at 0. Without one, path(Inf). NA if a maximum is lost before
# `far`; beyond that, it is lost to rounding on a likelihood that has levelled
# off.
first_crossing <- function(excess, path, longest = 1e12, step = 2, far = 1e6) {
  along <- function(t) excess(path(t))
  inside <- 0
  before <- along(0)
  while (!is.na(before) && inside < longest) {
    outside <- min(max(step, 2 * inside), longest)
    beyond <- along(outside)
    if (isTRUE(beyond >= 0)) {
      root <- tryCatch(
        uniroot(
          along,
          c(inside, outside),
          f.lower = before,
          f.upper = beyond,
          tol = 1e-10 * outside
        )$root,
        error = function(error) NA_real_,
        warning = function(warning) NA_real_
      )
      return(path(root))
    }
    if (is.na(beyond) && inside >= far) {
      break
    }
    inside <- outside
    before <- beyond
  }
  if (is.na(before)) NA_real_ else path(Inf)
}

# The search is in the log of the distance from each finite bound.
bounded_limit <- function(excess, best, bounds, end) {
  if (is.na(best) || best == bounds[end] || isTRUE(excess(bounds[end]) <= 0)) {
    return(if (is.na(best)) NA_real_ else bounds[end])
  }
  width <- diff(bounds)
  to_line <- if (width < Inf) function(v) qlogis(v / width) else log
  from_line <- if (width < Inf) function(u) width * plogis(u) else exp
  side <- c(-1, 1)[end]
  from <- to_line(best - bounds[1L])
  # An estimate on the other bound has no logarithm: step towards it.
  if (is.infinite(from)) {
    is_inside <- function(u) isTRUE(excess(bounds[1L] + from_line(u)) < 0)
    from <- Find(is_inside, -side * seq(0, 704, 8))
    if (is.null(from)) {
      return(NA_real_)
    }
  }
  first_crossing(
    excess,
    function(t) bounds[1L] + from_line(from + side * t),
    longest = if (width < Inf) max(20 - side * from, 1) else 512,
    step = 0.25,
    far = 16
  )
}
