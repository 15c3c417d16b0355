// A number held as an origin plus a small remainder. One double resolves a
// timestamp only to 2e-7, which would spoil merges and predictions.
#ifndef SLRMLE_SPLIT_H
#define SLRMLE_SPLIT_H

namespace slrmle {

struct Split {
  double origin;
  double remainder;
};

// Exact for any two doubles (Knuth's two-sum).
inline Split exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// The origin follows the value, so one that began on an outlier costs nothing.
// Dekker's fast two-sum is enough: where the step exceeds the origin, the error
// is no larger than the step's own rounding.
inline Split moved(const Split& from, double step) {
  const double remainder = from.remainder + step;
  const double origin = from.origin + remainder;
  return {origin, remainder - (origin - from.origin)};
}

inline double difference(const Split& a, const Split& b) {
  return (a.origin - b.origin) + (a.remainder - b.remainder);
}

}  // namespace slrmle

#endif
