# The calls that are known to differ from lm's, and why. ?"slrmle-ecosystem"
# has those that users meet. Without `where`, a call differs in every scenario.
difference <- function(why, where = NULL) list(why = why, where = where)

differences <- list(
  "plot(fit)" = difference(
    "It draws the line and its bands. `which = 1:6` draws lm's plots."
  ),
  "sandwich::vcovCL(fit, cluster = ~g)" = difference(
    "sandwich defaults to HC1 where the first class is 'lm', and else to HC0."
  ),
  'sandwich::vcovCL(fit, cluster = ~g, type = "HC3")' = difference(
    "The numbers are lm's, but sandwich warns unless the first class is 'lm'."
  ),
  'visreg::visreg(fit, "x", plot = FALSE)[c("fit", "res")]' = difference(
    "visreg takes the normal quantile unless the first class is 'lm'."
  ),
  'stargazer::stargazer(fit, type = "text")' = difference(
    "stargazer knows a model by the name in its call, and declines this one.",
    where = setdiff(names(scenarios), c("bound", "timestamps"))
  ),
  'lmtest::resettest(fit, type = "regressor", power = 3)' = difference(
    "It stops where x^3 is collinear with x. lm() gives a wrong p-value there.",
    where = "bound"
  ),
  "data.frame(insight::get_predicted(fit, new, ci = 0.95))" = difference(
    "It gives the standard errors. On a weighted lm it warns and gives NA.",
    where = "weights"
  ),
  "table_cells(update(fit, log(.) ~ .))" = difference(
    "Without rows, AIC and BIC are those of AIC() and BIC(), for log(y).",
    where = "rowless"
  ),
  "forecast::checkresiduals(fit, plot = FALSE)$p.value" = difference(
    "For a class other than 'lm' it runs, and names, the Ljung-Box test.",
    where = "timestamps"
  ),
  "capture.output(car::brief(fit))" = difference(
    "For a class other than 'lm' it lays the table out in another way.",
    where = "timestamps"
  )
)
