// Fits a line under an error model, and evaluates its likelihood elsewhere.
#ifndef SLRMLE_FIT_ERRORS_H
#define SLRMLE_FIT_ERRORS_H

#include <array>
#include <vector>

#include "error-model.h"
#include "estimate.h"
#include "sample.h"

namespace slrmle {

// Saved fits hold these doubles in this order.
struct Details {
  std::array<double, 2> parameters;
  std::array<double, 2> adjusted;
  Notes notes;
};

// The same line twice: with the variances that keep intervals at their level,
// and with those of the plain inverse information.
struct ErrorFit {
  Estimate estimate;
  Estimate plain;
  Details details;
};

// The intercept, the slope and the model's parameters, and the derivatives in
// those. The log-likelihood is NaN where no maximum was reached.
struct Evaluation {
  Point parameters;
  Derivatives derivatives;
};

// One thread's tools for one fit after another.
class Fitter {
 public:
  Fitter(Model model, const Shape& shape, Workers& workers)
      : model_(std::move(model)), shape_(shape), sample_(workers) {}

  void take(const Selection& selection);
  void take(const Summary& summary);

  const Summary& summary() const { return sample_.summary; }

  ErrorFit fit();

  // At the maximum over the parameters that are NaN in `parameters`.
  Evaluation evaluate(Point parameters, bool restricted);

 private:
  void prepare();
  Point within_shape(Point parameters) const;
  void enter(const Point& parameters);
  Summit maximise(const Point& held, bool restricted);
  Estimate estimate_at(const Point& point, const Matrix& covariance) const;

  Model model_;
  Shape shape_;
  Sample sample_;
  Status status_ = Status::no_rows;
  Pilot pilot_{};
  std::vector<Start> starts_;
};

// The two models that need only a summary.
using ClosedForm = ErrorFit (*)(const Summary&, const Shape&, double setting);
ErrorFit known_fit(const Summary& summary, const Shape& shape, double unused);
ErrorFit deming_fit(const Summary& summary, const Shape& shape, double ratio);

Estimate least_squares_fit(const Summary& summary, const Shape& shape);

// Whether rows with this least-squares fit can bear `estimated` more
// parameters.
Status status_for(const Estimate& line, int estimated, bool estimates_scale);

ErrorFit failed_fit(const Summary& summary, const Shape& shape, Status status);

}  // namespace slrmle

#endif
