// Inference: the fitted line that a summary implies. Degeneracy is judged here
// and never in a merge.
#ifndef SLRMLE_LINE_H
#define SLRMLE_LINE_H

#include <cmath>

#include "summary.h"

namespace slrmle {

// Which coefficients the model has, and which columns are 64-bit integers:
// those carry no rounding, however large they are.
struct Shape {
  bool intercept;
  bool slope;
  bool whole_x;
  bool whole_y;
};

// R/inference.R names these in the same order.
enum class Status {
  ok = 1,
  no_rows,
  one_row,
  constant_x,
  infinite_value,
  out_of_range,
  too_few_rows
};

// A model without an intercept is centred on the origin.
struct Line {
  Status status;
  bool has_intercept;
  bool has_slope;  // False too where x does not determine the slope.
  double n;
  double weight;
  double log_weight;
  Split x_centre;
  Split y_centre;
  double sxx;
  double slope;
  double rss;
  double x_reach;  // How far from x_centre the mean of y is determined.

  double rank() const { return (has_intercept ? 1 : 0) + (has_slope ? 1 : 0); }
  double df() const { return std::max(n - rank(), 0.0); }
  double mss() const { return sxx * slope * slope; }
  double r_squared() const { return mss() / (mss() + rss); }
  double sigma2() const { return rss / n; }
  double sigma() const { return std::sqrt(rss / df()); }

  double loglik(double squares, double variance) const {
    constexpr double kLogTwoPi = 1.8378770664093454836;
    if (variance == 0) {
      return squares == 0 ? kInfinity : -kInfinity;
    }
    return (log_weight - n * (kLogTwoPi + std::log(variance)) -
            squares / variance) /
           2;
  }

  double loglik() const { return loglik(rss, sigma2()); }

  // NaN where the line says nothing: away from a constant x.
  double centred(const Split& x) const {
    const double dx = difference(x, x_centre);
    return std::abs(dx) <= x_reach ? dx : kNaN;
  }

  double rise(double dx) const { return y_centre.remainder + slope * dx; }
  double mean(double dx) const { return y_centre.origin + rise(dx); }

  double residual(double dx, const Split& y) const {
    return ((y.origin - y_centre.origin) + y.remainder) - rise(dx);
  }

  // The variance of mean(dx), in units of the error variance.
  double leverage(double dx) const {
    return (has_intercept ? 1 / weight : 0) + (has_slope ? dx / sxx * dx : 0);
  }

  double zero() const { return has_slope ? -x_centre.origin : 0; }
  double intercept() const { return mean(zero()); }
  double intercept_se() const { return sigma() * std::sqrt(leverage(zero())); }
  double slope_se() const { return sigma() / std::sqrt(sxx); }
};

Line fit_line(const Summary& summary, const Shape& shape);

}  // namespace slrmle

#endif
