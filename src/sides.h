// The values of x, y and the weights for many fits, as the caller holds them.
#ifndef SLRMLE_SIDES_H
#define SLRMLE_SIDES_H

#include <cstddef>
#include <vector>

#include "column.h"
#include "workers.h"

namespace slrmle {

// Compressed sparse columns: column j has values[k] in row places[k], for k
// from starts[j] up to starts[j + 1].
struct SparseMatrix {
  const int* starts;
  const int* places;
  const double* values;
  std::size_t rows;
  std::size_t columns;
};

// Whether each column's places rise, and lie among the rows.
bool is_well_formed(const SparseMatrix& matrix, std::size_t entries,
                    Workers& workers);

struct Side {
  enum class Layout { shared, listed, array, sparse_columns, sparse_rows };

  Layout layout = Layout::shared;
  Column values;  // Of a shared vector, or an array.
  std::vector<Column> listed;
  // An array's step between observations: the product of the extents before
  // theirs. Fits are numbered in the order of the other dimensions.
  std::size_t stride = 1;
  SparseMatrix sparse{};

  bool is_sparse() const {
    return layout == Layout::sparse_columns || layout == Layout::sparse_rows;
  }

  bool is_consecutive() const { return !is_sparse() && stride == 1; }

  // For a side that is_consecutive().
  Column of_fit(std::size_t fit, std::size_t count) const {
    return layout == Layout::listed
               ? listed[fit]
               : values.after(layout == Layout::array ? fit * count : 0);
  }
};

struct Sides {
  Side x;
  Side y;
  Side weight;
  std::size_t count;  // Of observations in each fit.
  std::size_t fits;

  bool are_consecutive() const {
    return x.is_consecutive() && y.is_consecutive() && weight.is_consecutive();
  }

  Rows of_fit(std::size_t fit) const {
    return {x.of_fit(fit, count),
            y.of_fit(fit, count),
            weight.of_fit(fit, count),
            {},
            count};
  }
};

// The stored entries of one fit's sparse values.
struct Entries {
  const int* places;
  const double* values;
  std::size_t count;
};

// Serves the fits from `first` up to `last` of any side, a tile at a time.
class SideReader {
 public:
  SideReader(const Side& side, std::size_t count, std::size_t first,
             std::size_t last);

  // For a sparse side.
  Entries entries(std::size_t fit) const;

  // Makes ready `rows` observations, at most kBlockRows, of some fits.
  void load(std::size_t fit, std::size_t fits, std::size_t begin,
            std::size_t rows);

  // Those of the j-th fit loaded.
  Column operator[](std::size_t j) const;

 private:
  void collect_rows(std::size_t last);
  void load_sparse(std::size_t fits, std::size_t rows);
  void load_strided(std::size_t fits, std::size_t rows);
  std::size_t array_offset(std::size_t fit) const;

  const Side& side_;
  std::size_t count_;
  std::size_t first_;
  std::size_t fit_ = 0;
  std::size_t begin_ = 0;
  std::size_t pitch_;
  std::vector<double> tile_;
  // A transposed copy of these fits' rows of a sparse matrix.
  std::vector<int> starts_;
  std::vector<int> places_;
  std::vector<double> values_;
};

}  // namespace slrmle

#endif
