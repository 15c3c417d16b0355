#include "sides.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

namespace slrmle {
namespace {

constexpr std::size_t kLineBytes = 64;

// Copies `rows` runs of `fits` values, `stride` apart, to `fits` runs of `rows`
// values, `pitch` bytes apart. Each cache line is read once and written once.
template <std::size_t Size>
void transpose(const char* from, std::size_t stride, std::size_t fits,
               std::size_t rows, char* to, std::size_t pitch) {
  constexpr std::size_t kBand = 8;
  const std::size_t step = stride * Size;
  std::size_t row = 0;
  for (; row + kBand <= rows; row += kBand) {
    const bool has_next = row + 3 * kBand <= rows;
    for (std::size_t fit = 0; fit < fits; ++fit) {
      const char* source = from + row * step + fit * Size;
      char* target = to + fit * pitch + row * Size;
      if (has_next) {
        // No processor foresees a jump to another page.
        __builtin_prefetch(source + (2 * kBand + fit % kBand) * step, 0, 2);
      }
      SLRMLE_UNROLL
      for (std::size_t k = 0; k < kBand; ++k) {
        std::memcpy(target + k * Size, source + k * step, Size);
      }
    }
  }
  for (; row < rows; ++row) {
    for (std::size_t fit = 0; fit < fits; ++fit) {
      std::memcpy(to + fit * pitch + row * Size, from + row * step + fit * Size,
                  Size);
    }
  }
}

struct CountFalls {
  template <typename Lanes>
  static SLRMLE_INLINE int run(const int* places, int begin, int end) {
    int falls = 0;
    SLRMLE_OMP(simd reduction(+ : falls))
    for (int k = begin + 1; k < end; ++k) {
      falls += places[k] <= places[k - 1] ? 1 : 0;
    }
    return falls;
  }
};

}  // namespace

bool is_well_formed(const SparseMatrix& matrix, std::size_t entries,
                    Workers& workers) {
  const int* starts = matrix.starts;
  if (starts[0] != 0 || !std::is_sorted(starts, starts + matrix.columns + 1) ||
      static_cast<std::size_t>(starts[matrix.columns]) > entries) {
    return false;
  }
  std::atomic<bool> is_sound{true};
  workers.run_ranges(
      matrix.columns, 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t j = begin; j < end; ++j) {
          const int* places = matrix.places;
          if (starts[j] < starts[j + 1] &&
              (places[starts[j]] < 0 ||
               static_cast<std::size_t>(places[starts[j + 1] - 1]) >=
                   matrix.rows ||
               run_vectorised<CountFalls>(places, starts[j], starts[j + 1]) >
                   0)) {
            is_sound = false;
          }
        }
      });
  return is_sound;
}

// The pitch is an odd number of cache lines, so columns do not evict each
// other.
SideReader::SideReader(const Side& side, std::size_t count, std::size_t first,
                       std::size_t last)
    : side_(side),
      count_(count),
      first_(first),
      pitch_(
          (divide_up(std::min(count, kBlockRows) * sizeof(double), kLineBytes) |
           1U) *
          kLineBytes / sizeof(double)) {
  if (side.layout == Side::Layout::sparse_rows) {
    collect_rows(last);
  }
}

void SideReader::collect_rows(std::size_t last) {
  const SparseMatrix& matrix = side_.sparse;
  const int first = static_cast<int>(first_);
  const int stop = static_cast<int>(last);
  std::vector<std::array<int, 2>> ranges(matrix.columns);
  starts_.assign(last - first_ + 2, 0);
  for (std::size_t j = 0; j < matrix.columns; ++j) {
    const int* end = matrix.places + matrix.starts[j + 1];
    const int* place =
        std::lower_bound(matrix.places + matrix.starts[j], end, first);
    ranges[j][0] = static_cast<int>(place - matrix.places);
    for (; place < end && *place < stop; ++place) {
      ++starts_[static_cast<std::size_t>(*place - first) + 2];
    }
    ranges[j][1] = static_cast<int>(place - matrix.places);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  places_.resize(static_cast<std::size_t>(starts_.back()));
  values_.resize(places_.size());
  int* const next = starts_.data() + 1;
  for (std::size_t j = 0; j < matrix.columns; ++j) {
    const std::array<int, 2> ahead =
        ranges[std::min(j + 4, matrix.columns - 1)];
    __builtin_prefetch(matrix.places + ahead[0]);
    __builtin_prefetch(matrix.values + ahead[0]);
    __builtin_prefetch(matrix.values + ahead[1]);
    for (int k = ranges[j][0], end = ranges[j][1]; k < end; ++k) {
      const auto at =
          static_cast<std::size_t>(next[matrix.places[k] - first]++);
      places_[at] = static_cast<int>(j);
      values_[at] = matrix.values[k];
    }
  }
}

Entries SideReader::entries(std::size_t fit) const {
  const bool is_copy = side_.layout == Side::Layout::sparse_rows;
  const int* start =
      is_copy ? &starts_[fit - first_] : side_.sparse.starts + fit;
  return {(is_copy ? places_.data() : side_.sparse.places) + start[0],
          (is_copy ? values_.data() : side_.sparse.values) + start[0],
          static_cast<std::size_t>(start[1] - start[0])};
}

void SideReader::load(std::size_t fit, std::size_t fits, std::size_t begin,
                      std::size_t rows) {
  fit_ = fit;
  begin_ = begin;
  if (side_.is_consecutive() || side_.values.type == Column::Type::sequence) {
    return;
  }
  tile_.resize(std::max(tile_.size(), fits * pitch_));
  if (side_.is_sparse()) {
    load_sparse(fits, rows);
  } else {
    load_strided(fits, rows);
  }
}

void SideReader::load_sparse(std::size_t fits, std::size_t rows) {
  for (std::size_t j = 0; j < fits; ++j) {
    double* column = &tile_[j * pitch_];
    std::fill_n(column, rows, 0.0);
    const Entries own = entries(fit_ + j);
    const int* end = own.places + own.count;
    for (const int* place =
             std::lower_bound(own.places, end, static_cast<int>(begin_));
         place < end && static_cast<std::size_t>(*place) < begin_ + rows;
         ++place) {
      column[static_cast<std::size_t>(*place) - begin_] =
          own.values[place - own.places];
    }
  }
}

std::size_t SideReader::array_offset(std::size_t fit) const {
  const std::size_t stride = side_.stride;
  return fit % stride + (fit / stride * count_ + begin_) * stride;
}

void SideReader::load_strided(std::size_t fits, std::size_t rows) {
  const std::size_t stride = side_.stride;
  const auto copy = side_.values.type == Column::Type::integer
                        ? transpose<sizeof(int)>
                        : transpose<sizeof(double)>;
  for (std::size_t j = 0; j < fits;) {
    const std::size_t adjacent =
        std::min(fits - j, stride - (fit_ + j) % stride);
    const Column from = side_.values.after(array_offset(fit_ + j));
    copy(static_cast<const char*>(from.data), stride, adjacent, rows,
         reinterpret_cast<char*>(&tile_[j * pitch_]), pitch_ * sizeof(double));
    j += adjacent;
  }
}

Column SideReader::operator[](std::size_t j) const {
  if (side_.is_consecutive()) {
    return side_.of_fit(fit_ + j, count_).after(begin_);
  }
  if (side_.values.type == Column::Type::sequence) {
    Column spaced = side_.values.after(array_offset(fit_ + j));
    spaced.step *= static_cast<double>(side_.stride);
    return spaced;
  }
  return {side_.is_sparse() ? Column::Type::real : side_.values.type,
          &tile_[j * pitch_]};
}

}  // namespace slrmle
