#' Tidy a fit
#'
#' Methods for the generics of the broom package, with the columns that they
#' give for [lm()]. They are registered when broom or generics is loaded.
#'
#' @param x An `"slrmle"` fit.
#' @param conf.int `TRUE` or `FALSE`: whether to add confidence limits.
#' @param conf.level A number between 0 and 1: the coverage of the limits.
#' @param exponentiate `TRUE` or `FALSE`: whether to exponentiate the estimates
#'   and their limits.
#' @param vcov A covariance matrix of the coefficients to use in place of the
#'   fit's, or `NULL`. Its names give its order. modelsummary passes its robust
#'   errors this way.
#' @param data A data frame to add columns to: the fit's data, with or without
#'   its incomplete rows. `NULL` gives the model frame.
#' @param newdata A data frame of new rows, or `NULL`.
#' @param se_fit `TRUE` or `FALSE`: whether to add `.se.fit`.
#' @param interval A string, as in [predict.slrmle()].
#' @param ... Not used. An argument here is an error, unless a table-making
#'   package passes it.
#' @return A tibble, or a data frame if tibble is not installed.
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fit <- slrmle(dist ~ speed, cars)
#' generics::tidy(fit, conf.int = TRUE)
#' generics::glance(fit)
#' generics::augment(fit)
#' @name slrmle-broom
NULL

as_tidy <- function(columns) {
  has_tibble <- requireNamespace("tibble", quietly = TRUE)
  new_data_frame(
    lapply(columns, unname),
    class = if (has_tibble) c("tbl_df", "tbl")
  )
}

# The coefficients' standard errors, from a user's covariance.
errors_from <- function(vcov, fit) {
  known <- NROW(vcov) == length(fit$coefficients) | !is.na(fit$coefficients)
  if (!is.numeric(vcov) || !identical(dim(vcov), rep(sum(known), 2L))) {
    abort_argument("vcov", "the coefficients' covariance matrix", vcov)
  }
  variances <- diag(vcov)
  terms <- fit$design$names[known]
  if (setequal(names(variances), terms)) {
    variances <- variances[terms]
  }
  replace(rep(NA_real_, length(known)), known, sqrt(variances))
}

abort_standardize <- function() {
  abort(
    "argument",
    "`standardize` needs a fit of class \"lm\". Scale the variables yourself, ",
    "and fit again."
  )
}

#' @rdname slrmle-broom
#' @exportS3Method generics::tidy
tidy.slrmle <- function(
  x,
  conf.int = FALSE,
  conf.level = 0.95,
  exponentiate = FALSE,
  vcov = NULL,
  ...
) {
  check_no_dots(...)
  # modelsummary leaves this to the parameters package, and comes here when that
  # cannot take the fit.
  if (!is.null(list(...)$standardize)) {
    abort_standardize()
  }
  check_flag(conf.int, "conf.int")
  check_flag(exponentiate, "exponentiate")
  fit <- open_any(x)
  line <- estimates_of(fit)
  se <- if (is.null(vcov)) {
    standard_errors(line, fit$design)
  } else {
    errors_from(vcov, fit)
  }
  estimate <- fit$coefficients
  df <- coefficient_df(line, fit$design)
  test <- t_test(estimate, se, df)
  scaled <- if (exponentiate) exp else identity
  columns <- list(
    term = as.character(names(estimate) %||% fit$design$names),
    estimate = scaled(estimate),
    std.error = as.double(se),
    statistic = test$statistic,
    p.value = test$p_value
  )
  if (conf.int) {
    check_level(conf.level, "conf.level")
    ends <- t_interval(estimate, se, df, conf.level)
    columns[c("conf.low", "conf.high")] <- lapply(ends, scaled)
  }
  as_tidy(columns)
}

#' @rdname slrmle-broom
#' @exportS3Method generics::glance
glance.slrmle <- function(x, ...) {
  check_no_dots(...)
  fit <- open_any(x)
  if (!is.null(fit$design$errors)) {
    family <- error_model(fit)
    return(as_tidy(c(
      family$parameters(fit),
      family$statistics(fit),
      list(
        logLik = as.numeric(logLik(x)),
        AIC = AIC(x),
        BIC = BIC(x),
        df.residual = df.residual(x),
        nobs = nobs(x)
      )
    )))
  }
  result <- summary(x)
  line <- estimates_of(open_fit(x))
  f <- c(slope_f_test(line), df = 1)
  f[is.na(line$slope)] <- NA_real_
  as_tidy(list(
    r.squared = result$r.squared,
    adj.r.squared = result$adj.r.squared,
    sigma = result$sigma,
    statistic = f$statistic,
    p.value = f$p_value,
    df = f$df,
    logLik = as.numeric(logLik(x)),
    AIC = AIC(x),
    BIC = BIC(x),
    deviance = deviance(x),
    df.residual = df.residual(x),
    nobs = nobs(x)
  ))
}

