// The windows that straddle one pivot row form a stretch. Each is the merge of
// a suffix of the rows before the pivot and a prefix of the rows from it on.
// Nothing is subtracted, so a row that has left a window leaves no trace.
#include <algorithm>
#include <vector>

#include "many.h"
#include "scan.h"

namespace slrmle {
namespace {

// Reads single rows by keeping the block around the last one.
class RowCursor {
 public:
  explicit RowCursor(const Rows& rows) : reader_(rows), count_(rows.count) {}

  Row operator[](std::size_t row) {
    if (row - begin_ >= block_.span.count) {
      load(row);
    }
    return block_.row(row - begin_);
  }

 private:
  __attribute__((noinline)) void load(std::size_t row) {
    // Short windows step to and fro, so the blocks overlap.
    constexpr std::size_t kOverlap = kBlockRows / 4;
    const std::size_t behind = row < begin_ ? 3 * kOverlap : kOverlap;
    begin_ = row - std::min(row, behind);
    block_ = reader_.read(begin_, std::min(kBlockRows, count_ - begin_));
  }

  BlockReader reader_;
  std::size_t count_;
  std::size_t begin_ = 0;
  Block block_{};
};

// Windows of a fixed number of rows.
class CountedBounds {
 public:
  CountedBounds(const Windows& windows, std::size_t count)
      : width_(static_cast<std::size_t>(
            std::min(windows.width, static_cast<double>(count)))),
        count_(count) {}

  // The first row of row i's window, searching back from `later`.
  std::size_t first(std::size_t i, std::size_t /*later*/) const {
    return i + 1 - std::min(i + 1, width_);
  }

  // One past the last row of row i's window.
  static std::size_t end(std::size_t i) { return i + 1; }

  // The first row whose window begins after `pivot`.
  std::size_t next_pivot(std::size_t pivot) const {
    return std::min(count_, pivot + width_);
  }

 private:
  std::size_t width_;
  std::size_t count_;
};

// Windows of a fixed span of the index. Tied rows share one window.
class IndexedBounds {
 public:
  IndexedBounds(const Windows& windows, std::size_t count)
      : index_(windows.index), width_(windows.width), count_(count) {}

  std::size_t first(std::size_t i, std::size_t later) const {
    while (later > 0 && age(later - 1, i) < width_) {
      --later;
    }
    return later;
  }

  std::size_t end(std::size_t i) const {
    std::size_t end = i + 1;
    while (end < count_ && age(i, end) == 0) {
      ++end;
    }
    return end;
  }

  std::size_t next_pivot(std::size_t pivot) const {
    std::size_t next = pivot + 1;
    while (next < count_ && age(pivot, next) < width_) {
      ++next;
    }
    return next;
  }

 private:
  double age(std::size_t earlier, std::size_t later) const {
    return index_.distance(earlier, later);
  }

  Column index_;
  double width_;
  std::size_t count_;
};

// A summary that grows a row at a time. Every so often it is rebuilt from whole
// runs, which keeps rounding from growing with its length.
class GrowingSummary {
 public:
  const Summary& summary() const { return summary_; }

  __attribute__((always_inline)) void add(const Row& row) {
    add_row(summary_, row);
    ++added_;
  }

  bool is_due() const { return added_ == kRun; }

  // The last kRun rows added were those from `begin` on.
  __attribute__((noinline)) void rebuild(const Rows& rows, std::size_t begin) {
    BlockReader reader(rows);
    runs_ = merge(runs_, summarise_block(reader.read(begin, kRun), runs_.slope));
    summary_ = runs_;
    added_ = 0;
  }

  static constexpr std::size_t kRun = 256;

 private:
  Summary summary_ = empty_summary();
  Summary runs_ = empty_summary();
  std::size_t added_ = 0;
};

template <typename Bounds>
class Roller {
 public:
  Roller(const Rows& rows, const Windows& windows, Summary* out, Workers& workers)
      : rows_(rows),
        cursor_(rows),
        bounds_(windows, rows.count),
        min_rows_(windows.min_rows),
        out_(out),
        workers_(workers) {}

  void roll(std::size_t pivot, std::size_t end) {
    while (pivot < end) {
      const std::size_t next = bounds_.next_pivot(pivot);
      store_suffixes(pivot, next);
      merge_prefixes(pivot, next);
      pivot = next;
    }
  }

 private:
  void store_suffixes(std::size_t pivot, std::size_t next) {
    GrowingSummary suffix;
    std::size_t row = pivot;
    for (std::size_t i = next; i-- > pivot;) {
      for (const std::size_t first = bounds_.first(i, row); row > first;) {
        suffix.add(cursor_[--row]);
        if (suffix.is_due()) {
          suffix.rebuild(rows_, row);
          workers_.checkpoint();
        }
      }
      out_[i] = suffix.summary();
    }
  }

  void merge_prefixes(std::size_t pivot, std::size_t next) {
    GrowingSummary prefix;
    std::size_t row = pivot;
    for (std::size_t i = pivot; i < next; ++i) {
      for (const std::size_t end = i < row ? row : bounds_.end(i); row < end;) {
        prefix.add(cursor_[row++]);
        if (prefix.is_due()) {
          prefix.rebuild(rows_, row - GrowingSummary::kRun);
          workers_.checkpoint();
        }
      }
      const Summary window = merge(out_[i], prefix.summary());
      out_[i] = window.n < min_rows_ ? count_only(window) : window;
    }
  }

  const Rows& rows_;
  RowCursor cursor_;
  Bounds bounds_;
  double min_rows_;
  Summary* out_;
  Workers& workers_;
};

template <typename Bounds>
void roll(const Rows& rows, const Windows& windows, Summary* out,
          Workers& workers) {
  const Bounds bounds(windows, rows.count);
  std::vector<std::size_t> starts{0};
  for (std::size_t pivot = 0; pivot < rows.count;) {
    pivot = bounds.next_pivot(pivot);
    if (pivot - starts.back() >= kTaskRows || pivot == rows.count) {
      starts.push_back(pivot);
      workers.checkpoint();
    }
  }
  workers.run(starts.size() - 1, [&](std::size_t task) {
    Roller<Bounds>(rows, windows, out, workers)
        .roll(starts[task], starts[task + 1]);
  });
}

}  // namespace

void summarise_windows(const Rows& rows, const Windows& windows, Summary* out,
                       Workers& workers) {
  if (windows.index.present()) {
    roll<IndexedBounds>(rows, windows, out, workers);
  } else {
    roll<CountedBounds>(rows, windows, out, workers);
  }
}

std::size_t first_unordered_row(const Column& index, std::size_t count) {
  Buffer buffer;
  for (std::size_t begin = 0; begin < count; begin += kBlockRows) {
    const std::size_t size = std::min(kBlockRows, count - begin);
    const double* values = read_column(index, begin, size, buffer);
    for (std::size_t row = begin; row < begin + size; ++row) {
      if (!std::isfinite(values[row - begin]) ||
          (row > 0 && index.distance(row - 1, row) < 0)) {
        return row + 1;
      }
    }
  }
  return 0;
}

}  // namespace slrmle
