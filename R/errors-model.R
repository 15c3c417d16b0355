#' Error models
#'
#' The mean is always one straight line. Each model lifts one assumption about
#' the errors, and is given to a fitter as `errors =`.
#'
#' | when | use | `fit$parameters` |
#' | --- | --- | --- |
#' | all assumptions hold | `errors_normal()`, the default | `sigma2` |
#' | y has error bars | [errors_known()] | none, or `tau2` |
#' | the scatter grows with x | [errors_proportional()] | `sigma2`, `cv` |
#' | neighbouring rows are alike | [errors_ar1()] | `sigma2`, `rho` |
#' | there are outliers | [errors_t()] | `sigma2`, `df` |
#' | some y are only limits | [errors_censored()] | `sigma2` |
#' | x and y have error bars | [errors_xy()] | none |
#' | x and y are both measured with error | [errors_deming()] | `sigma2` |
#'
#' A constructor's columns are evaluated in `data`, as `weights` is, and one
#' value serves for every row. Other variables keep the values they had when the
#' constructor was called. A row where a column is missing is dropped. For a
#' prediction interval the columns are evaluated in `newdata`.
#'
#' @section Estimates and intervals:
#' The estimates are the highest maximum of the likelihood, which may lie on a
#' boundary such as `tau2 = 0`. Where there is none, one fit is an error and one
#' of many has a `status`.
#'
#' Standard errors, tests and intervals are adjusted to keep their level in
#' small samples, so their degrees of freedom can be fractional and can differ
#' between the coefficients. `vcov(fit, type = "mle")` is the plain inverse of
#' the observed information. `vignette("methods")` states each adjustment, and
#' `vignette("error-models")` the coverage that it gives.
#'
#' @section What works:
#' These fits are not of class `"lm"`. They have the methods for estimates,
#' likelihood, tests, predictions, calibration, residuals, simulation and plots,
#' and work with broom, emmeans and `ggplot2::geom_smooth()`. What belongs to
#' least squares, such as R-squared, leverage and sandwich covariances, is an
#' error.
#'
#' * `residuals(fit, "pearson")` divides each residual by its fitted standard
#'   deviation, or for t its scale.
#' * `rstandard(fit)` is independent and standard normal if the model holds. It
#'   makes no allowance for leverage.
#' * `anova(fit)` tests the slope, and `anova(smaller, larger)` nested means or
#'   nested error models. All must be fits by [slrmle()].
#' * `simulate()` refuses the two models with errors in x.
#'
#' Every model serves [slrmle()], [slrmle_by()] and [slrmle_cols()].
#' [errors_known()] without scatter and [errors_deming()] need no second look at
#' the rows, so they also serve [slrmle_roll()], [slrmle_combine()] and lazy
#' tables. Of many fits, only those under [errors_known()] without scatter have
#' `rstandard()`, and `.std.resid` in `augment()`.
#'
#' @return An object of class `"slrmle_errors"`.
#' @examples
#' lake <- data.frame(year = 1875:1972, level = as.numeric(LakeHuron))
#' plain <- slrmle(level ~ year, lake, errors = errors_normal())
#' serial <- update(plain, errors = errors_ar1())
#' anova(plain, serial)
#' confint(serial, c("year", "rho"))
#' @aliases slrmle-errors
#' @export
errors_normal <- function() new_errors("normal", quote(errors_normal()))

# `model` names a family here and in src/r-errors.cpp, and `setting` is its one
# number. `expressions` are evaluated on the rows, with `env` behind them.
new_errors <- function(
  model,
  call,
  expressions = list(),
  env = NULL,
  setting = NA_real_
) {
  for (name in names(expressions)) {
    if (identical(expressions[[name]], quote(expr = ))) {
      abort("argument", "{as.character(call[[1L]])}() needs `{name}`.")
    }
  }
  errors <- list(
    model = model,
    call = call,
    setting = as.double(setting),
    expressions = expressions,
    env = env,
    seen = values_named(expressions, env)
  )
  class(errors) <- "slrmle_errors"
  errors
}

# What the names in `expressions` mean in `env` now. One that cannot be read may
# yet be a column.
values_named <- function(expressions, env) {
  calls <- unlist(lapply(expressions, calls_in), FALSE, FALSE)
  called <- as.character(Filter(is.symbol, lapply(calls, `[[`, 1L)))
  names <- if (length(expressions)) union(symbols_of(expressions), called)
  lapply(setNames(nm = names), function(name) {
    tryCatch(get0(name, env), error = function(error) NULL)
  })
}

# The constructor's environment, with the values it had at the call.
constructor_env <- function(errors) {
  seen <- errors$seen[!vapply(errors$seen, is.null, NA)]
  is_same <- function(name) identical(seen[[name]], get0(name, errors$env))
  changed <- seen[!vapply(names(seen), is_same, NA)]
  if (length(changed)) list2env(changed, parent = errors$env) else errors$env
}

# NULL for the default.
as_errors <- function(errors) {
  if (!is.null(errors) && !inherits(errors, "slrmle_errors")) {
    expected <- "a call such as errors_t() or errors_ar1(): see ?errors_normal"
    abort_argument("errors", expected, errors)
  }
  if (!identical(errors$model, "normal")) unclass(errors)
}

