`%||%` <- function(value, fallback) if (is.null(value)) fallback else value

label_of <- function(expr) deparse1(expr, backtick = !is.symbol(expr))

ticked <- function(names) paste0("`", names, "`", collapse = ", ")

quoted <- function(values, most = 5L) {
  shown <- strtrim(encodeString(utils::head(as.character(values), most)), 40L)
  more <- if (length(values) > most) ", ..."
  paste0(paste0("\"", shown, "\"", collapse = ", "), more)
}

count_text <- function(count) {
  formatC(count, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}

count_of <- function(count, noun) {
  paste0(count_text(count), " ", noun, if (count != 1) "s")
}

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
