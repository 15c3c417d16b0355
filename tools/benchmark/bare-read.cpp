// [[Rcpp::plugins(openmp)]]
#include <Rcpp.h>

// The memory floor: reads both columns once and does almost nothing else.
// [[Rcpp::export]]
double bare_read(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y) {
  const double* a = x.begin();
  const double* b = y.begin();
  const R_xlen_t n = x.size();
  double sum = 0;
  // One value from each 64-byte cache line brings in the whole line.
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (R_xlen_t i = 0; i < n; i += 8) {
    sum += a[i] + b[i];
  }
  return sum;
}
