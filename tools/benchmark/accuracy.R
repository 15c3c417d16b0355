# Correct digits of the slope and of the variance against rational arithmetic:
# the median of nine data sets of 2,000 rows.
source("tests/testthat/helper-exact.R", local = TRUE)

# Peers get the design matrix and response, scaled by the weights' square roots.
scaled <- function(fit) {
  function(set) {
    root <- sqrt(if (is.null(set$w)) 1 else set$w)
    design <- cbind(1, set$x) * root
    coefficients <- fit(design, set$y * root)
    c(coefficients, mean((set$y * root - design %*% coefficients)^2))
  }
}
from_formula <- function(fitter) {
  function(set) {
    weights <- set$w
    fit <- fitter(y ~ x, as.data.frame(set), weights = weights)
    c(coef(fit), deviance(fit) / nobs(fit))
  }
}
fitters <- list(
  slrmle = from_formula(slrmle),
  lm = from_formula(lm),
  collapse = scaled(function(x, y) collapse::flm(y, x, method = "chol")),
  Rfast = scaled(function(x, y) Rfast::lmfit(x, y)$be),
  RcppEigen = scaled(function(x, y) RcppEigen::fastLmPure(x, y)$coefficients)
)

draws <- replicate(
  9L,
  c(ordinary_sets(2000L), hard_sets(2000L)),
  simplify = FALSE
)
table_head("data", names(fitters))
for (name in names(draws[[1L]])) {
  sets <- lapply(draws, `[[`, name)
  exact <- lapply(sets, exact_of)
  cells <- vapply(
    fitters,
    function(fitter) {
      digits <- mapply(
        function(set, exact) {
          estimates <- tryCatch(fitter(set), error = function(error) {
            rep(NA, 3L)
          })
          correct_digits(estimates, exact)[2:3]
        },
        sets,
        exact
      )
      paste(floor(pmin(16, apply(digits, 1L, median))), collapse = " / ")
    },
    ""
  )
  table_row(name, cells)
}
