# Writes a fitted line as an equation that stays readable far from zero.

# A round x near the data to write the equation about. NULL where the intercept
# serves: far from zero, its printed digits would not reproduce the line.
anchor_of <- function(fit) {
  range <- x_range(fit)
  prototype <- predictor_prototype(fit$design)
  is_time <- inherits(prototype, c("Date", "POSIXt"))
  is_far <- abs(range[1L]) > 100 * diff(range)
  if (!has_intercept(fit$design) || !(is_time || is_far)) {
    return(NULL)
  }
  step <- if (is_time || diff(range) == 0) 1 else 10^floor(log10(diff(range)))
  value <- floor(range[1L] / step) * step
  text <- if (is_time) {
    format(restore(value, prototype), usetz = inherits(prototype, "POSIXt"))
  } else {
    format(
      abs(value),
      digits = 15L + 2L * (step < 1e-14 * abs(value)),
      scientific = abs(value) > 1e19 || abs(value) < 1e-4
    )
  }
  sign <- if (value < 0 && !is_time) " + " else " - "
  list(value = value, text = paste0(sign, text))
}

# Enough digits to show variation of size `spread` on top of the value.
format_near <- function(value, spread, digits) {
  extra <- floor(log10(abs(value) / spread))
  format(value, digits = min(15L, digits + max(0L, extra[is.finite(extra)])))
}

slope_label <- function(design) {
  label <- slope_name(design)
  if (!is.null(design$coding)) {
    return(label)
  }
  sub("^I([(].*[)])$", "\\1", label)
}

equation_text <- function(fit, digits) {
  design <- fit$design
  line <- estimates_of(fit)
  level <- line$intercept
  spread <- sqrt((line$rss + line$mss) / line$weight)
  variable <- slope_label(design)
  anchor <- if (!is.na(line$slope)) anchor_of(fit)
  if (!is.null(anchor)) {
    level <- row_values(fit, rows_at(anchor$value), "fitted", named = FALSE)
    variable <- paste0("(", variable, anchor$text, ")")
  }
  parts <- c(
    if (has_intercept(design)) format_near(level, spread, digits),
    if (has_predictor(design)) {
      paste(format(line$slope, digits = digits), "*", variable)
    },
    sub("^[(]offset[)]$", "offset", names(design$variables)[design$offsets])
  )
  joints <- ifelse(startsWith(c(parts, "")[-1L], "-"), " - ", " + ")
  parts[-1L] <- sub("^-", "", parts[-1L])
  joints[length(joints)] <- ""
  right <- if (length(parts)) paste0(parts, joints, collapse = "") else "0"
  paste(response_label(design), "=", right)
}

# What the equation's symbols stand for, where that is not plain.
equation_note <- function(design) {
  label <- predictor_label(design)
  coding <- design$coding
  if (!is.null(coding)) {
    codes <- paste(
      format(coding$values, digits = 4L, trim = TRUE),
      "for",
      encodeString(coding$levels, quote = "\"")
    )
    return(paste(slope_label(design), "is", paste(codes, collapse = " and ")))
  }
  unit <- unit_of(predictor_prototype(design))
  if (!is.null(unit)) paste(label, "counts in", unit)
}

equation_lines <- function(fit, digits) {
  note <- equation_note(fit$design)
  c(
    paste0("  ", equation_text(fit, digits)),
    if (!is.null(note)) paste0("  where ", note),
    ""
  )
}
