#include "maximum-likelihood.h"

namespace slrmle {
namespace {

// Differences this small, relative to the values, are rounding.
constexpr double kRounding = 4 * kEpsilon;

// A smaller sum of squares leaves no room for its residuals above underflow.
constexpr double kSmallestSquares = 1e-250;

double log_density(double n, double log_weight, double squares, double sigma2) {
  constexpr double kLogTwoPi = 1.8378770664093454836;
  if (sigma2 == 0) {
    return squares == 0 ? kInfinity : -kInfinity;
  }
  return (log_weight - n * (kLogTwoPi + std::log(sigma2)) - squares / sigma2) /
         2;
}

arma::vec2 pair(double first, double second) {
  arma::vec2 values(arma::fill::none);
  values[0] = first;
  values[1] = second;
  return values;
}

// About the centre of x, X'WX is the diagonal matrix of these.
arma::vec2 precision_of(const Estimate& e) { return pair(e.weight, e.sxx); }

// Takes an intercept and a slope to the level at `x` and the slope.
arma::mat22 centring(double x) {
  arma::mat22 transform(arma::fill::eye);
  transform.at(0, 1) = x;
  return transform;
}

double x_resolution(const Summary& s, const Shape& shape) {
  const double size = std::max(std::abs(s.x_min), std::abs(s.x_max));
  return shape.whole_x ? 0 : kRounding * size;
}

bool x_varies(const Summary& s, const Shape& shape) {
  return shape.whole_x ? s.sxx > 0 : s.x_max - s.x_min > x_resolution(s, shape);
}

double level_squares(const Summary& s) {
  return s.weight * s.y_mean.origin * s.y_mean.origin;
}

// The normal equations are diagonal here, and the summary is their solution.
inline void fit_about_means(const Summary& s, const Shape& shape, Estimate& e) {
  e.x_centre = s.x_mean;
  e.y_centre = s.y_mean;
  e.has_slope = shape.slope && x_varies(s, shape);
  if (e.has_slope) {
    e.sxx = s.sxx;
    e.slope = s.slope;
    e.rss = s.rss;
  } else {
    e.rss = total_squares(s);
  }
}

// The lines through the origin have (level, slope) = b * (mean x, 1), and the
// best b projects the free estimate on that direction.
__attribute__((noinline)) void fit_through_origin(const Summary& s,
                                                  const Shape& shape,
                                                  Estimate& e) {
  e.has_slope = shape.slope && (s.x_min != 0 || s.x_max != 0);
  if (!e.has_slope) {
    e.rss = total_squares(s) + level_squares(s);
    return;
  }
  const arma::vec2 direction = pair(s.x_mean.origin, 1);
  const arma::vec2 pull = pair(s.weight, s.sxx) % direction;
  const double intercept = s.y_mean.origin - s.slope * s.x_mean.origin;
  e.sxx = arma::dot(pull, direction);
  e.slope = arma::dot(pull, pair(s.y_mean.origin, s.slope)) / e.sxx;
  // With x constant the slope carried is 0, and RSS is already Syy.
  e.rss = s.rss + s.weight * (s.sxx / e.sxx) * intercept * intercept;
}

bool is_in_range(const Summary& s, const Estimate& e) {
  const double y_squares = total_squares(s) + level_squares(s);
  const bool y_is_zero = s.rss == 0 && s.slope == 0 && s.y_mean.origin == 0;
  return std::isfinite(y_squares + e.sxx + e.rss + e.slope) &&
         (y_is_zero || y_squares >= kSmallestSquares) &&
         (!e.has_slope || e.sxx >= kSmallestSquares);
}

void round_off(const Summary& s, const Shape& shape, Estimate& e) {
  const bool level_rounds = !shape.whole_y || !shape.intercept;
  const double noise =
      kRounding * kRounding *
      (total_squares(s) + (level_rounds ? level_squares(s) : 0));
  if (shape.intercept && total_squares(s) <= noise) {
    e.slope = 0;
  }
  if (e.rss <= noise || e.n <= e.rank()) {
    e.rss = 0;
  }
}

void leave_unknown(Status reason, Estimate& e) {
  e.status = reason;
  e.slope = kNaN;
  e.rss = kNaN;
}

inline void fit_line(const Summary& s, const Shape& shape, Estimate& e) {
  if (s.n == 0 || std::isnan(s.log_weight)) {
    leave_unknown(s.n == 0 ? Status::no_rows : Status::infinite_value, e);
    return;
  }
  if (s.weight == 0) {
    leave_unknown(Status::too_few_rows, e);
    return;
  }
  if (shape.intercept) {
    fit_about_means(s, shape, e);
  } else {
    fit_through_origin(s, shape, e);
  }
  if (!is_in_range(s, e)) {
    leave_unknown(Status::out_of_range, e);
    return;
  }
  round_off(s, shape, e);
  if (shape.slope && !e.has_slope) {
    e.status = s.n == 1 ? Status::one_row : Status::constant_x;
    e.x_reach = x_resolution(s, shape);
  }
}

}  // namespace

Estimate maximise_likelihood(const Summary& summary, const Shape& shape,
                             bool with_loglik) {
  // Set field by field: zeroing the whole first doubles the time of a fit.
  Estimate e;
  e.status = Status::ok;
  e.has_intercept = shape.intercept;
  e.has_slope = false;
  e.n = summary.n;
  e.weight = summary.weight;
  e.x_centre = e.y_centre = {0, 0};
  e.sxx = e.slope = 0;
  e.x_reach = kInfinity;
  fit_line(summary, shape, e);
  e.df = e.level_df = std::max(e.n - e.rank(), 0.0);
  e.sigma2 = e.rss / e.n;
  e.variance = e.rss / e.df;
  e.loglik = with_loglik ? log_density(e.n, summary.log_weight, e.rss, e.sigma2)
                         : kNaN;
  return e;
}

arma::mat22 covariance(const Estimate& estimate, double sigma) {
  // The scale goes in before squaring, so only the result need be
  // representable.
  const arma::vec2 errors =
      pair(estimate.has_intercept ? sigma / std::sqrt(estimate.weight) : 0,
           estimate.has_slope ? sigma / std::sqrt(estimate.sxx) : 0);
  const arma::mat22 root = centring(estimate.zero()) * arma::diagmat(errors);
  return root * root.t();
}

Likelihood::Likelihood(const Estimate& best, double log_weight,
                       const Held& held)
    : best_(best),
      log_weight_(log_weight),
      departure_(departure_from(held)),
      sigma2_(std::isnan(held.sigma2) ? squares() / best_.n : held.sigma2),
      is_outside_(held.sigma2 <= 0) {}

arma::vec2 Likelihood::departure_from(const Held& held) const {
  const bool holds_slope = !std::isnan(held.slope);
  const double turn = holds_slope ? best_.slope - held.slope : 0;
  if (std::isnan(held.intercept)) {
    const bool holds_level = !std::isnan(held.level);
    return pair(holds_level ? difference(best_.y_centre, {held.level, 0}) : 0,
                turn);
  }
  const double gap =
      height_above(best_.x_centre, best_.y_centre, held.intercept,
                   holds_slope ? held.slope : best_.slope);
  // A free slope shares the gap with the level, each by the other's precision.
  const arma::vec2 constraint = pair(1, -best_.x_centre.origin);
  const arma::vec2 shares = pair(best_.sxx, best_.weight) % constraint;
  const double total = arma::dot(shares, constraint);
  if (holds_slope || !(total > 0)) {
    return pair(gap, turn);
  }
  return gap * (shares / total);
}

double Likelihood::excess() const {
  return arma::dot(precision_of(best_) % departure_, departure_);
}

// The weighted sums of the residuals, and of the residuals times x.
arma::vec2 Likelihood::residual_sums() const {
  const arma::vec2 centred = precision_of(best_) % departure_;
  return centring(best_.x_centre.origin).t() * centred;
}

double Likelihood::log_likelihood() const {
  return is_outside_ ? -kInfinity
                     : log_density(best_.n, log_weight_, squares(), sigma2_);
}

arma::vec3 Likelihood::score() const {
  arma::vec3 score;
  score.head(2) = residual_sums();
  score[2] = (squares() / sigma2_ - best_.n) / 2;
  return score / sigma2_;
}

arma::mat33 Likelihood::information() const {
  const arma::mat22 transform = centring(best_.x_centre.origin);
  const arma::mat22 weighted = arma::diagmat(precision_of(best_)) * transform;
  const arma::vec2 mixed = residual_sums() / sigma2_;
  arma::mat33 information;
  information.submat(0, 0, 1, 1) = transform.t() * weighted;
  information.submat(0, 2, 1, 2) = mixed;
  information.at(2, 2) = (squares() / sigma2_ - best_.n / 2) / sigma2_;
  return arma::symmatu(information) / sigma2_;
}

}  // namespace slrmle
