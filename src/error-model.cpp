#include "error-model.h"

namespace slrmle {

// Exact for independent normal errors, where each coefficient takes one row's
// share of the variance.
Derivatives ErrorModel::restricted_at(const Point& point,
                                      const Point& held) const {
  Derivatives d = at(point);
  const double half_rank = free_coefficients(held) / 2;
  const double variance = point[kFirst];
  d.loglik += half_rank * std::log(variance);
  d.score[kFirst] += half_rank / variance;
  d.information[kFirst][kFirst] += half_rank / variance / variance;
  return d;
}

double ErrorModel::constant() const {
  return (frame.sample->summary.log_weight -
          n() * (kLogTwoPi + std::log(frame.variance_unit))) /
         2;
}

Converted ErrorModel::coordinate(std::size_t /*j*/, double parameter) const {
  const bool is_inside = parameter > 0 && parameter < kInfinity;
  return {is_inside ? parameter / frame.variance_unit : kNaN,
          1 / frame.variance_unit, 0};
}

double ErrorModel::parameter(std::size_t j, double coordinate) const {
  return j == kFirst ? coordinate * frame.variance_unit : kNaN;
}

Calibration ErrorModel::calibrate(const Summit& summit, const Matrix& plain,
                                  const Point& held) const {
  return like_least_squares(summit, plain, n(), free_coefficients(held));
}

Start ErrorModel::start_at(const Point& point) const {
  return {point, {Range{}, Range{}, positive(frame.rounding), held_at(0)}};
}

Calibration like_least_squares(const Summit& summit, const Matrix& plain,
                               double rows, double rank) {
  const double df = std::max(rows - rank, 1.0);
  const double inflation = (df + rank) / df;
  Calibration result{plain, df, df, summit.at.point};
  for (Point& row : result.covariance) {
    for (double& entry : row) {
      entry *= inflation;
    }
  }
  result.adjusted[kFirst] *= inflation;
  return result;
}

Gram gram_of(const Frame& frame, const Point& line) {
  const Residuals rows(frame, line);
  std::array<double, kGramSize> sums{};
  for (std::size_t i = 0; i < frame.size(); ++i) {
    rows.at(i).add_gram(1, sums.data());
  }
  return gram_at(sums.data());
}

double median_of(std::vector<double>& values) {
  const auto middle =
      values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1
             ? *middle
             : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

Derivatives normal_derivatives(const Gram& gram, double count,
                               double variance) {
  const double precision = 1 / variance;
  const double squares = gram.e_e * precision;
  Derivatives d;
  d.loglik = -(count * std::log(variance) + squares) / 2;
  d.score = {gram.one_e * precision, gram.u_e * precision,
             (squares - count) * precision / 2, 0};
  d.information[kLevel] = {gram.one_one * precision, gram.one_u * precision,
                           d.score[kLevel] * precision, 0};
  d.information[kSlope] = {0, gram.u_u * precision, d.score[kSlope] * precision,
                           0};
  d.information[kFirst][kFirst] = (squares - count / 2) * precision * precision;
  return d;
}

void add_series(double from, double to, double ratio, int most,
                std::vector<double>& values) {
  const double span = std::log(to) - std::log(from);
  const double wanted = std::ceil(std::abs(span) / std::log(ratio) - 1e-6);
  const int steps = wanted < most ? static_cast<int>(wanted) : most;
  const double factor = std::exp(span / steps);
  for (int i = 0; i <= steps; ++i, from *= factor) {
    values.push_back(from);
  }
}

}  // namespace slrmle
