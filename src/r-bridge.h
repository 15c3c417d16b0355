// Conversions between R's objects and the core's views. Nothing is copied.
#ifndef SLRMLE_R_BRIDGE_H
#define SLRMLE_R_BRIDGE_H

#include <RcppArmadillo.h>

#include <cstddef>

#include "column.h"
#include "line.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

std::size_t length_of(SEXP value);

// Expands a lazily stored vector. Running out of memory throws.
const void* values_of(SEXP vector);

// NULL gives an absent column.
Column as_column(SEXP values);

// From list(x, y, weights, offset), where any may be NULL.
Rows as_rows(SEXP columns);

// From c(intercept, slope, whole_x, whole_y).
Shape as_shape(SEXP flags);

// R holds summaries as the columns of a matrix of doubles.
class Summaries {
 public:
  explicit Summaries(SEXP matrix);

  std::size_t size() const { return values_.n_cols; }
  Summary* data() { return reinterpret_cast<Summary*>(values_.memptr()); }
  const Summary& operator[](std::size_t i) const {
    return *reinterpret_cast<const Summary*>(values_.colptr(i));
  }

 private:
  arma::mat values_;
};

Summary only_summary(SEXP summary);

// Uninitialised and unprotected. Running out of memory throws.
SEXP allocate(SEXPTYPE type, std::size_t length);
SEXP allocate_matrix(std::size_t rows, std::size_t columns);

// The threads to use for about this many rows of work.
int threads_for(std::size_t rows);

inline double nan_to_na(double value) {
  return std::isnan(value) ? NA_REAL : value;
}

}  // namespace slrmle

#endif
