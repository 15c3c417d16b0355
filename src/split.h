// A number held as an origin plus a small remainder. One double resolves a
// timestamp only to 2e-7, which would spoil merges and predictions.
#ifndef SLRMLE_SPLIT_H
#define SLRMLE_SPLIT_H

#include <cmath>

#include "simd.h"

namespace slrmle {

// Real is a double, or a vector of them.
template <typename Real>
struct SplitOf {
  Real origin;
  Real remainder;
};

using Split = SplitOf<double>;

// Exact for any two doubles (Knuth's two-sum).
template <typename Real>
SLRMLE_INLINE SplitOf<Real> exact_sum(const Real& a, const Real& b) {
  const Real sum = a + b;
  const Real b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// The origin follows the value, so one that began on an outlier costs nothing.
// Dekker's fast two-sum is enough: where the step exceeds the origin, the error
// is no larger than the step's own rounding.
template <typename Real>
SLRMLE_INLINE SplitOf<Real> moved(const SplitOf<Real>& from, const Real& step) {
  const Real remainder = from.remainder + step;
  const Real origin = from.origin + remainder;
  return {origin, remainder - (origin - from.origin)};
}

// a - b, as two terms to add.
template <typename Real>
SLRMLE_INLINE SplitOf<Real> apart(const SplitOf<Real>& a,
                                  const SplitOf<Real>& b) {
  return {a.origin - b.origin, a.remainder - b.remainder};
}

inline double difference(const Split& a, const Split& b) {
  const Split gap = apart(a, b);
  return gap.origin + gap.remainder;
}

// As moved(), for a step of any size.
inline Split shifted(const Split& from, double step) {
  return moved(exact_sum(from.origin, step), from.remainder);
}

// How far (x, y) lies above a line. Near 1e18 the rounding of any one step
// would exceed the answer.
inline double height_above(const Split& x, const Split& y, double intercept,
                           double slope) {
  const double product = slope * x.origin;
  const double product_error = std::fma(slope, x.origin, -product);
  const Split rest = exact_sum(y.origin, -product);
  return (rest.origin - intercept) + ((rest.remainder - product_error) +
                                      (y.remainder - slope * x.remainder));
}

}  // namespace slrmle

#endif
