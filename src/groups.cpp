// A task takes a stretch of rows and a range of groups. The stretches follow
// from the data's shape. The ranges may follow the thread count, because a
// group meets its rows in the same order whichever task owns it.
#include <algorithm>
#include <memory>
#include <vector>

#include "lanes.h"
#include "pages.h"
#include "reduce.h"
#include "row-buffers.h"
#include "scan.h"

namespace slrmle {
namespace {

// A group this large repays a buffer for the block kernel. Smaller ones take
// their rows one at a time, too few for rounding to build up.
constexpr std::size_t kRowsToBuffer = 512;

// Each stretch has its own summaries, so it must give a group this many rows.
// A second one repays most: it spares two threads from both reading every row.
constexpr std::size_t kRowsPerStretch = 4096;
constexpr std::size_t kRowsPerHalf = 32;
constexpr std::size_t kMostStretches = 64;

struct Share {
  std::size_t begin;
  std::size_t end;
  std::uint32_t first_fit;
  std::uint32_t fits;
  Summary* out;  // The summary of first_fit.
};

SLRMLE_INLINE void prefetch(const Summary* summary) {
  __builtin_prefetch(&summary->n, 1);
  __builtin_prefetch(&summary->x_min, 1);
  __builtin_prefetch(&summary->rss, 1);
}

// Merges each selected row into its group's summary, a group to a lane, and
// notes the groups that have grown large.
struct AddRows {
  template <typename Lanes>
  static SLRMLE_INLINE void run(const Block& block, const Selection& own,
                                Summary* out,
                                std::vector<std::uint32_t>& large) {
    if (block.span.weight != nullptr || block.has_remainders()) {
      add<Lanes>([block](std::size_t i) { return block.row(i); }, own, out,
                 large);
    } else {
      add<Lanes>(PlainRows{block.span.x, block.span.y}, own, out, large);
    }
  }

  template <typename Lanes, typename RowAt>
  static SLRMLE_INLINE void add(const RowAt row_at, const Selection& own,
                                Summary* out,
                                std::vector<std::uint32_t>& large) {
    // Much further ahead, the processor runs out of room and drops prefetches.
    constexpr std::size_t kAhead = 28;
    const std::size_t count = own.count;
    std::array<Summary*, kBlockRows + kAhead + Lanes::kWidth> group_of;
    for (std::size_t k = 0; k < count; ++k) {
      group_of[k] = out + own.fit[own.row[k]];
    }
    // The padding makes the last rows clash, and go one at a time.
    std::fill_n(&group_of[count], kAhead + Lanes::kWidth, group_of[count - 1]);
    for (std::size_t k = 0; k < kAhead; ++k) {
      prefetch(group_of[k]);
    }
    typename Lanes::Real largest{};
    for (std::size_t k = 0; k < count;) {
      PerLane<Lanes, std::size_t> rows;
      PerLane<Lanes, Summary*> groups;
      unsigned clashes = 0;
      SLRMLE_UNROLL
      for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
        prefetch(group_of[k + lane + kAhead]);
        groups[lane] = group_of[k + lane];
        SLRMLE_UNROLL
        for (std::size_t before = 0; before < lane; ++before) {
          clashes |= static_cast<unsigned>(groups[before] == groups[lane]);
        }
      }
      // Two rows of one group go in turn, through the same instructions, so
      // the bits do not depend on which rows share a vector.
      if (__builtin_expect(clashes, 0) != 0) {
        rows.fill(own.row[k]);
        groups.fill(group_of[k++]);
      } else {
        SLRMLE_UNROLL
        for (std::size_t& row : rows) {
          row = own.row[k++];
        }
      }
      const auto merged =
          merge(load_summaries<Lanes>(groups), load_rows<Lanes>(row_at, rows));
      store_summaries<Lanes>(merged, groups);
      largest = largest > merged.n ? largest : merged.n;
    }
    bool any_large = false;
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      any_large = any_large || largest[lane] >= kRowsToBuffer;
    }
    for (std::size_t k = 0; any_large && k < count; ++k) {
      if (group_of[k]->n >= kRowsToBuffer) {
        large.push_back(own.fit[own.row[k]]);
      }
    }
  }
};

class GroupScan {
 public:
  GroupScan(const Rows& rows, const Grouping& grouping, const Share& share)
      : grouping_(grouping),
        share_(share),
        reader_(rows),
        all_buffered_(rows.count / grouping.fits >= kRowsToBuffer),
        buffers_(rows, all_buffered_ ? shared_capacity(grouping.fits)
                                     : kRowsToBuffer / 4) {
    std::fill_n(share.out, share.fits, empty_summary());
    if (all_buffered_) {
      buffers_.add_buffers(share.out, share.fits);
    }
  }

  void run(Workers& workers) {
    for (std::size_t begin = share_.begin; begin < share_.end;
         begin += kBlockRows) {
      add_block(begin, std::min(kBlockRows, share_.end - begin));
      if (begin % kTaskRows == 0) {
        workers.checkpoint();
      }
    }
    buffers_.finish();
  }

 private:
  // Together the buffers stay in L2 for as long as they can.
  static std::size_t shared_capacity(std::size_t fits) {
    const std::size_t rows = 24 * kBlockRows / fits / 8 * 8;
    return std::min(kBlockRows, std::max<std::size_t>(64, rows));
  }

  // Whether a block begins as sorted keys do, in runs of several rows.
  bool has_runs(std::size_t begin, std::size_t count) const {
    const std::size_t sample = std::min<std::size_t>(count, 64);
    const int* codes = grouping_.codes + begin;
    std::size_t changes = 0;
    std::size_t returns = 0;
    for (std::size_t i = 2; i < sample; ++i) {
      changes += codes[i] != codes[i - 1] ? 1 : 0;
      returns += codes[i] != codes[i - 1] && codes[i] == codes[i - 2] ? 1 : 0;
    }
    return 4 * changes < sample && returns == 0;
  }

