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

struct Row {
  Split x;
  Split y;
  double weight;
};

// Saved fits hold these twelve doubles in this order: see kFormat in fit.cpp.
// Slope and RSS stand in for Sxy and Syy, which cancel on tight fits. Where
// sxx is 0 the slope is 0 and rss is Syy.
struct Summary {
  double n;
  double weight;
  double log_weight;  // NaN marks an infinite value or an unusable weight.
  Split x_mean;
  Split y_mean;
  double x_min;
  double x_max;
  double sxx;
  double slope;
  double rss;
};

constexpr std::size_t kSummarySize = sizeof(Summary) / sizeof(double);

inline Summary empty_summary() {
  return {0, 0, 0, {0, 0}, {0, 0}, kInfinity, -kInfinity, 0, 0, 0};
}

inline Summary invalid_summary() {
  return {1, 1, kNaN, {0, 0}, {0, 0}, kInfinity, -kInfinity, 0, 0, 0};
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

inline Summary merge(const Summary& a, const Summary& b) {
  // Stepping from the heavier mean keeps a nearly weightless outlier from
  // rounding it. It also makes an empty summary the identity.
  const bool a_is_heavier = a.weight >= b.weight;
  const Summary& heavy = a_is_heavier ? a : b;
  const Summary& light = a_is_heavier ? b : a;
  if (light.n == 0) {
    return heavy;
  }
  const double weight = a.weight + b.weight;
  const double share = light.weight / weight;
  const double f = heavy.weight * share;
  const double dx = difference(light.x_mean, heavy.x_mean);
  const double dy = difference(light.y_mean, heavy.y_mean);
  const double sxx = a.sxx + b.sxx + f * dx * dx;
  const double sxy = a.sxx * a.slope + b.sxx * b.slope + f * dx * dy;
  const double slope = sxx > 0 ? sxy / sxx : 0;
  const double turn_a = a.slope - slope;
  const double turn_b = b.slope - slope;
  const double gap = dy - slope * dx;
  const double added = a.sxx * turn_a * turn_a + b.sxx * turn_b * turn_b +
                       f * gap * gap + std::min(std::abs(dy), kTrace);
  return {a.n + b.n,
          weight,
          a.log_weight + b.log_weight,
          moved(heavy.x_mean, share * dx),
          moved(heavy.y_mean, share * dy),
          std::min(a.x_min, b.x_min),
          std::max(a.x_max, b.x_max),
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

enum class RowKind { usable, dropped, invalid };

inline RowKind classify(double x, double y, double weight) {
  if (std::isfinite(x) && std::isfinite(y) && weight > 0 &&
      weight < kInfinity) {
    return RowKind::usable;
  }
  const bool missing = std::isnan(x) || std::isnan(y) || std::isnan(weight);
  return missing || weight == 0 ? RowKind::dropped : RowKind::invalid;
}

inline Summary summarise_row(const Row& row) {
  switch (classify(row.x.origin, row.y.origin, row.weight)) {
    case RowKind::dropped:
      return empty_summary();
    case RowKind::invalid:
      return invalid_summary();
    case RowKind::usable:
      break;
  }
  const double log_weight = row.weight == 1 ? 0 : std::log(row.weight);
  return {1, row.weight, log_weight, row.x, row.y, row.x.origin, row.x.origin,
          0, 0,          0};
}

__attribute__((noinline)) inline void add_unusual_row(Summary& s, Row row) {
  s = merge(s, summarise_row(row));
}

// merge(s, summarise_row(row)), with its zero terms dropped for the usual row:
// one that is usable, and no heavier than those before it.
__attribute__((always_inline)) inline void add_row(Summary& s, const Row& row) {
  const double dx = difference(row.x, s.x_mean);
  const double dy = difference(row.y, s.y_mean);
  const double miss = dy - s.slope * dx;
  if (!(std::isfinite(miss) && row.weight > 0 && row.weight <= s.weight)) {
    add_unusual_row(s, row);
    return;
  }
  const double weight = s.weight + row.weight;
  const double share = row.weight / weight;
  const double f = s.weight * share;
  const double sxx = s.sxx + f * dx * dx;
  double kept = 1;
  if (sxx > 0) {
    const double inverse = 1 / std::max(sxx, kTrace);
    kept = s.sxx * inverse;
    s.slope = kept * s.slope + f * dx * inverse * dy;
  }
  s.n += 1;
  s.weight = weight;
  if (row.weight != 1) {
    s.log_weight += std::log(row.weight);
  }
  s.x_mean = moved(s.x_mean, share * dx);
  s.y_mean = moved(s.y_mean, share * dy);
  s.x_min = std::min(s.x_min, row.x.origin);
  s.x_max = std::max(s.x_max, row.x.origin);
  s.sxx = sxx;
  s.rss += f * kept * miss * miss + std::min(std::abs(dy), kTrace);
}

}  // namespace slrmle

#endif
