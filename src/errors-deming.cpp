// Normal errors in both x and y, whose variances have a known ratio. With each
// true x at its best value, and R the sum of squared residuals at slope b,
//
//   l = sum(log w) + n log(sqrt(ratio) / (2 pi sigma2))
//       - R / (2 sigma2 (1 + b^2 / ratio)).
#include "error-model.h"
#include "fit-errors.h"
#include "jet.h"

namespace slrmle {
namespace {

// From the least-squares slope to Deming's, in units where the ratio is 1. The
// root of a quadratic, in whichever form does not cancel.
double turn_from(double slope, double rss_over_sxx) {
  const double middle = 1 + slope * slope - rss_over_sxx;
  const double root = std::hypot(middle, 2 * slope * std::sqrt(rss_over_sxx));
  return middle > 0 ? 2 * slope * rss_over_sxx / (middle + root)
                    : (root - middle) / (2 * slope);
}

// Fits come from deming_fit(). This serves the likelihood at other lines.
class Deming final : public ErrorModel {
 public:
  explicit Deming(double ratio) : ratio_(ratio) {}

  int estimated() const override { return 1; }

  void enter() override {
    unit_ = std::sqrt(ratio_) * frame.x_scale / frame.y_scale;
  }

  void add_starts(const Point& held, std::vector<Start>& starts) override {
    const Gram gram = gram_of(frame, {});
    Point point{};
    if (std::isnan(held[kSlope])) {
      point[kSlope] = unit_ * turn_from(frame.steepness(point) / unit_,
                                        gram.e_e / gram.u_u / unit_ / unit_);
    }
    point[kFirst] = gram.about(point).e_e / stretch(point).value / (2 * n());
    starts.push_back(start_at(point));
  }

  Derivatives at(const Point& point) const override {
    const Gram gram = gram_of(frame, point);
    const Jet variance{point[kFirst], 0, 1};
    const Jet precision = inverse_of(stretch(point) * variance);
    const Jet squares{gram.e_e, -2 * gram.u_e, 0, 2 * gram.u_u};
    const Jet loglik = squares * precision * -0.5 - log_of(variance) * n();
    const Jet pull = Jet{gram.one_e, -gram.one_u} * precision;
    Derivatives d;
    d.loglik = loglik.value;
    d.score = {pull.value, loglik.p, loglik.q};
    d.information[kLevel] = {gram.one_one * precision.value, -pull.p, -pull.q};
    d.information[kSlope] = {0, -loglik.pp, -loglik.pq};
    d.information[kFirst][kFirst] = -loglik.qq;
    return d;
  }

  double constant() const override {
    return 2 * ErrorModel::constant() + n() * std::log(ratio_) / 2;
  }

 private:
  // 1 + b^2 / ratio, with its derivatives in the slope.
  Jet stretch(const Point& point) const {
    const Jet slope{frame.steepness(point) / unit_, 1 / unit_};
    return Jet{1} + slope * slope;
  }

  double ratio_;
  double unit_ = 1;  // The slope at which both errors count alike.
};

}  // namespace

Model new_deming(double ratio) { return Model(new Deming(ratio)); }

// The slope's variance is that of Fuller, Measurement Error Models (1987),
// section 1.3, which counts the noise in the estimated x.
ErrorFit deming_fit(const Summary& summary, const Shape& shape, double ratio) {
  Estimate line = least_squares_fit(summary, shape);
  const Status status = status_for(line, 1, /*estimates_scale=*/true);
  if (status != Status::ok) {
    return failed_fit(summary, shape, status);
  }
  const double unit = std::sqrt(ratio);
  const double plain = line.slope;
  const double turn =
      shape.slope ? unit * turn_from(plain / unit, line.rss / ratio / line.sxx)
                  : 0;
  if (!std::isfinite(turn)) {
    return failed_fit(summary, shape, Status::no_maximum);
  }
  line.slope += turn;
  line.rss += line.sxx * turn * turn;
  const double stretch = 1 + (line.slope / unit) * (line.slope / unit);
  const double squares = line.rss / stretch;
  const double signal =
      plain != 0 ? line.sxx * (plain / line.slope) : line.sxx - squares / ratio;
  line.sigma2 = squares / (2 * line.n);
  line.loglik = summary.log_weight +
                line.n * (std::log(unit / line.sigma2) - kLogTwoPi - 1);
  ErrorFit fit{
      line, line, {{line.sigma2, kNaN}, {squares / line.df, kNaN}, {}}};
  fit.estimate.variance = line.rss / line.df;
  fit.estimate.sxx = signal / (1 + squares / ratio / stretch / signal);
  fit.plain.variance = line.rss / (2 * line.n);
  fit.plain.sxx = signal;
  fit.plain.df = fit.plain.level_df = kInfinity;
  return fit;
}

}  // namespace slrmle
