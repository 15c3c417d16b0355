#include "solver.h"

#include <algorithm>
#include <cmath>

#include "algebra.h"

namespace slrmle {
namespace {

constexpr int kMostSteps = 200;
constexpr int kMostHalvings = 50;
constexpr double kLongestLogStep = 3;

// The gain is the squared length of Newton's step, in standard errors.
constexpr double kGainReached = 1e-16;
constexpr double kGainAtRounding = 1e-9;
constexpr double kGainTrusted = 1e-4;  // Too small to see in a long sum.

using Mask = std::array<bool, kDimensions>;

arma::vec4 as_vector(const Point& point) { return {point.data()}; }

arma::mat44 as_symmetric(const Matrix& upper) {
  arma::mat44 whole(arma::fill::none);
  for (std::size_t j = 0; j < kDimensions; ++j) {
    for (std::size_t i = 0; i <= j; ++i) {
      whole.at(i, j) = whole.at(j, i) = upper[i][j];
    }
  }
  return whole;
}

// L D L' of the free coordinates' information. A pivot that is not positive
// is replaced by one that is, so that a step always leads uphill.
class Factors {
 public:
  Factors(const arma::mat44& information, const Mask& free)
      : lower_(information) {
    for (std::size_t j = 0; j < kDimensions; ++j) {
      inverse_pivots_[j] = free[j] ? 1 / pivot(information, j) : 0;
      for (std::size_t i = j + 1; i < kDimensions; ++i) {
        const double entry = free[i] && free[j] ? lower_.at(i, j) : 0;
        lower_.at(j, i) = entry;
        lower_.at(i, j) = entry * inverse_pivots_[j];
        for (std::size_t k = j + 1; k <= i; ++k) {
          lower_.at(i, k) -= lower_.at(i, j) * lower_.at(j, k);
        }
      }
    }
  }

  bool is_concave() const { return is_concave_; }

  arma::vec4 solve(arma::vec4 v) const {
    for (std::size_t i = 1; i < kDimensions; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        v[i] -= lower_.at(i, j) * v[j];
      }
    }
    v %= inverse_pivots_;
    for (std::size_t j = kDimensions - 1; j-- > 0;) {
      for (std::size_t i = j + 1; i < kDimensions; ++i) {
        v[j] -= lower_.at(i, j) * v[i];
      }
    }
    return v;
  }

 private:
  double pivot(const arma::mat44& information, std::size_t j) {
    const double size = std::abs(information.at(j, j));
    if (lower_.at(j, j) > 1e-13 * size) {
      return lower_.at(j, j);
    }
    is_concave_ = false;
    return std::max(std::abs(lower_.at(j, j)), 1e-10 * size);
  }

  arma::mat44 lower_;
  arma::vec4 inverse_pivots_;
  bool is_concave_ = true;
};

bool is_logged(const Range& range) { return range.pole_below > -kInfinity; }

bool has_two_poles(const Range& range) { return range.pole_above < kInfinity; }

double stepped(const Range& range, double from, double step) {
  if (!is_logged(range)) {
    return from + step;
  }
  const double below = from - range.pole_below;
  const double growth = std::expm1(step);
  if (!has_two_poles(range)) {
    return from + below * growth;
  }
  const double above = range.pole_above - from;
  return from + below * above * growth / (above + below * (1 + growth));
}

double step_between(const Range& range, double from, double to) {
  if (!is_logged(range)) {
    return to - from;
  }
  const double up = (to - range.pole_below) / (from - range.pole_below);
  return std::log(has_two_poles(range)
                      ? up * (range.pole_above - from) / (range.pole_above - to)
                      : up);
}

bool is_blocked(const Start& at, std::size_t j, double direction) {
  return (at.point[j] <= at.ranges[j].lower && !(direction > 0)) ||
         (at.point[j] >= at.ranges[j].upper && !(direction < 0));
}

struct Step {
  arma::vec4 direction;
  double gain;
  bool is_concave;
};

Step newton_step(const Start& at, const Derivatives& derivatives) {
  arma::vec4 score = as_vector(derivatives.score);
  arma::mat44 information = as_symmetric(derivatives.information);
  Mask free;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    const Range& range = at.ranges[j];
    free[j] = range.lower < range.upper && !is_blocked(at, j, score[j]);
    if (!free[j]) {
      score[j] = 0;
    } else if (is_logged(range)) {
      const double below = at.point[j] - range.pole_below;
      const double share = below / (range.pole_above - range.pole_below);
      const double rate = below * (1 - share);
      score[j] *= rate;
      for (std::size_t i = 0; i < kDimensions; ++i) {
        information.at(i, j) *= rate;
        information.at(j, i) *= rate;
      }
      information.at(j, j) -= score[j] * (1 - 2 * share);
    }
  }
  for (;;) {
    const Factors factors(information, free);
    const arma::vec4 direction = factors.solve(score);
    const Mask before = free;
    for (std::size_t j = 0; j < kDimensions; ++j) {
      free[j] = free[j] && !is_blocked(at, j, direction[j]);
    }
    if (free == before) {
      return {direction, arma::dot(score, direction), factors.is_concave()};
    }
  }
}

