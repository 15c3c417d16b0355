#!/usr/bin/env bash
# Builds the C++ core with Clang, without OpenMP, for Arm and for Windows, and
# runs all but the last. It needs Debian's clang, libomp-dev, qemu-user,
# g++-aarch64-linux-gnu and g++-mingw-w64-x86-64-posix, and RcppArmadillo.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

core=$(ls src/*.cpp | grep -v -E '/(r-|RcppExports)')
armadillo=$(Rscript -e 'cat(system.file("include", package = "RcppArmadillo"))')
flags="-DSLRMLE_WITHOUT_R -DARMA_DONT_USE_WRAPPER -isystem $armadillo
  $(sed -n 's/^PKG_CPPFLAGS = //p' src/Makevars)"
build() {
  echo "-- $*"
  "$@" -std=c++14 -O2 -Wall -Wextra -Werror $flags -Isrc $core \
    tools/portability/core-check.cpp -o "$scratch/check.exe"
}

build g++
"$scratch/check.exe"
build clang++ -fopenmp
"$scratch/check.exe"
build aarch64-linux-gnu-g++ -fopenmp
qemu-aarch64 -L /usr/aarch64-linux-gnu "$scratch/check.exe"
build x86_64-w64-mingw32-g++-posix -fopenmp
