// Normal errors, where some rows give only a limit that y lies below or above.
// The log-likelihood is concave in the coefficients over sigma and 1 / sigma
// (Olsen, Econometrica 46, 1978), so one start is enough.
#include "error-model.h"

namespace slrmle {
namespace {

// Past this a limit's probability rounds to 1.
constexpr double kCertain = 9;

constexpr std::size_t kSampledLimits = 2048;

// log Phi(z), its derivative, and its second derivative with the sign turned.
struct Tail {
  double logarithm;
  double hazard;
  double bend;
};

Tail normal_tail(double z) {
  const double log_density = -(z * z + kLogTwoPi) / 2;
  if (z > -12) {
    const double probability = std::erfc(-z / std::sqrt(2.0)) / 2;
    const double hazard = std::exp(log_density) / probability;
    return {std::log(probability), hazard, hazard * (hazard + z)};
  }
  // Laplace's continued fraction gives hazard + z without cancelling.
  double excess = 0;
  for (int k = 16; k > 0; --k) {
    excess = k / (excess - z);
  }
  const double hazard = excess - z;
  return {log_density - std::log(hazard), hazard, hazard * excess};
}

class Censored final : public ErrorModel {
 public:
  std::size_t extras() const override { return 2; }
  int estimated() const override { return 1; }

  Status prepare(Sample& sample) override {
    const Sample::Values& below = sample.extras[0];
    const Sample::Values& above = sample.extras[1];
    weights_.resize(sample.size());
    limits_.clear();
    for (std::size_t i = 0; i < sample.size(); ++i) {
      if (below[i] != 0 && above[i] != 0) {
        return Status::unusable_errors;
      }
      const bool is_limit = below[i] != 0 || above[i] != 0;
      weights_[i] = is_limit ? 0 : sample.weight.empty() ? 1 : sample.weight[i];
      if (is_limit) {
        limits_.push_back({i, below[i] != 0 ? 1.0 : -1.0});
      }
    }
    measured_ = sample.summarise(weights_);
    return measured_.n > 0 ? Status::ok : Status::all_censored;
  }

  // A limit can lie any distance from the line, so the measured rows guide it
  // where they can.
  Pilot pilot(const Sample& sample) override {
    const bool can_guide = measured_.n > 3 &&
                           measured_.sxx >= 1e-6 * sample.centred.sxx &&
                           measured_.rss > 1e-20 * total_squares(measured_);
    return least_squares(can_guide ? measured_ : sample.centred);
  }

  void enter() override {
    const Residuals rows(frame, {});
    std::array<double, kGramSize> sums{};
    for (std::size_t i = 0; i < frame.size(); ++i) {
      rows.at(i).add_gram(weights_[i] != 0 ? 1 : 0, sums.data());
    }
    gram_ = gram_at(sums.data());
  }

  void add_starts(const Point& held, std::vector<Start>& starts) override {
    double squares = gram_.e_e;
    for (const Limit& limit : limits_) {
      const double breach = std::min(limit.side * frame.r[limit.row], 0.0);
      squares += breach * breach;
    }
    Start start = start_at({0, 0, squares / measured_.n, 0});
    // A limit costs far more than a measured row, so a sample of the limits
    // takes the first steps. An odd stride falls in step with fewer designs.
    const std::size_t stride = (limits_.size() / kSampledLimits) | 1U;
    if (stride > 1) {
      start.hold_all(held);
      const Summit rough = climb(
          [&](const Point& point) { return sampled_at(point, stride); }, start);
      start = rough.outcome == Outcome::reached ? rough.at : start;
    }
    starts.push_back(start);
  }

  Derivatives at(const Point& point) const override {
    return sampled_at(point, 1);
  }

  // Each limit that is read stands for `stride` of them.
  Derivatives sampled_at(const Point& point, std::size_t stride) const {
    const double variance = point[kFirst];
    const double per_sd = 1 / std::sqrt(variance);
    Derivatives d =
        normal_derivatives(gram_.about(point), measured_.n, variance);
    const Residuals rows(frame, point);
    const auto count = static_cast<double>(stride);
    const auto add = [&](const Limit& limit) {
      const Residual<double> row = rows.at(limit.row);
      const double toward = limit.side * per_sd;
      const double z = row.e * toward;
      if (z > kCertain) {
        return;
      }
      Tail tail = normal_tail(z);
      tail = {count * tail.logarithm, count * tail.hazard, count * tail.bend};
      const double half = per_sd * per_sd / 2;
      const double mixed = (tail.bend * z - tail.hazard) * half;
      const std::array<double, 2> by{row.one * toward, row.u * toward};
      d.loglik += tail.logarithm;
      for (const std::size_t j : {kLevel, kSlope}) {
        d.score[j] -= tail.hazard * by[j];
        d.information[kLevel][j] += tail.bend * by[kLevel] * by[j];
        d.information[j][kFirst] += mixed * by[j];
      }
      d.information[kSlope][kSlope] += tail.bend * by[kSlope] * by[kSlope];
      d.score[kFirst] -= tail.hazard * z * half;
      d.information[kFirst][kFirst] +=
          (tail.bend * z - 3 * tail.hazard) * z * half * half;
    };
    frame.sample->for_blocks(limits_.size() / stride,
                             [&](std::size_t begin, std::size_t end) {
                               for (std::size_t i = begin; i < end; ++i) {
                                 add(limits_[i * stride]);
                               }
                             });
    return d;
  }

  double constant() const override {
    return (measured_.log_weight -
            measured_.n * (kLogTwoPi + std::log(frame.variance_unit))) /
           2;
  }

  // The degrees of freedom are those of as many measured rows as would give the
  // variance as precisely.
  Calibration calibrate(const Summit& summit, const Matrix& plain,
                        const Point& held) const override {
    const double variance = summit.at.point[kFirst];
    const double rows = 2 * variance * variance / plain[kFirst][kFirst];
    const double rank = free_coefficients(held);
    Calibration result = like_least_squares(summit, plain, n(), rank);
    if (!limits_.empty()) {
      result.df = result.level_df = std::max(rows - rank, 1.0);
    }
    return result;
  }

  Notes notes(const Point& /*point*/, const Estimate& /*line*/) const override {
    const auto below = static_cast<double>(
        std::count_if(limits_.begin(), limits_.end(),
                      [](const Limit& limit) { return limit.side > 0; }));
    return {below, static_cast<double>(limits_.size()) - below};
  }

 private:
  struct Limit {
    std::size_t row;
    double side;  // 1 if y lies below it, and -1 if above.
  };

  std::vector<Limit> limits_;
  Sample::Values weights_;
  Summary measured_{};
  Gram gram_{};
};

}  // namespace

Model new_censored(double /*unused*/) { return Model(new Censored); }

}  // namespace slrmle
