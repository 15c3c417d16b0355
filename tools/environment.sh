#!/usr/bin/env bash
# Runs a command in an environment that holds R 4.5 on OpenBLAS, every
# suggested package, the linter and the benchmark's peers. It is built with
# micromamba on first use, and again when this file's lists change.
#
#   tools/environment.sh Rscript tools/benchmark.R
set -euo pipefail
cd "$(dirname "$0")/.."

conda_packages="r-base=4.5 r-rcpp r-rcpparmadillo r-testthat r-gmp r-bit64
  r-data.table r-collapse r-rfast r-rcppeigen r-bench r-lintr=3.3 r-roxygen2
  r-knitr r-rmarkdown r-generics r-broom r-modelsummary r-sandwich r-lmtest
  r-car r-emmeans r-ggplot2 r-vctrs r-dplyr r-dbplyr r-duckdb r-rsqlite
  r-arrow r-readr r-biglm r-rcppparallel r-units r-haven
  r-withr r-remotes r-cpp11 r-hms r-lubridate r-blob r-zoo r-xts r-nlme
  r-survival r-metafor r-mass r-matrix r-purrr r-codetools air=0.8 libpq
  r-later r-dtplyr r-httr r-openssl r-uuid r-xml2 pyspark=4"
# conda-forge's sparklyr and pool are too old for its dbplyr.
cran_packages="IsoplotR RPostgres roll sparklyr duckplyr pool"
# For tools/sweep.R alone.
conda_packages+=" r-effectsize r-report r-see r-patchwork r-marginaleffects
  r-ggeffects r-effects r-jtools r-multcomp r-survey r-texreg r-ggpmisc
  r-stargazer r-forecast"
cran_packages+=" investr chemCal visreg"

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/slrmle/r45"
export PATH="$prefix/bin:$PATH"
# Packages built for another R must stay out.
export R_LIBS="" R_LIBS_USER="$prefix/lib/R/library"

wanted=$(echo $conda_packages $cran_packages)
if [ "$(cat "$prefix/wanted" 2>/dev/null)" != "$wanted" ]; then
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge $conda_packages
  micromamba run --prefix "$prefix" Rscript \
    -e 'source("tools/setup.R"); install_missing(commandArgs(TRUE))' \
    $cran_packages
  echo "$wanted" > "$prefix/wanted"
fi

export SPARK_HOME=$(echo "$prefix"/lib/python3.*/site-packages/pyspark | cut -d' ' -f1)
exec "$@"
