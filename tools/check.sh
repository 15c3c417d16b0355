#!/usr/bin/env bash
# Builds the tarball and runs R CMD check on it, outside the checkout, with the
# options given. An error or a warning fails.
#
#   tools/check.sh --as-cran
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# These two ask servers that are not package repositories.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
case " $* " in
  *" --ignore-vignettes "*) R CMD build --no-build-vignettes "$checkout" ;;
  *) R CMD build "$checkout" ;;
esac
_R_CHECK_TESTS_NLINES_=60 R CMD check --no-manual "$@" slrmle_*.tar.gz
! grep -E '^Status:.*(ERROR|WARNING)' slrmle.Rcheck/00check.log
