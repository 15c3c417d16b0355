// Bindings of the normal likelihood, and of the covariance of any estimates.
#include <algorithm>
#include <array>

#include "maximum-likelihood.h"
#include "r-bridge.h"

namespace slrmle {
namespace {

// One fit's likelihood at each of the points in list(intercept, level, slope,
// sigma2). Any may be NULL, or one value for all.
class Points {
 public:
  Points(SEXP fit, SEXP held)
      : log_weight_(only_summary(field(fit, "summary")).log_weight),
        best_(Estimates(fit)[0]),
        intercept_(field(held, "intercept")),
        level_(field(held, "level")),
        slope_(field(held, "slope")),
        sigma2_(field(held, "sigma2")) {}

  std::size_t size() const {
    return std::max({std::size_t{1}, intercept_.size(), level_.size(),
                     slope_.size(), sigma2_.size()});
  }

  Likelihood operator[](std::size_t i) const {
    return {
        best_, log_weight_, {intercept_[i], level_[i], slope_[i], sigma2_[i]}};
  }

 private:
  double log_weight_;
  Estimate best_;
  Recycled intercept_;
  Recycled level_;
  Recycled slope_;
  Recycled sigma2_;
};

SEXP at_each_point(const Points& points, double (Likelihood::*value)() const) {
  const Rcpp::Shield<SEXP> values(allocate(REALSXP, points.size()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    REAL(values)[i] = (points[i].*value)();
  }
  return values;
}

SEXP as_numbers(const arma::mat& values) {
  const Rcpp::Shield<SEXP> numbers(allocate(REALSXP, values.n_elem));
  std::copy(values.begin(), values.end(), REAL(numbers));
  return numbers;
}

}  // namespace
}  // namespace slrmle

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_loglik(SEXP fit, SEXP held) {
  return slrmle::at_each_point({fit, held},
                               &slrmle::Likelihood::log_likelihood);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_excess(SEXP fit, SEXP held) {
  return slrmle::at_each_point({fit, held}, &slrmle::Likelihood::excess);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_score(SEXP fit, SEXP held) {
  return slrmle::as_numbers(slrmle::Points(fit, held)[0].score());
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_information(SEXP fit, SEXP held) {
  return slrmle::as_numbers(slrmle::Points(fit, held)[0].information());
}

// The 2 x 2 covariance of each fit's intercept and slope, one after another.
// [[Rcpp::export(rng = false)]]
SEXP cpp_covariance(SEXP fit, SEXP sigma) {
  const slrmle::Estimates estimates(fit);
  const slrmle::Recycled scale(sigma);
  const Rcpp::Shield<SEXP> all(slrmle::allocate(REALSXP, 4 * estimates.size()));
  double* out = REAL(all);
  estimates.visit([&](const slrmle::Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const std::size_t own = batch.number(i);
      const arma::mat22 one = covariance(estimates.of(batch, i), scale[own]);
      std::copy(one.begin(), one.end(), out + 4 * own);
    }
  });
  return all;
}
