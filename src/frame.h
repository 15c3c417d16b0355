// The coordinates in which a likelihood is maximised: x about its centre and y
// about a pilot line, both at unit scale. So no digit depends on where the
// data lie, on their units, or on how tight the fit is.
#ifndef SLRMLE_FRAME_H
#define SLRMLE_FRAME_H

#include <cmath>

#include "sample.h"
#include "solver.h"

namespace slrmle {

// A rough line through (x, y) in a sample's coordinates, with the typical
// distance of x from that point and of y from the line.
struct Pilot {
  double x;
  double y;
  double slope;
  double x_spread;
  double y_spread;
};

inline Pilot least_squares(const Summary& s) {
  return {s.x_mean.origin, s.y_mean.origin, s.slope,
          std::sqrt(s.sxx / s.weight), std::sqrt(s.rss / s.weight)};
}

// Row i's residual from the line at a point is
//
//   r[i] - point[kLevel] * one[i] - point[kSlope] * u[i].
//
// All three are times the root of the row's weight, which has mean 1.
struct Frame {
  // An intercept or a slope that is not NaN is built into the frame, and is
  // held by holding its coordinate at 0.
  void enter(const Sample& rows, const Pilot& pilot, double held_intercept,
             double held_slope);

  std::size_t size() const { return r.size(); }

  // The whole slope at a point, in the frame's units.
  double steepness(const Point& point) const {
    return slope * (x_scale / y_scale) + point[kSlope];
  }

  const Sample* sample = nullptr;
  Split x_centre{};
  Split y_centre{};
  double slope = 0;
  double x_scale = 1;
  double y_scale = 1;
  double variance_unit = 1;  // For a row of weight 1.
  double rounding = 0;       // A variance below this is rounding error.
  Sample::Values one;
  Sample::Values u;
  Sample::Values r;
};

}  // namespace slrmle

#endif