# An error model is a list of functions, as a family is for glm(), and methods
# ask it for all that the estimates alone do not give. errors-normal.R describes
# the entries for the likelihood, and `general_errors` the rest.
error_model <- function(fit) family_of(fit$design$errors)

family_of <- function(errors) {
  if (is.null(errors)) {
    return(normal_errors)
  }
  own <- switch(
    errors$model,
    known = known_errors,
    scatter = c(scatter_errors, known_errors),
    proportional = proportional_errors,
    ar1 = ar1_errors,
    t = t_errors,
    censored = censored_errors,
    xy = xy_errors,
    deming = deming_errors
  )
  # `$` finds the first entry of a name.
  c(own, general_errors, general_likelihood)
}

# What a model has unless it says otherwise. `columns` are those of some rows:
# x, weights, and the constructor's arguments.
general_errors <- list(
  # For each of the constructor's columns, a column_rule().
  rules = list(),
  takes_weights = TRUE,
  needs_rows = TRUE,
  needs_x = function(errors) family_of(errors)$is_joint,
  # Whether the likelihood is of x and y together.
  is_joint = FALSE,
  # The range of each parameter.
  bounds = list(sigma2 = c(0, Inf)),
  # Those for which Inf is a value.
  unbounded = NULL,
  range_of = function(fit, name) error_model(fit)$bounds[[name]],
  # The parameters that are estimated, not given.
  estimated = function(errors) names(family_of(errors)$bounds),
  # If holding a parameter gives the errors `smaller`, list(is_boundary).
  contains = function(fit, smaller) NULL,
  # The number for src/errors-*.cpp, once it is known which columns there are.
  setting = function(errors) errors$setting,
  # The columns that may be NULL.
  optional = NULL,
  # Weights that stand for the constructor's columns, or NULL.
  weights = function(columns) NULL,
  # The columns that src/errors-*.cpp reads, in its order.
  extras = function(columns, rules) lapply(names(rules), \(at) columns[[at]]),
  parameters = function(fit) details_of(fit),
  # The parameters without the bias of maximum likelihood.
  adjusted = function(fit) details_of(fit, "adjusted"),
  # Those under which residuals are standardised and responses simulated.
  working = function(fit) error_model(fit)$parameters(fit),
  # Further results, with a value for every fit.
  statistics = function(fit) list(),
  # Further lines for print(), by heading.
  facts = function(fit, number) NULL,
  # Of y about the line at unit weight, or for t the squared scale.
  variance = function(fit, columns, parameters) parameters$sigma2,
  # The variance of a reading at true x is constant + rate * x^2, given as those
  # two numbers. NULL if x does not determine it.
  reading = function(fit, parameters) c(parameters$sigma2, 0),
  # How much longer than the normal's the errors' quantile is.
  stretch = function(fit, level) 1,
  # What a new row shares with the last row of the fit, or NULL.
  carried = function(fit, columns, dx) NULL,
  # From residuals over their SD to independent standard normal values, and back
  # from fresh random numbers.
  standardise = function(fit, z, columns) z,
  draw = function(fit, columns, count) rnorm(count),
  # The order in which the rows were observed, or NULL for theirs.
  sequence = function(columns) NULL,
  # What a plot adds to each point: SDs `x` and `y`, or the `side` it is beyond.
  marks = function(columns) list(),
  # How far each row's estimated true x lies from the measured one, for each
  # unit of its residual. NULL if x is exact.
  x_shift = function(fit, columns) NULL,
  # list(rows, text) for columns that are valid alone but not together.
  conflict = function(columns) NULL,
  no_maximum = "Check the data for rows that lie exactly on a line."
)

# list(estimates, plain, details): see ErrorFit in src/fit-errors.h.
solution_of <- function(fit) {
  fit$solution %||% cpp_fit_summaries(fit, fit$summary)
}

# One part of the saved Details of src/fit-errors.h, by name.
details_of <- function(fit, part = "parameters", names = NULL) {
  after <- c(parameters = 0L, adjusted = 2L, notes = 4L)[[part]]
  names <- names %||% names(error_model(fit)$bounds)
  details <- solution_of(fit)$details
  values <- lapply(after + seq_along(names), function(row) {
    replace(details[row, ], is.na(details[row, ]), NA)
  })
  setNames(values, names)
}

notes_of <- function(fit, names) details_of(fit, "notes", names)

# The same fit, with the variances of the plain inverse information.
plain_fit <- function(fit) {
  fit$solution <- list(estimates = solution_of(fit)$plain)
  fit
}

# The test that the stated errors account for the residuals.
chi_square_statistics <- function(fit, chi_square) {
  line <- estimates_of(fit, c("n", "rank"))
  df <- line$n - line$rank
  df[df <= 0] <- NA
  list(
    chi_square = chi_square,
    reduced_chi_square = chi_square / df,
    chi_square_p_value = pchisq(chi_square, df, lower.tail = FALSE)
  )
}

chi_square_facts <- function(fit, number, suffix = NULL) {
  found <- lapply(error_model(fit)$statistics(fit), number)
  list(
    "Chi-square" = paste0(
      found$chi_square,
      " on ",
      count_text(estimate_of(fit, "n") - fit$rank),
      " degrees of freedom",
      suffix,
      ", reduced ",
      found$reduced_chi_square,
      ", p-value ",
      found$chi_square_p_value
    )
  )
}
