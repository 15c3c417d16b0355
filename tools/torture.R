# Each compiled routine must give the same result when R collects garbage at
# every allocation, which exposes an unprotected object.
library(slrmle)
invisible(compiler::enableJIT(0L))

x <- c(1, 2, 3, 4, 5, 7)
y <- c(1, 3, 2, 5, 4, NA)
data <- data.frame(x, y, g = c(1L, 1L, 1L, 3L, 3L, NA), text = c("a", "b"))
long <- 1:40000
exercise <- function() {
  fit <- slrmle(y ~ x, data, weights = x)
  fits <- slrmle_by(y ~ x, data, c("g", "text"))
  list(
    coef(slrmle(x, y)),
    coef(slrmle(data$x, data$y)),
    residuals(fit),
    predict(fit, 6, interval = "confidence"),
    slrmle_loglik(fit, slope = 1:2),
    coef(slrmle_combine(fit, fit)),
    as.data.frame(fits),
    fitted(fits),
    coef(slrmle_cols(cbind(x, y), x)),
    coef(slrmle_roll(x, y, 3, x)),
    coef(slrmle_roll(long, sqrt(long), 9)),
    rstandard(slrmle_roll(x, cbind(x, y), 3, by = data$text, halflife = 2)),
    rstandard(slrmle_roll(10^(2 * x), y, 4)),
    coef(slrmle_roll(x, y, 3, halflife = 2)[4:5]),
    coef(slrmle_cols(x, rbind(x, y), along = 2)),
    vcov(fit),
    slrmle_score(slrmle(y ~ x, data, errors = errors_t()), slope = 1),
    vcov(slrmle(y ~ x, data, errors = errors_deming()), type = "mle"),
    coef(slrmle_by(y ~ x, data, "g", errors = errors_known(x, TRUE))),
    slrmle_score(fit),
    slrmle_information(fit),
    dfbetas(fit)
  )
}

expected <- exercise()
gctorture(TRUE)
tortured <- exercise()
gctorture(FALSE)
stopifnot(identical(tortured, expected))
cat("The results are identical under gctorture.\n")
