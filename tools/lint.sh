#!/usr/bin/env bash
# Checks the format of the R and the C++, and lints both.
# slrmle must be installed, so that lintr can see the package's own functions.
set -euo pipefail
cd "$(dirname "$0")/.."

air format --check .
Rscript tools/layers.R
Rscript -e 'lints <- lintr::lint_dir(); print(lints); quit(status = length(lints) > 0)'

ours=$(ls src/*.cpp | grep -v RcppExports)
clang-format --dry-run --Werror $ours src/*.h tools/*/*.cpp

includes=$(Rscript -e 'folders <- c(R.home("include"),
  system.file("include", package = "Rcpp"),
  system.file("include", package = "RcppArmadillo"))
cat(paste("-isystem", folders))')
flags="-std=c++14 -fopenmp -Wall -Wextra -Werror $includes
  $(sed -n 's/^PKG_CPPFLAGS = //p' src/Makevars)"

# GCC finds some faults only while it optimises.
echo "$ours" | xargs -P 2 -I{} g++ $flags -O2 -c {} -o /dev/null
echo "$ours" | xargs -P 2 -I{} clang-tidy --quiet {} -- $flags
