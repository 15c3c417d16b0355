// Bindings that read the summaries and estimates of one fit or a million.
#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "maximum-likelihood.h"
#include "r-bridge.h"

namespace slrmle {

Estimates::Estimates(SEXP fit, bool with_loglik)
    : summaries_(field(fit, "summary")),
      shape_(shape_of(fit)),
      with_loglik_(with_loglik) {
  SEXP estimates = field(fit, "estimates");
  if (estimates != R_NilValue) {
    const Records<StoredEstimate> records(estimates);
    if (records.size() != size()) {
      Rcpp::stop("The fit is damaged. Fit the model again.");
    }
    stored_ = records.data();
  }
}

Estimate Estimates::operator[](std::size_t i) const {
  return stored_ != nullptr
             ? restored(stored_[i])
             : maximise_likelihood(summaries_[i], shape_, with_loglik_);
}

Estimate Estimates::unknown() const {
  return maximise_likelihood(empty_summary(), shape_, /*with_loglik=*/false);
}

namespace {

struct Statistic {
  const char* name;
  double (*of)(const Estimate&);
};

double if_known(const Estimate& e, double value) {
  return std::isnan(e.rss) ? NA_REAL : value;
}

double if_intercept(const Estimate& e, double value) {
  return e.has_intercept ? if_known(e, value) : NA_REAL;
}

double if_slope(const Estimate& e, double value) {
  return e.has_slope ? if_known(e, value) : NA_REAL;
}

using E = const Estimate&;

// The first kDescriptive describe the rows, and hold without a fit.
constexpr std::size_t kDescriptive = 2;
const std::array<Statistic, 19> kStatistics{{
    {"status", [](E e) { return static_cast<double>(e.status); }},
    {"n", [](E e) { return e.n; }},
    {"weight", [](E e) { return e.weight; }},
    {"rank", [](E e) { return e.rank(); }},
    {"df", [](E e) { return e.df; }},
    {"x_centre", [](E e) { return e.x_centre.origin; }},
    {"y_centre", [](E e) { return e.y_centre.origin; }},
    {"sxx", [](E e) { return e.sxx; }},
    {"rss", [](E e) { return if_known(e, e.rss); }},
    {"mss", [](E e) { return if_known(e, e.mss()); }},
    {"sigma2", [](E e) { return if_known(e, e.sigma2); }},
    {"sigma", [](E e) { return if_known(e, e.sigma()); }},
    {"loglik", [](E e) { return if_known(e, e.loglik); }},
    {"r_squared",
     [](E e) { return if_known(e, e.has_slope ? e.r_squared() : 0); }},
    {"intercept", [](E e) { return if_intercept(e, e.intercept()); }},
    {"intercept_se", [](E e) { return if_intercept(e, e.intercept_se()); }},
    {"slope", [](E e) { return if_slope(e, e.slope); }},
    {"slope_se", [](E e) { return if_slope(e, e.slope_se()); }},
    {"level_se", [](E e) { return if_known(e, e.level_se()); }},
}};

std::size_t find_statistic(const char* name) {
  for (std::size_t i = 0; i < kStatistics.size(); ++i) {
    if (std::strcmp(kStatistics[i].name, name) == 0) {
      return i;
    }
  }
  Rcpp::stop("There is no statistic called %s.", name);
}

SEXP all_names() {
  static SEXP names = [] {
    std::vector<const char*> all(kStatistics.size());
    std::transform(kStatistics.begin(), kStatistics.end(), all.begin(),
                   [](const Statistic& statistic) { return statistic.name; });
    return constant_strings(all);
  }();
  return names;
}

constexpr std::size_t kFitsPerTask = 4096;

// Reading a summary costs about as much as scanning this many rows.
constexpr std::size_t kRowsPerFit = 8;

// Fills outputs[j][i] with statistic wanted[j] of fit i.
void tabulate(const Estimates& estimates, bool only_ok,
              const std::vector<std::size_t>& wanted,
              const std::vector<double*>& outputs) {
  Workers workers(threads_for(estimates.size() * kRowsPerFit),
                  Rcpp::checkUserInterrupt);
  workers.run_ranges(estimates.size(), kFitsPerTask,
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t i = begin; i < end; ++i) {
                         const Estimate e = estimates[i];
                         const bool blank = only_ok && e.status != Status::ok;
                         for (std::size_t j = 0; j < wanted.size(); ++j) {
                           outputs[j][i] = blank && wanted[j] >= kDescriptive
                                               ? NA_REAL
                                               : kStatistics[wanted[j]].of(e);
                         }
                       }
                     });
}

}  // namespace
}  // namespace slrmle

// The named statistics of each fit (all for NULL), as a list of vectors or as a
// matrix. With `only_ok`, a fit that could not be made in full is NA
// throughout.
// [[Rcpp::export(rng = false)]]
SEXP cpp_statistics(SEXP fit, SEXP names, bool only_ok, bool as_matrix) {
  if (names == R_NilValue) {
    names = slrmle::all_names();
  }
  if (TYPEOF(names) != STRSXP) {
    Rcpp::stop("Expected the names of statistics.");
  }
  const std::size_t count = slrmle::length_of(names);
  std::vector<std::size_t> wanted(count);
  bool with_loglik = false;
  for (std::size_t j = 0; j < count; ++j) {
    const char* name = CHAR(STRING_ELT(names, static_cast<R_xlen_t>(j)));
    wanted[j] = slrmle::find_statistic(name);
    with_loglik = with_loglik || std::strcmp(name, "loglik") == 0;
  }
  const slrmle::Estimates estimates(fit, with_loglik);
  const std::size_t fits = estimates.size();
  const Rcpp::Shield<SEXP> table(as_matrix
                                     ? slrmle::allocate_matrix(fits, count)
                                     : slrmle::allocate(VECSXP, count));
  std::vector<double*> outputs(count);
  for (std::size_t j = 0; j < count; ++j) {
    outputs[j] = as_matrix
                     ? REAL(table) + j * fits
                     : REAL(SET_VECTOR_ELT(table, static_cast<R_xlen_t>(j),
                                           slrmle::allocate(REALSXP, fits)));
  }
  slrmle::tabulate(estimates, only_ok, wanted, outputs);
  if (!as_matrix) {
    Rf_setAttrib(table, R_NamesSymbol, names);
  }
  return table;
}

// The statistic "status" numbers these.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_status_names() {
  std::vector<std::string> names;
  for (int i = 1; name_of(static_cast<slrmle::Status>(i)) != nullptr; ++i) {
    names.emplace_back(name_of(static_cast<slrmle::Status>(i)));
  }
  return names;
}

// One field of each summary.
// [[Rcpp::export(rng = false)]]
SEXP cpp_summary_field(SEXP summary, const std::string& name) {
  using slrmle::Summary;
  const double Summary::*member = name == "n"            ? &Summary::n
                                  : name == "log_weight" ? &Summary::log_weight
                                  : name == "x_min"      ? &Summary::x_min
                                  : name == "x_max"      ? &Summary::x_max
                                                         : nullptr;
  if (member == nullptr) {
    Rcpp::stop("A summary shows no field called %s.", name);
  }
  const slrmle::Summaries summaries(summary);
  const Rcpp::Shield<SEXP> values(slrmle::allocate(REALSXP, summaries.size()));
  double* out = REAL(values);
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    out[i] = summaries[i].*member;
  }
  return values;
}
