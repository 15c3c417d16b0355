#' @exportS3Method emmeans::recover_data
recover_data.slrmle <- function(object, ...) {
  fit <- open_any(object)
  has_rows <- !is.null(fit$kept)
  emmeans::recover_data(
    as_formula_call(fit$call),
    delete.response(terms(object)),
    object$na.action,
    frame = if (has_rows) model.frame(object),
    pwts = if (has_rows) object$weights,
    ...
  )
}

# The basis is the mean at the centre of x, and the rise over one standard
# deviation of x. Those are uncorrelated, so no variance cancels, and of one
# size, so emmeans rounds neither away.
#' @exportS3Method emmeans::emm_basis
emm_basis.slrmle <- function(object, trms, xlev, grid, ...) {
  fit <- open_any(object)
  design <- fit$design
  line <- estimates_of(fit)
  frame <- model.frame(trms, grid, na.action = na.pass, xlev = xlev)
  design$offsets <- integer()
  x <- frame_columns(c(list(NULL), frame), design)$x %||% numeric(nrow(grid))
  # emmeans takes `vcov.` by any abbreviation.
  if (any(!is.na(pmatch(...names(), "vcov.")))) {
    check_near_zero(fit)
    line$level_df <- line$df
    basis <- design_matrix(design, as.double(x), seq_along(x))
    estimates <- unname(fit$coefficients)
    covariance <- emmeans::.my.vcov(object, ...)
  } else {
    spread <- if (line$sxx > 0) sqrt(line$sxx / line$weight) else 1
    dx <- row_values(fit, rows_at(x), "centred", named = FALSE)
    basis <- design_matrix(design, dx / spread, seq_along(x))
    slope <- if (is.na(line$slope)) 0 else line$slope
    level <- with_assigned(line$y_centre, fit, rows_at(line$x_centre))
    slope <- slope + assigned_change(fit)[[2L]]
    estimates <- c(level, slope * spread)[in_model(design)]
    covariance <- diag(line$sigma^2 / line$weight, length(estimates))
  }
  list(
    X = basis,
    bhat = estimates,
    nbasis = matrix(NA),
    V = covariance,
    # As df_at() in src/estimate.h, for any contrast. emmeans cuts this function
    # off from the package.
    dffun = function(k, dfargs) {
      if (dfargs$df == dfargs$level_df) {
        return(dfargs$df)
      }
      1 / sum(k^2 / sum(k^2) / sqrt(c(dfargs$level_df, dfargs$df)))^2
    },
    dfargs = line[c("df", "level_df")],
    misc = list()
  )
}
