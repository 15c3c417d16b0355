# Saves a fit of each kind in the installed version's format. Run it once for
# each new format. The files of earlier formats must never change.
library(slrmle)

k <- 2
rows <- data.frame(
  x = c(1:5, NA),
  y = c(1, 3, 2, 5, 4, 9),
  w = 2,
  g = "a",
  side = c("left", "left", "right", "right", "right", NA)
)
rows$time <- as.POSIXct("2026-01-01", tz = "UTC") + rows$x
x <- rows$x
y <- rows$y

fits <- list(
  vectors = slrmle(x, y),
  time = slrmle(y ~ time, rows, weights = w, na.action = na.exclude),
  coded = slrmle(y ~ side, rows),
  rowless = slrmle(y ~ scale(x / k), rows, model = FALSE),
  summary = summary(slrmle(y ~ x, rows)),
  serial = slrmle(y ~ x, rows, errors = errors_ar1(time)),
  known = slrmle(y ~ x, rows, model = FALSE, errors = errors_known(w / k)),
  heavy_groups = slrmle_by(y ~ x, rows, "g", errors = errors_t()),
  groups = slrmle_by(y ~ x, rows, "g"),
  columns = slrmle_cols(rows[c("x", "w")], y),
  windows = slrmle_roll(x, y, 5),
  cells = slrmle_cols(x, rbind(y, y), along = 2, model = TRUE),
  panel = slrmle_roll(
    x[1:5],
    cbind(y)[1:5, c(1, 1)],
    "1 month",
    rows$time[1:5],
    by = rows$g[1:5],
    halflife = "1 sec"
  )
)

fits$discounted <- fits$panel[5]

format <- unclass(fits$vectors)$format
file <- paste0("tests/testthat/fixtures/format-", format, ".rds")
stopifnot(!file.exists(file))
saveRDS(fits, file)
