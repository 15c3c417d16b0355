// Bindings for one fit of each column.
#include "r-windows.h"
#include "reduce.h"

namespace slrmle {
namespace {

[[noreturn]] void stop_unequal() {
  Rcpp::stop("The columns differ in length or number.");
}

SEXP slot_of(SEXP matrix, const char* name, int type) {
  SEXP slot = Rf_getAttrib(matrix, Rf_install(name));
  if (TYPEOF(slot) != type) {
    Rcpp::stop("Expected a dgCMatrix.");
  }
  return slot;
}

SparseMatrix as_sparse(SEXP matrix) {
  SEXP dim = slot_of(matrix, "Dim", INTSXP);
  SEXP starts = slot_of(matrix, "p", INTSXP);
  SEXP places = slot_of(matrix, "i", INTSXP);
  SEXP values = slot_of(matrix, "x", REALSXP);
  const std::size_t entries = std::min(length_of(places), length_of(values));
  if (length_of(dim) == 2 && INTEGER_ELT(dim, 1) >= 0) {
    const SparseMatrix sparse{static_cast<const int*>(values_of(starts)),
                              static_cast<const int*>(values_of(places)),
                              static_cast<const double*>(values_of(values)),
                              static_cast<std::size_t>(INTEGER_ELT(dim, 0)),
                              static_cast<std::size_t>(INTEGER_ELT(dim, 1))};
    Workers workers(threads_for(entries), Rcpp::checkUserInterrupt);
    if (length_of(starts) == sparse.columns + 1 &&
        is_well_formed(sparse, entries, workers)) {
      return sparse;
    }
  }
  Rcpp::stop("The sparse matrix is damaged: validObject() says how.");
}

Side sparse_side(SEXP matrix, std::size_t count, std::size_t fits,
                 std::size_t stride) {
  Side side;
  side.sparse = as_sparse(matrix);
  const bool by_rows = stride > 1 || side.sparse.rows != count;
  side.layout =
      by_rows ? Side::Layout::sparse_rows : Side::Layout::sparse_columns;
  if (side.sparse.rows != (by_rows ? fits : count) ||
      side.sparse.columns != (by_rows ? count : fits)) {
    stop_unequal();
  }
  return side;
}

Side listed_side(SEXP list, std::size_t count, std::size_t fits) {
  Side side;
  side.layout = Side::Layout::listed;
  for (R_xlen_t j = 0; j < Rf_xlength(list); ++j) {
    if (length_of(VECTOR_ELT(list, j)) != count) {
      stop_unequal();
    }
    side.listed.push_back(as_column(VECTOR_ELT(list, j)));
  }
  if (side.listed.size() != fits) {
    stop_unequal();
  }
  return side;
}

}  // namespace

Side as_side(SEXP values, std::size_t count, std::size_t fits,
             std::size_t stride) {
  if (Rf_isS4(values) != FALSE && Rf_isVector(values) == FALSE) {
    return sparse_side(values, count, fits, stride);
  }
  if (TYPEOF(values) == VECSXP) {
    return listed_side(values, count, fits);
  }
  Side side;
  side.values = as_column(values);
  if (values != R_NilValue && length_of(values) != count) {
    if (length_of(values) != count * fits ||
        (fits > 0 && (stride == 0 || fits % stride != 0))) {
      stop_unequal();
    }
    side.layout = Side::Layout::array;
    side.stride = stride;
  }
  return side;
}

Sides as_sides(SEXP columns, std::size_t count, std::size_t fits,
               std::size_t stride) {
  const auto side = [&](const char* name) {
    return as_side(field(columns, name), count, fits, stride);
  };
  return {side("x"), side("y"), side("weights"), count, fits};
}

}  // namespace slrmle

// [[Rcpp::export(rng = false)]]
SEXP cpp_summarise_columns(SEXP columns, std::size_t count, std::size_t fits,
                           std::size_t stride) {
  const slrmle::Sides sides = slrmle::as_sides(columns, count, fits, stride);
  const Rcpp::Shield<SEXP> matrix(
      slrmle::allocate_matrix(slrmle::kSummarySize, fits));
  slrmle::Workers workers(slrmle::threads_for(count * fits),
                          Rcpp::checkUserInterrupt);
  summarise_columns(sides, slrmle::Summaries(matrix).data(), workers);
  return matrix;
}
