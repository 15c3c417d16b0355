// The usable rows of one fit, packed, for a likelihood that reads them often.
#ifndef SLRMLE_SAMPLE_H
#define SLRMLE_SAMPLE_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "column.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

constexpr std::size_t kMostExtras = 3;

// An error model's own columns lie beside the rows. `chosen` picks `count` of
// the rows; null is the first `count`.
struct Selection {
  Rows rows;
  std::array<Column, kMostExtras> extras;
  const std::size_t* chosen;
  std::size_t count;
};

// One sample serves fit after fit, and keeps its memory.
class Sample {
 public:
  using Values = std::vector<double>;

  explicit Sample(Workers& workers) : workers_(workers) {}

  // Drops the rows with a missing value or no weight. With `is_series` the
  // first extra column holds times, by default each row's place.
  void gather(const Selection& selection, bool is_series);

  // Four rows with the same means and sums of squares.
  void imitate(const Summary& original);

  void sort_by_first_extra();

  std::size_t size() const { return x.size(); }

  // About the origins, under other weights. Empty weights are all 1.
  Summary summarise(const Values& weights) const;

  // Calls task(begin, end) on blocks of the first `count` rows, and lets the
  // user interrupt.
  template <typename Task>
  void for_blocks(std::size_t count, Task task) const {
    for (std::size_t begin = 0; begin < count; begin += kBlockRows) {
      if (begin % (16 * kBlockRows) == kBlockRows) {
        workers_.checkpoint();
      }
      task(begin, std::min(count, begin + kBlockRows));
    }
  }

  // x and y are less their origins, which are 0 unless a value may be too
  // long for a double.
  Split x_origin{};
  Split y_origin{};
  double time_origin = 0;  // Likewise, for a first extra column of times.
  Values x;
  Values y;
  Values weight;
  std::array<Values, kMostExtras> extras;
  Summary centred{};  // Of x and y as they are stored.
  Summary summary{};  // Of the rows as they were given.

 private:
  void sort_range(std::size_t* first, std::size_t count) const;

  Workers& workers_;
};

}  // namespace slrmle

#endif
