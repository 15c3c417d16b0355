// Known normal errors in both x and y (York, Canadian Journal of Physics 44,
// 1966). With each true x at its best value, the log-likelihood is a constant
// less half the sum of e^2 / v, where the residual's variance at slope b is
//
//   v = (b sd_x - cor sd_y)^2 + (1 - cor^2) sd_y^2.
#include "error-model.h"

namespace slrmle {
namespace {

// York's standard error is kept while it is short by no more than this.
constexpr double kNegligibleBias = 0.02;

template <typename Real>
struct Weighed {
  Residual<Real> row;
  Real weight;
  Real shift;       // The true x is estimated as u + shift.
  Real x_variance;  // Times the weight.
  Real unshared;    // The part of v that the error in x does not explain.
};

struct Errors {
  template <typename Real>
  SLRMLE_INLINE Weighed<Real> at(std::size_t i) const {
    Real x;
    Real along;
    Real across;
    load(x, sd_x + i);
    load(along, shared + i);
    load(across, unshared + i);
    const Real lean = slope * x - along;
    const Real weight = 1 / (lean * lean + across);
    const Residual<Real> row = rows.at<Real>(i);
    return {row, weight, lean * x * weight * row.e, x * x * weight, across};
  }

  Residuals rows;
  const double* sd_x;
  const double* shared;
  const double* unshared;
  double slope;
};

struct Scanning {
  static constexpr std::size_t kSums = 3;
  static constexpr bool kTakesLogs = false;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    const auto w = errors.at<typename Lanes::Real>(i);
    totals.sums[0] += w.weight;
    totals.sums[1] += w.weight * w.row.e;
    totals.sums[2] += w.weight * w.row.e * w.row.e;
  }

  Errors errors;
};

// The Gram sums with x moved by `reach` times its shift, then two corrections.
struct Differentiating {
  static constexpr std::size_t kSums = kGramSize + 3;
  static constexpr bool kTakesLogs = false;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    auto w = errors.at<typename Lanes::Real>(i);
    const auto pull = w.weight * w.row.e;
    totals.sums[kGramSize] += pull * (w.row.u + w.shift);
    totals.sums[kGramSize + 1] += pull * w.row.e * w.x_variance;
    totals.sums[kGramSize + 2] += w.weight * w.x_variance * w.unshared;
    w.row.u += reach * w.shift;
    w.row.add_gram(w.weight, totals.sums.data());
  }

  Errors errors;
  double reach;
};

struct LogAreas {
  static constexpr std::size_t kSums = 0;
  static constexpr bool kTakesLogs = true;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    typename Lanes::Real x;
    typename Lanes::Real across;
    load(x, errors.sd_x + i);
    load(across, errors.unshared + i);
    totals.logs.add(x * x * across);
  }

  Errors errors;
};

class York final : public ErrorModel {
 public:
  std::size_t extras() const override { return 3; }
  int estimated() const override { return 0; }
  bool estimates_scale() const override { return false; }

