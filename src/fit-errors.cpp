#include "fit-errors.h"

#include <stdexcept>

#include "maximum-likelihood.h"

namespace slrmle {
namespace {

constexpr Point kAllFree{kNaN, kNaN, kNaN, kNaN};

// Heights this close are one maximum, and the earlier start keeps it.
constexpr double kSameHeight = 1e-10;

Evaluation nowhere(const Point& parameters, double loglik) {
  return {parameters,
          {loglik, kAllFree, {kAllFree, kAllFree, kAllFree, kAllFree}}};
}

}  // namespace

Estimate least_squares_fit(const Summary& summary, const Shape& shape) {
  return maximise_likelihood(summary, shape, /*with_loglik=*/false);
}

Status status_for(const Estimate& line, int estimated, bool estimates_scale) {
  if (line.status != Status::ok) {
    return line.status;
  }
  if (line.df < estimated) {
    return Status::too_few_rows;
  }
  return estimates_scale && line.rss == 0 ? Status::exact_line : Status::ok;
}

ErrorFit failed_fit(const Summary& summary, const Shape& shape, Status status) {
  Estimate e = least_squares_fit(empty_summary(), shape);
  e.status = status;
  e.n = summary.n;
  Details details{{kNaN, kNaN}, {kNaN, kNaN}, {}};
  details.notes.fill(kNaN);
  return {e, e, details};
}

void Fitter::take(const Selection& selection) {
  for (std::size_t k = 0; k < model_->extras(); ++k) {
    if (!selection.extras[k].present() && selection.count > 0) {
      throw std::invalid_argument("The error model lacks one of its columns.");
    }
  }
  sample_.gather(selection, model_->is_series());
  prepare();
}

void Fitter::take(const Summary& summary) {
  sample_.imitate(summary);
  prepare();
}

void Fitter::prepare() {
  status_ = status_for(least_squares_fit(sample_.summary, shape_),
                       model_->estimated(), model_->estimates_scale());
  // A fault in the model's own columns says more than that y is on a line.
  if (status_ == Status::ok || status_ == Status::exact_line) {
    const Status own = model_->prepare(sample_);
    status_ = own == Status::ok ? status_ : own;
  }
  if (status_ == Status::ok) {
    pilot_ = model_->pilot(sample_);
  }
}

Point Fitter::within_shape(Point parameters) const {
  parameters[kLevel] = shape_.intercept ? parameters[kLevel] : 0;
  parameters[kSlope] = shape_.slope ? parameters[kSlope] : 0;
  return parameters;
}

void Fitter::enter(const Point& parameters) {
  model_->frame.enter(sample_, pilot_, parameters[kLevel], parameters[kSlope]);
  model_->enter();
}

Summit Fitter::maximise(const Point& held, bool restricted) {
  const Point line = within_shape(kAllFree);
  const auto plain_at = [this](const Point& p) { return model_->at(p); };
  const auto restricted_at = [this, &line](const Point& p) {
    return model_->restricted_at(p, line);
  };
  const Surface surface = restricted ? Surface(restricted_at) : plain_at;
  starts_.clear();
  model_->add_starts(held, starts_);
  Summit best{Outcome::lost, {}, {}};
  for (Start& start : starts_) {
    start.hold_all(held);
    const Summit summit =
        climb(surface, restricted ? model_->restricted_start(start) : start);
    if (summit.outcome > best.outcome ||
        (summit.outcome == best.outcome &&
         summit.derivatives.loglik > best.derivatives.loglik + kSameHeight)) {
      best = summit;
    }
  }
  return best;
}

Estimate Fitter::estimate_at(const Point& point,
                             const Matrix& covariance) const {
  const Frame& frame = model_->frame;
  const bool has_both = shape_.intercept && shape_.slope;
  const double mixed = covariance[kLevel][kSlope];
  const double centre = has_both ? -mixed / covariance[kSlope][kSlope] : 0;
  const double dx = centre * frame.x_scale;
  Estimate e{};
  e.status = Status::ok;
  e.has_intercept = shape_.intercept;
  e.has_slope = shape_.slope;
  e.n = sample_.summary.n;
  e.df = e.level_df = kInfinity;
  e.slope = frame.slope + point[kSlope] * (frame.y_scale / frame.x_scale);
  e.x_centre = shifted(frame.x_centre, dx);
  e.y_centre =
      shifted(frame.y_centre, point[kLevel] * frame.y_scale + e.slope * dx);
  e.x_reach = kInfinity;
  e.weight = 1 / (covariance[kLevel][kLevel] + centre * mixed);
  e.sxx = shape_.slope
              ? frame.x_scale * frame.x_scale / covariance[kSlope][kSlope]
              : 0;
  e.variance = frame.y_scale * frame.y_scale;
  e.sigma2 = model_->estimates_scale()
                 ? model_->parameter(kFirst, point[kFirst])
                 : kNaN;
  const Summary& s = sample_.summary;
  const double height = e.residual(e.centred(s.x_mean), s.y_mean);
  const double turn = s.slope - e.slope;
  e.rss = s.rss + s.sxx * turn * turn + s.weight * height * height;
  return e;
}

ErrorFit Fitter::fit() {
  if (status_ != Status::ok) {
    return failed_fit(summary(), shape_, status_);
  }
  const Point held = within_shape(kAllFree);
  enter(held);
  const Summit summit = maximise(held, /*restricted=*/false);
  if (summit.outcome != Outcome::reached) {
    return failed_fit(summary(), shape_, Status::no_maximum);
  }
  const Point& point = summit.at.point;
  const Matrix plain = covariance_at(summit);
  const Calibration calibration = model_->calibrate(summit, plain, held);
  const auto parameters = [&](const Point& at) {
    return std::array<double, 2>{model_->parameter(kFirst, at[kFirst]),
                                 model_->parameter(kSecond, at[kSecond])};
  };
  const Estimate line = estimate_at(point, calibration.covariance);
  ErrorFit fit{line,
               estimate_at(point, plain),
               {parameters(point), parameters(calibration.adjusted),
                model_->notes(point, line)}};
  fit.estimate.df = calibration.df;
  fit.estimate.level_df = calibration.level_df;
  fit.estimate.loglik = fit.plain.loglik =
      summit.derivatives.loglik + model_->constant();
  const bool is_in_range = std::isfinite(fit.estimate.loglik) &&
                           std::isnormal(fit.plain.variance) &&
                           (!shape_.slope || std::isnormal(fit.estimate.sxx));
  return is_in_range ? fit
                     : failed_fit(summary(), shape_, Status::out_of_range);
}

Evaluation Fitter::evaluate(Point parameters, bool restricted) {
  parameters = within_shape(parameters);
  if (status_ != Status::ok) {
    return nowhere(parameters, kNaN);
  }
  if (std::isinf(parameters[kLevel]) || std::isinf(parameters[kSlope])) {
    return nowhere(parameters, -kInfinity);
  }
  enter(parameters);
  Point held = kAllFree;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    if (!std::isnan(parameters[j])) {
      held[j] = j < kFirst ? 0 : model_->coordinate(j, parameters[j]).value;
      if (std::isnan(held[j])) {
        return nowhere(parameters, -kInfinity);
      }
    }
  }
  const Summit summit = maximise(held, restricted);
  if (summit.outcome != Outcome::reached) {
    // Where either part of a variance may be 0, both may not.
    const bool has_no_variance = held[kFirst] == 0 && held[kSecond] == 0;
    return nowhere(parameters, has_no_variance ? -kInfinity : kNaN);
  }
  const Frame& frame = model_->frame;
  const Point& point = summit.at.point;
  const Estimate line = estimate_at(point, {Point{1, 0}, Point{0, 1}});
  parameters[kSlope] = line.slope;
  if (std::isnan(parameters[kLevel])) {
    parameters[kLevel] = line.intercept();
  }
  Matrix jacobian{
      Point{1 / frame.y_scale, frame.x_centre.origin / frame.y_scale},
      Point{0, frame.x_scale / frame.y_scale}};
  Point curvature{};
  for (const std::size_t j : {kFirst, kSecond}) {
    parameters[j] = model_->parameter(j, point[j]);
    if (!std::isnan(parameters[j])) {
      const Converted converted = model_->coordinate(j, parameters[j]);
      jacobian[j][j] = converted.first;
      curvature[j] = converted.second;
    }
  }
  Derivatives derivatives = model_->at(point);
  derivatives.loglik = summit.derivatives.loglik + model_->constant();
  return {parameters, reparameterised(derivatives, jacobian, curvature)};
}

}  // namespace slrmle
