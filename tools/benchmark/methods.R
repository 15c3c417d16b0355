# Each method is timed on a finished fit. lm() has stored its residuals by then
# and slrmle() has not, so the last two rows time the fit too.
methods <- alist(
  summary(fit),
  vcov(fit),
  confint(fit),
  anova(fit),
  drop1(fit),
  logLik(fit),
  sigma(fit),
  deviance(fit),
  extractAIC(fit),
  coef(fit),
  nobs(fit),
  df.residual(fit),
  formula(fit),
  terms(fit),
  weights(fit),
  fitted(fit),
  residuals(fit),
  model.frame(fit),
  model.matrix(fit),
  predict(fit),
  update(fit, . ~ 1),
  simulate(fit),
  hatvalues(fit),
  rstandard(fit),
  rstudent(fit),
  cooks.distance(fit),
  dfbetas(fit),
  summary(fitter(y ~ x, d)),
  residuals(fitter(y ~ x, d))
)
own_methods <- alist(
  slrmle_loglik(fit, 1, 2, 3),
  slrmle_score(fit, 1, 2, 3),
  slrmle_information(fit),
  slrmle_test(fit, slope = 1),
  slrmle_calibrate(fit, 1)
)

setting <- function(n, fitter) {
  d <- data.frame(x = sin(seq_len(n)), y = sin(seq_len(n)) + rnorm(n))
  fitter <- match.fun(fitter)
  list2env(list(d = d, fitter = fitter, fit = fitter(y ~ x, d)))
}
ours <- lapply(c(100, 1e6), setting, "slrmle")
theirs <- lapply(c(100, 1e6), setting, "lm")

table_head("call", "100 rows", "ratio to lm", "1e6 rows", "ratio to lm")
for (call in c(methods, own_methods)) {
  own <- vapply(ours, seconds, 0, expr = call)
  ratios <- if (!startsWith(deparse1(call), "slrmle_")) {
    paste0(signif(vapply(theirs, seconds, 0, expr = call) / own, 2L), "x")
  }
  label <- sub("fitter", "slrmle", deparse1(call))
  table_row(
    paste0("`", label, "`"),
    rbind(as_time(own), if (is.null(ratios)) "" else ratios)
  )
}
