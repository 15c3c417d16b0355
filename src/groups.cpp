// A task takes a stretch of rows and a range of groups. The stretches follow
// from the data's shape. The ranges may follow the thread count, because a
// group meets its rows in the same order whichever task owns it.
#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "many.h"
#include "scan.h"

namespace slrmle {
namespace {

// Groups this large on average repay a buffer each, for the block kernel.
constexpr std::size_t kRowsToBuffer = 512;

// Each stretch has its own summaries, so it must give a group this many rows.
constexpr std::size_t kRowsPerStretch = 4096;
constexpr std::size_t kMostStretches = 64;

struct Share {
  std::size_t begin;
  std::size_t end;
  std::uint32_t first_fit;
  std::uint32_t fits;
  Summary* out;  // The summary of first_fit.
};

// The rows of a block that belong to a task, and their fits within its range.
struct Selection {
  std::array<std::uint32_t, kBlockRows> row;
  std::array<std::uint32_t, kBlockRows> fit;
  std::size_t count;
};

// Collects a group's rows until there are enough for the block kernel.
class RowBuffers {
 public:
  RowBuffers(std::size_t buffers, std::size_t capacity, bool weighted)
      : capacity_(capacity),
        // One cache line more keeps the buffers out of each other's cache sets.
        stride_((weighted ? 3 : 2) * capacity + 8),
        weighted_(weighted),
        filled_(buffers),
        values_(buffers * stride_) {}

  std::size_t size() const { return filled_.size(); }

  void add(std::size_t buffer, const Span& span, std::size_t i, Summary& s) {
    const std::uint32_t filled = filled_[buffer];
    double* slot = values_.data() + buffer * stride_ + filled;
    slot[0] = span.x[i];
    slot[capacity_] = span.y[i];
    if (span.weight != nullptr) {
      slot[2 * capacity_] = span.weight[i];
    }
    filled_[buffer] = filled + 1;
    if (filled + 1 == capacity_) {
      flush(buffer, s);
    }
  }

  __attribute__((noinline)) void flush(std::size_t buffer, Summary& s) {
    const double* x = values_.data() + buffer * stride_;
    const Span span{x, x + capacity_, weighted_ ? x + 2 * capacity_ : nullptr,
                    filled_[buffer]};
    s = merge(s, summarise_block({span, nullptr, nullptr}, s.slope));
    filled_[buffer] = 0;
  }

 private:
  std::size_t capacity_;
  std::size_t stride_;
  bool weighted_;
  std::vector<std::uint32_t> filled_;
  std::vector<double> values_;
};

// For few groups: every one has a buffer.
class BufferedGroups {
 public:
  BufferedGroups(const Share& share, std::size_t all_fits, bool weighted)
      : out_(share.out), buffers_(share.fits, capacity(all_fits), weighted) {}

  void add(const Block& block, const Selection& own) {
    const Span span = block.span;
    for (std::size_t k = 0; k < own.count; ++k) {
      buffers_.add(own.fit[k], span, own.row[k], out_[own.fit[k]]);
    }
  }

  void finish() {
    for (std::size_t fit = 0; fit < buffers_.size(); ++fit) {
      buffers_.flush(fit, out_[fit]);
    }
  }

 private:
  // Together the buffers stay in L2 for as long as they can.
  static std::size_t capacity(std::size_t fits) {
    const std::size_t rows = 16 * kBlockRows / fits / 8 * 8;
    return std::min(kBlockRows, std::max<std::size_t>(32, rows));
  }

  Summary* out_;
  RowBuffers buffers_;
};

// For many groups: rows go straight into the summaries. Rounding grows with the
// length of such a run, so a long one is set aside and a new one begun.
class DirectGroups {
 public:
  explicit DirectGroups(const Share& share) : out_(share.out) {}

  void add(const Block& block, const Selection& own) {
    with_row_reader(block, [&](auto row_at) {
      for (std::size_t k = 0; k < own.count; ++k) {
        const Summary* later = out_ + own.fit[std::min(k + kAhead, own.count - 1)];
        __builtin_prefetch(&later->n, 1);
        __builtin_prefetch(&later->x_min, 1);
        __builtin_prefetch(&later->rss, 1);
        Summary& summary = out_[own.fit[k]];
        add_row(summary, row_at(own.row[k]));
        if (summary.n >= kLongestRun) {
          set_aside(own.fit[k]);
        }
      }
    });
  }

