// Moves rows and summaries between memory and vector lanes. A merge is a long
// chain of dependent steps, so groups and windows run one in each lane.
#ifndef SLRMLE_LANES_H
#define SLRMLE_LANES_H

#include <array>
#include <cstring>

#include "simd.h"
#include "summary.h"

namespace slrmle {

template <typename Lanes, typename Value>
using PerLane = std::array<Value, Lanes::kWidth>;

namespace lanes {

using Pair = TwoLanes::Real;
using Quad = FourLanes::Real;

SLRMLE_INLINE void gather(Pair& out, const PerLane<TwoLanes, double>& v) {
  out = Pair{v[0], v[1]};
}

SLRMLE_INLINE void gather(Quad& out, const PerLane<FourLanes, double>& v) {
  out = Quad{v[0], v[1], v[2], v[3]};
}

SLRMLE_INLINE void transpose(std::array<Pair, 2>& m) {
  m = {Pair{m[0][0], m[1][0]}, Pair{m[0][1], m[1][1]}};
}

SLRMLE_INLINE void transpose(std::array<Quad, 4>& m) {
  const Quad a = SLRMLE_SHUFFLE(m[0], m[1], 0, 4, 2, 6);
  const Quad b = SLRMLE_SHUFFLE(m[0], m[1], 1, 5, 3, 7);
  const Quad c = SLRMLE_SHUFFLE(m[2], m[3], 0, 4, 2, 6);
  const Quad d = SLRMLE_SHUFFLE(m[2], m[3], 1, 5, 3, 7);
  m[0] = SLRMLE_SHUFFLE(a, c, 0, 1, 4, 5);
  m[1] = SLRMLE_SHUFFLE(b, d, 0, 1, 4, 5);
  m[2] = SLRMLE_SHUFFLE(a, c, 2, 3, 6, 7);
  m[3] = SLRMLE_SHUFFLE(b, d, 2, 3, 6, 7);
}

// The first and the second halves of from[0], from[step] and so on.
SLRMLE_INLINE void unzip(const Pair* from, std::size_t step, Pair& firsts,
                         Pair& seconds) {
  firsts = Pair{from[0][0], from[step][0]};
  seconds = Pair{from[0][1], from[step][1]};
}

SLRMLE_INLINE void unzip(const Pair* from, std::size_t step, Quad& firsts,
                         Quad& seconds) {
  const Pair a = from[0];
  const Pair b = from[step];
  const Pair c = from[2 * step];
  const Pair d = from[3 * step];
  const Quad even{a[0], a[1], c[0], c[1]};
  const Quad odd{b[0], b[1], d[0], d[1]};
  firsts = SLRMLE_SHUFFLE(even, odd, 0, 4, 2, 6);
  seconds = SLRMLE_SHUFFLE(even, odd, 1, 5, 3, 7);
}

}  // namespace lanes

// Summaries travel as square tiles: as many fields as there are lanes.
template <typename Lanes>
SLRMLE_INLINE SummaryOf<typename Lanes::Real> load_summaries(
    const PerLane<Lanes, Summary*>& from) {
  using Real = typename Lanes::Real;
  std::array<Real, kSummarySize> f;
  SLRMLE_UNROLL
  for (std::size_t field = 0; field < kSummarySize; field += Lanes::kWidth) {
    PerLane<Lanes, Real> tile;
    SLRMLE_UNROLL
    for (std::size_t i = 0; i < Lanes::kWidth; ++i) {
      Real values;
      std::memcpy(&values, reinterpret_cast<const double*>(from[i]) + field,
                  sizeof values);
      tile[i] = values;
    }
    lanes::transpose(tile);
    SLRMLE_UNROLL
    for (std::size_t i = 0; i < Lanes::kWidth; ++i) {
      f[field + i] = tile[i];
    }
  }
  return {f[0], f[1], f[2], {f[3], f[4]}, {f[5], f[6]},
          f[7], f[8], f[9], f[10],        f[11]};
}

template <typename Lanes>
SLRMLE_INLINE void store_summaries(const SummaryOf<typename Lanes::Real>& s,
                                   const PerLane<Lanes, Summary*>& to) {
  using Real = typename Lanes::Real;
  const std::array<Real, kSummarySize> f{s.n,
                                         s.weight,
                                         s.log_weight,
                                         s.x_mean.origin,
                                         s.x_mean.remainder,
                                         s.y_mean.origin,
                                         s.y_mean.remainder,
                                         s.x_min,
                                         s.x_max,
                                         s.sxx,
                                         s.slope,
                                         s.rss};
  SLRMLE_UNROLL
  for (std::size_t field = 0; field < kSummarySize; field += Lanes::kWidth) {
    PerLane<Lanes, Real> tile;
    SLRMLE_UNROLL
    for (std::size_t i = 0; i < Lanes::kWidth; ++i) {
      tile[i] = f[field + i];
    }
    lanes::transpose(tile);
    SLRMLE_UNROLL
    for (std::size_t i = 0; i < Lanes::kWidth; ++i) {
      const Real values = tile[i];
      std::memcpy(reinterpret_cast<double*>(to[i]) + field, &values,
                  sizeof values);
    }
  }
}

// The one-row summaries of row_at(at[0]), row_at(at[1]) and so on.
template <typename Lanes, typename RowAt>
SLRMLE_INLINE SummaryOf<typename Lanes::Real> load_rows(
    const RowAt& row_at, const PerLane<Lanes, std::size_t>& at) {
  std::array<PerLane<Lanes, double>, 6> fields;
  SLRMLE_UNROLL
  for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
    const Row row = row_at(at[lane]);
    fields[0][lane] = row.x.origin;
    fields[1][lane] = row.x.remainder;
    fields[2][lane] = row.y.origin;
    fields[3][lane] = row.y.remainder;
    fields[4][lane] = row.weight;
    fields[5][lane] = log_weight_of(row);
  }
  RowOf<typename Lanes::Real> rows{};
  typename Lanes::Real log_weight{};
  lanes::gather(rows.x.origin, fields[0]);
  lanes::gather(rows.x.remainder, fields[1]);
  lanes::gather(rows.y.origin, fields[2]);
  lanes::gather(rows.y.remainder, fields[3]);
  lanes::gather(rows.weight, fields[4]);
  lanes::gather(log_weight, fields[5]);
  return summarise_row(rows, log_weight);
}

}  // namespace slrmle

#endif
