// Bindings that turn summaries, one or a million, into estimates.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "r-bridge.h"

namespace slrmle {
namespace {

struct Statistic {
  const char* name;
  double (*of)(const Line&);
};

double if_known(const Line& line, double value) {
  return std::isnan(line.rss) ? NA_REAL : value;
}

double if_intercept(const Line& line, double value) {
  return line.has_intercept ? if_known(line, value) : NA_REAL;
}

double if_slope(const Line& line, double value) {
  return line.has_slope ? if_known(line, value) : NA_REAL;
}

using L = const Line&;

// The first kDescriptive describe the rows, and hold without a fit.
constexpr std::size_t kDescriptive = 2;
const std::array<Statistic, 20> kStatistics{{
    {"status", [](L l) { return static_cast<double>(l.status); }},
    {"n", [](L l) { return l.n; }},
    {"weight", [](L l) { return l.weight; }},
    {"log_weight", [](L l) { return l.log_weight; }},
    {"rank", [](L l) { return l.rank(); }},
    {"df", [](L l) { return l.df(); }},
    {"x_centre", [](L l) { return l.x_centre.origin; }},
    {"y_centre", [](L l) { return l.y_centre.origin; }},
    {"sxx", [](L l) { return l.sxx; }},
    {"rss", [](L l) { return if_known(l, l.rss); }},
    {"mss", [](L l) { return if_known(l, l.mss()); }},
    {"sigma2", [](L l) { return if_known(l, l.sigma2()); }},
    {"sigma", [](L l) { return if_known(l, l.sigma()); }},
    {"loglik", [](L l) { return if_known(l, l.loglik()); }},
    {"r_squared",
     [](L l) { return if_known(l, l.has_slope ? l.r_squared() : 0); }},
    {"intercept", [](L l) { return if_intercept(l, l.intercept()); }},
    {"intercept_se", [](L l) { return if_intercept(l, l.intercept_se()); }},
    {"slope", [](L l) { return if_slope(l, l.slope); }},
    {"slope_se", [](L l) { return if_slope(l, l.slope_se()); }},
    {"statistic", [](L l) { return if_slope(l, l.slope / l.slope_se()); }},
}};

std::size_t find_statistic(const char* name) {
  for (std::size_t i = 0; i < kStatistics.size(); ++i) {
    if (std::strcmp(kStatistics[i].name, name) == 0) {
      return i;
    }
  }
  Rcpp::stop("There is no statistic called %s.", name);
}

constexpr std::size_t kFitsPerTask = 4096;

// Reading a summary costs about as much as scanning this many rows.
constexpr std::size_t kRowsPerFit = 8;

// Fills outputs[j][i] with statistic wanted[j] of fit i.
void tabulate(const Summaries& summaries, const Shape& shape, bool only_ok,
              const std::vector<std::size_t>& wanted,
              const std::vector<double*>& outputs) {
  Workers workers(threads_for(summaries.size() * kRowsPerFit),
                  Rcpp::checkUserInterrupt);
  workers.run_ranges(
      summaries.size(), kFitsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          const Line line = fit_line(summaries[i], shape);
          const bool blank = only_ok && line.status != Status::ok;
          for (std::size_t j = 0; j < wanted.size(); ++j) {
            outputs[j][i] = blank && wanted[j] >= kDescriptive
                                ? NA_REAL
                                : kStatistics[wanted[j]].of(line);
          }
        }
      });
}

}  // namespace
}  // namespace slrmle

// The named statistics of each summary, as a list of vectors or as a matrix.
// With `only_ok`, a fit that could not be made in full is NA throughout.
// [[Rcpp::export(rng = false)]]
SEXP cpp_statistics(SEXP summary, SEXP shape,
                    const Rcpp::CharacterVector& names, bool only_ok,
                    bool as_matrix) {
  const slrmle::Summaries summaries(summary);
  const std::size_t count = slrmle::length_of(names);
  const Rcpp::Shield<SEXP> table(
      as_matrix ? slrmle::allocate_matrix(summaries.size(), count)
                : slrmle::allocate(VECSXP, count));
  std::vector<std::size_t> wanted(count);
  std::vector<double*> outputs(count);
  for (std::size_t j = 0; j < count; ++j) {
    const auto at = static_cast<R_xlen_t>(j);
    wanted[j] = slrmle::find_statistic(CHAR(STRING_ELT(names, at)));
    outputs[j] =
        as_matrix
            ? REAL(table) + j * summaries.size()
            : REAL(SET_VECTOR_ELT(table, at,
                                  slrmle::allocate(REALSXP, summaries.size())));
  }
  slrmle::tabulate(summaries, slrmle::as_shape(shape), only_ok, wanted,
                   outputs);
  if (!as_matrix) {
    Rf_setAttrib(table, R_NamesSymbol, names);
  }
  return table;
}

// The log-likelihood at each sum of squared residuals and variance. Either may
// be a single value.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_loglik(SEXP summary, SEXP shape,
                               const arma::vec& squares,
                               const arma::vec& variance) {
  const slrmle::Line line =
      fit_line(slrmle::only_summary(summary), slrmle::as_shape(shape));
  const arma::uword count = squares.is_empty() || variance.is_empty()
                                ? 0
                                : std::max(squares.n_elem, variance.n_elem);
  Rcpp::NumericVector loglik(static_cast<R_xlen_t>(count));
  for (arma::uword i = 0; i < count; ++i) {
    loglik[static_cast<R_xlen_t>(i)] =
        line.loglik(squares[i % squares.n_elem], variance[i % variance.n_elem]);
  }
  return loglik;
}
