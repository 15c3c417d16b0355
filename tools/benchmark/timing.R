# The median seconds of an expression, garbage collections included.
seconds <- function(expr, env = parent.frame()) {
  expr <- as.call(list(eval(call("function", NULL, expr), env)))
  # OpenBLAS's and OpenMP's threads spin for a moment after their last job.
  gc()
  Sys.sleep(0.2)
  first <- bench::system_time(eval(expr))[["real"]]
  timing <- bench::mark(
    exprs = list(expr),
    min_iterations = if (first > 2) 3L else 9L,
    min_time = 0.4,
    memory = FALSE,
    filter_gc = FALSE
  )
  as.numeric(timing$median)
}

as_time <- function(seconds) {
  unit <- findInterval(seconds, c(1e-3, 1)) + 1L
  paste(signif(seconds * c(1e6, 1e3, 1)[unit], 3L), c("us", "ms", "s")[unit])
}

table_row <- function(...) cat("|", paste(c(...), collapse = " | "), "|\n")

table_head <- function(...) {
  table_row(...)
  table_row(rep("---", length(c(...))))
}

race_head <- function() {
  table_head("work", "slrmle", "fastest peer", "its time", "ratio", "target")
}

# Prints one row: `ours` against the fastest of the named peers in `...`, which
# may do only a `share` of the work.
race <- function(work, target, ours, ..., share = 1) {
  env <- parent.frame()
  own <- seconds(substitute(ours), env)
  peers <- vapply(as.list(substitute(list(...)))[-1L], seconds, 0, env)
  peers <- peers / share
  ratio <- min(peers) / own
  goal <- paste0(
    signif(target, 2L),
    "x",
    if (isTRUE(ratio < target)) ", missed"
  )
  table_row(
    work,
    as_time(own),
    names(which.min(peers)),
    as_time(min(peers)),
    paste0(signif(ratio, 3L), "x"),
    if (is.na(target)) "" else goal
  )
}

rows_text <- function(n) {
  paste(
    if (n < 1e4) n else sub("e[+]0", "e", format(n, scientific = TRUE)),
    "rows"
  )
}

resident_mb <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1024
}

# The time and the peak memory of work(). It needs Linux.
cost <- function(work) {
  gc()
  writeLines("5", "/proc/self/clear_refs")
  before <- resident_mb("VmRSS")
  work()
  peak <- resident_mb("VmHWM") - before
  paste0(as_time(seconds(quote(work()))), ", ", round(peak), " MB")
}
