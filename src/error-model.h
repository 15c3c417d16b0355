// What the fitter needs to know of an error model. A model sees its rows
// through a frame, and has up to two parameters, in coordinates of its choice.
#ifndef SLRMLE_ERROR_MODEL_H
#define SLRMLE_ERROR_MODEL_H

#include <array>
#include <memory>
#include <vector>

#include "estimate.h"
#include "frame.h"
#include "row-sums.h"
#include "solver.h"

namespace slrmle {

constexpr double kLogTwoPi = 1.8378770664093454836;

// A parameter's coordinate, and its derivatives in the parameter. The value is
// NaN outside the parameter space.
struct Converted {
  double value;
  double first;
  double second;
};

// What makes intervals keep their level in small samples.
struct Calibration {
  Matrix covariance;  // Only the line's part is read.
  double df;          // Of the slope.
  double level_df;    // Of the level where it is uncorrelated with the slope.
  Point adjusted;     // Parameters without the bias of maximum likelihood.
};

// Numbers that only one model has. Its R file names them.
using Notes = std::array<double, 7>;

class ErrorModel {
 public:
  ErrorModel() = default;
  ErrorModel(const ErrorModel&) = delete;
  ErrorModel& operator=(const ErrorModel&) = delete;
  virtual ~ErrorModel() = default;

  // How many parameters are estimated, beside the line.
  virtual int estimated() const = 0;

  // False if the size of the errors is known, so that the line may be exact.
  virtual bool estimates_scale() const { return true; }

  // How many extra columns it must be given.
  virtual std::size_t extras() const { return 0; }

  virtual bool is_series() const { return false; }

  // Checks the model's columns, and may reorder the rows.
  virtual Status prepare(Sample& /*sample*/) { return Status::ok; }

  virtual Pilot pilot(const Sample& sample) {
    return least_squares(sample.centred);
  }

  // Called whenever the frame has changed.
  virtual void enter() {}

  // `held` is NaN in each coordinate that is free. The fitter holds the others.
  virtual void add_starts(const Point& held, std::vector<Start>& starts) = 0;

  // The log-likelihood here is less constant().
  virtual Derivatives at(const Point& point) const = 0;

  // The likelihood of the residuals alone, or an approximation to it.
  virtual Derivatives restricted_at(const Point& point,
                                    const Point& held) const;

  // Narrows where the restricted likelihood may be climbed.
  virtual Start restricted_start(const Start& start) const { return start; }

  virtual double constant() const;

  // By default the first parameter is a variance, and there is no second.
  virtual Converted coordinate(std::size_t j, double parameter) const;
  virtual double parameter(std::size_t j, double coordinate) const;

  // `plain` is the inverse information.
  virtual Calibration calibrate(const Summit& summit, const Matrix& plain,
                                const Point& held) const;

  virtual Notes notes(const Point& /*point*/, const Estimate& /*line*/) const {
    return {};
  }

  Frame frame;

 protected:
  double n() const { return frame.sample->summary.n; }

  // One with the first parameter a free variance, and the second held at 0.
  Start start_at(const Point& point) const;
};

inline double free_coefficients(const Point& held) {
  return (std::isnan(held[kLevel]) ? 1 : 0) +
         (std::isnan(held[kSlope]) ? 1 : 0);
}

// What least squares would do with `rows` rows: t on rows - rank degrees of
// freedom, and variances larger by rows / (rows - rank).
Calibration like_least_squares(const Summit& summit, const Matrix& plain,
                               double rows, double rank);

Gram gram_of(const Frame& frame, const Point& line);

// Reorders the values.
double median_of(std::vector<double>& values);

// Of `count` normal errors with one variance, the first parameter.
Derivatives normal_derivatives(const Gram& gram, double count, double variance);

// Calls found(i) for each local maximum of the heights. NaN is lowest.
template <typename Found>
void for_peaks(const std::vector<double>& heights, Found found) {
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (!std::isnan(heights[i]) &&
        (i == 0 || !(heights[i - 1] >= heights[i])) &&
        (i + 1 == heights.size() || !(heights[i + 1] > heights[i]))) {
      found(i);
    }
  }
}

// Appends `from`, `to` and a geometric series between them, whose ratio is at
// most `ratio` unless that would take over `most` steps.
void add_series(double from, double to, double ratio, int most,
                std::vector<double>& values);

using Model = std::unique_ptr<ErrorModel>;

// Each is in errors-<name>.cpp. `setting` is the constructor's one number.
Model new_known(double unused);
Model new_scatter(double unused);
Model new_proportional(double unused);
Model new_ar1(double has_time);
Model new_t(double df);
Model new_censored(double unused);
Model new_xy(double unused);
Model new_deming(double ratio);

}  // namespace slrmle

#endif
