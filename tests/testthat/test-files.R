skip_if_not_installed("readr")
skip_if_not_installed("data.table")

readers <- list(
  read.csv = function(file) read.csv(file, check.names = FALSE),
  read.csv2 = function(file) read.csv2(file, check.names = FALSE),
  factors = function(file) {
    read.csv(file, check.names = FALSE, stringsAsFactors = TRUE)
  },
  readr = function(file) readr::read_csv(file, show_col_types = FALSE),
  fread = function(file) data.table::fread(file, encoding = "UTF-8")
)

# The base data with x and y halved, as people save it.
lines <- c("dose (mg),2nd `y`", paste0(five$x / 2, ",", five$y / 2))
files <- list(
  clean = lines,
  blank_rows = c(lines[1:3], ",", lines[4:6], "", ","),
  padded = c(lines[1L], gsub(",", " , ", lines[-1L])),
  semicolons = chartr(",.", ";,", lines),
  title = c("Trial 7,", lines),
  units_row = c(lines[1L], "mg,mm", lines[-1L]),
  text = c(lines, "3,n/a"),
  censored = c(lines, "<0.1,1"),
  total = c(lines, "Total,7.5")
)

test_that("a file gives the clean fit, or an error that names a column", {
  formula <- `2nd \`y\`` ~ `dose (mg)`
  for (name in names(files)) {
    file <- withr::local_tempfile(lines = files[[name]], fileext = ".csv")
    for (reader in names(readers)) {
      data <- tryCatch(
        suppressWarnings(suppressMessages(readers[[reader]](file))),
        error = function(error) NULL
      )
      if (is.null(data)) {
        next
      }
      result <- tryCatch(slrmle(formula, data), slrmle_error = conditionMessage)
      if (is.character(result)) {
        expect_match(
          result,
          "`(dose \\(mg\\)|2nd `y`)`",
          info = paste(name, reader)
        )
        expect_false(
          name %in% c("clean", "blank_rows", "padded") && reader != "read.csv2"
        )
      } else {
        expect_equal(
          unname(coef(result)),
          c(0.3, 0.8),
          info = paste(name, reader)
        )
      }
    }
  }
})

test_that("a missing column's error shows the columns that were read", {
  file <- withr::local_tempfile(lines = c("x;y", "1;2", "2;5", "3;4"))
  expect_refusal(
    slrmle(y ~ x, read.csv(file)),
    "no column `y`.*\"x.y\".*separator"
  )
  expect_refusal(slrmle(t ~ x, five), "no column `t`")
})
