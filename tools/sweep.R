# Makes each call of tools/sweep/calls.R on a fit and on its lm, in every
# scenario, and fails on a difference that is not listed with its reason.
# Patterns for the calls and for the scenarios narrow it:
#
#   tools/environment.sh Rscript tools/sweep.R [calls] [scenarios]
suppressPackageStartupMessages({
  library(slrmle)
  # These two do not work unless attached.
  library(car)
  library(ggplot2)
})
for (part in c("calls", "scenarios", "compare", "differences")) {
  source(file.path("tools", "sweep", paste0(part, ".R")))
}
options(try.outFile = nullfile(), width = 100L)

fewest_calls <- 150L
least_share <- 0.97

# Numerical derivatives and searches carry noise of their own, on lm too.
tolerance_of <- function(name, scenario) {
  if (grepl("marginaleffects|ggaverage|invest\\(|lo[dq]\\(", name)) {
    return(1e-3)
  }
  if (scenario$origin == near_zero) 1e-6 else 1e-4
}

sweep_call <- function(name) {
  applies <- function(scenario) {
    is.null(scenario$skip) || !grepl(scenario$skip, name)
  }
  verdicts <- lapply(Filter(applies, scenarios), function(scenario) {
    judge(calls[[name]], scenario, tolerance_of(name, scenario))
  })
  data.frame(call = name, scenario = names(verdicts), do.call(rbind, verdicts))
}

is_listed <- function(call, scenario) {
  entry <- differences[[call]]
  !is.null(entry) && (is.null(entry$where) || scenario %in% entry$where)
}

faults_of <- function(results) {
  differs <- results$kind %in% c("stops", "differs", "warns")
  listed <- mapply(is_listed, results$call, results$scenario)
  tried <- results$call[results$kind != "untried"]
  results$kind[listed & results$kind == "same"] <- "is listed, but the same"
  is_fault <- differs &
    !listed |
    startsWith(results$kind, "is listed") |
    !results$call %in% tried
  with(
    results[is_fault, ],
    sprintf("%s\n  %s: %s %s", call, scenario, kind, strtrim(detail, 200L))
  )
}

patterns <- c(commandArgs(TRUE), "", "")
is_whole <- !any(nzchar(patterns))
stopifnot(length(calls) >= fewest_calls, names(differences) %in% names(calls))
scenarios <- scenarios[grepl(patterns[2L], names(scenarios))]
results <- parallel::mclapply(
  grep(patterns[1L], names(calls), value = TRUE),
  sweep_call,
  mc.cores = 2L
)
for (failure in Filter(Negate(is.data.frame), results)) {
  stop("The sweep broke: ", failure)
}
results <- do.call(rbind, results)

kinds <- c("same", "declines", "stops", "differs", "warns", "untried")
counts <- table(
  factor(results$scenario, names(scenarios)),
  factor(results$kind, kinds)
)
share <- rowSums(counts[, 1:2, drop = FALSE]) /
  rowSums(counts[, 1:5, drop = FALSE])
print(cbind(counts, "% same or declined" = round(100 * share, 1L)))
faults <- c(
  faults_of(results),
  sprintf(
    "Too few are the same: %s",
    names(which(is_whole & share < least_share))
  )
)
writeLines(c(faults, paste("Faults in the sweep:", length(faults))))
quit(status = as.integer(length(faults) > 0L))
