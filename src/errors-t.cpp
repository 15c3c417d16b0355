// Student's t errors with squared scale sigma2. The second coordinate is
// eta = 1 / df, in which the normal is the ordinary bound 0. With z2 a squared
// standardised residual, a row's log density is
//
//   normaliser(eta) - log(sigma2) / 2 - (1 + eta) / 2 * log(1 + eta z2) / eta.
#include "error-model.h"

namespace slrmle {
namespace {

// Below this, derivatives in eta cancel unless they are taken from series.
constexpr double kNearlyNormal = 1e-3;

// Lines through pairs of rows are tried on at most kSearchRows of them.
constexpr std::size_t kSearchRows = 512;
constexpr std::size_t kSearchLines = 32;
constexpr int kSearchSteps = 3;
constexpr std::size_t kLinesClimbed = 3;

// A function of eta, and its two derivatives.
using Curve = Converted;

// log(gamma((df + 1) / 2) / gamma(df / 2) / sqrt(df / 2)), by its asymptotic
// series after raising df in twos. lgamma() is not safe in threads.
Curve normaliser(double eta) {
  double df = 1 / eta;
  double product = 1;
  double first = 0;
  double second = 0;
  while (df < 40) {
    product *= df * (df + 2) / ((df + 1) * (df + 1));
    const double cubic = 1 / (df * (df + 1) * (df + 2));
    first += cubic;
    second -= cubic * cubic * (3 * df * (df + 2) + 2);
    df += 2;
  }
  const double h = 1 / df;
  const double h2 = h * h;
  const std::array<double, 5> terms{-1.0 / 4, 1.0 / 24, -1.0 / 20, 17.0 / 112,
                                    -31.0 / 36};
  Curve series{h * terms[0], terms[0], 0};
  double power = h;
  for (std::size_t k = 1; k < terms.size(); ++k, power *= h2) {
    const auto degree = static_cast<double>(2 * k + 1);
    series.value += terms[k] * power * h2;
    series.first += terms[k] * degree * power * h;
    series.second += terms[k] * degree * (degree - 1) * power;
  }
  if (product == 1) {
    return series;
  }
  first -= series.first * h2;
  second += (series.second * h + 2 * series.first) * h * h2;
  df = 1 / eta;
  return {series.value + std::log(product) / 2, -first * df * df,
          (second * df + 2 * first) * df * df * df};
}

// log(1 + eta z2) / eta, from that logarithm and from z2 / (1 + eta z2) and its
// square. Sums over rows serve as well.
Curve penalty(double eta, double logarithm, double shrunk, double squared) {
  const double value = logarithm / eta;
  const double first = (shrunk - value) / eta;
  return {value, first, -(squared + 2 * first) / eta};
}

Curve row_penalty(double eta, double z2) {
  const double w = eta * z2;
  if (w > 0.02) {
    const double shrunk = z2 / (1 + w);
    return penalty(eta, std::log1p(w), shrunk, shrunk * shrunk);
  }
  Curve sum{0, 0, 0};
  for (int k = w > 0 ? 9 : 0; k >= 0; --k) {
    sum = {1.0 / (k + 1) - w * sum.value, (k + 1.0) / (k + 2) - w * sum.first,
           (k + 1.0) * (k + 2) / (k + 3) - w * sum.second};
  }
  return {z2 * sum.value, -z2 * z2 * sum.first, z2 * z2 * z2 * sum.second};
}

// The sums for one step of reweighted least squares.
struct Reweighing {
  static constexpr std::size_t kSums = kGramSize + 1;
  static constexpr bool kTakesLogs = true;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    const auto row = rows.at<typename Lanes::Real>(i);
    const auto spread = 1 + rate * row.e * row.e;
    const auto weight = 1 / spread;
    totals.logs.add(spread);
    row.add_gram(weight, totals.sums.data());
    totals.sums[kGramSize] += weight;
  }

  Residuals rows;
  double rate;
};

struct Differentiating {
  static constexpr std::size_t kSums = 12;
  static constexpr bool kTakesLogs = true;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    using Real = typename Lanes::Real;
    const Residual<Real> row = rows.at<Real>(i);
    const Real z2 = row.e * row.e * precision;
    const Real spread = 1 + eta * z2;
    totals.logs.add(spread);
    const Real weight = 1 / spread;
    const Real shrunk = z2 * weight;
    const Real bend = weight * (2 * weight - 1);
    const Real pull_one = weight * row.e * row.one;
    const Real pull_u = weight * row.e * row.u;
    auto& sums = totals.sums;
    sums[0] += bend * row.one * row.one;
    sums[1] += bend * row.one * row.u;
    sums[2] += bend * row.u * row.u;
    sums[3] += pull_one;
    sums[4] += pull_u;
    sums[5] += pull_one * weight;
    sums[6] += pull_u * weight;
    sums[7] += pull_one * shrunk;
    sums[8] += pull_u * shrunk;
    sums[9] += shrunk;
    sums[10] += shrunk * weight;
    sums[11] += shrunk * shrunk;
  }

