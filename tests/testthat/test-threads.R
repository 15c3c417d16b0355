test_that("one thread and two give identical bits", {
  withr::local_seed(1)
  x <- 1e9 + runif(2e5)
  y <- replace(rnorm(2e5), sample(2e5, 50L), NA)
  w <- rexp(2e5)
  fit_on <- function(threads) {
    withr::local_options(slrmle.threads = threads)
    list(slrmle(x, y), slrmle(x, y, w), predict(slrmle(x, y), x, TRUE))
  }
  expect_identical(fit_on(1L), fit_on(2L))
})

test_that("a bad thread option is named", {
  withr::local_options(slrmle.threads = "two")
  expect_error(slrmle(1:1e5, sqrt(1:1e5)), "slrmle.threads")
})

test_that("a forked child drops to one thread and does not hang", {
  skip_on_os("windows")
  x <- sqrt(1:2e5)
  y <- sin(x)
  fit <- slrmle(x, y)
  job <- parallel::mcparallel(list(cpp_threads(), coef(slrmle(x, y))))
  result <- parallel::mccollect(job, wait = FALSE, timeout = 60)
  expect_identical(result[[1L]], list(1L, coef(fit)))
})

test_that("an interrupt stops a threaded call and leaves R sound", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  # R started by a background job of a shell script never sees the signal.
  can_interrupt <- callr::r(function() {
    signal <- function() {
      tools::pskill(Sys.getpid(), tools::SIGINT) && sum(sapply(1:1e6, c)) < 0
    }
    tryCatch(signal(), interrupt = function(condition) TRUE)
  })
  skip_if_not(can_interrupt, "Interrupts are ignored here")
  started <- withr::local_tempfile()
  process <- callr::r_bg(args = list(started), function(started) {
    options(slrmle.threads = 2L)
    x <- sqrt(1:1e7)
    # 1e12 rows in all, which would take minutes.
    columns <- structure(rep(list(x), 1e5), class = "data.frame")
    attributes(columns)[c("names", "row.names")] <- list(1:1e5, c(NA, -1e7))
    before <- coef(slrmle::slrmle(x, sin(x)))
    file.create(started)
    outcome <- tryCatch(
      slrmle::slrmle_cols(columns, x),
      interrupt = function(i) "stopped"
    )
    list(outcome, identical(coef(slrmle::slrmle(x, sin(x))), before))
  })
  withr::defer(process$kill())
  while (process$is_alive() && !file.exists(started)) {
    Sys.sleep(0.1)
  }
  Sys.sleep(1.5)
  process$interrupt()
  process$wait(30000)
  expect_identical(process$get_result(), list("stopped", TRUE))
})

test_that("so does one that loads the package itself, and no other process", {
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if_not_installed("callr")
  counts <- callr::r(function() {
    options(slrmle.threads = 2L)
    count <- function() loadNamespace("slrmle")$cpp_threads()
    c(parallel::mccollect(parallel::mcparallel(count()))[[1L]], count())
  })
  expect_identical(counts, c(1L, cpp_threads()))
})
