// A number with its first and second derivatives in two parameters, carried
// exactly through arithmetic by the chain rule.
#ifndef SLRMLE_JET_H
#define SLRMLE_JET_H

#include <cmath>

namespace slrmle {

struct Jet {
  double value = 0;
  double p = 0, q = 0;
  double pp = 0, pq = 0, qq = 0;
};

inline Jet operator+(const Jet& a, const Jet& b) {
  return {a.value + b.value, a.p + b.p,   a.q + b.q,
          a.pp + b.pp,       a.pq + b.pq, a.qq + b.qq};
}

inline Jet operator*(const Jet& a, double b) {
  return {a.value * b, a.p * b, a.q * b, a.pp * b, a.pq * b, a.qq * b};
}

inline Jet operator-(const Jet& a, const Jet& b) { return a + b * -1; }

inline Jet operator*(const Jet& a, const Jet& b) {
  return {a.value * b.value,
          a.p * b.value + a.value * b.p,
          a.q * b.value + a.value * b.q,
          a.pp * b.value + 2 * a.p * b.p + a.value * b.pp,
          a.pq * b.value + a.p * b.q + a.q * b.p + a.value * b.pq,
          a.qq * b.value + 2 * a.q * b.q + a.value * b.qq};
}

// f(a), given f and its two derivatives at a's value.
inline Jet composed(const Jet& a, double f, double first, double second) {
  return {f,
          first * a.p,
          first * a.q,
          first * a.pp + second * a.p * a.p,
          first * a.pq + second * a.p * a.q,
          first * a.qq + second * a.q * a.q};
}

inline Jet log_of(const Jet& a) {
  const double inverse = 1 / a.value;
  return composed(a, std::log(a.value), inverse, -inverse * inverse);
}

inline Jet inverse_of(const Jet& a) {
  const double inverse = 1 / a.value;
  const double square = inverse * inverse;
  return composed(a, inverse, -square, 2 * square * inverse);
}

// So that one formula can serve with and without derivatives.
inline double log_of(double a) { return std::log(a); }
inline double inverse_of(double a) { return 1 / a; }

}  // namespace slrmle

#endif
