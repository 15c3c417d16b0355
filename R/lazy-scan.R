# Has the engine sum each fit's rows about a provisional line, and again about a
# better one until the sums are settled.
#
# The summaries come from the last pass alone. Earlier ones only choose how it
# is made, so a table that changes cannot give a mixture.

most_passes <- 8L

# A sum whose error is at most this many roundings is as good as compensated.
few_roundings <- 128

# Of a double's 16 digits, roundings and cancellation together may take this
# factor, which leaves more than 12.
affordable_loss <- 1024

# The grid of each sum, given bounds on the sums of the weights and of the two
# squares: see split_sum().
grids_for <- function(bounds, headroom) {
  roots <- lapply(bounds, function(bound) sqrt(pmin(bound * headroom, 1e300)))
  list(
    grid_weight = roots$weight^2,
    grid_dx = roots$weight * roots$dx_dx,
    grid_r = roots$weight * roots$r_r,
    grid_dx_dx = roots$dx_dx^2,
    grid_dx_r = roots$dx_dx * roots$r_r,
    grid_r_r = roots$r_r^2
  )
}

bounded_sums <- c("weight", "dx_dx", "r_r")

# The widest grid, as a multiple of the sum, that leaves n rows few roundings.
# Beyond 1e8 rows no grid can promise that, and a close one is the best.
widest_grid <- function(n) pmax(64, few_roundings / (.Machine$double.eps * n^2))

# Whether each fit's grids suited its sums, and the roundings that they allowed.
judge_grids <- function(sums, pivot) {
  n <- sums$n
  judged <- lapply(intersect(bounded_sums, sums$split), function(name) {
    ratio <- pivot[[paste0("grid_", name)]] / sums[[name]]
    is_moot <- !is.finite(ratio) | !(sums[[name]] < 1e290)
    is_exact <- ratio >= 4 & ratio <= widest_grid(n)
    roundings <- ifelse(is_exact, pmin(n, n^2 * .Machine$double.eps * ratio), n)
    list(
      is_fine = is_moot | is_exact | n <= few_roundings,
      roundings = ifelse(is_moot, 0, roundings)
    )
  })
  list(
    is_fine = Reduce(`&`, lapply(judged, `[[`, "is_fine"), TRUE),
    roundings = Reduce(pmax, lapply(judged, `[[`, "roundings"), 4)
  )
}

# The first rows usually put the pivot close enough to settle the first pass.
first_pass <- function(columns, engine) {
  numbers <- lapply(columns, function(values) {
    suppressWarnings(as.double(values))
  })
  size <- length(numbers$y)
  or <- function(values, fallback) {
    if (length(values)) values else rep(fallback, size)
  }
  x <- or(numbers$x, 0)
  y <- numbers$y - or(numbers$offset, 0)
  w <- or(numbers$weights, 1)
  is_used <- is.finite(x + y + w) & w > 0
  pivot <- sampled_pivot(x[is_used], y[is_used])
  if (!engine$compensated) {
    dx <- x[is_used] - pivot$x
    r <- y[is_used] - pivot$y - pivot$slope * dx
    w <- w[is_used]
    means <- lapply(list(weight = w, dx_dx = w * dx^2, r_r = w * r^2), mean)
    pivot <- c(pivot, grids_for(means, 2^30))
  }
  list(
    pivot = finite_or_zero(pivot),
    careful = any(is.nan(x), is.nan(y), is.nan(numbers$weights)),
    wide = any(abs(c(x, numbers$y)) >= 2^53, na.rm = TRUE)
  )
}

# A slope from a few sorted rows can be wild, so only a convincing one is used.
sampled_pivot <- function(x, y) {
  dx <- x - mean(x)
  dy <- y - mean(y)
  is_tight <- isTRUE(sum(dx * dy)^2 > 0.9 * sum(dx^2) * sum(dy^2))
  list(
    x = mean(x),
    y = mean(y),
    slope = if (is_tight) sum(dx * dy) / sum(dx^2) else 0
  )
}

