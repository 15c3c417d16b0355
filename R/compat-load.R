.onLoad <- function(libname, pkgname) {
  cpp_allow_threads()
  watch_for_texreg()
}
