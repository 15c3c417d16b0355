// Sums about a provisional line, and the summary that they imply. The block
// kernel and SQL engines both produce these.
#ifndef SLRMLE_MOMENTS_H
#define SLRMLE_MOMENTS_H

#include <algorithm>

#include "summary.h"

namespace slrmle {

// The line through (x, y) with this slope. A row's distances from it are
// dx = row.x - x and r = (row.y - y) - slope * dx.
struct Pivot {
  double x;
  double y;
  double slope;
};

// Weighted sums of dx, r and their products.
struct Moments {
  double n;
  double weight;
  double log_weight;
  double x_min;
  double x_max;
  double dx;
  double r;
  double dx_dx;
  double dx_r;
  double r_r;
};

inline Summary summarise_moments(const Pivot& pivot, const Moments& m) {
  if (m.n == 0) {
    return empty_summary();
  }
  const bool x_varies = m.x_min < m.x_max;
  const double mean_dx = x_varies ? m.dx / m.weight : m.x_min - pivot.x;
  const double mean_r = m.r / m.weight;
  const double sxx = x_varies ? std::max(m.dx_dx - m.dx * mean_dx, 0.0) : 0;
  const double sxr = m.dx_r - m.dx * mean_r;
  const double turn = sxx > 0 ? sxr / sxx : 0;
  return {m.n,
          m.weight,
          m.log_weight,
          x_varies ? exact_sum(pivot.x, mean_dx) : Split{m.x_min, 0},
          exact_sum(pivot.y, mean_r + pivot.slope * mean_dx),
          m.x_min,
          m.x_max,
          sxx,
          sxx > 0 ? pivot.slope + turn : 0,
          std::max(m.r_r - m.r * mean_r - sxr * turn, 0.0)};
}

// Whether Sxx and RSS each kept at least 1 / loss of the sum they were taken
// from. If not, sum again about pivot_on(summary). Residuals at the rounding
// level of y cannot be improved.
inline bool is_settled(const Pivot& pivot, const Moments& m, const Summary& s,
                       double loss) {
  const double level = kEpsilon * pivot.y;
  const double tilt = kEpsilon * pivot.slope;
  const double noise = m.weight * level * level + m.dx_dx * tilt * tilt;
  const bool can_centre = m.x_min < m.x_max && s.x_mean.origin != pivot.x;
  const bool unsettled =
      (can_centre && m.dx_dx > loss * s.sxx) || m.r_r > loss * (s.rss + noise);
  return !unsettled;
}

inline Pivot pivot_on(const Summary& s) {
  const double lift = s.y_mean.remainder - s.slope * s.x_mean.remainder;
  return {s.x_mean.origin, s.y_mean.origin + lift, s.slope};
}

}  // namespace slrmle

#endif
