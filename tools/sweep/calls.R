# Calls that an analyst would make on `fit`, a model of `y ~ x` in the data `d`.
# `d` also has a second predictor `z`, weights `w` and clusters `g`. `new` holds
# three new rows, `slope` is the name of the second coefficient, `at` is a value
# of its column, and `fitter` is lm() or slrmle(). What a call draws is compared
# as well as its value.
calls <- alist(
  # The fields
  setdiff(names(fit), c("sigma2", "parameters")),
  fit[[2]],
  fit[c("rank", "df.residual")],
  with(fit, sum(residuals^2) / df.residual),
  lapply(fit, class)[1:12],
  c(fit)$fitted.values,
  purrr::map(list(fit), "residuals"),
  purrr::pluck(fit, "qr", "rank"),
  update(fit, x = TRUE, y = TRUE)[c("x", "y")],
  update(fit, method = "model.frame"),

  # stats
  coef(summary(fit)),
  summary.lm(fit)[c("coefficients", "sigma", "r.squared", "fstatistic")],
  summary(aov(fit)),
  summary.aov(fit),
  anova(fit),
  anova(update(fit, . ~ 1), fit),
  anova(fit, update(fit, . ~ . + z)),
  anova(lm(y ~ 1, model.frame(fit), weights = fit$weights), fit),
  AIC(fit, update(fit, . ~ 1)),
  confint(fit),
  confint.default(fit),
  predict(fit, new, interval = "confidence", se.fit = TRUE),
  predict.lm(fit, new, se.fit = TRUE),
  add1(fit, ~ . + z, test = "F"),
  drop1(fit, test = "F"),
  step(fit, trace = 0),
  step(fit, ~ x + z, trace = 0)[c("coefficients", "anova")],
  step(update(fit, . ~ 1), ~ x + z, direction = "forward", trace = 0),
  update(fit, . ~ . + z),
  update(fit, . ~ poly(z, 2)),
  influence.measures(fit)[c("infmat", "is.inf")],
  lm.influence(fit),
  dffits(fit),
  covratio(fit),
  dummy.coef(fit),
  kappa(fit),
  proj(fit),
  effects(fit),
  deparse(alias(fit)$Model),
  weighted.residuals(fit),
  expand.model.frame(fit, ~z),
  simulate(fit, 2, seed = 1),
  termplot(fit, se = TRUE, plot = FALSE),
  termplot(fit, partial.resid = TRUE, se = TRUE),
  plot(fit),
  {
    par(mfrow = 2:3)
    plot(fit, which = 1:6)
    NULL
  },
  {
    plot(y ~ as.numeric(x), d)
    abline(fit)
  },

  # MASS
  MASS::boxcox(fit, plotit = FALSE),
  MASS::logtrans(fit, alpha = 1:5, plotit = FALSE),
  MASS::stdres(fit),
  MASS::studres(fit),
  MASS::stepAIC(fit, ~ x + z, trace = 0),
  MASS::addterm(fit, ~ . + z, test = "F"),
  MASS::dropterm(fit, test = "F"),

  # broom
  broom::tidy(fit, conf.int = TRUE),
  broom::glance(fit),
  broom::augment(fit),
  broom::augment(fit, newdata = new, interval = "confidence"),
  broom::tidy(summary(fit)),
  broom::tidy(anova(fit)),

  # sandwich and lmtest
  sandwich::vcovHC(fit),
  sandwich::vcovHC(fit, type = "HC0"),
  sandwich::vcovCL(fit, cluster = ~g),
  sandwich::vcovCL(fit, cluster = ~g, type = "HC1"),
  sandwich::vcovCL(fit, cluster = ~g, type = "HC3"),
  sandwich::NeweyWest(fit),
  sandwich::vcovHAC(fit),
  sandwich::vcovBS(fit, R = 20),
  sandwich::vcovJK(fit),
  sandwich::vcovOPG(fit),
  lmtest::coeftest(fit),
  lmtest::coeftest(fit, vcov. = sandwich::vcovHC),
  lmtest::coefci(fit),
  lmtest::bptest(fit),
  lmtest::bptest(fit, ~x, data = model.frame(fit)),
  lmtest::dwtest(fit),
  lmtest::bgtest(fit)[c("statistic", "p.value")],
  lmtest::gqtest(fit),
  lmtest::raintest(fit),
  lmtest::harvtest(fit),
  lmtest::resettest(fit),
  lmtest::resettest(fit, type = "regressor"),
  lmtest::resettest(fit, type = "regressor", power = 3),
  lmtest::waldtest(fit),
  lmtest::lrtest(fit),
  lmtest::lrtest(fit, . ~ . + z),
  lmtest::waldtest(fit, . ~ . + z),
  lmtest::waldtest(fit, update(fit, . ~ . + z), vcov = sandwich::vcovHC),
  lmtest::bptest(update(fit, x = TRUE, y = TRUE))$p.value,

  # car
  car::Anova(fit),
  car::Anova(fit, type = 3, white.adjust = TRUE),
  car::linearHypothesis(fit, paste(slope, "= 1")),
  car::linearHypothesis(fit, c(1, at), 10),
  car::deltaMethod(fit, "b0 + b1 * at", parameterNames = c("b0", "b1")),
  car::deltaMethod(fit, "1 / b1", parameterNames = c("b0", "b1")),
  car::Confint(fit),
  car::Confint(fit, vcov. = sandwich::vcovHC(fit)),
  car::S(fit)[c("coefficients", "sigma", "r.squared", "fstatistic")],
  capture.output(car::brief(fit)),
  car::compareCoefs(fit, print = FALSE),
  car::hccm(fit),
  car::ncvTest(fit),
  car::ncvTest(fit, ~x),
  car::durbinWatsonTest(fit, reps = 50),
  car::outlierTest(fit),
  car::powerTransform(fit)[c("lambda", "value")],
  car::boxCox(fit, plotit = FALSE),
  car::qqPlot(fit, reps = 20),
  car::residualPlots(fit),
  car::influencePlot(fit),
  car::influenceIndexPlot(fit),
  car::spreadLevelPlot(fit),
  car::avPlots(fit),
  car::crPlots(fit),
  car::leveragePlots(fit),
  car::marginalModelPlots(fit, smooth = FALSE),
  car::inverseResponsePlot(fit),
  car::dfbetasPlots(fit),
  car::confidenceEllipse(fit, draw = FALSE),
  car::Boot(fit, R = 10)$t,
  car::Boot(fit, R = 10, method = "residual")$t,
  car::Predict(fit, new, interval = "confidence"),

  # emmeans, multcomp and survey
  summary(emmeans::emmeans(fit, ~x, at = list(x = unique(new$x)))),
  summary(emmeans::emtrends(fit, ~1, var = "x")),
  summary(emmeans::emtrends(fit, ~1, var = "x", vcov = sandwich::vcovHC)),
  emmeans::joint_tests(fit),
  summary(multcomp::glht(fit, paste(slope, "= 0")))$test[3:6],
  summary(multcomp::glht(fit, rbind(c(1, at))))$test[3:6],
  confint(multcomp::glht(fit, rbind(0:1), vcov = sandwich::vcovHC))$confint,
  summary(multcomp::glht(fit, multcomp::mcp(x = "Tukey")))$test[3:6],
  survey::regTermTest(fit, "x")[c("Ftest", "df", "ddf", "p")],

  # easystats
  insight::model_info(fit),
  insight::find_formula(fit),
  insight::find_variables(fit),
  insight::find_statistic(fit),
  insight::find_algorithm(fit),
  insight::get_data(fit),
  insight::get_parameters(fit),
  insight::get_statistic(fit),
  insight::get_varcov(fit),
  insight::get_varcov(fit, vcov = "HC3"),
  insight::get_df(fit),
  insight::get_df(fit, type = "wald"),
  insight::get_sigma(fit),
  insight::get_weights(fit, null_as_ones = TRUE),
  insight::get_residuals(fit),
  as.numeric(insight::get_loglikelihood(fit)),
  insight::get_modelmatrix(fit),
  insight::n_obs(fit),
  as.data.frame(insight::get_predicted(fit, ci = 0.95)),
  data.frame(insight::get_predicted(fit, new, ci = 0.95)),
  insight::get_predicted_ci(fit, predict(fit)),
  parameters::model_parameters(fit),
  parameters::model_parameters(fit, vcov = "HC3"),
  parameters::model_parameters(fit, standardize = "refit"),
  parameters::model_parameters(fit, bootstrap = TRUE, iterations = 20),
  parameters::standardize_parameters(fit, method = "basic"),
  parameters::ci(fit),
  parameters::p_value(fit),
  parameters::equivalence_test(fit),
  performance::model_performance(fit),
  performance::r2(fit),
  performance::rmse(fit),
  performance::check_normality(fit),
  performance::check_heteroscedasticity(fit),
  performance::check_autocorrelation(fit, nsim = 50),
  as.data.frame(performance::check_outliers(fit)),
  performance::check_predictions(fit, iterations = 3),
  performance::check_model(fit),
  attr(performance::check_model(fit)$INFLUENTIAL, "cook_levels"),
  performance::compare_performance(update(fit, . ~ 1), fit)[-(1:2)],
  performance::test_wald(update(fit, . ~ 1), fit)[-(1:2)],
  performance::test_likelihoodratio(update(fit, . ~ 1), fit)[-(1:2)],
  effectsize::eta_squared(fit),
  effectsize::omega_squared(fit),
  effectsize::cohens_f(fit),
  effectsize::effectsize(fit),
  as.character(report::report(fit)),
  report::report_table(fit),

  # Marginal effects
  estimates(marginaleffects::avg_slopes(fit)),
  estimates(marginaleffects::avg_slopes(fit, vcov = "HC3")),
  estimates(marginaleffects::slopes(fit, newdata = new)),
  estimates(marginaleffects::predictions(fit, newdata = new)),
  estimates(marginaleffects::avg_predictions(fit)),
  estimates(marginaleffects::avg_comparisons(fit)),
  estimates(marginaleffects::hypotheses(fit, "b2 = 1")),
  marginaleffects::plot_predictions(fit, condition = "x", draw = FALSE),
  ggeffects::ggpredict(fit, list(x = unique(new$x))),
  ggeffects::ggpredict(fit, list(x = unique(new$x)), vcov = "HC3"),
  ggeffects::ggemmeans(fit, list(x = unique(new$x))),
  ggeffects::ggeffect(fit, "x"),
  ggeffects::ggaverage(fit, list(x = unique(new$x))),
  as.data.frame(effects::Effect("x", fit, xlevels = list(x = new$x))),
  as.data.frame(effects::allEffects(fit)),
  as.data.frame(effects::predictorEffect("x", fit)),
  visreg::visreg(fit, "x", plot = FALSE)[c("fit", "res")],

  # jtools
  jtools::summ(fit, confint = TRUE)$coeftable,
  jtools::summ(fit, robust = "HC3")$coeftable,
  jtools::summ(fit, scale = TRUE)$coeftable,
  capture.output(jtools::summ(fit)),
  jtools::center_mod(fit),
  jtools::make_predictions(fit, "x", interval = TRUE),
  jtools::effect_plot(fit, pred = "x", interval = TRUE),

  # Tables
  table_cells(fit),
  table_cells(fit, vcov = "HC3"),
  table_cells(fit, vcov = vcov(fit)[2:1, 2:1]),
  table_cells(fit, standardize = "refit"),
  table_cells(update(fit, log(.) ~ .)),
  modelsummary::modelplot(fit, draw = FALSE),
  texreg::screenreg(fit),
  texreg::texreg(fit, ci.force = TRUE),
  stargazer::stargazer(fit, type = "text"),

  # Plots
  ggplot(d, aes(x, y)) + geom_smooth(method = fitter, formula = y ~ x),
  ggplot(d, aes(x, y)) + ggpmisc::stat_poly_line(method = fitter),
  layer_data(
    ggplot(d, aes(x, y)) + ggpmisc::stat_poly_eq(method = fitter)
  )[c("coefs", "r.squared", "p.value", "n")],
  ggplot(d, aes(x, y)) + ggpmisc::stat_fit_residuals(method = fitter),
  ggplot(d, aes(x, y)) + ggpmisc::stat_fit_deviations(method = fitter),

  # Forecasts and calibration
  as.data.frame(forecast::forecast(fit, newdata = new)),
  forecast::accuracy(fit),
  forecast::CV(fit),
  forecast::checkresiduals(fit, plot = FALSE)$p.value,
  investr::calibrate(fit, y0 = 12),
  investr::calibrate(fit, y0 = c(11, 12), interval = "Wald"),
  investr::invest(fit, y0 = 12, level = 0.8),
  investr::invest(fit, y0 = 12, interval = "Wald"),
  investr::predFit(fit, new, interval = "prediction"),
  investr::predFit(
    fit,
    new,
    interval = "confidence",
    adjust = "Scheffe",
    k = 2
  ),
  investr::plotFit(fit, interval = "both"),
  chemCal::inverse.predict(fit, 12, ws = 1),
  chemCal::lod(fit),
  chemCal::loq(fit),
  chemCal::calplot(fit)
)
names(calls) <- gsub(" +", " ", vapply(calls, deparse1, ""))

# marginaleffects differentiates numerically, and a small p-value magnifies that
# noise, so only these columns are compared.
estimates <- function(table) {
  as.data.frame(table)[c("estimate", "std.error", "conf.low", "conf.high")]
}

# The cells of modelsummary's table, each under its row's name.
table_cells <- function(fit, ...) {
  table <- modelsummary::modelsummary(fit, "data.frame", fmt = 6L, ...)
  cells <- gsub("[()]", "", table[["(1)"]])
  as.list(setNames(cells, paste(table$term, table$statistic)))
}
