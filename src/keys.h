// Numbers the rows of a key column, leaving equality and order to the caller.
#ifndef SLRMLE_KEYS_H
#define SLRMLE_KEYS_H

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "workers.h"

namespace slrmle {

constexpr int kMissingCode = std::numeric_limits<int>::min();

// Each row has an integer code, and each code a slot: code - first, or the last
// slot for NA. A slot belongs to one fit, numbered from 1.
struct Grouping {
  const int* codes;
  int first;
  const int* fit_of_slot;  // Null if slot i belongs to fit i + 1.
  std::uint32_t last_slot;
  std::size_t fits;

  std::uint32_t slot(std::size_t row) const {
    // NA, like any code out of range, wraps round to beyond the last slot.
    const std::uint32_t offset = static_cast<std::uint32_t>(codes[row]) -
                                 static_cast<std::uint32_t>(first);
    return offset < last_slot ? offset : last_slot;
  }

  // Writes the fits of `count` rows, numbered from 0 at `first_fit`.
  void number_rows(std::size_t begin, std::size_t count,
                   std::uint32_t first_fit, std::uint32_t* out) const;
};

struct GroupOrder {
  std::vector<int> ends;  // How many rows there are up to each group's end.
  bool is_in_order;       // If so, the order is not written.
};

// Lists the rows, of which there are under 2^31, group by group. Each group's
// stay in order.
GroupOrder order_by_group(const Grouping& grouping, std::size_t count,
                          int* order, Workers& workers);

struct CodeRange {
  int min;  // Above max if every code is NA.
  int max;
  bool has_missing;
};

CodeRange code_range(const int* codes, std::size_t count, Workers& workers);

// The codes in `range` that occur, in order, without NA.
std::vector<int> present_codes(const int* codes, std::size_t count,
                               const CodeRange& range, Workers& workers);

// Gives equal bits equal codes, from 1 in order of appearance, and returns the
// first row of each. `width` is 4 or 8 bytes.
std::vector<std::size_t> number_by_bits(const void* values, std::size_t width,
                                        std::size_t count, int* codes,
                                        Workers& workers);

}  // namespace slrmle

#endif
