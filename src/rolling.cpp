// A tile's windows are cut into stretches, and each window is put together from
// its stretch's head, core and tail. Nothing is subtracted, so a row that has
// left a window leaves no trace. No tile depends on another.
#include "rolling.h"

#include <algorithm>
#include <memory>

#include "gather.h"
#include "window-merges.h"
#include "window-sums.h"

namespace slrmle {
namespace {

constexpr std::size_t kTilesPerTask = kTaskRows / kTileWindows;

// Rows whose discounts add up to less than this, 30 half-lives, are dropped.
constexpr double kForgotten = 1e-9;

// The longest stretch from window `begin`. A calendar's windows need not begin
// in order: a month before 29 March at 01:00 precedes that of the 28th at noon.
Stretch stretch_from(const Windows& windows, const TileBounds& bounds,
                     std::size_t begin, std::size_t count) {
  const std::size_t tail = bounds.end[begin];
  std::size_t head = bounds.first[begin];
  std::size_t core = head;
  const auto is_beyond = [&](std::size_t i) {
    const std::size_t highest = std::max(core, bounds.first[i]);
    return highest >= tail ||
           highest - std::min(head, bounds.first[i]) > kTileWindows ||
           bounds.end[i] - tail > kTileWindows;
  };
  std::size_t end = begin + 1;
  if (windows.index.present()) {
    for (; end < count && !is_beyond(end); ++end) {
      head = std::min(head, bounds.first[end]);
      core = std::max(core, bounds.first[end]);
    }
  } else {
    const std::size_t guess = std::max(end, begin + (tail - head));
    end = seek(end, count, std::min(guess, count), is_beyond);
    core = bounds.first[end - 1];
  }
  return {begin, end,
          head,  tail - core < kLongCore ? tail : core,
          tail,  bounds.end[end - 1]};
}

// Reads a tile's worth at a time, so that short stretches share one read.
class EdgeReader {
 public:
  EdgeReader(const Rows& rows, const Windows& windows)
      : reader_(rows, windows.order), count_(windows.count) {}

  void forget() { end_ = 0; }

  Block read(std::size_t begin, std::size_t end) {
    if (end_ == 0 || begin < begin_ || end > end_) {
      begin_ = begin;
      end_ = std::min(count_, std::max(end, begin + kTileWindows));
      block_ = reader_.read(begin_, end_ - begin_);
    }
    return block_.part(begin - begin_, end - begin);
  }

 private:
  OrderedReader reader_;
  std::size_t count_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Block block_{};
};

// Calls take(window, value) for each window of a stretch.
struct MergeStretch {
  template <typename Lanes, typename Rule, typename Take>
  static SLRMLE_INLINE void run(const Rule& rule, const TileBounds& bounds,
                                const Stretch stretch, const Block head,
                                const typename Rule::Value& core,
                                const Block tail,
                                typename Rule::Value* suffixes,
                                const Take& take) {
    // With no head to join, the tail can grow from the core itself.
    const bool has_head = bounds.first[stretch.end - 1] != stretch.head ||
                          !std::is_sorted(&bounds.first[stretch.begin],
                                          &bounds.first[stretch.end - 1] + 1);
    auto grown = core;
    for (std::size_t i = head.span.count; i-- > 0;) {
      suffixes[i + 1] = grown;
      grown = rule.join(rule.of_row(head.row(i), stretch.head + i), grown);
    }
    suffixes[0] = grown;
    if (has_head) {
      grown = Rule::empty();
    }
    std::size_t next = stretch.tail;
    for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
      for (; next < bounds.end[i]; ++next) {
        grown =
            rule.join(grown, rule.of_row(tail.row(next - stretch.tail), next));
      }
      if (has_head) {
        take(i, rule.join(suffixes[bounds.first[i] - stretch.head], grown));
      } else {
        take(i, grown);
      }
    }
  }
};

// One thread's space for the tiles of one series.
template <typename Rule>
class Roller {
 public:
  Roller(const Rows& rows, const Windows& windows, const Rule& rule,
         const RangeTree<Rule>& tree)
      : windows_(windows),
        rule_(rule),
        tree_(tree),
        heads_(rows, windows),
        tails_(rows, windows),
        cores_(rows, windows.order),
        min_rows_(std::max(windows.min_rows, 1.0)) {}

