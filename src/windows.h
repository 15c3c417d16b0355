// Which rows each rolling window holds. Rows are taken group by group, and a
// row's place in that order is its position.
#ifndef SLRMLE_WINDOWS_H
#define SLRMLE_WINDOWS_H

#include <array>
#include <cstddef>

#include "column.h"

namespace slrmle {

// The windows of this many consecutive positions are computed together.
constexpr std::size_t kTileWindows = 256;

// The window at a position holds the last `width` rows of its group. With an
// index, which must be finite and sorted in each group, it holds those in
// (index - width, index], or in (cutoff, index].
struct Windows {
  std::size_t count = 0;
  double width = kInfinity;
  Column index;
  const double* cutoff = nullptr;   // One for each row.
  const int* order = nullptr;       // The row at each position, from 0.
  const int* group_ends = nullptr;  // Null for one group.
  std::size_t groups = 1;
  double min_rows = 1;  // A window of fewer usable rows keeps only its count.
  double halflife = kInfinity;
  bool lagged = false;  // Each takes the window of the previous distinct index.

  std::size_t row_at(std::size_t position) const {
    return order != nullptr ? static_cast<std::size_t>(order[position])
                            : position;
  }

  bool is_discounted() const { return halflife < kInfinity; }

  // In the units of `width`.
  double time_between(std::size_t from, std::size_t to) const {
    return index.present() ? index.distance(row_at(from), row_at(to))
                           : static_cast<double>(to - from);
  }
};

// The i-th window of a tile holds the positions from first[i] up to end[i].
struct TileBounds {
  std::array<std::size_t, kTileWindows> first;
  std::array<std::size_t, kTileWindows> end;
};

// The first of [low, high) that passes, or `high`, when all after it pass too.
// The time grows with the logarithm of its distance from `guess`.
template <typename Passes>
SLRMLE_INLINE std::size_t seek(std::size_t low, std::size_t high,
                               std::size_t guess, const Passes& passes) {
  if (guess < high && !passes(guess)) {
    low = guess + 1;
    for (std::size_t step = 1; step <= high - low; step *= 2) {
      if (passes(low + step - 1)) {
        high = low + step - 1;
        break;
      }
      low += step;
    }
  } else {
    high = guess;
    for (std::size_t step = 1; step <= high - low; step *= 2) {
      if (!passes(high - step)) {
        low = high - step + 1;
        break;
      }
      high -= step;
    }
  }
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (passes(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

void find_bounds(const Windows& windows, std::size_t begin, std::size_t count,
                 TileBounds& bounds);

// The first position whose index is not finite or is below the one before it in
// its group. `count` if there is none.
std::size_t first_unordered_position(const Windows& windows);

}  // namespace slrmle

#endif
