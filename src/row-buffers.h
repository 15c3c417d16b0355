// Collects each group's scattered rows until there are enough for the kernel.
#ifndef SLRMLE_ROW_BUFFERS_H
#define SLRMLE_ROW_BUFFERS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "column.h"
#include "summary.h"

namespace slrmle {

// Some rows of a block. The k-th is row[k], and belongs to fit[row[k]].
class Selection {
 public:
  std::array<std::uint32_t, kBlockRows> fit;
  std::array<std::uint32_t, kBlockRows> row;
  std::size_t count = 0;

  void select_all(std::size_t rows);
  void select_below(std::uint32_t fits, std::size_t rows);

  // After the caller has rewritten `row`.
  void keep_first(std::size_t rows) {
    count = rows;
    in_order_ = false;
  }

 private:
  bool in_order_ = false;
};

class RowBuffers {
 public:
  RowBuffers(const Rows& rows, std::size_t capacity);

  // Adds a buffer for each of `count` summaries, and returns the new total.
  std::uint32_t add_buffers(Summary* first, std::size_t count);

  // The selection's fits are numbers of buffers, from 0.
  void add(const Block& block, const Selection& selection);

  void finish();

 private:
  template <std::size_t Columns, std::size_t Batch>
  std::size_t scatter(const std::array<const double*, 5>& columns,
                      const Selection& selection, std::size_t begin);
  template <std::size_t Columns>
  void scatter(const std::array<const double*, 5>& columns,
               const Selection& selection);
  void flush(std::size_t buffer);

  bool weighted_;
  std::size_t columns_;
  std::size_t capacity_;
  std::size_t length_;  // Of one column, with room for a batch to overrun.
  std::vector<Summary*> summaries_;
  std::vector<std::uint32_t> filled_;
  std::vector<double> values_;
};

}  // namespace slrmle

#endif
