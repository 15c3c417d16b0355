#include "discount.h"

namespace slrmle {
namespace {

// After a long gap the line can pass through all the rows that still count, and
// what is left for the variance is lost in rounding.
constexpr double kLeastResidualShare = 1e-6;

double squares_about(const Spread& spread, const Split& centre) {
  const double shift = difference(spread.x_mean, centre);
  return spread.sxx + spread.weight * shift * shift;
}

}  // namespace

// With H the hat matrix of the weights w d and D = diag(d), RSS / sigma2 is a
// quadratic form in standard normal variables, of the matrix (I - H) D.
void allow_for_discounts(const Discounts& discounts, Estimate& e) {
  e.loglik = kNaN;
  if (e.status != Status::ok) {
    return;
  }
  const Spread& second = discounts.second;
  const double shift = difference(second.x_mean, e.x_centre);
  const double second_squares = squares_about(second, e.x_centre);
  const double per_weight = e.has_intercept ? 1 / e.weight : 0;

  // The entries of HD in the basis of the level and the slope.
  const double level = second.weight * per_weight;
  const double slope = second_squares / e.sxx;
  const double mixed_squared = level * shift * (second.weight * shift / e.sxx);
  const double trace = discounts.sum - level - slope;
  const double square_trace =
      discounts.squares -
      2 * (discounts.third.weight * per_weight +
           squares_about(discounts.third, e.x_centre) / e.sxx) +
      level * level + 2 * mixed_squared + slope * slope;

  const bool has_variance =
      e.df > 0 && trace > kLeastResidualShare * discounts.sum;
  e.df = e.level_df =
      has_variance ? std::min(std::max(trace * trace / square_trace, 1.0), e.df)
                   : 0;
  e.sigma2 = e.rss / discounts.sum;
  e.variance = has_variance ? e.rss / trace : kNaN;
  if (!(second_squares > 0)) {
    return;
  }
  if (e.has_intercept) {
    // Level and slope are uncorrelated at another x than the weighted mean.
    const double step = -shift * level / slope;
    e.x_centre = moved(e.x_centre, step);
    e.y_centre = moved(e.y_centre, e.slope * step);
    e.weight *= second_squares / second.sxx / level;
  }
  // RSS stays on the scale of Sxx, which keeps R-squared.
  e.sxx /= slope;
  e.rss /= slope;
}

}  // namespace slrmle
