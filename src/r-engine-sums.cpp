// Bindings for lazy tables: chiefly, a database's sums as summaries.

#include <algorithm>
#include <cmath>

#include "moments.h"
#include "r-bridge.h"

namespace slrmle {
namespace {

// What an engine reports of one fit's rows. A rest is what the double of a
// 64-bit integer leaves out.
struct EngineSums {
  Pivot pivot;
  Moments moments;
  double y_size;
  double least_weight;
  double least_x_rest;
  double greatest_x_rest;
};

class EngineTable {
 public:
  EngineTable(SEXP sums, SEXP pivots) : sums_(sums), pivots_(pivots) {}

  EngineSums operator[](std::size_t i) const {
    const auto sum = [&](const char* name) {
      return Recycled(field(sums_, name))[i];
    };
    const auto pivot = [&](const char* name) {
      return Recycled(field(pivots_, name))[i];
    };
    return {
        {pivot("x"), pivot("y"), pivot("slope")},
        {sum("n"), sum("weight"), sum("log_weight"), sum("x_min"), sum("x_max"),
         sum("dx"), sum("r"), sum("dx_dx"), sum("dx_r"), sum("r_r")},
        sum("y_size"),
        sum("least_weight"),
        sum("rest_x_min"),
        sum("rest_x_max")};
  }

 private:
  SEXP sums_;
  SEXP pivots_;
};

bool is_valid(const EngineSums& e) {
  const Moments& m = e.moments;
  return std::isfinite(m.x_min) && std::isfinite(m.x_max) &&
         std::isfinite(e.y_size) && std::isfinite(m.weight) &&
         e.least_weight > 0;
}

// Integers that round to one double must not pass for a constant x.
Moments with_true_range(const EngineSums& e) {
  Moments m = e.moments;
  if (e.least_x_rest < e.greatest_x_rest) {
    m.x_max = kInfinity;
  }
  return m;
}

Summary summarise(const EngineSums& e) {
  const Moments m = with_true_range(e);
  Summary s = summarise_moments(e.pivot, m);
  if (m.x_min == m.x_max) {
    s.x_mean.remainder = e.least_x_rest;
  }
  s.x_max = e.moments.x_max;
  return s;
}

// Sums about a distant pivot have few digits or none, but the next pivot can at
// least lie among the rows.
Pivot better_pivot(const EngineSums& e, const Summary& s) {
  const Moments& m = e.moments;
  if (!std::isfinite(m.dx_dx + m.r_r)) {
    return {m.x_min / 2 + m.x_max / 2, 0, 0};
  }
  Pivot better = pivot_on(s);
  better.x = std::min(std::max(better.x, m.x_min), m.x_max);
  if (e.y_size > 0) {
    better.y = std::min(std::max(better.y, -e.y_size), e.y_size);
  }
  if (!(s.sxx > 1e-10 * m.dx_dx)) {
    better.slope = 0;
  }
  return better;
}

bool is_final(const EngineSums& e, const Summary& s, const Pivot& better,
              double loss) {
  if (std::isfinite(e.moments.dx_dx + e.moments.r_r)) {
    return is_settled(e.pivot, with_true_range(e), s, loss);
  }
  return e.pivot.x == better.x && e.pivot.y == 0 && e.pivot.slope == 0;
}

}  // namespace
}  // namespace slrmle

// `sums` and `pivots` are lists by name, with a value for every fit. Returns
// the summaries, whether each is settled, each one's next pivot, and the size
// that its sums should have about that pivot.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_sums(SEXP sums, SEXP pivots,
                              const Rcpp::NumericVector& loss) {
  const R_xlen_t fits = loss.size();
  const slrmle::EngineTable table(sums, pivots);
  const Rcpp::Shield<SEXP> summary(
      slrmle::allocate_matrix(slrmle::kSummarySize, slrmle::length_of(loss)));
  slrmle::Summary* out = slrmle::Summaries(summary).data();
  Rcpp::LogicalVector valid(fits);
  Rcpp::LogicalVector settled(fits, 1);
  Rcpp::NumericVector x(fits);
  Rcpp::NumericVector y(fits);
  Rcpp::NumericVector slope(fits);
  Rcpp::NumericVector weight(fits);
  Rcpp::NumericVector dx_dx(fits);
  Rcpp::NumericVector r_r(fits);
  for (R_xlen_t i = 0; i < fits; ++i) {
    const slrmle::EngineSums e = table[static_cast<std::size_t>(i)];
    const slrmle::Moments& m = e.moments;
    if (m.n == 0) {
      out[i] = slrmle::empty_summary();
      continue;
    }
    if (!is_valid(e)) {
      out[i] = slrmle::summarise_row({{slrmle::kInfinity, 0}, {0, 0}, 1});
      out[i].n = m.n;
      continue;
    }
    out[i] = summarise(e);
    const slrmle::Pivot better = better_pivot(e, out[i]);
    const bool stays = is_final(e, out[i], better, loss[i]);
    const slrmle::Pivot& next = stays ? e.pivot : better;
    valid[i] = 1;
    settled[i] = static_cast<int>(stays);
    x[i] = next.x;
    y[i] = next.y;
    slope[i] = next.slope;
    weight[i] = m.weight;
    dx_dx[i] = stays ? m.dx_dx : out[i].sxx;
    r_r[i] = stays ? m.r_r : out[i].rss;
    out[i].rss += e.y_size > 0 ? slrmle::kTrace : 0;
  }
  using Rcpp::List;
  using Rcpp::Named;
  return List::create(
      Named("summary") = static_cast<SEXP>(summary), Named("is_valid") = valid,
      Named("is_settled") = settled,
      Named("pivot") =
          List::create(Named("x") = x, Named("y") = y, Named("slope") = slope),
      Named("bounds") =
          List::create(Named("weight") = weight, Named("dx_dx") = dx_dx,
                       Named("r_r") = r_r));
}

// Summaries of rows with one x each, moved to the values in `x`. Where that is
// missing, the rows are dropped.
// [[Rcpp::export(rng = false)]]
SEXP cpp_place_summaries(SEXP summary, const Rcpp::NumericVector& x) {
  const Rcpp::Shield<SEXP> placed(Rf_duplicate(summary));
  slrmle::Summaries summaries(placed);
  if (slrmle::length_of(x) != summaries.size()) {
    Rcpp::stop("Expected one value for each summary.");
  }
  slrmle::Summary* s = summaries.data();
  for (const double value : x) {
    if (std::isnan(value)) {
      *s = slrmle::empty_summary();
    } else if (s->x_min <= s->x_max) {
      s->x_mean = {value, 0};
      s->x_min = value;
      s->x_max = value;
    }
    ++s;
  }
  return placed;
}

// Keeps an external pointer's finaliser from ever reaching its object.
// [[Rcpp::export(rng = false)]]
void cpp_let_go(SEXP pointer) {
  if (TYPEOF(pointer) == EXTPTRSXP) {
    R_ClearExternalPtr(pointer);
  }
}
