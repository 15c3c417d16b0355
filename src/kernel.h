// The fused inner loop, compiled for each vector width and chosen at run time.
#ifndef SLRMLE_KERNEL_H
#define SLRMLE_KERNEL_H

#include <cstddef>
#include <cstdint>

#include "moments.h"

namespace slrmle {

// Three columns of this length fit in L1, so a second pass reads no memory.
constexpr std::size_t kBlockRows = 1024;

// The address may lie past the column's end. Prefetching it is harmless, but
// forming it as a pointer sum would be undefined.
SLRMLE_INLINE void prefetch_next_block(const double* value) {
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(value) + kBlockRows * sizeof(double);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

struct Span {
  const double* x;
  const double* y;
  const double* weight;  // Null for unit weights.
  std::size_t count;     // At most kBlockRows.
};

// A missing or infinite value, or a weight that is not positive, shows as a
// non-finite r_r, so clean data pays no scan for them.
Moments sum_moments(const Span& span, const Pivot& pivot);

}  // namespace slrmle

#endif
