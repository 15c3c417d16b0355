// Sums about a provisional line, and the summary that they imply. The block
// kernel and SQL engines both produce these.
#ifndef SLRMLE_MOMENTS_H
#define SLRMLE_MOMENTS_H

#include <algorithm>

#include "summary.h"

namespace slrmle {

// The line through (x, y) with this slope. A row's distances from it are
// dx = row.x - x and r = (row.y - y) - slope * dx.
template <typename Real>
struct PivotOf {
  Real x;
  Real y;
  Real slope;
};

// Weighted sums of dx, r and their products.
template <typename Real>
struct MomentsOf {
  Real n;
  Real weight;
  Real log_weight;
  Real x_min;
  Real x_max;
  Real dx;
  Real r;
  Real dx_dx;
  Real dx_r;
  Real r_r;
};

using Pivot = PivotOf<double>;
using Moments = MomentsOf<double>;

// For sums of at least one row. There are no branches, so that the same code
// serves one set of sums or a vector of them.
template <typename Real>
SLRMLE_INLINE SummaryOf<Real> summarise_sums(const PivotOf<Real>& pivot,
                                             const MomentsOf<Real>& m) {
  const Real zero{};
  const auto x_varies = m.x_min < m.x_max;
  const Real mean_dx = x_varies ? m.dx / m.weight : m.x_min - pivot.x;
  const Real mean_r = m.r / m.weight;
  const Real spread = x_varies ? m.dx_dx - m.dx * mean_dx : zero;
  const Real sxx = spread < zero ? zero : spread;
  const Real sxr = m.dx_r - m.dx * mean_r;
  const Real turn = sxx > zero ? sxr / sxx : zero;
  const Real rss = m.r_r - m.r * mean_r - sxr * turn;
  const SplitOf<Real> x_mean = exact_sum(pivot.x, mean_dx);
  return {
      m.n,
      m.weight,
      m.log_weight,
      {x_varies ? x_mean.origin : m.x_min, x_varies ? x_mean.remainder : zero},
      exact_sum<Real>(pivot.y, mean_r + pivot.slope * mean_dx),
      m.x_min,
      m.x_max,
      sxx,
      sxx > zero ? pivot.slope + turn : zero,
      rss < zero ? zero : rss};
}

inline Summary summarise_moments(const Pivot& pivot, const Moments& m) {
  return m.n == 0 ? empty_summary() : summarise_sums(pivot, m);
}

// Sets `excess` above 0 if Sxx or RSS kept less than 1 / loss of the sum that
// it was taken from. Residuals at the rounding level of y cannot be improved.
template <typename Real>
SLRMLE_INLINE void measure_cancellation(const PivotOf<Real>& pivot,
                                        const MomentsOf<Real>& m,
                                        const SummaryOf<Real>& s, double loss,
                                        Real& excess) {
  const Real zero{};
  const Real level = kEpsilon * pivot.y;
  const Real tilt = kEpsilon * pivot.slope;
  const Real noise = m.weight * level * level + m.dx_dx * tilt * tilt;
  const Real off_centre = s.x_mean.origin != pivot.x ? m.dx_dx : zero;
  const Real in_x = m.x_min < m.x_max ? off_centre - loss * s.sxx : zero;
  excess = in_x > zero ? in_x : m.r_r - loss * (s.rss + noise);
}

// If not, sum again about pivot_on(summary).
inline bool is_settled(const Pivot& pivot, const Moments& m, const Summary& s,
                       double loss) {
  double excess = 0;
  measure_cancellation(pivot, m, s, loss, excess);
  return !(excess > 0);
}

inline Pivot pivot_on(const Summary& s) {
  const double lift = s.y_mean.remainder - s.slope * s.x_mean.remainder;
  return {s.x_mean.origin, s.y_mean.origin + lift, s.slope};
}

// The sums that a summary's rows have about a pivot of the summary's own slope.
inline Moments moments_about(const Pivot& pivot, const Summary& s) {
  const double dx = difference(s.x_mean, {pivot.x, 0});
  const double r = difference(s.y_mean, {pivot.y, 0}) - pivot.slope * dx;
  return {s.n,
          s.weight,
          s.log_weight,
          s.x_min,
          s.x_max,
          s.weight * dx,
          s.weight * r,
          s.sxx + s.weight * dx * dx,
          s.weight * dx * r,
          s.rss + s.weight * r * r};
}

// A y below this may have squares that underflow.
constexpr double kTinyY = 1e-120;

}  // namespace slrmle

#endif
