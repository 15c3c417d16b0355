// The windows that straddle one pivot row form a stretch. Each is the merge of
// a suffix of the rows before the pivot and a prefix of the rows from it on.
// Nothing is subtracted, so a row that has left a window leaves no trace.
// Stretches are independent, and each takes one vector lane.
#include <algorithm>
#include <vector>

#include "lanes.h"
#include "reduce.h"
#include "scan.h"

namespace slrmle {
namespace {

// A growing summary is rebuilt from runs of this length, which keeps rounding
// from growing with the width.
constexpr std::size_t kRun = 256;

// Windows of a fixed number of rows.
struct CountedBounds {
  std::size_t width;

  // Whether the window of row i reaches back to `row`.
  bool reaches(std::size_t i, std::size_t row) const { return i - row < width; }
  static bool ties_with_next(std::size_t /*i*/) { return false; }

  // The first row whose window begins after `pivot`.
  std::size_t next_pivot(std::size_t pivot, std::size_t count) const {
    return std::min(count, pivot + width);
  }
};

// Windows of a fixed span of the index.
struct IndexedBounds {
  Column index;
  double width;

  bool reaches(std::size_t i, std::size_t row) const {
    return index.distance(row, i) < width;
  }
  bool ties_with_next(std::size_t i) const {
    return index.distance(i, i + 1) == 0;
  }

  std::size_t next_pivot(std::size_t pivot, std::size_t count) const {
    std::size_t next = pivot + 1;
    while (next < count && reaches(next, pivot)) {
      ++next;
    }
    return next;
  }
};

struct Stretch {
  std::size_t pivot;
  std::size_t end;
};

struct Job {
  const Rows& rows;
  double min_rows;
  Summary* out;
  Workers& workers;

  // One stretch can span every row, as an expanding window's does.
  void checkpoint_at(std::size_t row) const {
    if (row % kTaskRows == 0) {
      workers.checkpoint();
    }
  }
};

// A summary in each lane that grows a row at a time, forwards or backwards.
template <typename Lanes>
class Growth {
 public:
  using Summaries = SummaryOf<typename Lanes::Real>;

  SLRMLE_INLINE explicit Growth(const Job& job) : job_(job) {
    runs_.fill(empty_summary());
  }

  // A lane that has finished may be given any row.
  template <typename RowAt>
  SLRMLE_INLINE void add(const RowAt& row_at,
                         const PerLane<Lanes, std::size_t>& rows,
                         Summaries& summaries) {
    if (added_ % kRun == 0) {
      run_start_ = rows;
    }
    summaries = merge(summaries, load_rows<Lanes>(row_at, rows));
    if (++added_ % kRun == 0) {
      summaries = load_summaries<Lanes>(rebuild(rows));
    }
  }

 private:
  __attribute__((noinline)) PerLane<Lanes, Summary*> rebuild(
      const PerLane<Lanes, std::size_t> rows) {
    job_.workers.checkpoint();
    PerLane<Lanes, Summary*> rebuilt;
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      const std::size_t first = std::min(run_start_[lane], rows[lane]);
      const std::size_t last = std::max(run_start_[lane], rows[lane]);
      runs_[lane] = merge(
          runs_[lane],
          summarise_range(job_.rows, first, std::min(last + 1, first + kRun)));
      rebuilt[lane] = &runs_[lane];
    }
    return rebuilt;
  }

  const Job& job_;
  PerLane<Lanes, Summary> runs_;
  PerLane<Lanes, std::size_t> run_start_{};
  std::size_t added_ = 0;
};

// Leaves in each window's place the summary of its rows before the pivot.
template <typename Lanes, typename Bounds, typename RowAt>
SLRMLE_INLINE void store_suffixes(const Job& job, const Bounds bounds,
                                  const RowAt row_at,
                                  const PerLane<Lanes, Stretch>& stretches) {
  Summary* const out = job.out;
  Growth<Lanes> growth(job);
  auto suffixes = empty_summary<typename Lanes::Real>();
  Summary unused;
  PerLane<Lanes, std::size_t> first;    // Of the rows in the suffix.
  PerLane<Lanes, std::size_t> waiting;  // One past the last window not stored.
  SLRMLE_UNROLL
  for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
    first[lane] = stretches[lane].pivot;
    waiting[lane] = stretches[lane].end;
  }
  const auto is_ready = [&](std::size_t lane) {
    return waiting[lane] > stretches[lane].pivot &&
           (first[lane] == 0 ||
            !bounds.reaches(waiting[lane] - 1, first[lane] - 1));
  };
  while (true) {
    PerLane<Lanes, Summary*> places;
    SLRMLE_UNROLL
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      const bool ready = is_ready(lane);
      waiting[lane] -= ready ? 1 : 0;
      places[lane] = ready ? out + waiting[lane] : &unused;
    }
    store_summaries<Lanes>(suffixes, places);
    bool finished = true;
    SLRMLE_UNROLL
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      while (is_ready(lane)) {
        out[--waiting[lane]] = *places[lane];
        job.checkpoint_at(waiting[lane]);
      }
      const bool goes_on = waiting[lane] > stretches[lane].pivot;
      first[lane] -= goes_on ? 1 : 0;
      finished = finished && !goes_on;
    }
    if (finished) {
      return;
    }
    growth.add(row_at, first, suffixes);
  }
}

