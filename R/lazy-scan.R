# Has the engine sum each fit's rows about a provisional line, as src/moments.h
# describes, and again about a better one until the sums are settled.
#
# The summaries come from the last scan alone. Earlier ones only choose the
# pivot, so a table that changes cannot give a mixture.

sum_names <- c(
  "pivot_x",
  "pivot_y",
  "pivot_slope",
  "n",
  "weight",
  "log_weight",
  "x_min",
  "x_max",
  "dx",
  "r",
  "dx_dx",
  "dx_r",
  "r_r",
  "y_size",
  "least_weight"
)

pivot_names <- sum_names[1:3]

most_queries <- 5L

sampled_rows <- 1000L

read_sums <- function(table, input) {
  defaults <- list(weight = table$n, log_weight = 0, least_weight = 1)
  size <- nrow(table)
  sums <- vapply(
    sum_names,
    function(name) {
      rep_len(as.double(table[[name]] %||% defaults[[name]]), size)
    },
    numeric(size)
  )
  sums <- matrix(
    sums,
    size,
    length(sum_names),
    dimnames = list(NULL, sum_names)
  )
  sums[is.na(sums[, "n"]), "n"] <- 0
  # A plain sum of n terms is good to about sqrt(n) roundings, and what is left
  # of twelve digits may go to cancellation.
  roundings <- if (input$engine$compensated) {
    rep(4, size)
  } else {
    sqrt(sums[, "n"] + 16)
  }
  loss <- pmax(8, 1e-12 / (.Machine$double.eps * roundings))
  remainders <- remainder_ranges(table)
  # Integers that differ must not pass for a constant x.
  is_hidden <- which(
    sums[, "x_min"] == sums[, "x_max"] & remainders$x_min < remainders$x_max
  )
  sums[is_hidden, "x_max"] <- sums[is_hidden, "x_max"] + 2048
  c(
    cpp_summarise_sums(as.data.frame(sums), loss),
    list(
      sums = sums,
      size = sum(as.double(table$size)),
      keys = table[startsWith(names(table), "key_")],
      has_remainders = c(
        whole_x = any(
          unlist(remainders[c("x_min", "x_max")]) != 0,
          na.rm = TRUE
        ),
        whole_y = any(
          unlist(remainders[c("y_min", "y_max")]) != 0,
          na.rm = TRUE
        )
      )
    )
  )
}

remainder_ranges <- function(table) {
  names <- c("x_min", "x_max", "y_min", "y_max")
  lapply(setNames(nm = names), function(name) {
    table[[paste0("rest_", name)]] %||% 0
  })
}

as_literals <- function(pivot, input) {
  lapply(replace(pivot, !is.finite(pivot), 0), input$engine$number)
}

# The means of the first rows are usually close enough to settle the first scan.
sampled_pivot <- function(rows) {
  means <- lapply(as_symbols(c(x_mean = "x", y_mean = "y")), function(column) {
    call("mean", column, na.rm = TRUE)
  })
  means <- fetch(verb("summarise", utils::head(rows, sampled_rows), means))
  c(as.double(means$x_mean), as.double(means$y_mean), 0)
}

settled_scan <- function(input, progress) {
  untested <- untested_rows(input)
  scan <- if (!is.null(untested)) {
    scan_rows(untested, input, progress, finite_only = TRUE)
  }
  scan %||% scan_rows(lazy_rows(input), input, progress)
}

is_all_finite <- function(sums) {
  all(is.finite(sums[sums[, "n"] > 0, ])) && !any(is.nan(sums[, "r_r"]))
}

# With `finite_only`, gives up and returns NULL at the first sign of NaN or Inf.
scan_rows <- function(rows, input, progress, finite_only = FALSE) {
  progress("sampling the first rows")
  pivot <- sampled_pivot(rows)
  if (finite_only && !all(is.finite(pivot))) {
    return(NULL)
  }
  is_grouped <- length(input$by) > 0L
  for (query in seq_len(most_queries)) {
    progress(
      if (query == 1L) "scanning the table" else paste("refining, pass", query)
    )
    depth <- if (is_grouped) query - 1L else 0L
    # One group's outlier must not spoil the others' first pivots.
    if (depth > 0L) {
      pivot <- c(0, 0, 0)
    }
    scan <- read_sums(
      fetch(group_sums(rows, input, as_literals(pivot, input), depth)),
      input
    )
    if (finite_only && !is_all_finite(scan$sums)) {
      return(NULL)
    }
    may_overflow <- is_grouped &&
      depth == 0L &&
      max(abs(pivot), 0, na.rm = TRUE) > 1e100
    if (all(scan$settled) && !may_overflow) {
      return(scan)
    }
    if (!is_grouped) {
      pivot <- scan$pivot[1L, ]
    }
  }
  abort(
    "query",
    "The sums did not settle in ",
    most_queries,
    " queries. The table ",
    "is probably changing: fit a snapshot of it."
  )
}

# Doubles skip integers above 2^53. These are the bare columns that reach so
# far, whose remainders the next scan must carry.
wide_columns <- function(input, scan) {
  sums <- scan$sums[scan$sums[, "n"] > 0, , drop = FALSE]
  is_wide <- function(names) any(abs(sums[, names]) >= 2^53, na.rm = TRUE)
  wide <- c(x = is_wide(c("x_min", "x_max")), y = is_wide("y_size"))
  names(wide)[wide & lengths(input$bare) > 0L]
}

# Shows one line that each step overwrites. NULL clears it.
progress_line <- function() {
  start <- Sys.time()
  function(step) {
    if (isTRUE(getOption("slrmle.progress", interactive()))) {
      seconds <- round(as.double(Sys.time() - start, units = "secs"))
      text <- if (is.null(step)) {
        ""
      } else {
        paste0("slrmle: ", step, " (", seconds, " s so far)")
      }
      message(
        "\r",
        format(text, width = 60L),
        if (is.null(step)) "\r",
        appendLF = FALSE
      )
    }
  }
}

# The summaries of a lazy input, with their keys, size and final design.
scan_lazy <- function(input) {
  progress <- progress_line()
  on.exit(progress(NULL))
  scan <- settled_scan(input, progress)
  input$wide <- wide_columns(input, scan)
  if (length(input$wide)) {
    scan <- settled_scan(input, progress)
    input$design <- with_whole_columns(input$design, scan$has_remainders)
  }
  least <- min(scan$sums[, "least_weight"], 1, na.rm = TRUE)
  if (least < 0 || any(scan$sums[, "weight"] == Inf, na.rm = TRUE)) {
    abort_weight(if (least < 0) least else Inf, "a row")
  }
  c(scan, list(design = input$design))
}
