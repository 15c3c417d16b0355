// Normal errors of variance sigma2 + (cv * to)^2. The second coordinate is the
// square of cv, in which the variance is linear and 0 is an ordinary bound.
#include "gaussian.h"

namespace slrmle {
namespace {

class Proportional final : public VarianceSum {
 public:
  std::size_t extras() const override { return 1; }
  int estimated() const override { return 2; }

  Status prepare(Sample& sample) override {
    least_ = kInfinity;
    most_ = 0;
    has_blank_ = false;
    for (const double to : sample.extras[0]) {
      has_blank_ = has_blank_ || to == 0;
      least_ = to == 0 ? least_ : std::min(least_, std::abs(to));
      most_ = std::max(most_, std::abs(to));
    }
    // Without variation in `to`, only the sum of the two parts is determined.
    varies_ = most_ > 0 && (has_blank_ || most_ - least_ > 1e-12 * most_);
    if (most_ == 0) {
      least_ = most_ = 1;
    }
    return most_ < kInfinity ? Status::ok : Status::unusable_errors;
  }

  Pilot pilot(const Sample& sample) override {
    return uneven_pilot(sample, least_);
  }

  void enter() override { set_terms(most_); }

  // The peaks of a grid of ratios of the two parts, from cv = 0 to sigma2 = 0.
  void add_starts(const Point& held, std::vector<Start>& starts) override {
    const double least = std::pow(least_ / most_, 2);
    grid_ = {kInfinity};
    if (varies_) {
      // A maximum can be shallow on the slope that leads to a lone blank.
      add_series(8, least / (has_blank_ ? 64 : 8), has_blank_ ? 1.5 : 2.5, 48,
                 grid_);
    }
    if (varies_ && !has_blank_) {
      grid_.push_back(0);
    }
    points_.clear();
    heights_.clear();
    for (const double ratio : grid_) {
      add_point(ratio, held);
    }
    for_peaks(heights_, [&](std::size_t i) {
      const double sigma2 = points_[i][kFirst];
      const double squared_cv = points_[i][kSecond];
      const double lowest = sigma2 + squared_cv * least;
      const Range first =
          has_blank_ ? positive(frame.rounding) : Range{0, kInfinity, -lowest};
      const Range second = varies_ ? Range{0, kInfinity, -lowest} : held_at(0);
      starts.push_back({points_[i], {Range{}, Range{}, first, second}});
    });
  }

  Converted coordinate(std::size_t j, double value) const override {
    if (j == kFirst) {
      Converted converted = ErrorModel::coordinate(j, value);
      converted.value = value == 0 && !has_blank_ ? 0 : converted.value;
      return converted;
    }
    const double rate = most_ / std::sqrt(frame.variance_unit);
    const double root = value >= 0 && value < kInfinity ? value * rate : kNaN;
    return {root * root, 2 * root * rate, 2 * rate * rate};
  }

  double parameter(std::size_t j, double value) const override {
    return j == kFirst ? ErrorModel::parameter(j, value)
                       : std::sqrt(value * frame.variance_unit) / most_;
  }

 private:
  void add_point(double ratio, const Point& held) {
    Point point = ratio < kInfinity ? Point{0, 0, ratio, 1} : Point{0, 0, 1, 0};
    double scale = 0;
    double height = fit_under(point, held, &scale);
    for (const std::size_t j : {kFirst, kSecond}) {
      point[j] = std::isnan(held[j]) ? point[j] * scale : held[j];
    }
    if (!std::isnan(held[kFirst]) || !std::isnan(held[kSecond])) {
      height = fit_under(point, held, nullptr);
    }
    points_.push_back(point);
    heights_.push_back(height);
  }

  double least_ = 0;  // Of the sizes of `to` that are not 0.
  double most_ = 0;
  bool has_blank_ = false;
  bool varies_ = false;
};

}  // namespace

Model new_proportional(double /*unused*/) { return Model(new Proportional); }

}  // namespace slrmle
