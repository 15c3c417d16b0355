// Maximum likelihood for the straight line with independent normal errors of
// variance sigma2 / w. With Q the weighted sum of squared residuals,
//
//   l = (sum(log w) - n log(2 pi sigma2) - Q / sigma2) / 2.
//
// A summary holds all that l needs. Degeneracy is judged here, never in a
// merge.
#ifndef SLRMLE_MAXIMUM_LIKELIHOOD_H
#define SLRMLE_MAXIMUM_LIKELIHOOD_H

#include "algebra.h"
#include "estimate.h"
#include "summary.h"

namespace slrmle {

// The maximum likelihood estimate. Its `loglik` costs a logarithm, as much as
// all the rest, and is NaN unless asked for.
Estimate maximise_likelihood(const Summary& summary, const Shape& shape,
                             bool with_loglik);

// Of the intercept and slope, at error SD `sigma`. One that is not estimated
// contributes nothing.
arma::mat22 covariance(const Estimate& estimate, double sigma);

// Values at which to hold the parameters. One that is NaN is maximised over.
// `level`, the mean at the centre of x, can stand in for the intercept.
struct Held {
  double intercept;
  double level;
  double slope;
  double sigma2;
};

// The likelihood at its maximum given what is held. Derivatives are in the
// intercept, the slope and sigma2.
class Likelihood {
 public:
  Likelihood(const Estimate& best, double log_weight, const Held& held);

  // Q less its minimum. No term is negative, so nothing cancels. For any
  // model's estimate, this over its `variance` is Wald's statistic.
  double excess() const;

  double log_likelihood() const;
  arma::vec3 score() const;
  arma::mat33 information() const;

 private:
  arma::vec2 departure_from(const Held& held) const;
  arma::vec2 residual_sums() const;
  double squares() const { return best_.rss + excess(); }

  Estimate best_;
  double log_weight_;
  arma::vec2 departure_;  // The best level and slope, less those here.
  double sigma2_;
  bool is_outside_;
};

}  // namespace slrmle

#endif
