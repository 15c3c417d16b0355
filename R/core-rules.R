# What a column of an error model must hold. The models' lists are built from
# these as the package loads, so they stand in a file that loads earlier.

# `scale` is the variable, "x" or "y", whose unit the column shares.
column_rule <- function(expected, is_valid, scale = NULL, is_flag = FALSE) {
  list(
    expected = expected,
    is_valid = is_valid,
    scale = scale,
    is_flag = is_flag
  )
}

sd_rule <- function(scale) {
  column_rule("positive and finite", function(sd) sd > 0 & sd < Inf, scale)
}

finite_rule <- column_rule("finite", function(values) abs(values) < Inf)

flag_rule <- column_rule("TRUE or FALSE", function(flags) TRUE, is_flag = TRUE)
