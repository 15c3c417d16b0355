# Installs slrmle and runs its tests. The tests of a suggested package that is
# not installed are skipped, unless SLRMLE_ALL_TESTS is "true": then any skip
# fails the run.
source("tools/setup.R")
install_slrmle()
install_missing(c("testthat", "withr"))
# gmp needs a system library that a user may be unable to add.
install_missing(c("bit64", "data.table", "gmp"), required = FALSE)

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "slrmle",
  load_package = "installed",
  reporter = "summary",
  stop_on_failure = FALSE
))

skipped <- sum(results$skipped)
failed <- sum(results$failed, results$error, results$warning)
if (Sys.getenv("SLRMLE_ALL_TESTS") == "true") {
  failed <- failed + skipped
  skipped <- 0L
}
cat(
  sum(results$passed),
  " passed, ",
  failed,
  " failed",
  if (skipped > 0L) c(", ", skipped, " skipped"),
  "\n",
  sep = ""
)
quit(status = as.integer(failed > 0L))