  Residuals rows;
  double precision;
  double eta;
};

// The k-th of a sequence that spreads evenly over 0 to count - 1, and falls in
// step with no period in the rows.
std::size_t spread_over(std::size_t count, std::size_t k, double stride) {
  const double turns = (static_cast<double>(k) + 0.5) * stride;
  return static_cast<std::size_t>((turns - std::floor(turns)) *
                                  static_cast<double>(count));
}

class Student final : public ErrorModel {
 public:
  explicit Student(double df) : eta_(1 / df) {}

  int estimated() const override { return std::isnan(eta_) ? 2 : 1; }

  // The median slope between rows half the sample apart in x, through the
  // median residual. An outlier then costs the other rows no digits.
  Pilot pilot(const Sample& sample) override {
    choose_rows(sample);
    const std::size_t half = chosen_.size() / 2;
    Pilot line = least_squares(sample.centred);
    values_.clear();
    for (std::size_t i = 0; i + half < chosen_.size(); ++i) {
      const Chosen& a = chosen_[i];
      const Chosen& b = chosen_[i + half];
      if (a.x != b.x) {
        values_.push_back((b.y - a.y) / (b.x - a.x));
      }
    }
    line.slope = values_.empty() ? line.slope : median_of(values_);
    line.x = chosen_[half].x;
    values_.clear();
    for (const Chosen& row : chosen_) {
      values_.push_back(row.y - line.slope * (row.x - line.x));
    }
    line.y = median_of(values_);
    for (double& value : values_) {
      value = std::abs(value - line.y);
    }
    const double spread = median_of(values_);
    const double size = std::abs(line.y) + std::abs(chosen_.back().y - line.y);
    if (spread > 1024 * kEpsilon * std::min(size, line.y_spread)) {
      line.y_spread = spread;
    }
    return line;
  }

  void enter() override {
    search_.sample = frame.sample;
    search_.one.clear();
    search_.u.clear();
    search_.r.clear();
    for (const Chosen& row : chosen_) {
      search_.one.push_back(frame.one[row.i]);
      search_.u.push_back(frame.u[row.i]);
      search_.r.push_back(frame.r[row.i]);
    }
  }

  // Least squares, the pilot, and the best of the lines through pairs of rows.
  void add_starts(const Point& held, std::vector<Start>& starts) override {
    const double eta = std::isnan(held[kSecond]) ? eta_ : held[kSecond];
    const auto add = [&](Point point, double free_eta) {
      point[kSecond] = std::isnan(eta) ? free_eta : eta;
      starts.push_back(start_at(point));
      starts.back().ranges[kSecond] =
          std::isnan(eta) ? Range{0, 1} : held_at(eta);
    };
    Point line{0, 0, 1, 0};
    reweigh(frame, 0, held, line);
    add(line, 0);
    if (eta == 0) {
      return;
    }
    line = {0, 0, 1, 0};
    for (int step = 0; step < 2; ++step) {
      reweigh(search_, std::isnan(eta) ? 0.25 : eta, held, line);
    }
    add(line, 0.25);
    search(std::isnan(eta) ? 1 : eta, held);
    for (const auto& found : found_) {
      add(found.second, 1);
    }
  }

  Derivatives at(const Point& point) const override {
    const double precision = 1 / point[kFirst];
    const double eta = point[kSecond];
    const auto total =
        sum_rows(frame, Differentiating{{frame, point}, precision, eta});
    const auto& sums = total.sums;
    const Curve tails = eta >= kNearlyNormal
                            ? penalty(eta, total.logs, sums[9], sums[11])
                            : careful_penalty(point);
    if (eta != normalised_eta_) {
      normalised_eta_ = eta;
      normaliser_ = normaliser(eta);
    }
    const double heavy = 1 + eta;
    const double rate = heavy * precision;
    Derivatives d;
    d.loglik = n() * (normaliser_.value + std::log(precision) / 2) -
               heavy * tails.value / 2;
    d.score = {
        rate * sums[3], rate * sums[4], (heavy * sums[9] - n()) * precision / 2,
        n() * normaliser_.first - (tails.value + heavy * tails.first) / 2};
    d.information = {
        Point{rate * sums[0], rate * sums[1], rate * precision * sums[5],
              precision * (sums[7] - sums[5])},
        Point{0, rate * sums[2], rate * precision * sums[6],
              precision * (sums[8] - sums[6])},
        Point{0, 0,
              (heavy * (sums[9] + sums[10]) - n()) * precision * precision / 2,
              (sums[11] - sums[10]) * precision / 2},
        Point{
            0, 0, 0,
            tails.first + heavy * tails.second / 2 - n() * normaliser_.second}};
    return d;
  }

