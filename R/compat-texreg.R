# texreg's extract() is an S4 generic, which sees only the first of a fit's
# classes. NAMESPACE cannot delay an S4 method until its package is loaded.
watch_for_texreg <- function() {
  setHook(packageEvent("texreg", "onLoad"), register_texreg)
  if (isNamespaceLoaded("texreg")) {
    register_texreg()
  }
}

# Declaring that "slrmle" extends "lm" would be untrue of some fits.
register_texreg <- function(...) {
  tables <- new.env()
  methods::setPackageName("slrmle", tables)
  methods::setOldClass("slrmle", where = tables)
  methods::setMethod(texreg::extract, "slrmle", extract_table, where = tables)
}

extract_table <- function(model, ...) {
  class <- if (is.null(.subset2(model, "design")$errors)) "lm" else "ANY"
  methods::selectMethod(texreg::extract, class)(model, ...)
}