table_columns <- function(data, name) {
  if (!is.data.frame(data)) {
    abort_argument(name, "a data frame", data)
  }
  names <- row.names(data)
  is_named <- !identical(names, as.character(seq_along(names)))
  c(if (is_named) list(.rownames = names), .subset(data, seq_along(data)))
}

prediction_columns <- function(x, newdata, se_fit, interval, level) {
  prediction <- predict(x, newdata, TRUE, interval = interval, level = level)
  fit <- as.matrix(prediction$fit)
  columns <- lapply(seq_len(ncol(fit)), function(j) fit[, j])
  names(columns) <- c(".fitted", ".lower", ".upper")[seq_len(ncol(fit))]
  c(columns, if (se_fit) list(.se.fit = prediction$se.fit))
}

# NULL if `newdata` lacks what the response is computed from.
new_response <- function(design, newdata) {
  response <- frame_expressions(design, "predvars")[[1L]]
  values <- c(design$constants, newdata)
  if (all(symbols_of(response) %in% names(values))) {
    y <- evaluate(response, values, environment(design$formula))
    conform(y, design$variables[[1L]], response_label(design))
  }
}

augment_new_rows <- function(fit, newdata, added) {
  y <- new_response(fit$design, newdata)
  if (!is.null(y)) {
    columns <- newdata_rows(fit$design, newdata)$columns
    columns$y <- y
    rows <- list(columns = columns)
    added$.resid <- row_values(fit, rows, "residual", FALSE) -
      with_assigned(0, fit, rows)
  }
  added
}

#' @rdname slrmle-broom
#' @exportS3Method generics::augment
augment.slrmle <- function(
  x,
  data = NULL,
  newdata = NULL,
  se_fit = FALSE,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95,
  ...
) {
  check_no_dots(...)
  check_flag(se_fit, "se_fit")
  check_level(conf.level, "conf.level")
  fit <- open_any(x)
  if (!is.null(newdata)) {
    newdata <- collected_newdata(newdata)
    columns <- table_columns(newdata, "newdata")
    added <- prediction_columns(x, newdata, se_fit, interval, conf.level)
    added <- augment_new_rows(fit, newdata, added)
    return(as_tidy(replace(columns, names(added), added)))
  }
  rows <- rows_of(fit)
  omitted <- omitted_rows(fit, rows)
  data <- data %||%
    if (isTRUE(fit$kept$exclude)) {
      kept_frame(fit, rows)
    } else {
      model.frame(x)
    }
  columns <- table_columns(data, "data")
  if (!nrow(data) %in% (complete_count(rows) + c(0L, length(omitted)))) {
    abort(
      "length",
      "`data` has ",
      count_of(nrow(data), "row"),
      ", but the fit has {count_text(complete_count(rows))}. Give other rows ",
      "as `newdata`."
    )
  }
  # Padding follows the rows of `data`, whatever the fit's `na.action` was.
  if (!is.null(omitted)) {
    class(omitted) <- if (nrow(data) > complete_count(rows)) {
      "exclude"
    } else {
      "omit"
    }
    fit$na.action <- omitted
  }
  x <- structure(fit, class = "slrmle")
  added <- c(
    prediction_columns(x, NULL, se_fit, interval, conf.level),
    list(.resid = residuals(x)),
    if (is.null(fit$design$errors)) {
      influence_columns(x)
    } else {
      list(.std.resid = rstandard(x))
    }
  )
  as_tidy(replace(columns, names(added), added))
}

# A row of zero weight has no influence.
influence_columns <- function(x) {
  measures <- influence(x, do.coef = FALSE)
  columns <- list(
    .hat = measures$hat,
    .sigma = measures$sigma,
    .cooksd = cooks.distance(x),
    .std.resid = rstandard(x)
  )
  is_empty <- weights(x) %in% 0
  if (!any(is_empty)) {
    return(columns)
  }
  fill <- function(values, empty) {
    replace(rep(empty, length(is_empty)), !is_empty, values)
  }
  Map(fill, columns, c(0, sigma(x), 0, NA))
}
