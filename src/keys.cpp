#include "keys.h"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <stdexcept>

#include "pages.h"
#include "simd.h"

namespace slrmle {
namespace {

constexpr std::size_t kKeysPerTask = std::size_t{1} << 16U;

struct FindRange {
  template <typename Lanes>
  static SLRMLE_INLINE CodeRange run(const int* codes, std::size_t count) {
    constexpr int kHighest = std::numeric_limits<int>::max();
    int min = kHighest;
    int max = kMissingCode;
    int lowest = kHighest;
    SLRMLE_OMP(simd reduction(min : min, lowest) reduction(max : max))
    for (std::size_t i = 0; i < count; ++i) {
      const int code = codes[i];
      const int known = code == kMissingCode ? kHighest : code;
      min = known < min ? known : min;
      max = code > max ? code : max;
      lowest = code < lowest ? code : lowest;
    }
    return {min, max, lowest == kMissingCode};
  }
};

CodeRange range_of(const int* codes, std::size_t count) {
  return run_vectorised<FindRange>(codes, count);
}

struct NumberRows {
  template <typename Lanes>
  static SLRMLE_INLINE void run(const Grouping grouping, std::size_t begin,
                                std::size_t count, std::uint32_t first_fit,
                                std::uint32_t* out) {
    if (grouping.fit_of_slot == nullptr) {
      SLRMLE_OMP(simd)
      for (std::size_t i = 0; i < count; ++i) {
        out[i] = grouping.slot(begin + i) - first_fit;
      }
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const int fit = grouping.fit_of_slot[grouping.slot(begin + i)];
      out[i] = static_cast<std::uint32_t>(fit) - 1 - first_fit;
    }
  }
};

void mark_slots(const Grouping grouping, std::size_t begin, std::size_t end,
                std::bitset<64>* words) {
  for (std::size_t row = begin; row < end; ++row) {
    const std::uint32_t slot = grouping.slot(row);
    words[slot / 64] |= std::uint64_t{1} << (slot % 64);
  }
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
    std::vector<Entry> old;
    old.reserve(2 * entries_.size());
    ask_for_huge_pages(old.data(), old.capacity() * sizeof(Entry));
    old.resize(2 * entries_.size());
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

// Threads look a batch of rows up while the table stands still. One thread then
// adds what they missed, in row order.
template <typename Bits>
class Numbering {
 public:
  Numbering(const void* values, std::size_t count, int* codes)
      : bytes_(static_cast<const char*>(values)),
        count_(count),
        codes_(codes) {}

  std::vector<std::size_t> run(Workers& workers) {
    std::size_t batch = 1024;
    for (std::size_t begin = 0; begin < count_;) {
      const std::size_t size = std::min(batch, count_ - begin);
      std::vector<std::vector<std::size_t>> missed(
          divide_up(size, kKeysPerTask));
      workers.run_ranges(
          size, kKeysPerTask, [&](std::size_t from, std::size_t to) {
            missed[from / kKeysPerTask] = look_up(begin + from, begin + to);
          });
      for (const std::vector<std::size_t>& rows : missed) {
        add(rows);
      }
      workers.checkpoint();
      begin += size;
      batch = std::min(2 * batch, 8 * kKeysPerTask);
    }
    return std::move(first_rows_);
  }

 private:
  static constexpr std::size_t kAhead = 24;

  Bits bits_at(std::size_t row) const {
    Bits bits = 0;
    std::memcpy(&bits, bytes_ + std::min(row, count_ - 1) * sizeof bits,
                sizeof bits);
    return bits;
  }

  // Returns the rows that were not found.
  std::vector<std::size_t> look_up(std::size_t begin, std::size_t end) const {
    std::vector<std::size_t> missed;
    const bool is_large = first_rows_.size() > 4096;
    for (std::size_t row = begin; row < end; ++row) {
      if (is_large) {
        table_.prefetch(bits_at(row + kAhead));
      }
      codes_[row] = table_.find(bits_at(row));
      if (codes_[row] == 0) {
        missed.push_back(row);
      }
    }
    return missed;
  }

  void add(const std::vector<std::size_t>& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      table_.prefetch(bits_at(rows[std::min(i + kAhead, rows.size() - 1)]));
      const std::size_t row = rows[i];
      codes_[row] = table_.find(bits_at(row));
      if (codes_[row] != 0) {
        continue;
      }
      if (first_rows_.size() == std::numeric_limits<int>::max()) {
        throw std::length_error("There can be at most 2^31 - 1 groups.");
      }
      first_rows_.push_back(row);
      codes_[row] = static_cast<int>(first_rows_.size());
      table_.insert(bits_at(row), codes_[row]);
    }
  }

  const char* bytes_;
  std::size_t count_;
  int* codes_;
  BitTable table_;
  std::vector<std::size_t> first_rows_;
};

}  // namespace

void Grouping::number_rows(std::size_t begin, std::size_t count,
                           std::uint32_t first_fit, std::uint32_t* out) const {
  run_vectorised<NumberRows>(*this, begin, count, first_fit, out);
}

// A counting sort, with counts for each thread's part of the rows.
GroupOrder order_by_group(const Grouping& grouping, std::size_t count,
                          int* order, Workers& workers) {
  const std::size_t fits = grouping.fits;
  const std::size_t parts =
      std::min(workers.threads(), count / (8 * fits + 1) + 1);
  const std::size_t share = std::max<std::size_t>(divide_up(count, parts), 1);
  const Scratch<std::uint32_t> fit_of(count);
  std::vector<std::vector<int>> next(parts, std::vector<int>(fits));
  workers.run_ranges(count, share, [&](std::size_t row, std::size_t end) {
    int* const counts = next[row / share].data();
    grouping.number_rows(row, end - row, 0, &fit_of[row]);
    for (; row < end; ++row) {
      ++counts[fit_of[row]];
    }
  });
  GroupOrder found{std::vector<int>(fits),
                   std::is_sorted(fit_of.data(), fit_of.data() + count)};
  int total = 0;
  for (std::size_t fit = 0; fit < fits; ++fit) {
    for (std::vector<int>& own : next) {
      const int rows = own[fit];
      own[fit] = total;
      total += rows;
    }
    found.ends[fit] = total;
  }
  workers.run_ranges(found.is_in_order ? 0 : count, share,
                     [&](std::size_t row, std::size_t end) {
                       int* const places = next[row / share].data();
                       for (; row < end; ++row) {
                         order[places[fit_of[row]]++] = static_cast<int>(row);
                       }
                     });
  return found;
}

CodeRange code_range(const int* codes, std::size_t count, Workers& workers) {
  std::vector<CodeRange> parts(divide_up(count, kKeysPerTask));
  workers.run_ranges(
      count, kKeysPerTask, [&](std::size_t begin, std::size_t end) {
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
  const auto slots =
      static_cast<std::uint32_t>(std::int64_t{range.max} - range.min + 1);
  const Grouping grouping{codes, range.min, nullptr, slots, 0};
  // Each task marks its own bits, and stops once it has seen every code.
  using Word = std::bitset<64>;
  const std::size_t share =
      divide_up(count, std::min<std::size_t>(workers.threads(), 8));
  std::vector<std::vector<Word>> seen(divide_up(count, share));
  workers.run_ranges(count, share, [&](std::size_t begin, std::size_t end) {
    std::vector<Word>& words = seen[begin / share];
    words.resize(slots / 64 + 1);
    words[slots / 64].set(slots % 64);
    for (std::size_t found = 0; begin < end && found <= slots;) {
      const std::size_t stop =
          std::min(end, begin + std::max(kKeysPerTask, 4 * words.size()));
      mark_slots(grouping, begin, stop, words.data());
      found = 0;
      for (const Word& word : words) {
        found += word.count();
      }
      begin = stop;
      workers.checkpoint();
    }
  });
  present.reserve(slots);
  for (std::uint32_t first = 0; first < slots; first += 64) {
    Word word;
    for (const std::vector<Word>& words : seen) {
      word |= words[first / 64];
    }
    for (std::uint32_t bit = 0; bit < 64 && first + bit < slots; ++bit) {
      if (word[bit]) {
        present.push_back(range.min + static_cast<int>(first + bit));
      }
    }
  }
  return present;
}

std::vector<std::size_t> number_by_bits(const void* values, std::size_t width,
                                        std::size_t count, int* codes,
                                        Workers& workers) {
  return width == sizeof(std::uint32_t)
             ? Numbering<std::uint32_t>(values, count, codes).run(workers)
             : Numbering<std::uint64_t>(values, count, codes).run(workers);
}

}  // namespace slrmle
