// Newton's method with bounds, for every likelihood that has no closed form.
// Points are plain arrays so that only solver.cpp need compile Armadillo.
#ifndef SLRMLE_SOLVER_H
#define SLRMLE_SOLVER_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "summary.h"

namespace slrmle {

// A line has two coordinates, and an error model up to two of its own.
enum Coordinate : std::uint8_t { kLevel, kSlope, kFirst, kSecond, kDimensions };

using Point = std::array<double, kDimensions>;
using Matrix = std::array<Point, kDimensions>;

struct Derivatives {
  double loglik = 0;
  Point score{};
  Matrix information{};  // Only the upper triangle is read.
};

// Steps are taken in log(p - pole_below) - log(pole_above - p), less any term
// that is infinite, so a pole is never reached. A bound can be.
struct Range {
  double lower = -kInfinity;
  double upper = kInfinity;
  double pole_below = -kInfinity;
  double pole_above = kInfinity;
  double collapse = -kInfinity;  // Below this the climb is into a singularity.
};

inline Range held_at(double value) { return {value, value}; }

inline Range positive(double collapse) {
  return {-kInfinity, kInfinity, 0, kInfinity, collapse};
}

struct Start {
  Point point;
  std::array<Range, kDimensions> ranges;

  void hold(std::size_t j, double value) {
    point[j] = value;
    ranges[j] = held_at(value);
  }

  // Each coordinate that is not NaN.
  void hold_all(const Point& values) {
    for (std::size_t j = 0; j < kDimensions; ++j) {
      if (!std::isnan(values[j])) {
        hold(j, values[j]);
      }
    }
  }
};

enum class Outcome : std::uint8_t { lost, collapsed, reached };

struct Summit {
  Outcome outcome;
  Start at;
  Derivatives derivatives;
};

using Surface = std::function<Derivatives(const Point&)>;

// The local maximum uphill of `start`.
Summit climb(const Surface& surface, const Start& start);

// The inverse information. What is held or on a bound does not vary.
Matrix covariance_at(const Summit& summit);

// The same derivatives in other parameters. Coordinate i has derivative
// jacobian[i][j] in parameter j, and second derivative curvature[i] in
// parameter i. The whole information matrix is filled.
Derivatives reparameterised(const Derivatives& derivatives,
                            const Matrix& jacobian, const Point& curvature);

}  // namespace slrmle

#endif
