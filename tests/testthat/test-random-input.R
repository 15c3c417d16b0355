# Draws a class for each column, an expression for each role and an interface,
# and compares the fit with lm() on the plain numbers.
for (package in c("bit64", "haven", "hms", "lubridate", "units", "zoo")) {
  skip_if_not_installed(package)
}

# These allow any arithmetic.
numeric_classes <- list(
  double = as.double,
  integer = as.integer,
  integer64 = bit64::as.integer64,
  as_is = I,
  matrix = as.matrix,
  ts = ts,
  spss = function(v) {
    haven::labelled_spss(replace(as.double(v), is.na(v), 999), na_values = 999)
  }
)

other_classes <- list(
  date = function(v) .Date(as.double(v)),
  time = function(v) .POSIXct(as.double(v), "UTC"),
  minutes = function(v) as.difftime(as.double(v), units = "mins"),
  hms = function(v) hms::hms(seconds = as.double(v)),
  period = lubridate::seconds_to_period,
  metres = function(v) units::as_units(as.double(v), "m"),
  zoo = zoo::zoo
)

shift <- function(v) v + 0.5
centre <- function(v) v - mean(v, na.rm = TRUE)

forms <- list(
  y = alist(v, sqrt(v), I(v / 2.5), centre(v)),
  x = alist(
    v,
    log(v),
    I(1.5 / v),
    shift(v),
    scale(v),
    scale(v, 5, 2),
    centre(v),
    I(v^2)
  ),
  weights = alist(NULL, v, 1.5 / v, v / max(v, na.rm = TRUE)),
  subset = alist(NULL, v >= 20.5, v > median(v, na.rm = TRUE) / 2),
  offset = alist(NULL, 0.5 * v, centre(v))
)

pick <- function(choices) choices[[sample(length(choices), 1L)]]

draw_case <- function(takes_formula) {
  plain <- data.frame(g = sample(rep(1:2, 20L)))
  case <- list(classed = plain, exprs = list())
  for (role in names(forms)) {
    plain[[role]] <- replace(sample(150L, 40L), sample(40L, 1L), NA)
    is_numeric <- runif(1L) < 0.7 || !role %in% c("x", "y")
    case$classed[[role]] <- pick(
      if (is_numeric) numeric_classes else other_classes
    )(plain[[role]])
    options <- if (!takes_formula) {
      switch(role, x = , y = alist(v), weights = alist(NULL, v), list(NULL))
    } else if (is_numeric) {
      forms[[role]]
    } else {
      alist(v, as.numeric(v))
    }
    case$exprs[role] <- list(do.call(
      substitute,
      list(pick(options), list(v = as.symbol(role)))
    ))
  }
  exprs <- case$exprs
  case$arguments <- c(
    eval(call("~", exprs$y, exprs$x)),
    exprs[c("weights", "subset", "offset")]
  )
  c(case, list(plain = plain))
}

fit_case <- function(fitter, case, data, ...) {
  do.call(fitter, c(case$arguments, list(data = data, ...)))
}

# Each gives a list of fits, of all the rows or of each group's.
interfaces <- list(
  formula = function(case, ...) list(fit_case(slrmle, case, case$classed)),
  by = function(case, ...) {
    as.list(fit_case(slrmle_by, case, case$classed, by = "g"))
  },
  vectors = function(case, x, y, w) list(slrmle(x, y, w)),
  cols = function(case, x, y, w) as.list(slrmle_cols(x, y, w)),
  roll = function(case, x, y, w) {
    list(slrmle_roll(x, y, Inf, weights = w)[[40L]])
  }
)

test_that("any classes, expressions and interface fit the plain numbers", {
  withr::local_seed(1)
  for (i in 1:400) {
    name <- sample(names(interfaces), 1L, prob = c(3, 3, 1, 1, 1))
    case <- draw_case(name %in% c("formula", "by"))
    data <- case$classed
    # A zoo series and a ts have the same times here, 1 to 40.
    fits <- interfaces[[name]](
      case,
      data$x,
      data$y,
      eval(case$exprs$weights, data)
    )
    tables <- if (name == "by") {
      split(case$plain, case$plain$g)
    } else {
      list(case$plain)
    }
    numbers <- function(fit) {
      unname(c(nobs(fit), coef(fit), vcov(fit), logLik(fit)))
    }
    expect_equal(
      unname(lapply(fits, numbers)),
      unname(lapply(tables, function(rows) numbers(fit_case(lm, case, rows)))),
      tolerance = 1e-9,
      info = paste(
        i,
        name,
        deparse1(case$arguments),
        toString(lapply(data, class))
      )
    )
  }
})
