// Sums over a frame's rows at the vector width in use. A Term has kSums, and
// add(totals, i) for the rows from i that fill one vector.
#ifndef SLRMLE_ROW_SUMS_H
#define SLRMLE_ROW_SUMS_H

#include <array>
#include <cstring>

#include "frame.h"
#include "log-sum.h"
#include "simd.h"

namespace slrmle {

template <typename Real>
SLRMLE_INLINE void load(Real& values, const double* from) {
  std::memcpy(&values, from, sizeof values);
}

// The weighted sums of products of 1, u and the residual e.
template <typename Number>
struct GramOf {
  Number one_one, one_u, u_u, one_e, u_e, e_e;

  // The same sums for residuals from another line.
  GramOf about(const Point& line) const {
    const double a = line[kLevel];
    const double b = line[kSlope];
    const Number level = one_e - one_one * a - one_u * b;
    const Number tilt = u_e - one_u * a - u_u * b;
    return {one_one, one_u, u_u,
            level,   tilt,  e_e - (one_e + level) * a - (u_e + tilt) * b};
  }
};

using Gram = GramOf<double>;

constexpr std::size_t kGramSize = 6;

inline Gram gram_at(const double* sums) {
  return {sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]};
}

// Moves the line's free coordinates, those that are NaN in `held`, by weighted
// least squares. `gram` is about the line as it was.
inline void fit_line(const Gram& gram, const Point& held, Point& line) {
  const double share = std::isnan(held[kLevel]) ? gram.one_u / gram.one_one : 0;
  const double turn =
      std::isnan(held[kSlope])
          ? (gram.u_e - share * gram.one_e) / (gram.u_u - share * gram.one_u)
          : 0;
  line[kSlope] += turn;
  if (std::isnan(held[kLevel])) {
    line[kLevel] += gram.one_e / gram.one_one - share * turn;
  }
}

template <typename Real>
struct Residual {
  Real one, u, e;

  SLRMLE_INLINE void add_gram(const Real& weight, Real* sums) const {
    const Real weighted_one = weight * one;
    const Real weighted_u = weight * u;
    sums[0] += weighted_one * one;
    sums[1] += weighted_one * u;
    sums[2] += weighted_u * u;
    sums[3] += weighted_one * e;
    sums[4] += weighted_u * e;
    sums[5] += weight * e * e;
  }
};

struct Residuals {
  Residuals(const Frame& frame, const Point& line)
      : one(frame.one.data()),
        u(frame.u.data()),
        r(frame.r.data()),
        level(line[kLevel]),
        slope(line[kSlope]) {}

  template <typename Real = double>
  SLRMLE_INLINE Residual<Real> at(std::size_t i) const {
    Residual<Real> row;
    load(row.one, one + i);
    load(row.u, u + i);
    load(row.e, r + i);
    row.e = row.e - level * row.one - slope * row.u;
    return row;
  }

  const double* one;
  const double* u;
  const double* r;
  double level;
  double slope;
};

template <typename Lanes, std::size_t Count>
struct Totals {
  using Real = typename Lanes::Real;

  std::array<Real, Count> sums{};
  LogSum<Lanes> logs;
};

template <std::size_t Count>
struct RowSums {
  std::array<double, Count> sums{};
  double logs = 0;
};

struct SumBlock {
  template <typename Lanes, typename Term>
  static SLRMLE_INLINE void run(const Term& shared, std::size_t begin,
                                std::size_t end, RowSums<Term::kSums>& total) {
    // A copy of its own lets the compiler keep the term in registers.
    const Term term = shared;
    Totals<Lanes, Term::kSums> wide;
    std::size_t i = begin;
    for (; i + Lanes::kWidth <= end; i += Lanes::kWidth) {
      term.add(wide, i);
    }
    Totals<OneLane, Term::kSums> rest;
    for (; i < end; ++i) {
      term.add(rest, i);
    }
    SLRMLE_UNROLL
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      SLRMLE_UNROLL
      for (std::size_t k = 0; k < Term::kSums; ++k) {
        rest.sums[k] += wide.sums[k][lane];
      }
      rest.logs.add_lane(wide.logs, lane);
    }
    for (std::size_t k = 0; k < Term::kSums; ++k) {
      total.sums[k] += rest.sums[k];
    }
    if (Term::kTakesLogs) {
      total.logs += rest.logs.total(end - begin);
    }
  }
};

template <typename Term>
RowSums<Term::kSums> sum_rows(const Frame& frame, const Term& term) {
  RowSums<Term::kSums> total;
  frame.sample->for_blocks(frame.size(),
                           [&](std::size_t begin, std::size_t end) {
                             run_vectorised<SumBlock>(term, begin, end, total);
                           });
  return total;
}

}  // namespace slrmle

#endif