  WindowTile tile_at(std::size_t series, std::size_t begin) {
    const std::size_t count = std::min(kTileWindows, windows_.count - begin);
    find_bounds(windows_, begin, count, bounds_);
    heads_.forget();
    tails_.forget();
    const Discounts* discounts = summarise(rule_, count);
    return {series, begin, count, summaries_.data(), discounts};
  }

 private:
  using Value = typename Rule::Value;

  Value core_of(const Stretch& s) {
    return s.core < s.tail ? tree_.of_range(cores_, s.core, s.tail)
                           : Rule::empty();
  }

  template <typename Take>
  void merge_stretch(const Stretch& s, const Take& take) {
    const Block head = heads_.read(s.head, s.core);
    const Value core = core_of(s);
    const Block tail = tails_.read(s.tail, s.stop);
    Value* suffixes = suffixes_.data();
    run_vectorised<MergeStretch>(rule_, bounds_, s, head, core, tail, suffixes,
                                 take);
  }

  const Discounts* summarise(const EvenRule& rule, std::size_t count) {
    WindowSums& sums = sums_;
    sums.start(rule.with_log_weight());
    std::size_t stretches = 0;
    bool has_guess = false;
    for (std::size_t begin = 0; begin < count;) {
      const Stretch s = stretch_from(windows_, bounds_, begin, count);
      if (!has_guess && s.core == s.tail) {
        const std::size_t rows = std::min(s.tail - s.head, kLongCore);
        sums.guess_slope(tree_.of_range(cores_, s.tail - rows, s.tail).slope);
      }
      has_guess = true;
      sums.add(bounds_, s, heads_.read(s.head, s.core), core_of(s),
               tails_.read(s.tail, s.stop));
      stretches_[stretches++] = s;
      begin = s.end;
    }
    if (!sums.summarise(count, min_rows_, summaries_.data())) {
      return nullptr;
    }
    for (std::size_t k = 0; k < stretches; ++k) {
      Stretch s = stretches_[k];
      while (s.begin < s.end && !sums.is_unsettled(s.end - 1)) {
        --s.end;
      }
      if (s.begin < s.end) {
        merge_stretch(s, [&](std::size_t i, const Summary& merged) {
          if (sums.is_unsettled(i)) {
            summaries_[i] = merged;
          }
        });
      }
    }
    return nullptr;
  }

  template <std::size_t Powers>
  const Discounts* summarise(const DiscountRule<Powers>& /*rule*/,
                             std::size_t count) {
    for (std::size_t begin = 0; begin < count;) {
      const Stretch s = stretch_from(windows_, bounds_, begin, count);
      merge_stretch(s, [&](std::size_t i, const Value& value) {
        const Summary& summary = value.under[0];
        summaries_[i] = summary.n < min_rows_ ? count_only(summary) : summary;
        if (value.sums[0] < 1 + kForgotten && summary.n >= min_rows_) {
          forget_older(value.newest, summaries_[i]);
        }
        if (Powers > 1) {
          discounts_[i] = {value.sums[0], value.sums[1],
                           spread_of(value.under[Powers / 2]),
                           spread_of(value.under[Powers - 1])};
        }
      });
      begin = s.end;
    }
    return Powers > 1 ? discounts_.data() : nullptr;
  }

  // A slope that rests on such faint rows is lost in the rounding of y.
  __attribute__((noinline)) void forget_older(std::size_t newest,
                                              Summary& summary) {
    const Summary row = summarise_without_log(cores_.read(newest, 1).row(0));
    if (summary.weight < row.weight * (1 + kForgotten) &&
        !std::isnan(summary.log_weight)) {
      summary = row;
    }
  }

