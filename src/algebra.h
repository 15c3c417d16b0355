// Armadillo. In the package it must come through RcppArmadillo, before any
// other Rcpp header. tools/portability.sh builds the core without R.
#ifndef SLRMLE_ALGEBRA_H
#define SLRMLE_ALGEBRA_H

#ifdef SLRMLE_WITHOUT_R
#include <armadillo>
#else
#include <RcppArmadillo/Lighter>
#endif

#endif
