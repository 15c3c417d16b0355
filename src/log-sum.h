// A sum of logarithms, taken as a product of mantissas and a sum of exponents:
// one logarithm a block instead of one a row.
#ifndef SLRMLE_LOG_SUM_H
#define SLRMLE_LOG_SUM_H

#include <cmath>
#include <cstdint>
#include <cstring>

#include "simd.h"

namespace slrmle {

// The values must be positive and not subnormal. The product of 1,024
// mantissas cannot overflow.
template <typename Lanes>
struct LogSum {
  using Real = typename Lanes::Real;
  using Bits = typename Lanes::Bits;

  Real mantissas = Real{} + 1.0;
  Bits exponents{};

  SLRMLE_INLINE void add(const Real& value) {
    constexpr int kMantissaWidth = 52;
    constexpr std::uint64_t kMantissaMask = (1ULL << kMantissaWidth) - 1;
    constexpr std::uint64_t kBitsOfOne = 1023ULL << kMantissaWidth;
    Bits bits;
    std::memcpy(&bits, &value, sizeof bits);
    exponents += bits >> kMantissaWidth;
    bits = (bits & kMantissaMask) | kBitsOfOne;
    Real mantissa;
    std::memcpy(&mantissa, &bits, sizeof mantissa);
    mantissas *= mantissa;
  }

  template <typename Wide>
  SLRMLE_INLINE void add_lane(const Wide& wide, std::size_t lane) {
    mantissas *= wide.mantissas[lane];
    exponents += wide.exponents[lane];
  }

  // For one lane, to which `count` values were added.
  double total(std::size_t count) const {
    const double exponent =
        static_cast<double>(exponents) - 1023 * static_cast<double>(count);
    return std::log(mantissas) + exponent * std::log(2.0);
  }
};

}  // namespace slrmle

#endif