// Stops on the first bound in the way, exactly.
Point moved_along(const Start& at, const arma::vec4& direction, double length) {
  Point to = at.point;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    const Range& range = at.ranges[j];
    if (direction[j] != 0) {
      to[j] = stepped(range, at.point[j], length * direction[j]);
    }
    const double within = std::min(std::max(to[j], range.lower), range.upper);
    if (to[j] < range.lower || to[j] > range.upper) {
      arma::vec4 others = direction;
      others[j] = 0;
      to = moved_along(at, others,
                       step_between(range, at.point[j], within) / direction[j]);
      to[j] = within;
      break;
    }
  }
  return to;
}

// A likelihood that only creeps towards its limit has little to gain, but its
// steps stay long.
bool is_short(const Step& step, const Point& point) {
  for (std::size_t j = 0; j < kDimensions; ++j) {
    const double size = j < kFirst ? std::abs(point[j]) : 0;
    if (!(std::abs(step.direction[j]) <= 1e-4 + 1e-9 * size)) {
      return false;
    }
  }
  return true;
}

bool has_collapsed(const Start& at) {
  for (std::size_t j = 0; j < kDimensions; ++j) {
    if (at.point[j] < at.ranges[j].collapse) {
      return true;
    }
  }
  return false;
}

bool advance(const Surface& surface, const Step& step, Summit& summit) {
  double length = 1;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    if (is_logged(summit.at.ranges[j])) {
      length = std::min(length, kLongestLogStep / std::abs(step.direction[j]));
    }
  }
  const double least =
      summit.derivatives.loglik - (step.gain < kGainTrusted ? kGainTrusted : 0);
  for (int halving = 0; halving < kMostHalvings; ++halving, length /= 2) {
    const Point to = moved_along(summit.at, step.direction, length);
    const Derivatives there = surface(to);
    if (there.loglik >= least && there.loglik < kInfinity) {
      summit.at.point = to;
      summit.derivatives = there;
      return true;
    }
  }
  return false;
}

}  // namespace

Summit climb(const Surface& surface, const Start& start) {
  Summit summit{Outcome::lost, start, surface(start.point)};
  double last_gain = kInfinity;
  for (int i = 0; i < kMostSteps; ++i) {
    if (has_collapsed(summit.at)) {
      summit.outcome = Outcome::collapsed;
      break;
    }
    const Step step = newton_step(summit.at, summit.derivatives);
    const bool is_stuck =
        step.gain < kGainAtRounding && step.gain > last_gain / 2;
    if ((step.gain < kGainReached || is_stuck) && step.is_concave &&
        is_short(step, summit.at.point) &&
        !std::isnan(summit.derivatives.loglik)) {
      summit.at.point = moved_along(summit.at, step.direction, 1);
      summit.outcome = Outcome::reached;
      break;
    }
    if (!std::isfinite(step.gain) || !advance(surface, step, summit)) {
      break;
    }
    last_gain = step.gain;
  }
  return summit;
}

Matrix covariance_at(const Summit& summit) {
  Mask free;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    free[j] = !is_blocked(summit.at, j, 0);
  }
  const Factors factors(as_symmetric(summit.derivatives.information), free);
  Matrix covariance;
  for (std::size_t j = 0; j < kDimensions; ++j) {
    Point unit{};
    unit[j] = 1;
    const arma::vec4 column = factors.solve(as_vector(unit));
    std::copy(column.begin(), column.end(), covariance[j].begin());
  }
  return covariance;
}

Derivatives reparameterised(const Derivatives& derivatives,
                            const Matrix& jacobian, const Point& curvature) {
  arma::mat44 transposed(arma::fill::none);
  for (std::size_t i = 0; i < kDimensions; ++i) {
    transposed.col(i) = as_vector(jacobian[i]);
  }
  const arma::vec4 score = as_vector(derivatives.score);
  const arma::vec4 new_score = transposed * score;
  const arma::mat44 half = transposed * as_symmetric(derivatives.information);
  arma::mat44 information = half * transposed.t();
  information.diag() -= score % as_vector(curvature);
  Derivatives result{derivatives.loglik};
  for (std::size_t j = 0; j < kDimensions; ++j) {
    result.score[j] = new_score[j];
    std::copy_n(information.colptr(j), kDimensions,
                result.information[j].begin());
  }
  return result;
}

}  // namespace slrmle
