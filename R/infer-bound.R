# Guards against other packages' uncentred arithmetic, which loses a factor of
# (mean / sd)^2 of x to cancellation. src/r-fit.cpp holds the bound.

abort_uncentred <- function(label) {
  abort(
    "uncentred",
    "`{label}` lies so far from zero, beside its spread, that this ",
    "calculation would lose its digits. Centre it: subtract a value near its ",
    "mean, and fit again."
  )
}

check_near_zero <- function(fit, ratio = cpp_largest_loss()) {
  if (is_far_from_zero(fit, ratio)) {
    abort_uncentred(predictor_label(fit$design))
  }
}

# model.matrix() takes the numbers under a class, as they are stored.
is_misread <- function(values) {
  is.object(values) &&
    is.double(values) &&
    any(as.double(values) != as.double(unclass(values)), na.rm = TRUE)
}

check_not_misread <- function(frame) {
  for (name in names(Filter(is_misread, frame))) {
    abort(
      "type",
      "`{name}` is of class \"{class(frame[[name]])[1L]}\", which lm() would ",
      "misread. Convert it with as.double(), and fit again."
    )
  }
}

# For a model frame that lm's code is about to fit.
check_columns_near_zero <- function(frame) {
  check_not_misread(frame)
  terms <- attr(frame, "terms")
  if (attr(terms, "intercept") == 0L) {
    return(invisible())
  }
  columns <- na.omit(model.matrix(terms, frame))
  spread <- apply(columns, 2L, var)
  loss <- ifelse(spread > 0, colMeans(columns)^2 / spread, 0)
  furthest <- names(which.max(loss))
  if (any(loss > cpp_largest_loss(), na.rm = TRUE)) {
    abort_uncentred(furthest)
  }
  # Within that bound, lm() can still take x^2 or x:z for a copy of the columns
  # before it, and drop it.
  uncentred <- qr(columns)
  if (uncentred$rank < ncol(columns)) {
    centred <- qr(cbind(1, scale(columns[, -1L], scale = FALSE)))
    if (centred$rank > uncentred$rank) {
      abort_uncentred(furthest)
    }
  }
}
