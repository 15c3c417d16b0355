# Skips data.frame()'s checks and copies, for columns known to be sound.
new_data_frame <- function(columns, row_names = NULL, class = NULL) {
  size <- if (length(columns)) NROW(columns[[1L]]) else 0L
  attr(columns, "row.names") <- row_names %||% .set_row_names(size)
  class(columns) <- c(class, "data.frame")
  columns
}

take_rows <- function(values, rows) {
  if (length(dim(values)) == 2L) values[rows, , drop = FALSE] else values[rows]
}

keeping_seed <- function(code) {
  seed <- globalenv()[[".Random.seed"]]
  on.exit(
    if (!is.null(seed)) {
      assign(".Random.seed", seed, envir = globalenv())
    } else if (exists(".Random.seed", globalenv(), inherits = FALSE)) {
      rm(".Random.seed", envir = globalenv())
    }
  )
  code
}

# do.call() leaves whole data sets in a call, and a formula its environment.
without_data <- function(expr) {
  if (is.call(expr)) {
    return(as.call(lapply(as.list(unclass(expr)), without_data)))
  }
  is_literal <- is.symbol(expr) ||
    is.null(expr) ||
    is.pairlist(expr) ||
    (is.atomic(expr) && length(expr) <= 10L && utils::object.size(expr) < 600)
  if (is_literal) expr else as.symbol(paste0("<", class(expr)[1L], ">"))
}

# Counts are integers wherever they fit in one, as lm()'s are.
as_count <- function(count) {
  if (all(count <= .Machine$integer.max)) as.integer(count) else count
}

# `names` is in a data frame's internal form, where c(NA, size) means 1:size.
# Numbers stay numbers until they become names, which R then spells out lazily.
row_labels <- function(names, size) {
  is_automatic <- is.integer(names) && length(names) == 2L && is.na(names[1L])
  if (is_automatic || !length(names)) {
    return(seq_len(size))
  }
  if (is.integer(names) && anyNA(names)) unique_labels(names) else names
}

# The names that a data frame gives to rows that are repeated or absent.
unique_labels <- function(names) make.unique(paste(names))