template <typename Lanes, typename RowAt>
SLRMLE_INLINE void merge_prefixes(const Job& job, const RowAt row_at,
                                  const PerLane<Lanes, Stretch>& stretches) {
  Summary* const out = job.out;
  Growth<Lanes> growth(job);
  auto prefixes = empty_summary<typename Lanes::Real>();
  Summary unused = empty_summary();
  std::size_t longest = 0;
  for (const Stretch& stretch : stretches) {
    longest = std::max(longest, stretch.end - stretch.pivot);
  }
  for (std::size_t step = 0; step < longest; ++step) {
    PerLane<Lanes, std::size_t> rows;
    PerLane<Lanes, Summary*> places;
    SLRMLE_UNROLL
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      const bool goes_on = stretches[lane].pivot + step < stretches[lane].end;
      rows[lane] = stretches[lane].pivot + (goes_on ? step : 0);
      places[lane] = goes_on ? out + rows[lane] : &unused;
    }
    growth.add(row_at, rows, prefixes);
    store_summaries<Lanes>(merge(load_summaries<Lanes>(places), prefixes),
                           places);
  }
}

// Tied rows share the window of the last of them.
template <typename Bounds>
void finish_windows(const Job& job, const Bounds& bounds, std::size_t begin,
                    std::size_t end) {
  for (std::size_t i = end; i-- > begin;) {
    job.checkpoint_at(i);
    if (i + 1 < end && bounds.ties_with_next(i)) {
      job.out[i] = job.out[i + 1];
    } else if (job.out[i].n < job.min_rows) {
      job.out[i] = count_only(job.out[i]);
    }
  }
}

struct RollStretches {
  template <typename Lanes, typename Bounds, typename RowAt>
  static SLRMLE_INLINE void run(const Job& job, const Bounds& bounds,
                                const RowAt& row_at, std::size_t begin,
                                std::size_t end) {
    while (begin < end) {
      PerLane<Lanes, Stretch> stretches;
      std::size_t pivot = begin;
      for (Stretch& stretch : stretches) {
        stretch = pivot < end ? Stretch{pivot, bounds.next_pivot(pivot, end)}
                              : Stretch{begin, begin};
        pivot = std::max(pivot, stretch.end);
      }
      store_suffixes<Lanes>(job, bounds, row_at, stretches);
      merge_prefixes<Lanes>(job, row_at, stretches);
      finish_windows(job, bounds, begin, pivot);
      begin = pivot;
    }
  }
};

template <typename Bounds>
void roll(const Job& job, const Bounds& bounds) {
  const Rows& rows = job.rows;
  std::vector<std::size_t> starts{0};
  for (std::size_t pivot = 0, stretches = 1; pivot < rows.count; ++stretches) {
    pivot = bounds.next_pivot(pivot, rows.count);
    const bool fills_lanes = stretches % FourLanes::kWidth == 0;
    if ((fills_lanes && pivot - starts.back() >= kTaskRows) ||
        pivot == rows.count) {
      starts.push_back(pivot);
      job.workers.checkpoint();
    }
  }
  job.workers.run(starts.size() - 1, [&](std::size_t task) {
    const auto roll_task = [&](const auto& row_at) {
      run_vectorised<RollStretches>(job, bounds, row_at, starts[task],
                                    starts[task + 1]);
    };
    if (rows.is_plain()) {
      roll_task(PlainRows{static_cast<const double*>(rows.x.data),
                          static_cast<const double*>(rows.y.data)});
    } else {
      roll_task([&rows](std::size_t i) {
        return Row{rows.x.at(i), rows.y.at(i),
                   rows.weight.present() ? rows.weight.at(i).origin : 1};
      });
    }
  });
}

}  // namespace

void summarise_windows(const Rows& rows, const Windows& windows, Summary* out,
                       Workers& workers) {
  const Job job{rows, windows.min_rows, out, workers};
  if (windows.index.present()) {
    roll(job, IndexedBounds{windows.index, windows.width});
  } else {
    const double width =
        std::min(windows.width, static_cast<double>(rows.count));
    roll(job, CountedBounds{static_cast<std::size_t>(width)});
  }
}

std::size_t first_unordered_row(const Column& index, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) {
    if (!std::isfinite(index.at(row).origin) ||
        (row > 0 && index.distance(row - 1, row) < 0)) {
      return row + 1;
    }
  }
  return 0;
}

}  // namespace slrmle
