#include "row-buffers.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "scan.h"

namespace slrmle {
namespace {

// Where a processor will not load past a store of unknown address, reading
// several rows before writing any is over twice as fast.
constexpr std::size_t kBatch = 8;

using Four = std::uint32_t __attribute__((vector_size(16)));

// For each four flags, as bits: the places of those that are set, and how many.
struct Packing {
  std::array<Four, 16> places{};
  std::array<std::uint8_t, 16> counts{};

  Packing() {
    for (std::size_t flags = 0; flags < 16; ++flags) {
      for (std::uint32_t bit = 0; bit < 4; ++bit) {
        if (((flags >> bit) & 1U) != 0) {
          places[flags][counts[flags]++] = bit;
        }
      }
    }
  }
};

}  // namespace

void Selection::select_all(std::size_t rows) {
  if (!in_order_) {
    std::iota(row.begin(), row.end(), 0U);
  }
  in_order_ = true;
  count = rows;
}

void Selection::select_below(std::uint32_t fits, std::size_t rows) {
  static const Packing packing;
  const auto is_kept = [&](std::uint32_t i) { return fit[i] < fits ? 1U : 0U; };
  std::size_t kept = 0;
  std::uint32_t i = 0;
  for (; i + 4 <= rows; i += 4) {
    const unsigned flags = is_kept(i) + 2 * is_kept(i + 1) +
                           4 * (is_kept(i + 2) + 2 * is_kept(i + 3));
    const Four places = packing.places[flags] + i;
    std::memcpy(&row[kept], &places, sizeof places);
    kept += packing.counts[flags];
  }
  for (; i < rows; ++i) {
    row[kept] = i;
    kept += is_kept(i);
  }
  keep_first(kept);
}

RowBuffers::RowBuffers(const Rows& rows, std::size_t capacity)
    : weighted_(rows.weight.present()),
      columns_(rows.may_have_remainders() ? 5
               : weighted_                ? 3
                                          : 2),
      capacity_(capacity),
      length_(capacity + kBatch) {}

std::uint32_t RowBuffers::add_buffers(Summary* first, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    summaries_.push_back(first + i);
  }
  filled_.resize(summaries_.size());
  values_.resize(summaries_.size() * columns_ * length_);
  return static_cast<std::uint32_t>(summaries_.size());
}

template <std::size_t Columns, std::size_t Batch>
std::size_t RowBuffers::scatter(const std::array<const double*, 5>& columns,
                                const Selection& selection, std::size_t begin) {
  const std::array<const double*, 5> from = columns;
  const std::size_t length = length_;
  const std::size_t capacity = capacity_;
  const std::size_t count = selection.count;
  std::uint32_t* const filled = filled_.data();
  double* const values = values_.data();
  for (; begin + Batch <= count; begin += Batch) {
    std::array<std::size_t, Batch> at;
    std::array<std::array<double, Columns>, Batch> rows;
    SLRMLE_UNROLL
    for (std::size_t k = 0; k < Batch; ++k) {
      const std::uint32_t row = selection.row[begin + k];
      at[k] = selection.fit[row];
      SLRMLE_UNROLL
      for (std::size_t c = 0; c < Columns; ++c) {
        rows[k][c] = from[c][row];
      }
    }
    SLRMLE_UNROLL
    for (std::size_t c = 0; c < Columns; ++c) {
      prefetch_next_block(from[c] + begin);
    }
    std::size_t fullest = 0;
    SLRMLE_UNROLL
    for (std::size_t k = 0; k < Batch; ++k) {
      const std::size_t place = filled[at[k]]++;
      fullest = std::max(fullest, place);
      at[k] = at[k] * Columns * length + place;
    }
    SLRMLE_UNROLL
    for (std::size_t k = 0; k < Batch; ++k) {
      SLRMLE_UNROLL
      for (std::size_t c = 0; c < Columns; ++c) {
        values[at[k] + c * length] = rows[k][c];
      }
    }
    for (std::size_t k = 0; fullest + 1 >= capacity && k < Batch; ++k) {
      const std::uint32_t buffer = selection.fit[selection.row[begin + k]];
      if (filled[buffer] >= capacity) {
        flush(buffer);
      }
    }
  }
  return begin;
}

template <std::size_t Columns>
void RowBuffers::scatter(const std::array<const double*, 5>& columns,
                         const Selection& selection) {
  scatter<Columns, 1>(columns, selection,
                      scatter<Columns, kBatch>(columns, selection, 0));
}

void RowBuffers::add(const Block& block, const Selection& selection) {
  const auto or_zeros = [](const double* values) {
    return values != nullptr ? values : zero_buffer();
  };
  const std::array<const double*, 5> columns{
      block.span.x, block.span.y, or_zeros(block.span.weight),
      or_zeros(block.x_remainder), or_zeros(block.y_remainder)};
  if (columns_ == 2) {
    scatter<2>(columns, selection);
  } else if (columns_ == 3) {
    scatter<3>(columns, selection);
  } else {
    scatter<5>(columns, selection);
  }
}

// Takes exactly `capacity_` rows, so that the bits do not depend on how a
// group's rows fell into batches.
void RowBuffers::flush(std::size_t buffer) {
  double* const first = values_.data() + buffer * columns_ * length_;
  const auto column = [&](std::size_t c) { return first + c * length_; };
  const std::size_t count = std::min<std::size_t>(filled_[buffer], capacity_);
  const auto remainders = [&](std::size_t c) -> const double* {
    const auto is_used = [](double value) { return value != 0; };
    return c < columns_ && std::any_of(column(c), column(c) + count, is_used)
               ? column(c)
               : nullptr;
  };
  const Block block{
      {column(0), column(1), weighted_ ? column(2) : nullptr, count},
      remainders(3),
      remainders(4)};
  Summary& s = *summaries_[buffer];
  s = merge(s, summarise_block(block, s.slope));
  for (std::size_t c = 0; c < columns_; ++c) {
    std::copy(column(c) + count, column(c) + filled_[buffer], column(c));
  }
  filled_[buffer] -= static_cast<std::uint32_t>(count);
}

void RowBuffers::finish() {
  for (std::size_t buffer = 0; buffer < filled_.size(); ++buffer) {
    flush(buffer);
  }
}

}  // namespace slrmle