  Status prepare(Sample& sample) override {
    bool is_usable = true;
    least_ratio_ = least_sd_ = kInfinity;
    most_ratio_ = 0;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const double sd_x = sample.extras[0][i];
      const double sd_y = sample.extras[1][i];
      is_usable &= sd_x > 0 && sd_y > 0 && sd_x + sd_y < kInfinity &&
                   std::abs(sample.extras[2][i]) < 1;
      least_ratio_ = std::min(least_ratio_, sd_y / sd_x);
      most_ratio_ = std::max(most_ratio_, sd_y / sd_x);
      least_sd_ = std::min(least_sd_, sd_y);
    }
    return is_usable ? Status::ok : Status::unusable_errors;
  }

  Pilot pilot(const Sample& sample) override {
    unshared_.resize(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const double x = sample.extras[0][i] * sample.centred.slope / least_sd_;
      const double y = sample.extras[1][i] / least_sd_;
      unshared_[i] = 1 / (x * x + y * y);
    }
    Pilot line = least_squares(sample.summarise(unshared_));
    line.y_spread += least_sd_;
    return line;
  }

  void enter() override {
    const auto& extras = frame.sample->extras;
    sd_x_.resize(frame.size());
    shared_.resize(frame.size());
    const double per_x = 1 / frame.x_scale;
    const double per_y = 1 / frame.y_scale;
    for (std::size_t i = 0; i < frame.size(); ++i) {
      const double sd_y = extras[1][i] * per_y;
      const double cor = extras[2][i];
      sd_x_[i] = extras[0][i] * per_x;
      shared_[i] = cor * sd_y;
      unshared_[i] = (1 - cor) * (1 + cor) * sd_y * sd_y;
    }
  }

  // The weights change only where the slope is near some row's sd_y / sd_x.
  // The grid spans those with both signs, and closes through the vertical.
  void add_starts(const Point& held, std::vector<Start>& starts) override {
    const double pilot = frame.steepness({});
    slopes_.clear();
    if (std::isnan(held[kSlope])) {
      const double unit = frame.x_scale / frame.y_scale;
      add_series(least_ratio_ * unit / 2, 2 * most_ratio_ * unit, 1.7, 16,
                 slopes_);
      slopes_.push_back(8 * std::max(slopes_.back(), std::abs(pilot)));
      for (std::size_t i = slopes_.size(); i-- > 0;) {
        slopes_.push_back(-slopes_[i]);
      }
      slopes_.push_back(0);
    }
    slopes_.push_back(pilot);
    std::sort(slopes_.begin(), slopes_.end());
    points_.clear();
    heights_.clear();
    for (const double slope : slopes_) {
      Point point{0, slope - pilot, 0, 0};
      const auto sums = sum_rows(frame, Scanning{errors_at(point)}).sums;
      point[kLevel] = std::isnan(held[kLevel]) ? sums[1] / sums[0] : 0;
      points_.push_back(point);
      heights_.push_back(point[kLevel] * sums[1] - sums[2]);
    }
    add_peaks(starts);
  }

  Derivatives at(const Point& point) const override {
    const auto sums =
        sum_rows(frame, Differentiating{errors_at(point), 2}).sums;
    const Gram gram = gram_at(sums.data());
    Derivatives d;
    d.loglik = -gram.e_e / 2;
    d.score = {gram.one_e, sums[kGramSize]};
    d.information[kLevel] = {gram.one_one, gram.one_u};
    d.information[kSlope][kSlope] = gram.u_u - sums[kGramSize + 1];
    return d;
  }

  double constant() const override {
    return -sum_rows(frame, LogAreas{errors_at({})}).logs / 2 -
           n() *
               (kLogTwoPi + std::log(frame.x_scale) + std::log(frame.y_scale));
  }

  double parameter(std::size_t /*j*/, double /*value*/) const override {
    return kNaN;
  }

  // York's errors take the spread of the estimated x for that of the true x.
  // It is larger by their noise, and the slope's error is short by that factor.
  Calibration calibrate(const Summit& summit, const Matrix& /*plain*/,
                        const Point& held) const override {
    const Point& point = summit.at.point;
    const auto sums =
        sum_rows(frame, Differentiating{errors_at(point), 1}).sums;
    const Gram gram = gram_at(sums.data());
    const double centre =
        std::isnan(held[kLevel]) ? gram.one_u / gram.one_one : 0;
    const double spread = gram.u_u - centre * gram.one_u;
    const double signal = std::max(spread - sums[kGramSize + 2], spread / 10);
    const double widening = std::max(spread / signal - kNegligibleBias, 1.0);
    const double slope =
        std::isnan(held[kSlope]) ? widening * widening / spread : 0;
    Calibration result{{}, kInfinity, kInfinity, point};
    result.covariance[kLevel] = {1 / gram.one_one + centre * centre * slope,
                                 -centre * slope};
    result.covariance[kSlope][kSlope] = slope;
    return result;
  }

  Notes notes(const Point& point, const Estimate& /*line*/) const override {
    return {sum_rows(frame, Scanning{errors_at(point)}).sums[2]};
  }

 private:
  Errors errors_at(const Point& point) const {
    return {{frame, point},
            sd_x_.data(),
            shared_.data(),
            unshared_.data(),
            frame.steepness(point)};
  }

  // A peak at the vertical may lie on either side of it.
  void add_peaks(std::vector<Start>& starts) const {
    const std::size_t last = heights_.size() - 1;
    const auto add = [&](std::size_t i) {
      starts.push_back(
          {points_[i], {Range{}, Range{}, held_at(0), held_at(0)}});
    };
    for_peaks(heights_, [&](std::size_t i) {
      const bool is_end = i == 0 || i == last;
      if (!is_end || heights_[i] >= heights_[last - i]) {
        add(i);
      }
      if (is_end && heights_[i] > heights_[last - i]) {
        add(last - i);
      }
    });
  }

  double least_ratio_ = 0;
  double most_ratio_ = 0;
  double least_sd_ = 0;
  Sample::Values sd_x_;
  Sample::Values shared_;    // cor sd_y
  Sample::Values unshared_;  // (1 - cor^2) sd_y^2
  std::vector<double> slopes_;
  std::vector<double> heights_;
  std::vector<Point> points_;
};

}  // namespace

Model new_xy(double /*unused*/) { return Model(new York); }

}  // namespace slrmle