  void finish() {
    for (const auto& entry : aside_) {
      out_[entry.first] = merge(entry.second, out_[entry.first]);
    }
  }

 private:
  static constexpr std::size_t kAhead = 16;
  static constexpr double kLongestRun = 256;

  __attribute__((noinline)) void set_aside(std::uint32_t fit) {
    Summary& earlier = aside_.emplace(fit, empty_summary()).first->second;
    earlier = merge(earlier, out_[fit]);
    out_[fit] = empty_summary();
  }

  Summary* out_;
  std::unordered_map<std::uint32_t, Summary> aside_;
};

// Whether a block begins as sorted keys do, in runs of eight rows or more.
bool has_runs(const int* codes, std::size_t count) {
  const std::size_t sample = std::min<std::size_t>(count, 32);
  std::size_t changes = 0;
  for (std::size_t i = 1; i < sample; ++i) {
    changes += codes[i] != codes[i - 1] ? 1 : 0;
  }
  return 8 * changes < sample;
}

void add_runs(const Block& block, const Selection& own, Summary* out) {
  for (std::size_t k = 0; k < own.count;) {
    const std::size_t first = k++;
    while (k < own.count && own.fit[k] == own.fit[first] &&
           own.row[k] == own.row[k - 1] + 1) {
      ++k;
    }
    Summary& s = out[own.fit[first]];
    s = merge(s, summarise_block(block.part(own.row[first], k - first), s.slope));
  }
}

void select_rows(const Grouping grouping, const Share share, std::size_t begin,
                 std::size_t count, Selection& own) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t fit = grouping.fit(begin + i) - share.first_fit;
    own.row[kept] = static_cast<std::uint32_t>(i);
    own.fit[kept] = fit;
    kept += fit < share.fits ? 1 : 0;
  }
  own.count = kept;
}

template <typename Groups>
void scan_share(const Rows& rows, const Grouping& grouping, const Share& share,
                Groups groups, Workers& workers) {
  std::fill_n(share.out, share.fits, empty_summary());
  BlockReader reader(rows);
  Selection own;
  for (std::size_t begin = share.begin; begin < share.end; begin += kBlockRows) {
    const std::size_t count = std::min(kBlockRows, share.end - begin);
    select_rows(grouping, share, begin, count, own);
    if (own.count > 0 && has_runs(grouping.codes + begin, count)) {
      add_runs(reader.read(begin, count), own, share.out);
    } else if (own.count > 0) {
      groups.add(reader.read(begin, count), own);
    }
    if (begin % kTaskRows == 0) {
      workers.checkpoint();
    }
  }
  groups.finish();
}

}  // namespace

void summarise_groups(const Rows& rows, const Grouping& grouping, Summary* out,
                      Workers& workers) {
  const std::size_t fits = grouping.fits;
  if (fits == 0) {
    return;
  }
  std::size_t stretches = 1;
  while (stretches < kMostStretches &&
         rows.count / (2 * stretches) >= std::max(kTaskRows, fits * kRowsPerStretch)) {
    stretches *= 2;
  }
  const std::size_t stretch_rows =
      divide_up(divide_up(rows.count, stretches), kBlockRows) * kBlockRows;
  const std::size_t owners =
      std::min(fits, divide_up(workers.threads(), stretches));
  const bool buffered =
      rows.count / fits >= kRowsToBuffer && !rows.may_have_remainders();
  std::vector<Summary> parts(stretches > 1 ? stretches * fits : 0);

  workers.run(stretches * owners, [&](std::size_t task) {
    const std::size_t stretch = task / owners;
    const std::size_t first = task % owners * fits / owners;
    const std::size_t last = (task % owners + 1) * fits / owners;
    const Share share{
        stretch * stretch_rows, std::min(rows.count, (stretch + 1) * stretch_rows),
        static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first),
        (stretches > 1 ? &parts[stretch * fits] : out) + first};
    if (buffered) {
      scan_share(rows, grouping, share,
                 BufferedGroups(share, fits, rows.weight.present()), workers);
    } else {
      scan_share(rows, grouping, share, DirectGroups(share), workers);
    }
  });
  for (std::size_t fit = 0; stretches > 1 && fit < fits; ++fit) {
    out[fit] = merge_all(&parts[fit], stretches, fits);
  }
}

}  // namespace slrmle
