# Fails if a file in R/ uses a name from a layer below its own. A file's layer
# is the first word of its name.
layers <- c(
  "RcppExports",
  "core",
  "input",
  "reduce",
  "lazy",
  "errors",
  "infer",
  "slrmle",
  "method",
  "plot",
  "compat"
)

definitions <- list()
for (file in list.files("R", "[.]R$", full.names = TRUE)) {
  layer <- match(sub("[-.].*", "", basename(file)), layers)
  if (is.na(layer)) {
    stop(file, " is in no layer.")
  }
  for (expr in Filter(
    function(expr) is.call(expr) && expr[[1L]] == "<-",
    parse(file)
  )) {
    code <- as.function(list(expr[[3L]]))
    definitions[[as.character(expr[[2L]])]] <-
      list(file = file, layer = layer, uses = codetools::findGlobals(code))
  }
}

faults <- character()
for (name in names(definitions)) {
  own <- definitions[[name]]
  for (used in intersect(own$uses, names(definitions))) {
    other <- definitions[[used]]
    if (other$layer > own$layer) {
      faults <- c(
        faults,
        paste(name, "in", own$file, "uses", used, "from", other$file)
      )
    }
  }
}
writeLines(faults)
quit(status = length(faults) > 0L)
