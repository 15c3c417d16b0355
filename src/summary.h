// The mergeable summary of a set of rows, from which all inference follows.
// The merge extends the pairwise variance update of Chan, Golub and LeVeque to
// a slope and its residuals; the methods vignette derives it.
#ifndef SLRMLE_SUMMARY_H
#define SLRMLE_SUMMARY_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "split.h"

namespace slrmle {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// Added to RSS wherever y varies, so that squares which underflowed are not
// mistaken for an exact fit.
constexpr double kTrace = std::numeric_limits<double>::min();

// Real is a double, or a vector that holds one row or summary in each lane.
template <typename Real>
struct RowOf {
  SplitOf<Real> x;
  SplitOf<Real> y;
  Real weight;
};

// Saved fits hold these twelve doubles in this order.
// Slope and RSS stand in for Sxy and Syy, which cancel on tight fits. Where
// sxx is 0 the slope is 0 and rss is Syy.
template <typename Real>
struct SummaryOf {
  Real n;
  Real weight;
  Real log_weight;  // NaN marks an infinite value or an unusable weight.
  SplitOf<Real> x_mean;
  SplitOf<Real> y_mean;
  Real x_min;
  Real x_max;
  Real sxx;
  Real slope;
  Real rss;
};

using Row = RowOf<double>;
using Summary = SummaryOf<double>;

constexpr std::size_t kSummarySize = sizeof(Summary) / sizeof(double);

template <typename Real = double>
SLRMLE_INLINE SummaryOf<Real> empty_summary() {
  SummaryOf<Real> empty{};
  empty.x_min += kInfinity;
  empty.x_max -= kInfinity;
  return empty;
}

// A window with too few rows keeps their count and no weight.
inline Summary count_only(const Summary& s) {
  Summary counted = empty_summary();
  counted.n = s.n;
  return counted;
}

// The sum of squares of y about its mean.
inline double total_squares(const Summary& s) {
  return s.rss + s.sxx * s.slope * s.slope;
}

// An empty summary is the identity. There are no branches, so that the same
// code merges one pair or a vector of them.
template <typename Real>
SLRMLE_INLINE SummaryOf<Real> merge(const SummaryOf<Real>& a,
                                    const SummaryOf<Real>& b) {
  const Real zero{};
  const Real trace = zero + kTrace;
  const Real weight = a.weight + b.weight;
  const SplitOf<Real> x_apart = apart(b.x_mean, a.x_mean);
  const SplitOf<Real> y_apart = apart(b.y_mean, a.y_mean);
  const Real dx = x_apart.origin + x_apart.remainder;
  const Real dy = y_apart.origin + y_apart.remainder;

  // Stepping from the heavier mean keeps a nearly weightless outlier from
  // rounding it.
  const auto from_a = a.weight >= b.weight;
  const Real step =
      (from_a ? b.weight : -a.weight) / (weight > trace ? weight : trace);
  const Real f = step * (from_a ? a.weight : -b.weight);
  const SplitOf<Real> x_start{from_a ? a.x_mean.origin : b.x_mean.origin,
                              from_a ? a.x_mean.remainder : b.x_mean.remainder};
  const SplitOf<Real> y_start{from_a ? a.y_mean.origin : b.y_mean.origin,
                              from_a ? a.y_mean.remainder : b.y_mean.remainder};

  const Real sxx = a.sxx + b.sxx + f * dx * dx;
  const Real sxy = a.sxx * a.slope + (b.sxx * b.slope + f * dx * dy);
  const Real slope = step == zero ? (from_a ? a.slope : b.slope)
                                  : sxy / (sxx > trace ? sxx : trace);
  const Real turn_a = a.slope - slope;
  const Real turn_b = b.slope - slope;
  const Real gap = dy - slope * dx;
  const Real added = a.sxx * turn_a * turn_a + b.sxx * turn_b * turn_b +
                     f * gap * gap + (dy != zero ? trace : zero);
  return {a.n + b.n,
          weight,
          a.log_weight + b.log_weight,
          moved<Real>(x_start, step * dx),
          moved<Real>(y_start, step * dy),
          a.x_min < b.x_min ? a.x_min : b.x_min,
          a.x_max > b.x_max ? a.x_max : b.x_max,
          sxx,
          slope,
          a.rss + b.rss + added};
}

// Pairwise, so that rounding grows with the logarithm of the count.
inline Summary merge_all(const Summary* first, std::size_t count,
                         std::size_t stride = 1) {
  if (count <= 1) {
    return count == 0 ? empty_summary() : *first;
  }
  const std::size_t half = count / 2;
  return merge(merge_all(first, half, stride),
               merge_all(first + half * stride, count - half, stride));
}

SLRMLE_INLINE double log_weight_of(const Row& row) {
  return row.weight == 1 ? 0 : std::log(row.weight);
}

// A row with a missing value or a zero weight gives the empty summary. One with
// an infinite value or a negative weight is marked invalid.
template <typename Real>
SLRMLE_INLINE SummaryOf<Real> summarise_row(const RowOf<Real>& row,
                                            const Real& log_weight) {
  const Real zero{};
  const Real infinity = zero + kInfinity;
  const Real& x = row.x.origin;
  const Real& y = row.y.origin;
  // Any value but NaN is at most infinity.
  const Real x_and_y = x <= infinity ? y : x;
  const Real weight = x_and_y <= infinity ? row.weight : zero;
  const Real n = weight * kInfinity <= infinity ? zero + 1 : zero;
  const auto is_usable = zero * x + zero * y + zero * log_weight == zero;
  return {n,
          is_usable ? row.weight : n,
          is_usable ? log_weight : (n == zero ? zero : zero + kNaN),
          {is_usable ? x : zero, is_usable ? row.x.remainder : zero},
          {is_usable ? y : zero, is_usable ? row.y.remainder : zero},
          is_usable ? x : infinity,
          is_usable ? x : -infinity,
          zero,
          zero,
          zero};
}

inline Summary summarise_row(const Row& row) {
  return summarise_row(row, log_weight_of(row));
}

}  // namespace slrmle

#endif
