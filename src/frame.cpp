#include "frame.h"

namespace slrmle {

void Frame::enter(const Sample& rows, const Pilot& pilot, double held_intercept,
                  double held_slope) {
  sample = &rows;
  x_centre = shifted(rows.x_origin, pilot.x);
  y_centre = shifted(rows.y_origin, pilot.y);
  slope = std::isnan(held_slope) ? pilot.slope : held_slope;
  x_scale = pilot.x_spread;
  double lever = 0;
  double height = 0;
  if (!std::isnan(held_intercept)) {
    lever = x_centre.origin;
    x_scale = std::hypot(pilot.x_spread, lever);
    if (std::isnan(held_slope)) {
      slope += height_above(x_centre, y_centre, held_intercept, slope) *
               (lever / x_scale) / x_scale;
    }
    height = height_above(x_centre, y_centre, held_intercept, slope);
    x_centre = {0, 0};
    y_centre = {held_intercept, 0};
  }
  x_scale = x_scale > 0 ? x_scale : 1;
  y_scale = pilot.y_spread + std::abs(height) +
            std::abs(slope - pilot.slope) * pilot.x_spread;
  const double mean_weight = rows.summary.weight / rows.summary.n;
  variance_unit = y_scale * y_scale * mean_weight;
  const double noise =
      16 * kEpsilon *
      (std::abs(pilot.y) + std::abs(pilot.slope) * pilot.x_spread) / y_scale;
  rounding = std::max(noise * noise, 1e-26);

  one.resize(rows.size());
  u.resize(rows.size());
  r.resize(rows.size());
  const double per_x = 1 / x_scale;
  const double per_y = 1 / y_scale;
  rows.for_blocks(size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double root =
          rows.weight.empty() ? 1 : std::sqrt(rows.weight[i] / mean_weight);
      const double dx = rows.x[i] - pilot.x;
      one[i] = root;
      u[i] = (dx + lever) * per_x * root;
      r[i] = (((rows.y[i] - pilot.y) - slope * dx) + height) * per_y * root;
    }
  });
}

}  // namespace slrmle