  Converted coordinate(std::size_t j, double df) const override {
    if (j == kFirst) {
      return ErrorModel::coordinate(j, df);
    }
    const double eta = df >= 1 ? 1 / df : kNaN;
    return {eta, -eta * eta, 2 * eta * eta * eta};
  }

  double parameter(std::size_t j, double value) const override {
    return j == kFirst ? ErrorModel::parameter(j, value) : 1 / value;
  }

  // An estimated df lets the fit choose which rows to trust. In simulations
  // that costs about as much as two more coefficients.
  Calibration calibrate(const Summit& summit, const Matrix& plain,
                        const Point& held) const override {
    return like_least_squares(
        summit, plain, n(),
        free_coefficients(held) + (std::isnan(eta_) ? 2 : 0));
  }

 private:
  struct Chosen {
    double x;
    double y;
    std::size_t i;
  };

  // Sorted, so that a small sample's starts do not depend on its order.
  void choose_rows(const Sample& sample) {
    const std::size_t count = std::min(sample.size(), kSearchRows);
    chosen_.clear();
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t i =
          count == sample.size()
              ? k
              : spread_over(sample.size(), k, 0.6180339887498949);
      chosen_.push_back({sample.x[i], sample.y[i], i});
    }
    std::sort(chosen_.begin(), chosen_.end(),
              [](const Chosen& a, const Chosen& b) {
                return a.x < b.x || (a.x == b.x && a.y < b.y);
              });
  }

  // One step of EM, with the faster scale of Kent, Tyler and Vardi. Returns the
  // log-likelihood before the step, less a constant.
  static double reweigh(const Frame& rows, double eta, const Point& held,
                        Point& point) {
    const double variance = point[kFirst];
    const auto total =
        sum_rows(rows, Reweighing{{rows, point}, eta / variance});
    const Gram gram = gram_at(total.sums.data());
    Point step{};
    fit_line(gram, held, step);
    point[kLevel] += step[kLevel];
    point[kSlope] += step[kSlope];
    point[kFirst] = std::isnan(held[kFirst])
                        ? gram.about(step).e_e / total.sums[kGramSize]
                        : held[kFirst];
    return -static_cast<double>(rows.size()) * std::log(variance) -
           (1 + 1 / eta) * total.logs;
  }

  void search(double eta, const Point& held) {
    const Residuals rows(search_, {});
    found_.clear();
    for (std::size_t k = 0; k < kSearchLines; ++k) {
      std::array<double, kGramSize> sums{};
      for (const double stride : {0.7548776662466927, 0.5698402909980532}) {
        rows.at(spread_over(search_.size(), k, stride))
            .add_gram(1, sums.data());
      }
      Point line{0, 0, 0.25, 0};
      fit_line(gram_at(sums.data()), held, line);
      double height = kNaN;
      for (int step = 0; step < kSearchSteps; ++step) {
        height = reweigh(search_, eta, held, line);
      }
      if (std::isfinite(height + line[kLevel] + line[kSlope])) {
        found_.emplace_back(-height, line);
      }
    }
    std::sort(found_.begin(), found_.end());
    keep_distinct();
  }

  // A line within half a scale of a better one, or of the pilot's refinement,
  // leads to the same maximum.
  void keep_distinct() {
    const Gram gram = gram_of(search_, {});
    const auto rows = static_cast<double>(search_.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < found_.size() && kept < kLinesClimbed; ++i) {
      const Point& line = found_[i].second;
      const auto is_near = [&](const std::pair<double, Point>& better) {
        const double a = line[kLevel] - better.second[kLevel];
        const double b = line[kSlope] - better.second[kSlope];
        return a * a * gram.one_one + 2 * a * b * gram.one_u +
                   b * b * gram.u_u <
               rows * better.second[kFirst] / 4;
      };
      const auto first = found_.begin();
      if (std::none_of(first, first + static_cast<std::ptrdiff_t>(kept),
                       is_near)) {
        found_[kept++] = found_[i];
      }
    }
    found_.resize(kept);
  }

  Curve careful_penalty(const Point& point) const {
    const Residuals rows(frame, point);
    Curve total{0, 0, 0};
    frame.sample->for_blocks(frame.size(), [&](std::size_t begin,
                                               std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const double e = rows.at(i).e;
        const Curve row = row_penalty(point[kSecond], e * e / point[kFirst]);
        total = {total.value + row.value, total.first + row.first,
                 total.second + row.second};
      }
    });
    return total;
  }

  double eta_;  // NaN if it is estimated.
  mutable double normalised_eta_ = kNaN;
  mutable Curve normaliser_{};
  std::vector<Chosen> chosen_;
  Sample::Values values_;
  Frame search_;
  std::vector<std::pair<double, Point>> found_;
};

}  // namespace

Model new_t(double df) { return Model(new Student(df)); }

}  // namespace slrmle
