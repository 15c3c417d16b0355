// Summaries of consecutive positions, by merging alone. A `Rule` says what is
// kept of some rows, its Value, and how an older Value joins a newer one.
#ifndef SLRMLE_WINDOW_MERGES_H
#define SLRMLE_WINDOW_MERGES_H

#include <array>
#include <cstddef>
#include <vector>

#include "discount.h"
#include "gather.h"
#include "scan.h"
#include "windows.h"
#include "workers.h"

namespace slrmle {

// The log weight is 0, or NaN for a weight that makes its row unusable.
SLRMLE_INLINE Summary summarise_without_log(const Row& row) {
  return summarise_row(row, row.weight > 0 ? 0 * row.weight : kNaN);
}

// Every row counts in full.
class EvenRule {
 public:
  using Value = Summary;

  explicit EvenRule(bool with_log_weight) : with_log_weight_(with_log_weight) {}

  bool with_log_weight() const { return with_log_weight_; }

  static Summary empty() { return empty_summary(); }

  SLRMLE_INLINE Summary of_row(const Row& row, std::size_t /*position*/) const {
    return with_log_weight_ ? summarise_row(row) : summarise_without_log(row);
  }

  static Summary of_block(const Block& block, std::size_t /*begin*/) {
    return summarise_block(block, 0);
  }

  static SLRMLE_INLINE Summary join(const Summary& older,
                                    const Summary& newer) {
    return merge(older, newer);
  }

 private:
  bool with_log_weight_;
};

// Keeps the summaries under the weights w d, up to w d^Powers. Discounts run
// from the newest usable row, so the largest is 1 however long the series.
template <std::size_t Powers>
class DiscountRule {
 public:
  struct Value {
    std::array<Summary, Powers> under;
    std::array<double, 2> sums;  // Of d and d^2.
    std::size_t newest;
  };

  explicit DiscountRule(const Windows& windows) : windows_(windows) {
    for (std::size_t age = 0; age < of_whole_age_.size(); ++age) {
      of_whole_age_[age] = at_age(static_cast<double>(age));
    }
  }

  static Value empty() {
    Value value{};
    value.under.fill(empty_summary());
    return value;
  }

  static SLRMLE_INLINE Value of_row(const Row& row, std::size_t position) {
    const Summary summary = summarise_without_log(row);
    Value value{{}, {summary.n, summary.n}, position};
    value.under.fill(summary);
    return value;
  }

  Value of_block(const Block& block, std::size_t begin) const {
    std::size_t count = block.span.count;
    while (count > 0 && summarise_row(block.row(count - 1), 0.0).n == 0) {
      --count;
    }
    Value value = empty();
    value.newest = begin + count - 1;
    Buffer discounts;
    Buffer weights;
    for (std::size_t i = 0; i < count; ++i) {
      const Row row = block.row(i);
      const bool is_used =
          !std::isunordered(row.x.origin, row.y.origin) && row.weight > 0;
      discounts[i] = is_used ? between(begin + i, value.newest) : 0;
      weights[i] = row.weight;
      value.sums[0] += discounts[i];
      value.sums[1] += discounts[i] * discounts[i];
    }
    Block discounted = block.part(0, count);
    discounted.span.weight = weights.data();
    for (Summary& summary : value.under) {
      for (std::size_t i = 0; i < count; ++i) {
        weights[i] = kept(weights[i], discounts[i]);
      }
      summary = summarise_block(discounted, value.under[0].slope);
    }
    return value;
  }

  SLRMLE_INLINE Value join(const Value& older, const Value& newer) const {
    const bool has_newer = newer.under[0].n > 0;
    const double discount = has_newer && older.under[0].n > 0
                                ? between(older.newest, newer.newest)
                                : 1;
    Value value;
    double factor = 1;
    SLRMLE_UNROLL
    for (std::size_t k = 0; k < Powers; ++k) {
      factor *= discount;
      Summary faded = older.under[k];
      faded.weight *= factor;
      faded.sxx *= factor;
      faded.rss *= factor;
      value.under[k] = merge(faded, newer.under[k]);
    }
    value.sums = {older.sums[0] * discount + newer.sums[0],
                  older.sums[1] * discount * discount + newer.sums[1]};
    value.newest = has_newer ? newer.newest : older.newest;
    return value;
  }

