// Vector widths, and the choice among them at run time. A loop is written once
// as a template over its lanes, and compiled for each width.
#ifndef SLRMLE_SIMD_H
#define SLRMLE_SIMD_H

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// GCC on Windows misaligns 32-byte spills (GCC bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define SLRMLE_HAS_AVX2
#endif

// Inlining is what compiles a helper for its caller's instruction set. Such
// helpers never pass a bare vector by value, whose ABI depends on that set.
#define SLRMLE_INLINE inline __attribute__((always_inline))

#ifdef _OPENMP
#define SLRMLE_PRAGMA(text) _Pragma(#text)
#define SLRMLE_OMP(clauses) SLRMLE_PRAGMA(omp clauses)
#else
#define SLRMLE_OMP(clauses)
#endif

#ifdef __clang__
#define SLRMLE_UNROLL _Pragma("unroll")
#define SLRMLE_SHUFFLE __builtin_shufflevector
#else
#define SLRMLE_UNROLL _Pragma("GCC unroll 8")
#define SLRMLE_SHUFFLE(a, b, ...) \
  __builtin_shuffle(a, b, FourLanes::Bits{__VA_ARGS__})
#endif

namespace slrmle {

struct OneLane {
  using Real = double;
  using Bits = std::uint64_t;
  static constexpr std::size_t kWidth = 1;
};

struct TwoLanes {
  using Real = double __attribute__((vector_size(16)));
  using Bits = std::uint64_t __attribute__((vector_size(16)));
  static constexpr std::size_t kWidth = 2;
};

struct FourLanes {
  using Real = double __attribute__((vector_size(32)));
  using Bits = std::uint64_t __attribute__((vector_size(32)));
  static constexpr std::size_t kWidth = 4;
};

// The paths that this processor can run, fastest first.
std::vector<std::string> simd_paths();

// Returns the path that was in use. Throws if `name` is not in simd_paths().
std::string use_simd_path(const std::string& name);

bool uses_avx2();

#ifdef SLRMLE_HAS_AVX2
template <typename Job, typename... Arguments>
__attribute__((target("avx2,fma"))) auto run_avx2(Arguments&... arguments) {
  return Job::template run<FourLanes>(arguments...);
}
#endif

// Calls Job::run<Lanes>(arguments...) at the width in use.
template <typename Job, typename... Arguments>
auto run_vectorised(Arguments&... arguments) {
#ifdef SLRMLE_HAS_AVX2
  if (uses_avx2()) {
    return run_avx2<Job>(arguments...);
  }
#endif
  return Job::template run<TwoLanes>(arguments...);
}

}  // namespace slrmle

#endif
