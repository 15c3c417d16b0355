#include "text-keys.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>

#include "keys.h"
#include "pages.h"

namespace slrmle {
namespace {

constexpr std::size_t kRowsPerTask = std::size_t{1} << 16U;
constexpr std::size_t kAhead = 32;

// Eight bytes of a text, as a number that sorts as they do.
struct Chunk {
  std::uint64_t bytes;
  std::size_t text;
};

std::uint64_t chunk_of(const Text& text, std::size_t depth) {
  std::uint64_t bytes = 0;
  for (std::size_t i = depth; i < depth + 8; ++i) {
    bytes = bytes << 8U |
            (i < text.size ? static_cast<unsigned char>(text.bytes[i]) : 0U);
  }
  return bytes;
}

// A radix sort, which passes over the bytes that all chunks share.
void sort_chunks(Chunk* chunks, std::size_t count, Chunk* spare) {
  if (count < 256) {
    std::sort(chunks, chunks + count,
              [](const Chunk& a, const Chunk& b) { return a.bytes < b.bytes; });
    return;
  }
  std::array<std::array<std::size_t, 257>, 8> places{};
  for (std::size_t i = 0; i < count; ++i) {
    for (unsigned byte = 0; byte < 8; ++byte) {
      ++places[byte][(chunks[i].bytes >> 8 * byte) % 256 + 1];
    }
  }
  Chunk* from = chunks;
  for (unsigned byte = 0; byte < 8; ++byte) {
    auto& next = places[byte];
    if (*std::max_element(next.begin(), next.end()) < count) {
      std::partial_sum(next.begin(), next.end(), next.begin());
      for (std::size_t i = 0; i < count; ++i) {
        spare[next[(from[i].bytes >> 8 * byte) % 256]++] = from[i];
      }
      std::swap(from, spare);
    }
  }
  if (from != chunks) {
    std::copy_n(from, count, chunks);
  }
}

// Texts that agree in their first `depth` bytes.
struct Tie {
  std::size_t begin;
  std::size_t end;
  std::size_t depth;
};

class Addresses {
 public:
  Addresses(const void* values, std::size_t count, Workers& workers)
      : bytes_(static_cast<const char*>(values)), count_(count) {
    using Range = std::array<std::uintptr_t, 2>;
    std::vector<Range> parts(divide_up(count, kRowsPerTask));
    workers.run_ranges(
        count, kRowsPerTask, [&](std::size_t row, std::size_t end) {
          Range range{at(row), at(row)};
          for (std::size_t i = row; i < end; ++i) {
            range = {std::min(range[0], at(i)), std::max(range[1], at(i))};
          }
          parts[row / kRowsPerTask] = range;
        });
    for (const Range& part : parts) {
      least_ = std::min(least_, part[0]);
      greatest_ = std::max(greatest_, part[1]);
    }
  }

  std::size_t slots() const { return (greatest_ - least_) / kSize + 1; }

  // Calls visit(row, its entry of the table) for every row.
  template <typename Entry, typename Visit>
  void visit(Entry* table, Workers& workers, const Visit& visit) const {
    workers.run_ranges(
        count_, kRowsPerTask, [&](std::size_t row, std::size_t end) {
          const Addresses own = *this;
          for (; row < end; ++row) {
            __builtin_prefetch(table +
                               own.slot(std::min(row + kAhead, end - 1)));
            visit(row, table[own.slot(row)]);
          }
        });
  }

 private:
  static constexpr std::size_t kSize = 32;

  std::uintptr_t at(std::size_t row) const {
    std::uintptr_t address = 0;
    std::memcpy(&address, bytes_ + row * sizeof address, sizeof address);
    return address;
  }

  std::size_t slot(std::size_t row) const { return (at(row) - least_) / kSize; }

