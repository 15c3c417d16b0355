#!/usr/bin/env bash
# Builds the tarball and runs R CMD check --as-cran on it, outside the checkout.
# An error or a warning fails. --no-vignettes is for an R without knitr.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# These two ask servers that are not package repositories.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
if [ "${1:-}" = --no-vignettes ]; then
  build=--no-build-vignettes check=--ignore-vignettes
fi
R CMD build ${build:-} "$checkout"
_R_CHECK_TESTS_NLINES_=60 R CMD check --as-cran --no-manual ${check:-} slrmle_*.tar.gz
! grep -E '^Status:.*(ERROR|WARNING)' slrmle.Rcheck/00check.log
