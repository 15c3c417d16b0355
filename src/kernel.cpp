#include "kernel.h"

#include <cstring>

#include "log-sum.h"
#include "simd.h"

namespace slrmle {
namespace {

template <typename Lanes>
struct Sums {
  using Real = typename Lanes::Real;

  Real dx{}, r{}, dx_dx{}, dx_r{}, r_r{}, weight{};
  Real x_min = Real{} + kInfinity;
  Real x_max = Real{} - kInfinity;
  Real weight_min = Real{} + kInfinity;
  LogSum<Lanes> logs;

  SLRMLE_INLINE void add_weight(const Real& w) {
    logs.add(w);
    weight += w;
    weight_min = weight_min < w ? weight_min : w;
  }

  template <bool Weighted>
  SLRMLE_INLINE void add(const Span& span, std::size_t i, const Pivot& pivot) {
    Real x;
    Real y;
    std::memcpy(&x, span.x + i, sizeof x);
    std::memcpy(&y, span.y + i, sizeof y);
    const Real row_dx = x - pivot.x;
    const Real row_r = (y - pivot.y) - pivot.slope * row_dx;
    Real weighted_dx = row_dx;
    Real weighted_r = row_r;
    if (Weighted) {
      Real w;
      std::memcpy(&w, span.weight + i, sizeof w);
      add_weight(w);
      weighted_dx *= w;
      weighted_r *= w;
    }
    dx += weighted_dx;
    r += weighted_r;
    dx_dx += weighted_dx * row_dx;
    dx_r += weighted_dx * row_r;
    r_r += weighted_r * row_r;
    x_min = x_min < x ? x_min : x;
    x_max = x_max > x ? x_max : x;
  }

  template <typename Wide>
  SLRMLE_INLINE void add_lane(const Wide& wide, std::size_t lane) {
    dx += wide.dx[lane];
    r += wide.r[lane];
    dx_dx += wide.dx_dx[lane];
    dx_r += wide.dx_r[lane];
    r_r += wide.r_r[lane];
    weight += wide.weight[lane];
    x_min = std::min<double>(x_min, +wide.x_min[lane]);
    x_max = std::max<double>(x_max, +wide.x_max[lane]);
    weight_min = std::min<double>(weight_min, +wide.weight_min[lane]);
    logs.add_lane(wide.logs, lane);
  }
};

double sum_of_logs(const Span& span, const Sums<OneLane>& sums) {
  if (sums.weight_min >= kTrace && sums.logs.mantissas < kInfinity) {
    return sums.logs.total(span.count);
  }
  // Subnormal weights have no leading one to split off.
  double sum = 0;
  for (std::size_t i = 0; i < span.count; ++i) {
    sum += std::log(span.weight[i]);
  }
  return sum;
}

template <typename Lanes, bool Weighted>
SLRMLE_INLINE Moments sum_span(const Span span, const Pivot pivot) {
  constexpr std::size_t width = Lanes::kWidth;
  Sums<Lanes> wide;
  std::size_t i = 0;
  for (; i + width <= span.count; i += width) {
    prefetch_next_block(span.x + i);
    prefetch_next_block(span.y + i);
    if (Weighted) {
      prefetch_next_block(span.weight + i);
    }
    wide.template add<Weighted>(span, i, pivot);
  }
  Sums<OneLane> sums;
  for (; i < span.count; ++i) {
    sums.add<Weighted>(span, i, pivot);
  }
  for (std::size_t lane = 0; lane < width; ++lane) {
    sums.add_lane(wide, lane);
  }
  const auto n = static_cast<double>(span.count);
  Moments m{n,       n,      0,          sums.x_min, sums.x_max,
            sums.dx, sums.r, sums.dx_dx, sums.dx_r,  sums.r_r};
  if (Weighted && sums.weight_min > 0) {
    m.weight = sums.weight;
    m.log_weight = sum_of_logs(span, sums);
  } else if (Weighted) {
    m.r_r = kNaN;
  }
  return m;
}

struct SumSpan {
  template <typename Lanes>
  static SLRMLE_INLINE Moments run(const Span& span, const Pivot& pivot) {
    return span.weight != nullptr ? sum_span<Lanes, true>(span, pivot)
                                  : sum_span<Lanes, false>(span, pivot);
  }
};

}  // namespace

Moments sum_moments(const Span& span, const Pivot& pivot) {
  return run_vectorised<SumSpan>(span, pivot);
}

}  // namespace slrmle