 private:
  // A weight that underflowed to 0 would take its row out of the count.
  static double kept(double weight, double discount) {
    return weight > 0 ? std::max(weight * discount, kTrace) : weight;
  }

  double at_age(double age) const {
    return std::exp2(-age / windows_.halflife);
  }

  SLRMLE_INLINE double between(std::size_t from, std::size_t to) const {
    if (!windows_.index.present() && to - from < kBlockRows) {
      return of_whole_age_[to - from];
    }
    const double age = windows_.time_between(from, to);
    const int whole = age >= 0 && age < kBlockRows ? static_cast<int>(age) : 0;
    return whole == age ? of_whole_age_[static_cast<std::size_t>(whole)]
                        : at_age(age);
  }

  const Windows& windows_;
  Buffer of_whole_age_;
};

// The Value of any range of positions, from a binary tree over leaves of rows.
// Storing its nodes saves time and changes no bit.
template <typename Rule>
class RangeTree {
 public:
  using Value = typename Rule::Value;
  static constexpr std::size_t kLeafRows = 256;

  RangeTree(const Rule& rule, Workers& workers)
      : rule_(rule), workers_(workers) {}

  void make_room(std::size_t rows) { levels_.emplace_back(rows / kLeafRows); }

  // Threads may share this step, on ranges that begin with a leaf.
  void store_leaves(OrderedReader& reader, std::size_t begin, std::size_t end) {
    for (; begin + kLeafRows <= end; begin += kLeafRows) {
      levels_[0][begin / kLeafRows] = of_rows(reader, begin, begin + kLeafRows);
    }
  }

  void store_branches() {
    while (levels_.back().size() > 1) {
      const std::vector<Value>& below = levels_.back();
      std::vector<Value> level(below.size() / 2);
      for (std::size_t i = 0; i < level.size(); ++i) {
        level[i] = join(below[2 * i], below[2 * i + 1]);
      }
      levels_.push_back(std::move(level));
    }
  }

  Value of_range(OrderedReader& reader, std::size_t begin,
                 std::size_t end) const {
    if (end - begin <= 2 * kLeafRows) {
      return of_rows(reader, begin, end);
    }
    std::size_t leaf = divide_up(begin, kLeafRows);
    const std::size_t last = end / kLeafRows;
    Value value = of_rows(reader, begin, leaf * kLeafRows);
    while (leaf < last) {
      std::size_t level = 0;
      while ((leaf >> level) % 2 == 0 &&
             leaf + (std::size_t{2} << level) <= last) {
        ++level;
      }
      value = join(value, node(reader, level, leaf >> level));
      leaf += std::size_t{1} << level;
    }
    return join(value, of_rows(reader, last * kLeafRows, end));
  }

 private:
  // Never inlined, so that every caller rounds alike.
  __attribute__((noinline)) Value join(const Value& older,
                                       const Value& newer) const {
    return rule_.join(older, newer);
  }

  __attribute__((noinline)) Value of_rows(OrderedReader& reader,
                                          std::size_t begin,
                                          std::size_t end) const {
    return begin < end ? rule_.of_block(reader.read(begin, end - begin), begin)
                       : Rule::empty();
  }

  Value node(OrderedReader& reader, std::size_t level, std::size_t i) const {
    if (!levels_.empty()) {
      return levels_[level][i];
    }
    if (level == 0) {
      return of_rows(reader, i * kLeafRows, (i + 1) * kLeafRows);
    }
    if ((kLeafRows << level) == kTaskRows) {
      workers_.checkpoint();
    }
    const Value older = node(reader, level - 1, 2 * i);
    return join(older, node(reader, level - 1, 2 * i + 1));
  }

  const Rule& rule_;
  Workers& workers_;
  std::vector<std::vector<Value>> levels_;
};

}  // namespace slrmle

#endif
