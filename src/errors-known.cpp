// Normal errors of known SD. Without scatter that is weighted least squares
// with the variance held at 1. With it, each row's variance gains tau2.
#include "fit-errors.h"
#include "gaussian.h"

namespace slrmle {
namespace {

// Fits come from known_fit(). This serves the likelihood at other lines.
class Known final : public ErrorModel {
 public:
  int estimated() const override { return 0; }
  bool estimates_scale() const override { return false; }

  Pilot pilot(const Sample& sample) override {
    Pilot line = least_squares(sample.centred);
    line.y_spread += std::sqrt(sample.summary.n / sample.summary.weight);
    return line;
  }

  void add_starts(const Point& /*held*/, std::vector<Start>& starts) override {
    starts.push_back(start_at({}));
    starts.back().hold(kFirst, 1 / frame.variance_unit);
  }

  Derivatives at(const Point& point) const override {
    return normal_derivatives(gram_of(frame, point), n(), point[kFirst]);
  }
};

class Scatter final : public VarianceSum {
 public:
  std::size_t extras() const override { return 1; }
  int estimated() const override { return 1; }
  bool estimates_scale() const override { return false; }

  Status prepare(Sample& sample) override {
    const Sample::Values& sd = sample.extras[0];
    const auto range = std::minmax_element(sd.begin(), sd.end());
    least_sd_ = *range.first;
    most_sd_ = *range.second;
    return least_sd_ > 0 && most_sd_ < kInfinity ? Status::ok
                                                 : Status::unusable_errors;
  }

  Pilot pilot(const Sample& sample) override {
    Pilot line = uneven_pilot(sample, least_sd_);
    line.y_spread += least_sd_;
    return line;
  }

  void enter() override { set_terms(frame.y_scale); }

  // tau2 acts only through its ratios to the rows' variances, so the peaks of
  // a grid that spans those are near every maximum.
  void add_starts(const Point& held, std::vector<Start>& starts) override {
    const double least = std::pow(least_sd_ / frame.y_scale, 2);
    const double most = std::pow(most_sd_ / frame.y_scale, 2);
    grid_ = {std::isnan(held[kFirst]) ? 0 : held[kFirst]};
    if (std::isnan(held[kFirst])) {
      add_series(least / 8, 8 * most, 2, 48, grid_);
      grid_.push_back(std::max(16 * most, 1.0));
    }
    points_.clear();
    heights_.clear();
    for (const double tau2 : grid_) {
      points_.push_back({0, 0, tau2, 1});
      heights_.push_back(fit_under(points_.back(), held, nullptr));
    }
    for_peaks(heights_, [&](std::size_t i) {
      const Range tau2{0, kInfinity, -least};
      starts.push_back({points_[i], {Range{}, Range{}, tau2, held_at(1)}});
    });
  }

  Converted coordinate(std::size_t j, double tau2) const override {
    Converted converted = ErrorModel::coordinate(j, tau2);
    converted.value = tau2 == 0 ? 0 : converted.value;
    return converted;
  }

  // The chi-square of the line that has no scatter.
  Notes notes(const Point& /*point*/, const Estimate& fit) const override {
    const Point held{fit.has_intercept ? kNaN : 0, fit.has_slope ? kNaN : 0};
    Point line{0, 0, 0, 1};
    fit_line(whiten(line).gram, held, line);
    return {whiten(line).gram.e_e};
  }

 private:
  double least_sd_ = 0;
  double most_sd_ = 0;
};

}  // namespace

Model new_known(double /*unused*/) { return Model(new Known); }

Model new_scatter(double /*unused*/) { return Model(new Scatter); }

ErrorFit known_fit(const Summary& summary, const Shape& shape,
                   double /*setting*/) {
  Estimate line = least_squares_fit(summary, shape);
  if (line.status != Status::ok) {
    return failed_fit(summary, shape, line.status);
  }
  line.df = line.level_df = kInfinity;
  line.variance = 1;
  line.sigma2 = kNaN;
  line.loglik = (summary.log_weight - line.n * kLogTwoPi - line.rss) / 2;
  return {line, line, {{kNaN, kNaN}, {kNaN, kNaN}, {line.rss}}};
}

}  // namespace slrmle
