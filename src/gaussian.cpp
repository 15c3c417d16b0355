#include "gaussian.h"

namespace slrmle {
namespace {

constexpr double kMostAllowance = 3;

// X' V^-1 X, with the identity in place of a coefficient that is held.
struct Precision {
  Precision(const GramOf<Jet>& gram, const Point& held)
      : level(std::isnan(held[kLevel]) ? gram.one_one : Jet{1}),
        mixed(free_coefficients(held) == 2 ? gram.one_u : Jet{0}),
        slope(std::isnan(held[kSlope]) ? gram.u_u : Jet{1}) {}

  Jet determinant() const { return level * slope - mixed * mixed; }

  Jet level;
  Jet mixed;
  Jet slope;
};

Derivatives derivatives_of(const GramOf<Jet>& gram, const Jet& log_terms) {
  const Jet loglik = (log_terms + gram.e_e) * -0.5;
  Derivatives d;
  d.loglik = loglik.value;
  d.score = {gram.one_e.value, gram.u_e.value, loglik.p, loglik.q};
  d.information = {
      Point{gram.one_one.value, gram.one_u.value, -gram.one_e.p, -gram.one_e.q},
      Point{0, gram.u_u.value, -gram.u_e.p, -gram.u_e.q},
      Point{0, 0, -loglik.pp, -loglik.pq}, Point{0, 0, 0, -loglik.qq}};
  return d;
}

double weighed(const Matrix& covariance, double pp, double pq, double qq) {
  return pp * covariance[kFirst][kFirst] +
         2 * pq * covariance[kFirst][kSecond] +
         qq * covariance[kSecond][kSecond];
}

// Where V is linear in its parameters, the curvature of the log determinants is
// their expected information. Unlike the observed, it serves on a bound too.
Matrix expected_covariance(Summit summit, const Jet& log_terms) {
  summit.derivatives = derivatives_of({}, log_terms * -1);
  for (std::size_t j = 0; j < kDimensions; ++j) {
    Range& range = summit.at.ranges[j];
    const bool is_free = j >= kFirst && range.lower < range.upper;
    range = is_free ? Range{} : held_at(summit.at.point[j]);
  }
  return covariance_at(summit);
}

struct Weighing {
  static constexpr std::size_t kSums = kGramSize;
  static constexpr bool kTakesLogs = true;

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    typename Lanes::Real term;
    load(term, terms + i);
    const auto variance = first + second * term;
    totals.logs.add(variance);
    rows.at<typename Lanes::Real>(i).add_gram(1 / variance, totals.sums.data());
  }

  Residuals rows;
  const double* terms;
  double first;
  double second;
};

// For each entry of a jet, the Gram sums and then the log determinant's.
struct Expanding : Weighing {
  static constexpr std::size_t kStride = kGramSize + 1;
  static constexpr std::size_t kSums = 6 * kStride;

  explicit Expanding(const Weighing& weighing) : Weighing(weighing) {}

  template <typename Lanes>
  SLRMLE_INLINE void add(Totals<Lanes, kSums>& totals, std::size_t i) const {
    using Real = typename Lanes::Real;
    Real term;
    load(term, terms + i);
    const Real variance = first + second * term;
    totals.logs.add(variance);
    const Real p = 1 / variance;
    const Real q = term * p;
    std::array<Real, kGramSize> products{};
    rows.at<Real>(i).add_gram(p, products.data());
    const std::array<Real, 6> factors{Real{} + 1, p, q, p * p, p * q, q * q};
    SLRMLE_UNROLL
    for (std::size_t entry = 0; entry < factors.size(); ++entry) {
      SLRMLE_UNROLL
      for (std::size_t k = 0; k < kGramSize; ++k) {
        totals.sums[entry * kStride + k] += factors[entry] * products[k];
      }
      totals.sums[entry * kStride + kGramSize] += factors[entry];
    }
  }
};

}  // namespace

Derivatives Gaussian::at(const Point& point) const {
  const Whitened<Jet> w = expand(point);
  return derivatives_of(w.gram, w.log_determinant);
}

Derivatives Gaussian::restricted_at(const Point& point,
                                    const Point& held) const {
  const Whitened<Jet> w = expand(point);
  return derivatives_of(
      w.gram,
      w.log_determinant + log_of(Precision(w.gram, held).determinant()));
}

