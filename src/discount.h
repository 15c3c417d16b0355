// Discounting. Row i's term of the likelihood is multiplied by d_i, which
// halves with each half-life that the row lies before the newest usable one.
// The estimate is then that of the weights w d. But the rows' variances stay
// sigma2 / w, so its errors need sums under w d^2 and w d^3 as well. The
// many-lines vignette derives them.
#ifndef SLRMLE_DISCOUNT_H
#define SLRMLE_DISCOUNT_H

#include <array>

#include "estimate.h"
#include "summary.h"

namespace slrmle {

// The total of some weights, and the mean and sum of squares of x under them.
struct Spread {
  double weight;
  Split x_mean;
  double sxx;
};

inline Spread spread_of(const Summary& s) {
  return {s.weight, s.x_mean, s.sxx};
}

// Saved fits hold these ten doubles in this order.
struct Discounts {
  double sum;      // Of d.
  double squares;  // Of d^2.
  Spread second;   // Under w d^2.
  Spread third;    // Under w d^3.
};

constexpr std::size_t kDiscountsSize = sizeof(Discounts) / sizeof(double);

// Gives the fit of the weights w d the covariance that it has when the rows
// share one sigma2, an unbiased estimate of that, and Satterthwaite's degrees
// of freedom.
void allow_for_discounts(const Discounts& discounts, Estimate& estimate);

}  // namespace slrmle

#endif
