// The windows of a rolling fit, which stores its rows and no summaries.
#ifndef SLRMLE_R_WINDOWS_H
#define SLRMLE_R_WINDOWS_H

#include <vector>

#include "r-bridge.h"
#include "rolling.h"
#include "sides.h"

namespace slrmle {

Side as_side(SEXP values, std::size_t count, std::size_t fits,
             std::size_t stride);

// From list(x, y, weights), each a vector for all fits, an array whose step
// between observations is `stride`, a list of columns or a dgCMatrix.
Sides as_sides(SEXP columns, std::size_t count, std::size_t fits,
               std::size_t stride);

// From a fit's `windows`, which R/reduce-windows.R describes. Fits are numbered
// by row, one series after another.
struct Rolling {
  explicit Rolling(SEXP fit);

  std::size_t size() const { return series.size() * windows.count; }

  // For all tiles, or those `chosen`.
  void visit(Detail detail, const TileVisitor& visitor,
             const std::vector<std::size_t>* chosen = nullptr) const;

  Windows windows;
  bool as_precisions;  // Discounts are taken for plain weights.
  std::vector<Rows> series;
};

}  // namespace slrmle

#endif
