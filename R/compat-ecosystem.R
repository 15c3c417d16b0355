#' Use a fit with other packages
#'
#' A fit with the default errors has the class `c("slrmle", "lm")` and
#' [lm's fields][slrmle-fields], so other packages take it as they take an `lm`
#' and give the same results. That is tested, with weights, missing rows and a
#' two-level predictor too, for these:
#'
#' | purpose | packages |
#' | --- | --- |
#' | tests and diagnostics | car, lmtest, sandwich, MASS, multcomp, survey |
#' | easystats | insight, parameters, performance, effectsize, report |
#' | effects | marginaleffects, emmeans, ggeffects, effects, jtools |
#' | tables | [broom][slrmle-broom], modelsummary, texreg |
#' | plots | ggplot2 and ggpmisc, with `method = slrmle` |
#' | forecasts and calibration | forecast, investr, chemCal |
#'
#' A tool that adds a predictor through [update()][update.slrmle] gets an `lm`.
#' One that needs the rows stops, or warns, if the fit did not keep them.
#' modelsummary then shows [AIC()] as it is, and not on the scale of y, for a
#' response such as `log(y)`.
#'
#' An argument that a method does not know is an error in your own call. When
#' another package passes it, it is ignored as for an `lm`, unless it resembles
#' one of the method's own, as `new_data` does `newdata`.
#'
#' @section Differences from lm:
#' `plot(fit)` is the package's own. The rest ask whether the first class is
#' `"lm"`, and offer no way in. Each gives lm's result on [as_lm()].
#'
#' | call | on a fit | or give |
#' | --- | --- | --- |
#' | `plot(fit)` | the line and its bands | `which = c(1:3, 5)` |
#' | `sandwich::vcovCL()`, and tools that cluster by it | HC0 | `type = "HC1"` |
#' | the same with HC2 or HC3 | lm's result, and a needless warning | |
#' | `visreg::visreg()` | bands from the normal quantile, not from t | |
#' | `stargazer::stargazer()` | says that it does not know the class | |
#'
#' sandwich counts a row of zero weight in an `lm`. In a fit it is dropped, so
#' `cluster` and `order.by` must leave it out; `subset = w > 0` does that.
#' `add1()` and a forward `step()` ask for the same.
#'
#' lmtest's tests and `boxcox()` ignore an `lm`'s offset. From a fit they get
#' the response less the offset.
#'
#' @section Other error models:
#' A fit with [`errors`][errors_normal] is of class `"slrmle"` alone. A tool
#' that reads its coefficients, covariance and predictions gives that model's
#' results. One that rests on least squares stops. With known errors, give
#' `survey::regTermTest()` the argument `df = Inf`.
#'
#' @section Far from zero:
#' Other packages compute with the uncentred x, and lose digits as the square of
#' |mean(x)| / sd(x). Up to 31,600, which takes in calendar years and a week of
#' dates, a standard error keeps six digits. Beyond that, as with a few hours of
#' timestamps, the class is `"slrmle"` alone. So it is where x or y is an
#' `integer64`, and for a fit saved by version 0.1.0.
#'
#' Each package above then gives what `lm()` gives on centred x, or stops, or
#' leaves out what it cannot compute. These work:
#'
#' * broom, texreg, `emmeans()`, `emtrends()`, `geom_smooth()`, and modelsummary
#'   without its F row;
#' * `sandwich::vcovHC()`, lmtest's tests, `car::Anova()`, and
#'   `car::linearHypothesis()` of one coefficient.
#'
#' `forecast::checkresiduals()` runs the Ljung-Box test in place of Breusch and
#' Godfrey's. For the tools that stop, subtract a value near the mean of x and
#' fit again.
#'
#' @examplesIf requireNamespace("sandwich") && requireNamespace("lmtest")
#' fit <- slrmle(dist ~ speed, cars)
#' class(fit)
#' lmtest::coeftest(fit, vcov. = sandwich::vcovHC)
#'
#' time <- as.POSIXct("2026-01-01", tz = "UTC") + cars$speed
#' far <- slrmle(cars$dist ~ time)
#' class(far)
#' lmtest::bptest(far)
#' @name slrmle-ecosystem
NULL
