// What a fit found, under any error model. Intervals, tests and predictions
// read this alone.
#ifndef SLRMLE_ESTIMATE_H
#define SLRMLE_ESTIMATE_H

#include <array>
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

// Saved fits hold these numbers, so a new one goes last.
enum class Status {
  ok = 1,
  no_rows,
  one_row,
  constant_x,
  infinite_value,
  out_of_range,
  too_few_rows,
  exact_line,
  no_maximum,
  unusable_errors,
  tied_times,
  all_censored
};

// Null past the last status.
inline const char* name_of(Status status) {
  switch (status) {
    case Status::ok:
      return "ok";
    case Status::no_rows:
      return "no complete rows";
    case Status::one_row:
      return "one row";
    case Status::constant_x:
      return "constant x";
    case Status::infinite_value:
      return "infinite value";
    case Status::out_of_range:
      return "out of range";
    case Status::too_few_rows:
      return "too few rows";
    case Status::exact_line:
      return "exact line";
    case Status::no_maximum:
      return "no maximum";
    case Status::unusable_errors:
      return "unusable errors";
    case Status::tied_times:
      return "tied times";
    case Status::all_censored:
      return "all censored";
  }
  return nullptr;
}

// The line passes through (x_centre, y_centre), where its level and its slope
// are uncorrelated, with variances `variance / weight` and `variance / sxx`. A
// model without an intercept is centred on the origin.
struct Estimate {
  Status status;
  bool has_intercept;
  bool has_slope;  // False too where x does not determine the slope.
  double n;
  double df;  // Of the t distribution for the slope's intervals and tests.
  double level_df;  // Likewise for the level.
  Split x_centre;
  Split y_centre;
  double slope;
  double x_reach;  // How far from x_centre the mean of y is determined.
  double weight;
  double sxx;
  double variance;
  double sigma2;  // The maximum likelihood counterpart of `variance`.
  double rss;     // NaN where there is no fit.
  double loglik;

  double rank() const { return (has_intercept ? 1 : 0) + (has_slope ? 1 : 0); }
  double mss() const { return sxx * slope * slope; }
  double r_squared() const { return mss() / (mss() + rss); }
  double sigma() const { return std::sqrt(variance); }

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

  // The covariance of the slope with mean(dx), of mean(a) with mean(b), and the
  // variance of mean(dx), all in units of `variance`.
  double lever(double dx) const { return has_slope ? dx / sxx : 0; }
  double leverage(double a, double b) const {
    return (has_intercept ? 1 / weight : 0) + lever(a) * b;
  }
  double leverage(double dx) const { return leverage(dx, dx); }

  // For mean(dx). Both parts of its variance are estimated from the same
  // residuals, so their relative errors add, in proportion to their shares.
  double df_at(double dx) const {
    if (df == level_df) {
      return df;
    }
    const double share = leverage(0) / leverage(dx);
    const double spread =
        share / std::sqrt(level_df) + (1 - share) / std::sqrt(df);
    return 1 / (spread * spread);
  }

  double zero() const { return has_slope ? -x_centre.origin : 0; }
  double intercept() const { return mean(zero()); }
  double intercept_se() const { return sigma() * std::sqrt(leverage(zero())); }
  double level_se() const { return sigma() * std::sqrt(leverage(0)); }
  double slope_se() const { return sigma() / std::sqrt(sxx); }
};

// The doubles of a fit whose estimates do not follow from its summary.
using StoredEstimate = std::array<double, 18>;

inline StoredEstimate stored(const Estimate& e) {
  return {static_cast<double>(e.status),
          e.has_intercept ? 1.0 : 0.0,
          e.has_slope ? 1.0 : 0.0,
          e.n,
          e.df,
          e.level_df,
          e.x_centre.origin,
          e.x_centre.remainder,
          e.y_centre.origin,
          e.y_centre.remainder,
          e.slope,
          e.x_reach,
          e.weight,
          e.sxx,
          e.variance,
          e.sigma2,
          e.rss,
          e.loglik};
}

inline Estimate restored(const StoredEstimate& v) {
  return {static_cast<Status>(static_cast<int>(v[0])),
          v[1] != 0,
          v[2] != 0,
          v[3],
          v[4],
          v[5],
          {v[6], v[7]},
          {v[8], v[9]},
          v[10],
          v[11],
          v[12],
          v[13],
          v[14],
          v[15],
          v[16],
          v[17]};
}

}  // namespace slrmle

#endif
