// The fused inner loop, compiled for each vector width and chosen at run time.
#ifndef SLRMLE_KERNEL_H
#define SLRMLE_KERNEL_H

#include <cstddef>
#include <string>
#include <vector>

#include "moments.h"

namespace slrmle {

// Three columns of this length fit in L1, so a second pass reads no memory.
constexpr std::size_t kBlockRows = 1024;

struct Span {
  const double* x;
  const double* y;
  const double* weight;  // Null for unit weights.
  std::size_t count;     // At most kBlockRows.
};

// A missing or infinite value, or a weight that is not positive, shows as a
// non-finite r_r, so clean data pays no scan for them.
Moments sum_moments(const Span& span, const Pivot& pivot);

// The paths that this processor can run, fastest first.
std::vector<std::string> simd_paths();

// Returns the path that was in use. Throws if `name` is not in simd_paths().
std::string use_simd_path(const std::string& name);

}  // namespace slrmle

#endif
