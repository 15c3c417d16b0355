# Pieces of messages and labels.

label_of <- function(expr) {
  if (is.symbol(expr)) {
    as.character(expr)
  } else {
    paste(deparse(expr, 500L, TRUE), collapse = " ")
  }
}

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
