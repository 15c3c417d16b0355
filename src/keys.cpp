#include "keys.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <stdexcept>

namespace slrmle {
namespace {

constexpr std::size_t kKeysPerTask = std::size_t{1} << 16U;

CodeRange range_of(const int* codes, std::size_t count) {
  // Less one, NA wraps round to the highest integer and leaves the minimum.
  const auto lowered = [](int code) {
    return static_cast<int>(static_cast<std::uint32_t>(code) - 1);
  };
  constexpr int kHighest = std::numeric_limits<int>::max();
  int below_min = kHighest;
  int max = kMissingCode;
  int missing = 0;
#ifdef _OPENMP
#pragma omp simd reduction(min : below_min) reduction(max : max) \
    reduction(| : missing)
#endif
  for (std::size_t i = 0; i < count; ++i) {
    const int code = codes[i];
    below_min = lowered(code) < below_min ? lowered(code) : below_min;
    max = code > max ? code : max;
    missing |= static_cast<int>(code == kMissingCode);
  }
  return {below_min == kHighest ? kHighest : below_min + 1, max, missing != 0};
}

// Open addressing, at most a quarter full while small and half full after.
class BitTable {
 public:
  // 0 for bits that are not in the table.
  int find(std::uint64_t bits) const { return entries_[place(bits)].code; }

  void prefetch(std::uint64_t bits) const {
    __builtin_prefetch(&entries_[home(bits)]);
  }

  void insert(std::uint64_t bits, int code) {
    entries_[place(bits)] = {bits, code};
    const std::size_t spread = entries_.size() < (1U << 20U) ? 4 : 2;
    if (spread * static_cast<std::size_t>(code) > entries_.size()) {
      grow();
    }
  }

 private:
  struct Entry {
    std::uint64_t bits;
    int code;
  };

  std::size_t home(std::uint64_t bits) const {
    constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15ULL;
    bits *= kMultiplier;
    return ((bits ^ (bits >> 32U)) * kMultiplier) >> shift_;
  }

  std::size_t place(std::uint64_t bits) const {
    std::size_t i = home(bits);
    while (entries_[i].bits != bits && entries_[i].code != 0) {
      i = (i + 1) & (entries_.size() - 1);
    }
    return i;
  }

  void grow() {
    std::vector<Entry> old(2 * entries_.size());
    old.swap(entries_);
    --shift_;
    for (const Entry& entry : old) {
      if (entry.code != 0) {
        entries_[place(entry.bits)] = entry;
      }
    }
  }

  unsigned shift_ = 64 - 11;
  std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << 11U);
};

template <typename Bits>
std::vector<std::size_t> number(const void* values, std::size_t count,
                                int* codes, Workers& workers) {
  constexpr std::size_t kAhead = 24;
  const auto bits_at = [values, count](std::size_t row) {
    Bits bits = 0;
    std::memcpy(&bits,
                static_cast<const char*>(values) +
                    std::min(row, count - 1) * sizeof bits,
                sizeof bits);
    return bits;
  };
  BitTable table;
  std::vector<std::size_t> first_rows;
  // Threads look a batch up while the table stands still. One thread then adds
  // what they missed, in row order.
  std::size_t batch = 1024;
  for (std::size_t begin = 0; begin < count;) {
    const std::size_t size = std::min(batch, count - begin);
    std::vector<std::vector<std::size_t>> missed(divide_up(size, kKeysPerTask));
    workers.run_ranges(size, kKeysPerTask, [&](std::size_t from, std::size_t to) {
      for (std::size_t row = begin + from; row < begin + to; ++row) {
        table.prefetch(bits_at(row + kAhead));
        codes[row] = table.find(bits_at(row));
        if (codes[row] == 0) {
          missed[from / kKeysPerTask].push_back(row);
        }
      }
    });
    for (const std::vector<std::size_t>& rows : missed) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        table.prefetch(bits_at(rows[std::min(i + kAhead, rows.size() - 1)]));
        const std::size_t row = rows[i];
        codes[row] = table.find(bits_at(row));
        if (codes[row] == 0) {
          if (first_rows.size() == std::numeric_limits<int>::max()) {
            throw std::length_error("There can be at most 2^31 - 1 groups.");
          }
          first_rows.push_back(row);
          codes[row] = static_cast<int>(first_rows.size());
          table.insert(bits_at(row), codes[row]);
        }
      }
    }
    workers.checkpoint();
    begin += size;
    batch = std::min(2 * batch, 8 * kKeysPerTask);
  }
  return first_rows;
}

}  // namespace

CodeRange code_range(const int* codes, std::size_t count, Workers& workers) {
  std::vector<CodeRange> parts(divide_up(count, kKeysPerTask));
  workers.run_ranges(count, kKeysPerTask, [&](std::size_t begin, std::size_t end) {
    parts[begin / kKeysPerTask] = range_of(codes + begin, end - begin);
  });
  CodeRange range = range_of(codes, 0);
  for (const CodeRange& part : parts) {
    range = {std::min(range.min, part.min), std::max(range.max, part.max),
             range.has_missing || part.has_missing};
  }
  return range;
}

std::vector<int> present_codes(const int* codes, std::size_t count,
                               const CodeRange& range, Workers& workers) {
  std::vector<int> present;
  if (range.min > range.max) {
    return present;
  }
  const auto slots = static_cast<std::uint32_t>(std::int64_t{range.max} -
                                                range.min + 1);
  const Grouping grouping{codes, range.min, nullptr, slots, 0};
  // One bit a slot stays in cache. NA's starts set, so it is never counted.
  std::vector<std::atomic<std::uint64_t>> seen(slots / 64 + 1);
  seen[slots / 64] = std::uint64_t{1} << (slots % 64);
  std::atomic<std::size_t> found{0};
  workers.run_ranges(count, kKeysPerTask, [&](std::size_t begin, std::size_t end) {
    if (found == slots) {
      return;
    }
    std::size_t fresh = 0;
    for (std::size_t row = begin; row < end; ++row) {
      const std::uint32_t slot = grouping.slot(row);
      const std::uint64_t bit = std::uint64_t{1} << (slot % 64);
      std::atomic<std::uint64_t>& word = seen[slot / 64];
      if ((word.load(std::memory_order_relaxed) & bit) == 0) {
        fresh += (word.fetch_or(bit) & bit) == 0 ? 1 : 0;
      }
    }
    found += fresh;
  });
  present.reserve(found);
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    if (((seen[slot / 64] >> (slot % 64)) & 1U) != 0) {
      present.push_back(static_cast<int>(std::int64_t{range.min} + slot));
    }
  }
  return present;
}

std::vector<std::size_t> number_by_bits(const void* values, std::size_t width,
                                        std::size_t count, int* codes,
                                        Workers& workers) {
  return width == sizeof(std::uint32_t)
             ? number<std::uint32_t>(values, count, codes, workers)
             : number<std::uint64_t>(values, count, codes, workers);
}

}  // namespace slrmle
