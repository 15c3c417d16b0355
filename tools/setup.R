# Shared by the scripts in this folder, which run from the top of the checkout.

# Puts a library that this user can write to first on the search path.
use_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][
      1L
    ]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

is_missing <- function(packages) {
  !vapply(packages, function(name) nzchar(system.file(package = name)), NA)
}

install_missing <- function(packages, required = TRUE) {
  # A script cannot ask which mirror to use, so it takes the first in R's list.
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  }
  if (any(is_missing(packages))) {
    utils::install.packages(packages[is_missing(packages)], Ncpus = 2L)
  }
  lacking <- toString(packages[is_missing(packages)])
  if (nzchar(lacking)) {
    (if (required) stop else message)("Could not install: ", lacking)
  }
}

declared_packages <- function(fields) {
  entries <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
  unique(trimws(sub("[(].*", "", entries)))
}

install_slrmle <- function() {
  use_writable_library()
  install_missing(declared_packages(c("Imports", "LinkingTo")))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = "-j2")
  }
  arguments <- c("CMD", "INSTALL", "--preclean", "--clean", ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) {
    stop("slrmle did not install. The compiler's messages are above.")
  }
}
