// A short way to the coefficients of a million ordinary fits.
#ifndef SLRMLE_PLAIN_LINE_H
#define SLRMLE_PLAIN_LINE_H

#include "estimate.h"
#include "summary.h"

namespace slrmle {

// Whether a summary lies far from every degeneracy and limit that
// maximise_likelihood() looks for. Its line is then the summary's own.
SLRMLE_INLINE bool is_plain_line(const Summary& s) {
  constexpr double kLeast = 1e-200;
  const double x = s.x_mean.origin;
  const double y = s.y_mean.origin;
  const double squares = total_squares(s);
  const double x_floor = kLeast + s.weight * x * x * 1e-24;
  const double y_floor = kLeast + s.weight * y * y * 1e-24;
  return s.sxx > x_floor && squares > y_floor &&
         s.sxx + squares + s.log_weight < 1 / kLeast;
}

SLRMLE_INLINE double plain_intercept(const Summary& s) {
  Estimate e;
  e.has_slope = true;
  e.x_centre = s.x_mean;
  e.y_centre = s.y_mean;
  e.slope = s.slope;
  return e.intercept();
}

}  // namespace slrmle

#endif
