// Fits a sparse column against a shared vector, reading its stored entries
// alone. The rows where it is 0 are all the rows less those.
#ifndef SLRMLE_SPARSE_H
#define SLRMLE_SPARSE_H

#include <cstddef>

#include "column.h"
#include "sides.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

class SparseFitter {
 public:
  // Whether one of x and y is sparse, and all else is shared.
  static bool suits(const Sides& sides);

  SparseFitter(const Sides& sides, Workers& workers);

  // False where the subtraction would lose digits: the column must then be read
  // in full.
  bool summarise(const Entries& entries, Summary& out) const;

 private:
  Summary summarise_stored(const Entries& entries, std::size_t begin,
                           std::size_t end, bool as_zeros) const;
  Summary summarise_picked(const int* places, std::size_t count,
                           const Column& own) const;
  bool keeps_range(const Entries& entries) const;

  bool in_x_;
  Rows zeros_;  // The rows of a column that is 0 throughout.
  Summary all_;
  std::size_t at_min_ = 0;  // How many usable rows have the least x.
  std::size_t at_max_ = 0;
};

}  // namespace slrmle

#endif
