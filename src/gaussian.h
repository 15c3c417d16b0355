// Normal errors whose covariance V depends on two parameters. The likelihood,
// its restricted form and the small-sample intervals all follow from log |V|
// and the products of 1, u and the residuals through the inverse of V.
#ifndef SLRMLE_GAUSSIAN_H
#define SLRMLE_GAUSSIAN_H

#include <vector>

#include "error-model.h"
#include "jet.h"

namespace slrmle {

template <typename Number>
struct Whitened {
  GramOf<Number> gram;
  Number log_determinant;
};

class Gaussian : public ErrorModel {
 public:
  Derivatives at(const Point& point) const final;
  Derivatives restricted_at(const Point& point, const Point& held) const final;

  // The covariance at the restricted maximum, with Satterthwaite's degrees of
  // freedom.
  Calibration calibrate(const Summit& summit, const Matrix& plain,
                        const Point& held) const override;

 protected:
  // Whether V is linear in the parameters.
  virtual bool is_linear() const { return false; }

  virtual Whitened<double> whiten(const Point& point) const = 0;
  virtual Whitened<Jet> expand(const Point& point) const = 0;

  // Fits the line by least squares under the V of `point`, and returns the
  // log-likelihood. With `scale`, V may be multiplied by what is stored there.
  double fit_under(Point& point, const Point& held, double* scale) const;

  std::vector<double> grid_;
  std::vector<double> heights_;
  std::vector<Point> points_;
};

// Independent errors of variance first + second * term[i].
class VarianceSum : public Gaussian {
 protected:
  Whitened<double> whiten(const Point& point) const final;
  Whitened<Jet> expand(const Point& point) const final;

  bool is_linear() const final { return true; }

  // Sets the terms to the squares of the first extra column over `unit`.
  void set_terms(double unit);

  // Weighs rows as unevenly as the model can, by 1 / (floor^2 + extra^2).
  Pilot uneven_pilot(const Sample& sample, double floor);

  Sample::Values terms_;
};

}  // namespace slrmle

#endif
