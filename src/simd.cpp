#include "simd.h"

#include <algorithm>
#include <stdexcept>

namespace slrmle {
namespace {

bool has_avx2() {
#ifdef SLRMLE_HAS_AVX2
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

bool avx2_chosen = has_avx2();

}  // namespace

bool uses_avx2() { return avx2_chosen; }

std::vector<std::string> simd_paths() {
  if (has_avx2()) {
    return {"avx2", "baseline"};
  }
  return {"baseline"};
}

std::string use_simd_path(const std::string& name) {
  const std::vector<std::string> paths = simd_paths();
  if (std::find(paths.begin(), paths.end(), name) == paths.end()) {
    throw std::invalid_argument("There is no SIMD path " + name + " here.");
  }
  std::string previous = avx2_chosen ? "avx2" : "baseline";
  avx2_chosen = name == "avx2";
  return previous;
}

}  // namespace slrmle