  const Windows& windows_;
  const Rule& rule_;
  const RangeTree<Rule>& tree_;
  EdgeReader heads_;
  EdgeReader tails_;
  OrderedReader cores_;
  double min_rows_;
  TileBounds bounds_;
  WindowSums sums_;
  std::array<Stretch, kTileWindows> stretches_;
  std::array<Value, kMostEdgeRows + 1> suffixes_;
  std::array<Summary, kTileWindows> summaries_;
  std::array<Discounts, kTileWindows> discounts_;
};

// The tiles to compute: those listed, or the first `count`.
struct Tiles {
  const std::vector<std::size_t>* chosen;
  std::size_t count;

  std::size_t operator[](std::size_t i) const {
    return chosen != nullptr ? (*chosen)[i] : i;
  }
};

// Whether the tiles' cores, judged from a sample, hold each row several times.
bool repays_trees(const Windows& windows, const Tiles& tiles,
                  std::size_t series) {
  const std::size_t samples = std::min<std::size_t>(tiles.count, 251);
  double rows = 0;
  TileBounds bounds;
  for (std::size_t i = 0; i < samples; ++i) {
    const std::size_t tile = tiles[i * tiles.count / samples];
    find_bounds(windows, tile % tiles_in(windows) * kTileWindows, 1, bounds);
    rows += static_cast<double>(bounds.end[0] - bounds.first[0]);
  }
  return rows * static_cast<double>(tiles.count) >
         4 * static_cast<double>(samples * series * windows.count);
}

template <typename Rule>
void store_trees(const std::vector<Rows>& series, const Windows& windows,
                 std::vector<RangeTree<Rule>>& trees, Workers& workers) {
  for (RangeTree<Rule>& tree : trees) {
    tree.make_room(windows.count);
  }
  const std::size_t parts = divide_up(windows.count, kTaskRows);
  workers.run(series.size() * parts, [&](std::size_t task) {
    const std::size_t begin = task % parts * kTaskRows;
    const auto reader =
        std::make_unique<OrderedReader>(series[task / parts], windows.order);
    trees[task / parts].store_leaves(
        *reader, begin, std::min(windows.count, begin + kTaskRows));
  });
  workers.run(series.size(), [&](std::size_t j) { trees[j].store_branches(); });
}

template <typename Rule>
void roll_by(const Rule& rule, const std::vector<Rows>& series,
             const Windows& windows, const Tiles& tiles, Workers& workers,
             const TileVisitor& visit) {
  const bool stores = repays_trees(windows, tiles, series.size());
  std::vector<RangeTree<Rule>> trees(stores ? series.size() : 1,
                                     RangeTree<Rule>(rule, workers));
  if (stores) {
    store_trees(series, windows, trees, workers);
  }
  const std::size_t per_series = tiles_in(windows);
  workers.run_ranges(
      tiles.count, kTilesPerTask, [&](std::size_t i, std::size_t end) {
        while (i < end) {
          const std::size_t j = tiles[i] / per_series;
          const auto roller = std::make_unique<Roller<Rule>>(
              series[j], windows, rule, trees[stores ? j : 0]);
          for (; i < end && tiles[i] / per_series == j; ++i) {
            visit(roller->tile_at(j, tiles[i] % per_series * kTileWindows));
          }
        }
      });
}

}  // namespace

void roll(const std::vector<Rows>& series, const Windows& windows,
          Detail detail, const std::vector<std::size_t>* chosen,
          Workers& workers, const TileVisitor& visit) {
  const Tiles tiles{chosen, chosen != nullptr
                                ? chosen->size()
                                : series.size() * tiles_in(windows)};
  if (!windows.is_discounted()) {
    roll_by(EvenRule(detail == Detail::likelihood), series, windows, tiles,
            workers, visit);
  } else if (detail == Detail::line) {
    roll_by(DiscountRule<1>(windows), series, windows, tiles, workers, visit);
  } else {
    roll_by(DiscountRule<3>(windows), series, windows, tiles, workers, visit);
  }
}

}  // namespace slrmle