  const char* bytes_;
  std::size_t count_;
  std::uintptr_t least_ = std::numeric_limits<std::uintptr_t>::max();
  std::uintptr_t greatest_ = 0;
};

// Puts `rows` in the order that `arrange` asks for, and returns each one's
// code.
std::vector<int> rearrange(std::vector<std::size_t>& rows,
                           const Arrange& arrange) {
  std::vector<std::size_t> order = arrange(rows);
  std::vector<int> codes(rows.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    codes[order[i]] = static_cast<int>(i + 1);
    order[i] = rows[order[i]];
  }
  rows.swap(order);
  return codes;
}

// Strings tend to lie close together, so a table of every address is small, and
// three times as fast as a hash table. Any thread's row of a string will do.
std::vector<std::size_t> number_by_table(const Addresses& addresses,
                                         const Arrange& arrange, int* codes,
                                         Workers& workers) {
  using Entry = std::atomic<int>;
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const Scratch<Entry> table(addresses.slots());
  workers.run_ranges(addresses.slots(), 8 * kRowsPerTask,
                     [&](std::size_t slot, std::size_t end) {
                       for (; slot < end; ++slot) {
                         table[slot].store(0, kRelaxed);
                       }
                     });
  addresses.visit(table.data(), workers, [](std::size_t row, Entry& entry) {
    if (entry.load(kRelaxed) == 0) {
      entry.store(static_cast<int>(row + 1), kRelaxed);
    }
  });
  std::vector<std::size_t> rows;
  std::vector<std::size_t> used;
  for (std::size_t slot = 0; slot < addresses.slots(); ++slot) {
    if (table[slot].load(kRelaxed) != 0) {
      used.push_back(slot);
    }
  }
  rows.reserve(used.size());
  for (const std::size_t slot : used) {
    rows.push_back(static_cast<std::size_t>(table[slot].load(kRelaxed) - 1));
  }
  const std::vector<int> code_of = rearrange(rows, arrange);
  for (std::size_t i = 0; i < used.size(); ++i) {
    table[used[i]].store(code_of[i], kRelaxed);
  }
  addresses.visit(table.data(), workers,
                  [codes](std::size_t row, const Entry& entry) {
                    codes[row] = entry.load(kRelaxed);
                  });
  return rows;
}

}  // namespace

std::vector<std::size_t> order_texts(const std::vector<Text>& texts,
                                     Workers& workers) {
  const Scratch<Chunk> chunks(texts.size());
  const Scratch<Chunk> spare(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    chunks[i].text = i;
  }
  std::vector<Tie> ties{{0, texts.size(), 0}};
  for (std::size_t done = 0; !ties.empty(); ++done) {
    const Tie tie = ties.back();
    ties.pop_back();
    for (std::size_t i = tie.begin; i < tie.end; ++i) {
      chunks[i].bytes = chunk_of(texts[chunks[i].text], tie.depth);
    }
    sort_chunks(chunks.data() + tie.begin, tie.end - tie.begin, spare.data());
    for (std::size_t i = tie.begin; i < tie.end;) {
      const std::size_t first = i++;
      while (i < tie.end && chunks[i].bytes == chunks[first].bytes) {
        ++i;
      }
      if (i - first > 1 && chunks[first].bytes % 256 != 0) {
        ties.push_back({first, i, tie.depth + 8});
      }
    }
    if (done % 1024 == 0) {
      workers.checkpoint();
    }
  }
  std::vector<std::size_t> order(texts.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = chunks[i].text;
  }
  return order;
}

bool has_few_addresses(const void* addresses, std::size_t count) {
  constexpr std::size_t kSamples = 1021;
  if (count < 8 * kSamples) {
    return true;
  }
  std::array<std::uintptr_t, kSamples> sample{};
  for (std::size_t i = 0; i < kSamples; ++i) {
    const std::size_t row = i * count / kSamples;
    std::memcpy(&sample[i],
                static_cast<const char*>(addresses) + row * sizeof sample[i],
                sizeof sample[i]);
  }
  std::sort(sample.begin(), sample.end());
  return sample.end() - std::unique(sample.begin(), sample.end()) > 50;
}

std::vector<std::size_t> number_addresses(const void* addresses,
                                          std::size_t count,
                                          const Arrange& arrange, int* codes,
                                          Workers& workers) {
  const Addresses range(addresses, count, workers);
  if (count > 0 && count < std::numeric_limits<int>::max() &&
      range.slots() <= 3 * count) {
    return number_by_table(range, arrange, codes, workers);
  }
  std::vector<std::size_t> rows =
      number_by_bits(addresses, sizeof addresses, count, codes, workers);
  const std::vector<int> code_of = rearrange(rows, arrange);
  workers.run_ranges(
      count, kRowsPerTask, [&](std::size_t row, std::size_t end) {
        for (; row < end; ++row) {
          codes[row] = code_of[static_cast<std::size_t>(codes[row] - 1)];
        }
      });
  return rows;
}

}  // namespace slrmle