finite_or_zero <- function(columns) {
  lapply(columns, function(values) replace(values, !is.finite(values), 0))
}

# A group may hold only rows outside the subset, and sparklyr gives a row of NA
# in place of none.
seen_groups <- function(found) {
  if (is.null(found[["id"]])) {
    return(found)
  }
  is_seen <- !is.na(found$id) & as.double(found[["size"]] %||% 1) > 0
  vctrs::vec_slice(found, is_seen)
}

# The engine's result as doubles, with each sum's two parts added.
read_sums <- function(found) {
  is_sum <- !grepl("^(key_|digits_|id$)", names(found))
  sums <- lapply(.subset(found, is_sum), as.double)
  split <- sub("low_", "", grep("^low_", names(sums), value = TRUE))
  sums[split] <- Map(`+`, sums[split], sums[paste0("low_", split)])
  defaults <- list(
    weight = sums$n,
    log_weight = 0,
    least_weight = 1,
    y_size = 0
  )
  defaults[paste0("rest_", c("x_min", "x_max", "y_min", "y_max"))] <- 0
  c(sums, defaults[!names(defaults) %in% names(sums)], list(split = split))
}

# The pivot that each row of the result was summed about.
pivots_used <- function(found, pass) {
  at <- match(found[["id"]] %||% rep(NA, nrow(found)), pass$own$id)
  Map(
    function(common, name) ifelse(is.na(at), common, pass$own[[name]][at]),
    pass$pivot,
    names(pass$pivot)
  )
}

# The pass that should follow this one, or NULL if its summaries are final.
next_pass <- function(pass, found, sums, pivot, judged, may_be_wide) {
  has_rows <- sums$n > 0
  following <- pass
  # The squares of a residual below 1e-150 may have been lost.
  is_doubtful <- !is.finite(sums$dx_dx + sums$r_r + sums$weight) |
    sums$r_r < 1e-250
  following$careful <- pass$careful || any(is_doubtful[has_rows])
  reach <- list(x = c(-sums$x_min, sums$x_max), y = sums$y_size)[may_be_wide]
  following$wide <- pass$wide || any(unlist(reach) >= 2^53, na.rm = TRUE)
  is_open <- has_rows & !judged$is_final
  if (any(is_open)) {
    own <- judged$pivot
    if (length(sums$split)) {
      headroom <- sqrt(4 * widest_grid(sums$n)) * (sums$n > few_roundings)
      own <- c(own, grids_for(judged$bounds, headroom))
    }
    own <- finite_or_zero(own)
    own <- Map(
      function(new, old) ifelse(is_open, new, old),
      own,
      pivot[names(own)]
    )
    if (is.null(found[["id"]])) {
      following$pivot <- own
    } else {
      has_own <- (is_open | found$id %in% pass$own$id) & !duplicated(found$id)
      # Small groups will have no residuals at all about their own lines.
      following$careful <- TRUE
      following$own <- lapply(c(list(id = found$id), own), `[`, has_own)
    }
  }
  if (any(is_open) || !identical(following, pass)) following
}

settled_sums <- function(model, source, pass, progress) {
  for (count in seq_len(most_passes)) {
    query <- sums_query(model, source, pass)
    progress(
      if (count == 1L) "scanning the table" else paste("refining, pass", count)
    )
    found <- seen_groups(as.data.frame(fetch(source, query$sql)))
    sums <- read_sums(found)
    pivot <- pivots_used(found, pass)
    grids <- judge_grids(sums, pivot)
    loss <- pmax(8, affordable_loss / grids$roundings)
    judged <- cpp_summarise_sums(sums, pivot, rep_len(loss, nrow(found)))
    judged$is_final <- judged$is_settled & (grids$is_fine | !judged$is_valid)
    pass <- next_pass(pass, found, sums, pivot, judged, query$may_be_wide)
    if (is.null(pass)) {
      return(list(found = found, sums = sums, summary = judged$summary))
    }
  }
  abort(
    "query",
    "The sums did not settle in ",
    most_passes,
    " queries. The table is probably changing: fit a snapshot of it."
  )
}
