// Running sums about a pivot, for rows that arrive one at a time. They are the
// fields of Moments, in pairs, which halves the work.
#ifndef SLRMLE_PAIRED_SUMS_H
#define SLRMLE_PAIRED_SUMS_H

#include "moments.h"
#include "simd.h"

namespace slrmle {

using Pair = TwoLanes::Real;

// Such sums may lose four bits to cancellation. With fewer, every pivot row
// three SDs out would need a second try.
constexpr double kPairedLoss = 16;

struct PairedSums {
  Pair dx_and_r;
  Pair squares;
  Pair product_and_n;
  Pair extremes;  // The least x, and minus the greatest.

  static SLRMLE_INLINE PairedSums none() {
    const Pair zero{};
    return {zero, zero, zero, zero + kInfinity};
  }

  static SLRMLE_INLINE PairedSums of(const Moments& m) {
    return {Pair{m.dx, m.r}, Pair{m.dx_dx, m.r_r}, Pair{m.dx_r, m.n},
            Pair{m.x_min, -m.x_max}};
  }

  SLRMLE_INLINE void add(double x, double y, double weight,
                         const Pivot& pivot) {
    const double dx = x - pivot.x;
    const double r = (y - pivot.y) - pivot.slope * dx;
    const Pair both{dx, r};
    const Pair weighted = both * weight;
    const Pair ends{x, -x};
    dx_and_r += weighted;
    squares += weighted * both;
    product_and_n += Pair{weighted[0] * r, 1};
    extremes = extremes < ends ? extremes : ends;
  }

  SLRMLE_INLINE PairedSums operator+(const PairedSums& other) const {
    return {dx_and_r + other.dx_and_r, squares + other.squares,
            product_and_n + other.product_and_n,
            extremes < other.extremes ? extremes : other.extremes};
  }
};

// Sets `doubt` above 0, or to NaN, unless the summary can be trusted: its sums
// may have cancelled, underflowed or met an infinite value.
template <typename Real>
SLRMLE_INLINE void measure_doubt(const PivotOf<Real>& pivot,
                                 const MomentsOf<Real>& m,
                                 const SummaryOf<Real>& s, Real& doubt) {
  const Real zero{};
  measure_cancellation(pivot, m, s, kPairedLoss, doubt);
  const Real underflow =
      pivot.y * pivot.y < kTinyY * kTinyY ? kTrace - m.r_r : zero;
  doubt = (underflow > zero ? underflow : doubt) +
          zero * (m.dx_dx + m.r_r + pivot.slope);
}

}  // namespace slrmle

#endif
