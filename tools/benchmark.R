# Times slrmle against its peers, with two threads for everyone, and prints
# Markdown tables. Name sections to run only those:
#
#   tools/environment.sh tools/with-servers.sh Rscript tools/benchmark.R [...]
sections <- c(
  "one-line",
  "methods",
  "many-lines",
  "error-models",
  "coverage",
  "engines",
  "accuracy",
  "scaling"
)
chosen <- commandArgs(trailingOnly = TRUE)
stopifnot(all(chosen %in% sections))

# BLAS and OpenMP read their thread counts when R starts.
if (Sys.getenv("SLRMLE_BENCHMARK") == "") {
  source("tools/setup.R")
  install_slrmle()
  Sys.setenv(
    SLRMLE_BENCHMARK = 1,
    OMP_NUM_THREADS = 2,
    OPENBLAS_NUM_THREADS = 2
  )
  rscript <- file.path(R.home("bin"), "Rscript")
  quit(status = system2(rscript, c("tools/benchmark.R", chosen)))
}

library(slrmle)
source("tools/benchmark/timing.R")
cat(R.version.string, "on", extSoftVersion()[["BLAS"]], "\n")
for (section in if (length(chosen)) chosen else sections) {
  set.seed(1)
  cat("\n##", section, "\n\n")
  source(file.path("tools/benchmark", paste0(section, ".R")), local = new.env())
}
