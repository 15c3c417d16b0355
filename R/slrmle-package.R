#' slrmle: fit straight lines by maximum likelihood
#'
#' [slrmle()] replaces `lm(y ~ x)`. [slrmle_by()], [slrmle_cols()] and
#' [slrmle_roll()] fit many lines in one call. [slrmle_combine()] and
#' [slrmle-lazy] cover data that does not fit in memory.
#'
#' @section Conditions:
#' Errors have the class `"slrmle_error"`. A fit that can be made but is
#' degenerate gives a warning of class `"slrmle_warning"`.
#'
#' @section Threads:
#' `options(slrmle.threads = )` takes one whole number. The default is
#' OpenMP's, which honours `OMP_NUM_THREADS`. `OMP_THREAD_LIMIT`, and four
#' threads for each processor, cap either. Inputs of up to 32,768 rows, forked
#' children (as in [parallel::mclapply()]) and builds without OpenMP use one
#' thread. Every thread count gives identical bits. Different processors agree
#' to rounding.
#'
#' @keywords internal
#' @useDynLib slrmle, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||%
#' @import stats
"_PACKAGE"