  void add_block(std::size_t begin, std::size_t count) {
    select_rows(begin, count);
    if (own_.count == 0) {
      return;
    }
    const Block block = reader_.read(begin, count);
    if (has_runs(begin, count)) {
      add_runs(block);
    } else if (all_buffered_) {
      buffers_.add(block, own_);
    } else {
      add_mostly_small(block);
    }
  }

  void select_rows(std::size_t begin, std::size_t count) {
    grouping_.number_rows(begin, count, share_.first_fit, own_.fit.data());
    for (std::size_t i = begin + count;
         i < std::min(share_.end, begin + 2 * count); i += 16) {
      __builtin_prefetch(grouping_.codes + i, 0, 2);
    }
    if (share_.fits == grouping_.fits) {
      own_.select_all(count);
    } else {
      own_.select_below(share_.fits, count);
    }
  }

  void add_runs(const Block& block) {
    for (std::size_t k = 0; k < own_.count;) {
      const std::size_t start = k++;
      const std::uint32_t first = own_.row[start];
      while (k < own_.count && own_.row[k] == first + (k - start) &&
             own_.fit[own_.row[k]] == own_.fit[first]) {
        ++k;
      }
      Summary& s = share_.out[own_.fit[first]];
      const Summary run =
          summarise_block(block.part(first, k - start), s.slope);
      s = s.n == 0 ? run : merge(s, run);
    }
  }

  void add_mostly_small(const Block& block) {
    if (!buffer_of_.empty()) {
      divert_large();
      buffers_.add(block, diverted_);
    }
    std::vector<std::uint32_t> large;
    if (own_.count > 0) {
      run_vectorised<AddRows>(block, own_, share_.out, large);
    }
    for (const std::uint32_t fit : large) {
      buffer_of_.resize(share_.fits);
      if (buffer_of_[fit] == 0) {
        buffer_of_[fit] = buffers_.add_buffers(share_.out + fit, 1);
      }
    }
  }

  void divert_large() {
    std::size_t small = 0;
    std::size_t large = 0;
    for (std::size_t k = 0; k < own_.count; ++k) {
      const std::uint32_t row = own_.row[k];
      const std::uint32_t buffer = buffer_of_[own_.fit[row]];
      diverted_.fit[row] = buffer - 1;
      diverted_.row[large] = row;
      own_.row[small] = row;
      large += buffer != 0 ? 1 : 0;
      small += buffer != 0 ? 0 : 1;
    }
    own_.keep_first(small);
    diverted_.keep_first(large);
  }

  const Grouping& grouping_;
  Share share_;
  BlockReader reader_;
  bool all_buffered_;
  RowBuffers buffers_;
  Selection own_;
  Selection diverted_;
  std::vector<std::uint32_t> buffer_of_;  // From 1; 0 for a small group.
};

std::size_t count_stretches(std::size_t rows, std::size_t fits) {
  std::size_t stretches = 1;
  std::size_t rows_per_fit = kRowsPerHalf;
  while (stretches < kMostStretches &&
         rows / (2 * stretches) >=
             std::max(8 * kTaskRows, fits * rows_per_fit)) {
    stretches *= 2;
    rows_per_fit = kRowsPerStretch;
  }
  return stretches;
}

// Looks each row's fit up once, where every owner would otherwise do so, in a
// table that competes with the summaries for the cache.
Grouping looked_up(const Grouping& grouping, std::size_t count,
                   std::uint32_t* fits, Workers& workers) {
  workers.run_ranges(
      count, 4 * kTaskRows, [&](std::size_t begin, std::size_t end) {
        grouping.number_rows(begin, end - begin, 0, fits + begin);
      });
  return {reinterpret_cast<const int*>(fits), 0, nullptr,
          static_cast<std::uint32_t>(grouping.fits), grouping.fits};
}

}  // namespace

void summarise_groups(const Rows& rows, const Grouping& keys, Summary* out,
                      Workers& workers) {
  const std::size_t fits = keys.fits;
  if (fits == 0) {
    return;
  }
  const std::size_t stretches = count_stretches(rows.count, fits);
  const std::size_t stretch_rows =
      divide_up(divide_up(rows.count, stretches), kBlockRows) * kBlockRows;
  const std::size_t owners =
      std::min(fits, divide_up(workers.threads(), stretches));
  const bool looks_up = keys.fit_of_slot != nullptr && fits > (1U << 18U);
  const Scratch<std::uint32_t> numbers(looks_up ? rows.count : 0);
  const Grouping grouping =
      looks_up ? looked_up(keys, rows.count, numbers.data(), workers) : keys;
  const Scratch<Summary> parts(stretches > 1 ? stretches * fits : 0);

  workers.run(stretches * owners, [&](std::size_t task) {
    const std::size_t stretch = task / owners;
    const std::size_t first = task % owners * fits / owners;
    const std::size_t last = (task % owners + 1) * fits / owners;
    const Share share{stretch * stretch_rows,
                      std::min(rows.count, (stretch + 1) * stretch_rows),
                      static_cast<std::uint32_t>(first),
                      static_cast<std::uint32_t>(last - first),
                      (stretches > 1 ? &parts[stretch * fits] : out) + first};
    std::make_unique<GroupScan>(rows, grouping, share)->run(workers);
  });
  workers.run_ranges(stretches > 1 ? fits : 0, 4096,
                     [&](std::size_t fit, std::size_t end) {
                       for (; fit < end; ++fit) {
                         out[fit] = merge_all(&parts[fit], stretches, fits);
                       }
                     });
}

}  // namespace slrmle
