data <- errors_data()
plain <- slrmle(y ~ x, data)

test_that("a null on the boundary halves the p-value, and no other does", {
  share_of_tail <- function(smaller, larger) {
    table <- anova(smaller, larger)
    ratio <- 2 * c(logLik(larger) - logLik(smaller))
    expect_equal(table$LR[2L], ratio)
    expect_equal(table$AIC, c(AIC(smaller), AIC(larger)))
    expect_equal(anova(larger, smaller)[2L, 5:6], table[2L, 5:6])
    table[["Pr(>LR)"]][2L] / pchisq(ratio, 1, lower.tail = FALSE)
  }
  fit <- function(errors) slrmle(y ~ x, data, errors = errors)
  expect_equal(share_of_tail(plain, fit(errors_proportional())), 0.5)
  expect_equal(share_of_tail(plain, fit(errors_t(NULL))), 0.5)
  expect_equal(share_of_tail(plain, fit(errors_ar1(time))), 0.5)
  expect_equal(share_of_tail(plain, fit(errors_ar1())), 1)
  expect_equal(share_of_tail(fit(errors_t(9)), fit(errors_t(NULL))), 1)
  expect_equal(
    share_of_tail(fit(errors_known(sy)), fit(errors_known(data$sy, TRUE))),
    0.5
  )
  wide <- anova(fit(errors_known(50)), fit(errors_known(50, TRUE)))
  expect_identical(wide[["Pr(>LR)"]][2L], 1)
})

test_that("nested means are tested as the summary tests them", {
  for (case in error_cases[c("known", "proportional", "ar1", "t_free")]) {
    fit <- fit_case(case, data)
    p_values <- coef(summary(fit))[, 4L]
    for (model in c(TRUE, FALSE)) {
      against <- function(formula) {
        smaller <- eval(bquote(fit_case(case, data, formula, model = .(model))))
        anova(smaller, fit)[["Pr(>LR)"]][2L]
      }
      expect_equal(c(against(y ~ 0 + x), against(y ~ 1)), unname(p_values))
    }
  }
})

test_that("fits that are not nested are refused", {
  fit <- function(errors, formula = y ~ x) {
    slrmle(formula, data, errors = errors)
  }
  special <- "is not a special case"
  expect_refusal(anova(plain, fit(errors_t())), special)
  expect_refusal(anova(fit(errors_ar1()), fit(errors_proportional())), special)
  expect_refusal(
    anova(fit(errors_known(sx)), fit(errors_known(sy, TRUE))),
    special
  )
  expect_refusal(
    anova(slrmle(y ~ x, data, weights = w), fit(errors_ar1())),
    special
  )
  expect_refusal(anova(plain, fit(errors_deming())), "of x and y together")
  expect_refusal(
    anova(fit(errors_xy(sx, sy)), fit(errors_known(sy))),
    "together"
  )
  expect_refusal(anova(plain, fit(errors_ar1(), y ~ w)), "coefficient left out")
  expect_refusal(anova(fit(errors_ar1()), lm(y ~ x, data)), "with slrmle")
})

test_that("lm's anova() gets no least-squares table from an error model", {
  for (errors in list(errors_known(15), errors_xy(1, 15), errors_t())) {
    fit <- slrmle(dist ~ speed, cars, errors = errors)
    expect_refusal(anova(lm(dist ~ 1, cars), fit), "An lm fit cannot")
  }
})

test_that("AIC() is not offered between censored and measured responses", {
  plain <- slrmle(pmax(dist, 20) ~ speed, cars)
  censored <- update(plain, errors = errors_censored(dist <= 20))
  expect_refusal(anova(plain, censored), "Nor does AIC")
})