Calibration Gaussian::calibrate(const Summit& summit, const Matrix& plain,
                                const Point& held) const {
  const double rank = free_coefficients(held);
  const Summit restricted =
      climb([&](const Point& point) { return restricted_at(point, held); },
            restricted_start(summit.at));
  if (restricted.outcome != Outcome::reached) {
    return like_least_squares(summit, plain, rank + 1, rank);
  }
  const Whitened<Jet> w = expand(restricted.at.point);
  const Precision precision(w.gram, held);
  const Jet determinant = precision.determinant();
  const Jet slope = precision.level * inverse_of(determinant);
  const Jet mixed = precision.mixed * inverse_of(determinant) * -1;
  const Jet level = precision.slope * inverse_of(determinant);
  const Matrix observed = covariance_at(restricted);
  const Matrix expected =
      is_linear() ? expected_covariance(restricted,
                                        w.log_determinant + log_of(determinant))
                  : Matrix{};
  // Knapp and Hartung's factor, which is 1 wherever V has a free scale. Its
  // floor keeps a chance alignment of the points from denying their errors.
  const double scale = std::max(w.gram.e_e.value / (n() - rank), 0.25);
  // Kackar and Harville's allowance for weights that are estimated. It is an
  // expansion in 1 / n, and overshoots where it is much larger than that.
  const auto allowance = [&](const Jet& v) {
    return -weighed(expected, v.pp, v.pq, v.qq) / 2;
  };
  const Jet& lead = std::isnan(held[kSlope]) ? slope : level;
  const double most = kMostAllowance * lead.value / (n() - rank);
  // The allowance is a covariance, unless rounding has swamped it.
  const bool is_sound = allowance(lead) >= 0 &&
                        allowance(level) * allowance(slope) >=
                            (1 - 1e-6) * allowance(mixed) * allowance(mixed);
  const double trust = !is_sound                ? 0
                       : allowance(lead) > most ? most / allowance(lead)
                                                : 1;
  const auto variance = [&](const Jet& v) {
    return scale * (trust > 0 ? v.value + trust * allowance(v) : v.value);
  };
  const auto df = [&](const Jet& v) {
    const double p = v.p / v.value;
    const double q = v.q / v.value;
    const double satterthwaite = 2 / weighed(observed, p * p, p * q, q * q);
    return satterthwaite < n() - rank ? std::max(satterthwaite, 1.0)
                                      : n() - rank;
  };
  const double centre = -variance(mixed) / variance(slope);
  const double level_df = df(level + (mixed * 2 + slope * centre) * centre);
  const double slope_df = df(slope);
  return {{Point{variance(level), variance(mixed)}, Point{0, variance(slope)}},
          std::isnan(held[kSlope]) ? slope_df : level_df,
          std::isnan(held[kLevel]) ? level_df : slope_df,
          restricted.at.point};
}

double Gaussian::fit_under(Point& point, const Point& held,
                           double* scale) const {
  point[kLevel] = point[kSlope] = 0;
  const Whitened<double> w = whiten(point);
  fit_line(w.gram, held, point);
  // The pilot's residuals can be so much larger that the difference is lost.
  double squares = w.gram.about(point).e_e;
  if (squares < 1e-6 * w.gram.e_e) {
    squares = whiten(point).gram.e_e;
  }
  if (scale == nullptr) {
    return -(w.log_determinant + squares) / 2;
  }
  *scale = squares / n();
  return -(w.log_determinant + n() * (std::log(*scale) + 1)) / 2;
}

Whitened<double> VarianceSum::whiten(const Point& point) const {
  const auto total = sum_rows(
      frame,
      Weighing{{frame, point}, terms_.data(), point[kFirst], point[kSecond]});
  return {gram_at(total.sums.data()), total.logs};
}

Whitened<Jet> VarianceSum::expand(const Point& point) const {
  const auto total = sum_rows(
      frame,
      Expanding(
          {{frame, point}, terms_.data(), point[kFirst], point[kSecond]}));
  const auto jet = [&](std::size_t k, double first, double second) {
    const double* sums = &total.sums[k];
    constexpr std::size_t stride = Expanding::kStride;
    return Jet{sums[0],
               first * sums[stride],
               first * sums[2 * stride],
               second * sums[3 * stride],
               second * sums[4 * stride],
               second * sums[5 * stride]};
  };
  Whitened<Jet> w{{jet(0, -1, 2), jet(1, -1, 2), jet(2, -1, 2), jet(3, -1, 2),
                   jet(4, -1, 2), jet(5, -1, 2)},
                  jet(kGramSize, 1, -1)};
  w.log_determinant.value = total.logs;
  return w;
}

void VarianceSum::set_terms(double unit) {
  const Sample::Values& extra = frame.sample->extras[0];
  terms_.resize(extra.size());
  for (std::size_t i = 0; i < extra.size(); ++i) {
    const double scaled = extra[i] / unit;
    terms_[i] = scaled * scaled;
  }
}

Pilot VarianceSum::uneven_pilot(const Sample& sample, double floor) {
  terms_.resize(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double scaled = sample.extras[0][i] / floor;
    terms_[i] =
        (sample.weight.empty() ? 1 : sample.weight[i]) / (1 + scaled * scaled);
  }
  return least_squares(sample.summarise(terms_));
}

}  // namespace slrmle
