// Stationary normal errors with correlation rho^steps. Given the row before, a
// row's error has mean (1 - k) times that row's and variance sigma2 k (2 - k),
// where k = 1 - rho^steps. Sums of changes from row to row keep their digits as
// rho nears 1, and serve every rho.
//
// The second coordinate is 1 - rho when all gaps are whole steps. Otherwise it
// is -log(rho), since rho^steps is not smooth at 0.
#include "gaussian.h"

namespace slrmle {
namespace {

// Rows after a longer or a fractional gap are read one by one.
constexpr std::size_t kPooledGaps = 12;

// Beyond this, rho itself underflows.
constexpr double kFastestDecay = 700;

// Over the rows that follow one size of gap.
struct Changes {
  void add(const Residual<double>& row, const Residual<double>& before) {
    const Residual<double> change{row.one - before.one, row.u - before.u,
                                  row.e - before.e};
    count += 1;
    change.add_gram(1, changes.data());
    before.add_gram(1, levels.data());
    mixed[0] += 2 * change.one * before.one;
    mixed[1] += change.one * before.u + change.u * before.one;
    mixed[2] += 2 * change.u * before.u;
    mixed[3] += change.one * before.e + change.e * before.one;
    mixed[4] += change.u * before.e + change.e * before.u;
    mixed[5] += 2 * change.e * before.e;
  }

  double count = 0;
  std::array<double, kGramSize> changes{}, mixed{}, levels{};
};

template <typename Number>
struct Total {
  void add(const Changes& sums, const Number& k) {
    const Number rest = Number{2} - k;
    const Number variance = k * rest;
    const Number precision = inverse_of(variance);
    const Number once = k * precision;
    const Number twice = k * once;
    for (std::size_t i = 0; i < kGramSize; ++i) {
      gram[i] = gram[i] + precision * sums.changes[i] + once * sums.mixed[i] +
                twice * sums.levels[i];
    }
    log_determinant = log_determinant + log_of(variance) * sums.count;
  }

  std::array<Number, kGramSize> gram{};
  Number log_determinant{};
};

void keep(const Jet& from, Jet& to) { to = from; }
void keep(const Jet& from, double& to) { to = from.value; }

class Autoregressive final : public Gaussian {
 public:
  explicit Autoregressive(bool has_time) : has_time_(has_time) {}

  int estimated() const override { return 2; }
  bool is_series() const override { return true; }

  Status prepare(Sample& sample) override {
    sample.sort_by_first_extra();
    const Sample::Values& time = sample.extras[0];
    if (!std::isfinite(time.back() - time.front())) {
      return Status::unusable_errors;
    }
    if (std::adjacent_find(time.begin(), time.end()) != time.end()) {
      return Status::tied_times;
    }
    measure_gaps(time);
    step_ = has_time_ ? median_of(gaps_) : 1;
    measure_gaps(time);
    count_steps(std::max(std::abs(time.front()), std::abs(time.back())));
    span_ = (time.back() - time.front()) / step_;
    return Status::ok;
  }

  void enter() override {
    const Residuals rows(frame, {});
    pooled_.fill({});
    first_ = {};
    first_.add(rows.at(0), {});
    others_.clear();
    for (std::size_t i = 1; i < frame.size(); ++i) {
      const double gap = gaps_[i - 1];
      const auto whole = static_cast<std::size_t>(gap <= kPooledGaps ? gap : 0);
      if (static_cast<double>(whole) == gap) {
        pooled_[whole - 1].add(rows.at(i), rows.at(i - 1));
      } else {
        others_.push_back(i);
      }
    }
  }

  void add_starts(const Point& held, std::vector<Start>& starts) override {
    set_grid(held[kSecond]);
    points_.clear();
    heights_.clear();
    const bool is_free = std::isnan(held[kFirst]);
    for (const double decay : grid_) {
      Point point{0, 0, is_free ? 1 : held[kFirst], decay};
      double variance = point[kFirst];
      heights_.push_back(fit_under(point, held, is_free ? &variance : nullptr));
      point[kFirst] = variance;
      points_.push_back(point);
    }
    for_peaks(heights_, [&](std::size_t i) {
      Start start = start_at(points_[i]);
      start.ranges[kSecond] = decay_range();
      if (grid_[i] == kInfinity) {
        start.hold(kSecond, kInfinity);
      }
      starts.push_back(start);
    });
  }

  Converted coordinate(std::size_t j, double rho) const override {
    if (j == kFirst) {
      return ErrorModel::coordinate(j, rho);
    }
    if (!(rho < 1 && (is_signed_ ? rho > -1 : rho >= 0))) {
      return {kNaN, kNaN, kNaN};
    }
    return is_whole_ ? Converted{1 - rho, -1, 0}
                     : Converted{-std::log(rho), rho > 0 ? -1 / rho : 0,
                                 rho > 0 ? 1 / rho / rho : 0};
  }

  double parameter(std::size_t j, double value) const override {
    if (j == kFirst) {
      return ErrorModel::parameter(j, value);
    }
    return is_whole_ ? 1 - value : std::exp(-value);
  }

  // What a forecast needs. The last x is measured from the line's centre.
  Notes notes(const Point& point, const Estimate& line) const override {
    const Sample& sample = *frame.sample;
    const Residual<double> last = Residuals(frame, point).at(frame.size() - 1);
    return {step_,
            is_signed_ ? 1.0 : 0.0,
            sample.time_origin + sample.extras[0].back(),
            line.centred(shifted(sample.x_origin, sample.x.back())),
            last.e / last.one * frame.y_scale,
            sample.weight.empty() ? 1 : sample.weight.back(),
            x_step()};
  }

