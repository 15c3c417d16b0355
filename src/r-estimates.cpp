// Bindings that read the summaries and estimates of one fit or a million.
#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "maximum-likelihood.h"
#include "plain-line.h"
#include "r-bridge.h"
#include "r-windows.h"

namespace slrmle {
namespace {

constexpr std::size_t kFitsPerTask = 4096;

// Reading a summary costs about as much as scanning this many rows.
constexpr std::size_t kRowsPerFit = 8;

// Null if the fit has no such field.
template <typename Record>
const Record* one_each(SEXP fit, const char* name, std::size_t fits) {
  SEXP matrix = field(fit, name);
  if (matrix == R_NilValue) {
    return nullptr;
  }
  const Records<Record> records(matrix);
  if (records.size() != fits) {
    Rcpp::stop("The fit is damaged. Fit the model again.");
  }
  return records.data();
}

}  // namespace

Estimates::Estimates(SEXP fit, bool with_loglik)
    : shape_(shape_of(fit)), with_loglik_(with_loglik) {
  if (field(fit, "windows") != R_NilValue) {
    rolling_ = std::make_shared<const Rolling>(fit);
    size_ = rolling_->size();
  } else {
    const Summaries summaries(field(fit, "summary"));
    size_ = summaries.size();
    summaries_ = summaries.data();
    discounts_ = one_each<Discounts>(fit, "discounts", size_);
    stored_ =
        one_each<StoredEstimate>(field(fit, "solution"), "estimates", size_);
  }
  if (field(fit, "solution") == R_NilValue) {
    estimator_ = estimator_of(fit);
  }
  are_plain_ =
      shape_.intercept && shape_.slope && stored_ == nullptr && !estimator_;
}

Estimate Estimates::of(const Batch& batch, std::size_t i) const {
  if (stored_ != nullptr) {
    return restored(stored_[batch.number(i)]);
  }
  if (estimator_) {
    return estimator_(batch.summaries[i]);
  }
  Estimate e = maximise_likelihood(batch.summaries[i], shape_, with_loglik_);
  if (batch.discounts != nullptr) {
    allow_for_discounts(batch.discounts[i], e);
  }
  return e;
}

Batch Estimates::batch_of(std::size_t begin, std::size_t end) const {
  return {begin, end - begin, nullptr, summaries_ + begin,
          discounts_ != nullptr ? discounts_ + begin : nullptr};
}

Estimate Estimates::operator[](std::size_t i) const {
  if (is_rolling()) {
    throw std::logic_error("Rolling fits cannot be indexed.");
  }
  return of(batch_of(i, i + 1), 0);
}

void Estimates::visit(const std::function<void(const Batch&)>& take,
                      bool with_errors) const {
  if (!is_rolling()) {
    Workers workers(threads_for(size_ * kRowsPerFit), Rcpp::checkUserInterrupt);
    workers.run_ranges(size_, kFitsPerTask,
                       [&](std::size_t begin, std::size_t end) {
                         take(batch_of(begin, end));
                       });
    return;
  }
  const Windows& windows = rolling_->windows;
  const Detail detail = with_loglik_ ? Detail::likelihood
                        : with_errors && !rolling_->as_precisions
                            ? Detail::errors
                            : Detail::line;
  rolling_->visit(detail, [&](const WindowTile& tile) {
    const bool is_ordered = windows.order != nullptr;
    take({tile.series * windows.count + (is_ordered ? 0 : tile.begin),
          tile.count, is_ordered ? windows.order + tile.begin : nullptr,
          tile.summaries, tile.discounts});
  });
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
const std::array<Statistic, 21> kStatistics{{
    {"status", [](E e) { return static_cast<double>(e.status); }},
    {"n", [](E e) { return e.n; }},
    {"weight", [](E e) { return e.weight; }},
    {"rank", [](E e) { return e.rank(); }},
    {"df", [](E e) { return e.df; }},
    {"level_df", [](E e) { return e.level_df; }},
    {"intercept_df", [](E e) { return e.df_at(e.zero()); }},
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

// Fills outputs[j][fit] with statistic wanted[j] of each fit.
void tabulate(const Estimates& estimates, bool only_ok,
              const std::vector<std::size_t>& wanted,
              const std::vector<double*>& outputs) {
  const auto fill = [&](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      const Estimate e = estimates.of(batch, i);
      const bool blank = only_ok && e.status != Status::ok;
      const std::size_t fit = batch.number(i);
      for (std::size_t j = 0; j < wanted.size(); ++j) {
        outputs[j][fit] = blank && wanted[j] >= kDescriptive
                              ? NA_REAL
                              : kStatistics[wanted[j]].of(e);
      }
    }
  };
  estimates.visit(fill, std::any_of(wanted.begin(), wanted.end(),
                                    [](auto j) { return j >= kDescriptive; }));
}

void fill_coefficients(const Estimates& estimates, const Batch batch,
                       double* intercepts, double* slopes) {
  const bool are_plain = estimates.are_plain();
  for (std::size_t i = 0; i < batch.count; ++i) {
    const Summary& summary = batch.summaries[i];
    const std::size_t fit = batch.number(i);
    if (are_plain && is_plain_line(summary)) {
      intercepts[fit] = plain_intercept(summary);
      slopes[fit] = summary.slope;
    } else if (are_plain && summary.weight == 0) {
      intercepts[fit] = slopes[fit] = NA_REAL;
    } else {
      const Estimate e = estimates.of(batch, i);
      const bool is_ok = e.status == Status::ok;
      intercepts[fit] = is_ok ? if_intercept(e, e.intercept()) : NA_REAL;
      slopes[fit] = is_ok ? if_slope(e, e.slope) : NA_REAL;
    }
  }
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

// The matrix of each fit's intercept and slope, NA unless it was made in full.
// [[Rcpp::export(rng = false)]]
SEXP cpp_coefficients(SEXP fit) {
  const slrmle::Estimates estimates(fit);
  const Rcpp::Shield<SEXP> matrix(slrmle::allocate_matrix(estimates.size(), 2));
  double* const intercepts = REAL(matrix);
  estimates.visit(
      [&](const slrmle::Batch& batch) {
        slrmle::fill_coefficients(estimates, batch, intercepts,
                                  intercepts + estimates.size());
      },
      /*with_errors=*/false);
  return matrix;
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
                                  : name == "weight"     ? &Summary::weight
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
