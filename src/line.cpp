#include "line.h"

namespace slrmle {
namespace {

// Differences this small, relative to the values, are rounding.
constexpr double kRounding = 4 * kEpsilon;

// A smaller sum of squares leaves no room for its residuals above underflow.
constexpr double kSmallestSquares = 1e-250;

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

inline void fit_about_means(const Summary& s, const Shape& shape, Line& line) {
  line.x_centre = s.x_mean;
  line.y_centre = s.y_mean;
  line.has_slope = shape.slope && x_varies(s, shape);
  if (line.has_slope) {
    line.sxx = s.sxx;
    line.slope = s.slope;
    line.rss = s.rss;
  } else {
    line.rss = total_squares(s);
  }
}

// Holding the line at the origin is a merge with a point of infinite weight.
void fit_through_origin(const Summary& s, const Shape& shape, Line& line) {
  line.has_slope = shape.slope && (s.x_min != 0 || s.x_max != 0);
  if (!line.has_slope) {
    line.rss = total_squares(s) + level_squares(s);
    return;
  }
  const double mx = s.x_mean.origin;
  const double my = s.y_mean.origin;
  const double intercept = my - s.slope * mx;
  line.sxx = s.sxx + s.weight * mx * mx;
  line.slope = (s.sxx * s.slope + s.weight * mx * my) / line.sxx;
  // With x constant the slope carried is 0, and RSS is already Syy.
  line.rss = s.rss + s.weight * (s.sxx / line.sxx) * intercept * intercept;
}

bool is_in_range(const Summary& s, const Line& line) {
  const double y_squares = total_squares(s) + level_squares(s);
  const bool y_is_zero = s.rss == 0 && s.slope == 0 && s.y_mean.origin == 0;
  return std::isfinite(y_squares + line.sxx + line.rss + line.slope) &&
         (y_is_zero || y_squares >= kSmallestSquares) &&
         (!line.has_slope || line.sxx >= kSmallestSquares);
}

void round_off(const Summary& s, const Shape& shape, Line& line) {
  const bool level_rounds = !shape.whole_y || !shape.intercept;
  const double noise =
      kRounding * kRounding *
      (total_squares(s) + (level_rounds ? level_squares(s) : 0));
  if (shape.intercept && total_squares(s) <= noise) {
    line.slope = 0;
  }
  if (line.rss <= noise || line.df() == 0) {
    line.rss = 0;
  }
}

void leave_unknown(Status reason, Line& line) {
  line.status = reason;
  line.slope = kNaN;
  line.rss = kNaN;
}

}  // namespace

Line fit_line(const Summary& summary, const Shape& shape) {
  // Set field by field: zeroing the whole first doubles the time of a fit.
  Line line;
  line.status = Status::ok;
  line.has_intercept = shape.intercept;
  line.has_slope = false;
  line.n = summary.n;
  line.weight = summary.weight;
  line.log_weight = summary.log_weight;
  line.x_centre = line.y_centre = {0, 0};
  line.sxx = line.slope = 0;
  line.x_reach = kInfinity;
  if (summary.n == 0 || std::isnan(summary.log_weight)) {
    leave_unknown(summary.n == 0 ? Status::no_rows : Status::infinite_value,
                  line);
    return line;
  }
  if (summary.weight == 0) {
    leave_unknown(Status::too_few_rows, line);
    return line;
  }
  if (shape.intercept) {
    fit_about_means(summary, shape, line);
  } else {
    fit_through_origin(summary, shape, line);
  }
  if (!is_in_range(summary, line)) {
    leave_unknown(Status::out_of_range, line);
    return line;
  }
  round_off(summary, shape, line);
  if (shape.slope && !line.has_slope) {
    line.status = summary.n == 1 ? Status::one_row : Status::constant_x;
    line.x_reach = x_resolution(summary, shape);
  }
  return line;
}

}  // namespace slrmle