 private:
  // How far x moves in a step if it moves evenly, as calendar months do.
  // Otherwise an infinity of its direction, or NaN if it has none.
  double x_step() const {
    const Sample::Values& x = frame.sample->x;
    const double step = (x.back() - x.front()) / span_;
    bool is_even = true;
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const double move = x[i + 1] - x[i];
      if (!(move / step > 0)) {
        return kNaN;
      }
      is_even =
          is_even && std::abs(move - step * gaps_[i]) < std::abs(step) / 8;
    }
    return is_even ? step : std::copysign(kInfinity, step);
  }

  void measure_gaps(const Sample::Values& time) {
    gaps_.resize(time.size() - 1);
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      gaps_[i] = time[i + 1] - time[i];
    }
  }

  // A gap is whole if it is so within the rounding of the times.
  void count_steps(double largest_time) {
    const double slack =
        std::min(1e-9 + 4 * kEpsilon * largest_time / step_, 1e-3);
    is_whole_ = true;
    bool has_odd = false;
    shortest_ = kInfinity;
    for (double& gap : gaps_) {
      gap /= step_;
      const double whole = gap == 1 ? 1 : std::floor(gap + 0.5);
      if (std::abs(gap - whole) <= slack * whole) {
        gap = whole;
        has_odd = has_odd || std::fmod(whole, 2) == 1;
      } else {
        is_whole_ = false;
      }
      shortest_ = std::min(shortest_, gap);
    }
    // Even gaps cannot tell the sign of rho.
    is_signed_ = is_whole_ && has_odd;
  }

  void set_grid(double held) {
    if (!std::isnan(held)) {
      grid_ = {held};
    } else if (!is_whole_) {
      grid_ = {kInfinity};
      // Shallow maxima belong to short series, where a fine grid is cheap.
      add_series(std::min(12 / shortest_, kFastestDecay), 0.02, 1.5,
                 n() < 1000 ? 26 : 10, grid_);
    } else {
      grid_ = {1, 0.8, 0.6, 0.4, 0.25, 0.12, 0.05, 0.01};
      if (is_signed_) {
        grid_.insert(grid_.begin(), {1.98, 1.9, 1.75, 1.6, 1.4, 1.2});
      }
    }
  }

  Range decay_range() const {
    return is_whole_ ? Range{-kInfinity, is_signed_ ? kInfinity : 1, 0, 2}
                     : Range{-kInfinity, kFastestDecay, 0};
  }

  // The restricted likelihood can rise all the way to a random walk, whose
  // level has no finite variance. It is stopped where the correlation lasts
  // ten times the length of the series.
  Start restricted_start(const Start& from) const override {
    Start start = from;
    const auto is_free = [&](std::size_t j) {
      return start.ranges[j].lower < start.ranges[j].upper;
    };
    if (is_free(kFirst) && is_free(kSecond)) {
      start.ranges[kSecond].lower = std::min(0.1 / span_, start.point[kSecond]);
    }
    return start;
  }

  Jet fading(double steps, double decay) const {
    if (!is_whole_) {
      const double k = -std::expm1(-steps * decay);
      return {k, 0, steps * (1 - k), 0, 0, -steps * steps * (1 - k)};
    }
    if (steps == 1) {
      return {decay, 0, 1};
    }
    const double rho = 1 - decay;
    const double power = std::pow(rho, steps - 2);
    const double k = rho > 0.5 ? -std::expm1(steps * std::log1p(-decay))
                               : 1 - power * rho * rho;
    return {k, 0, steps * power * rho, 0, 0, -steps * (steps - 1) * power};
  }

  template <typename Number>
  Whitened<Number> whitened(const Point& point) const {
    Total<Number> total;
    const auto add = [&](const Changes& sums, double steps) {
      Number k;
      keep(fading(steps, point[kSecond]), k);
      total.add(sums, k);
    };
    for (std::size_t i = 0; i < kGramSize; ++i) {
      total.gram[i] = Number{first_.changes[i]};
    }
    for (std::size_t gap = 1; gap <= kPooledGaps; ++gap) {
      if (pooled_[gap - 1].count > 0) {
        add(pooled_[gap - 1], static_cast<double>(gap));
      }
    }
    const Residuals rows(frame, {});
    frame.sample->for_blocks(others_.size(),
                             [&](std::size_t begin, std::size_t end) {
                               for (std::size_t at = begin; at < end; ++at) {
                                 const std::size_t i = others_[at];
                                 Changes row;
                                 row.add(rows.at(i), rows.at(i - 1));
                                 add(row, gaps_[i - 1]);
                               }
                             });
    Number variance;
    keep(Jet{point[kFirst], 1}, variance);
    const Number precision = inverse_of(variance);
    const auto sum = [&](std::size_t i) { return total.gram[i] * precision; };
    const GramOf<Number> gram{sum(0), sum(1), sum(2), sum(3), sum(4), sum(5)};
    return {gram.about(point), total.log_determinant + log_of(variance) * n()};
  }

  Whitened<double> whiten(const Point& point) const override {
    return whitened<double>(point);
  }

  Whitened<Jet> expand(const Point& point) const override {
    return whitened<Jet>(point);
  }

  bool has_time_;
  bool is_whole_ = true;
  bool is_signed_ = true;
  double step_ = 1;
  double span_ = 0;
  double shortest_ = 1;
  Sample::Values gaps_;
  Changes first_;
  std::array<Changes, kPooledGaps> pooled_;
  std::vector<std::size_t> others_;
};

}  // namespace

Model new_ar1(double has_time) {
  return Model(new Autoregressive(has_time != 0));
}

}  // namespace slrmle
