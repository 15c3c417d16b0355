#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, then each compiled routine
# under gctorture. It needs an R that builds with the system's GCC.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

flags="-O1 -g -fsanitize=address,undefined,float-cast-overflow"
flags="$flags -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
for name in CXXFLAGS CXX14FLAGS CXX17FLAGS CXX20FLAGS LDFLAGS; do
  echo "$name = $flags"
done > "$scratch/Makevars"
R_MAKEVARS_USER="$scratch/Makevars" MAKEFLAGS=-j2 R CMD INSTALL --preclean \
  --clean --no-test-load --no-byte-compile --library="$scratch" .

export R_LIBS="$scratch${R_LIBS:+:$R_LIBS}" ASAN_OPTIONS=detect_leaks=0
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)"
export LD_PRELOAD
Rscript -e 'testthat::test_dir("tests/testthat", package = "slrmle",
  load_package = "installed", reporter = "summary")'
Rscript tools/torture.R
