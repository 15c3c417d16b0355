// Bindings that fit lines under an error model, and evaluate its likelihood.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "fit-errors.h"
#include "r-windows.h"

namespace slrmle {
namespace {

// One pass of an iterative fit costs about this many scans of its rows.
constexpr std::size_t kScansPerFit = 32;
constexpr std::size_t kRowsPerTask = 2048;

struct Kind {
  const char* name;
  Model (*make)(double setting);
  ClosedForm closed_form;
};

const std::array<Kind, 8> kKinds{{{"known", new_known, known_fit},
                                  {"scatter", new_scatter, nullptr},
                                  {"proportional", new_proportional, nullptr},
                                  {"ar1", new_ar1, nullptr},
                                  {"t", new_t, nullptr},
                                  {"censored", new_censored, nullptr},
                                  {"xy", new_xy, nullptr},
                                  {"deming", new_deming, deming_fit}}};

SEXP errors_of(SEXP fit) { return field(field(fit, "design"), "errors"); }

const Kind& kind_of(SEXP fit) {
  SEXP name = field(errors_of(fit), "model");
  for (const Kind& kind : kKinds) {
    if (TYPEOF(name) == STRSXP && length_of(name) == 1 &&
        std::strcmp(CHAR(STRING_ELT(name, 0)), kind.name) == 0) {
      return kind;
    }
  }
  Rcpp::stop("The fit's error model is damaged. Fit the model again.");
}

double setting_of(SEXP fit) {
  return Recycled(field(errors_of(fit), "setting"))[0];
}

// One value stands for every row.
Side side_of(SEXP values, std::size_t rows, std::size_t fits) {
  if (Rf_isVectorAtomic(values) != FALSE && length_of(values) == 1) {
    Side side;
    const Column column = as_column(values);
    side.values = rows == 1 ? column
                            : Column{Column::Type::sequence, nullptr,
                                     column.at(0).origin, 0};
    return side;
  }
  Side side = as_side(values, rows, fits, 1);
  if (!side.is_consecutive()) {
    Rcpp::stop("Expected dense columns.");
  }
  return side;
}

// Which rows make each fit: a group of them, or else a column.
class Selections {
 public:
  Selections(SEXP columns, SEXP extras, std::size_t rows, std::size_t fits,
             SEXP fit_of_row)
      : rows_(rows) {
    const std::size_t across = fit_of_row == R_NilValue ? fits : 1;
    for (const char* name : {"x", "y", "weights", "offset"}) {
      sides_.push_back(side_of(field(columns, name), rows, across));
    }
    for (R_xlen_t k = 0; k < static_cast<R_xlen_t>(kMostExtras); ++k) {
      const bool has = TYPEOF(extras) == VECSXP && k < Rf_xlength(extras);
      sides_.push_back(
          side_of(has ? VECTOR_ELT(extras, k) : R_NilValue, rows, across));
    }
    if (fit_of_row != R_NilValue) {
      sort_rows(fit_of_row, fits);
    }
  }

  Selection operator[](std::size_t fit) const {
    const std::size_t j = ends_.empty() ? fit : 0;
    const auto column = [&](std::size_t k) {
      return sides_[k].of_fit(j, rows_);
    };
    Selection selection{{column(0), column(1), column(2), column(3), rows_},
                        {column(4), column(5), column(6)},
                        nullptr,
                        rows_};
    if (!ends_.empty()) {
      const std::size_t begin = fit == 0 ? 0 : ends_[fit - 1];
      selection.chosen = order_.data() + begin;
      selection.count = ends_[fit] - begin;
    }
    return selection;
  }

 private:
  // A counting sort, which keeps each group's rows in their order.
  void sort_rows(SEXP fit_of_row, std::size_t fits) {
    if (TYPEOF(fit_of_row) != INTSXP || length_of(fit_of_row) != rows_) {
      Rcpp::stop("Expected one group for each row.");
    }
    const auto* fit = static_cast<const int*>(values_of(fit_of_row));
    ends_.assign(fits + 1, 0);
    for (std::size_t i = 0; i < rows_; ++i) {
      if (fit[i] < 1 || static_cast<std::size_t>(fit[i]) > fits) {
        Rcpp::stop("Expected one group for each row.");
      }
      ++ends_[fit[i]];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    order_.resize(rows_);
    for (std::size_t i = 0; i < rows_; ++i) {
      order_[ends_[fit[i] - 1]++] = i;
    }
  }

  std::size_t rows_;
  std::vector<Side> sides_;
  std::vector<std::size_t> ends_;
  std::vector<std::size_t> order_;
};

// list(summary, estimates, plain, details), with a column a fit in each.
class Results {
 public:
  explicit Results(std::size_t fits)
      : list_(Rcpp::List::create(Rcpp::Named("summary") = R_NilValue,
                                 Rcpp::Named("estimates") = R_NilValue,
                                 Rcpp::Named("plain") = R_NilValue,
                                 Rcpp::Named("details") = R_NilValue)),
        summaries_(add<Summary>("summary", fits)),
        estimates_(add<StoredEstimate>("estimates", fits)),
        plain_(add<StoredEstimate>("plain", fits)),
        details_(add<Details>("details", fits)) {}

  void set(std::size_t i, const Summary& summary, const ErrorFit& fit) const {
    summaries_[i] = summary;
    estimates_[i] = stored(fit.estimate);
    plain_[i] = stored(fit.plain);
    details_[i] = fit.details;
  }

  SEXP list() const { return list_; }

 private:
  template <typename Record>
  Record* add(const char* name, std::size_t fits) {
    Fields(list_).set(name, allocate_matrix(Records<Record>::kFields, fits));
    return Records<Record>(field(list_, name)).data();
  }

  Rcpp::List list_;
  Summary* summaries_;
  StoredEstimate* estimates_;
  StoredEstimate* plain_;
  Details* details_;
};

}  // namespace

Estimator estimator_of(SEXP fit) {
  if (errors_of(fit) == R_NilValue) {
    return {};
  }
  const ClosedForm closed_form = kind_of(fit).closed_form;
  if (closed_form == nullptr) {
    Rcpp::stop("The fit is damaged. Fit the model again.");
  }
  return [closed_form, shape = shape_of(fit),
          setting = setting_of(fit)](const Summary& summary) {
    return closed_form(summary, shape, setting).estimate;
  };
}

}  // namespace slrmle

// `fit` gives the design and the errors. Without `fit_of_row`, the fits are
// those of columns.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_errors(SEXP fit, SEXP columns, SEXP extras, std::size_t rows,
                    std::size_t fits, SEXP fit_of_row) {
  const auto make = slrmle::kind_of(fit).make;
  const double setting = slrmle::setting_of(fit);
  const slrmle::Shape shape = slrmle::shape_of(fit);
  const slrmle::Selections selections(columns, extras, rows, fits, fit_of_row);
  const slrmle::Results results(fits);
  const std::size_t all = fit_of_row == R_NilValue ? rows * fits : rows;
  slrmle::Workers workers(slrmle::threads_for(all * slrmle::kScansPerFit),
                          Rcpp::checkUserInterrupt);
  const std::size_t per_task = 1 + slrmle::kRowsPerTask * fits / (all + 1);
  workers.run_ranges(fits, per_task, [&](std::size_t begin, std::size_t end) {
    slrmle::Fitter fitter(make(setting), shape, workers);
    for (std::size_t i = begin; i < end; ++i) {
      fitter.take(selections[i]);
      results.set(i, fitter.summary(), fitter.fit());
    }
  });
  return results.list();
}

// The same results, for a model that needs only summaries.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_summaries(SEXP fit, SEXP summary) {
  const slrmle::ClosedForm closed_form = slrmle::kind_of(fit).closed_form;
  if (closed_form == nullptr) {
    Rcpp::stop("This error model needs the rows.");
  }
  const double setting = slrmle::setting_of(fit);
  const slrmle::Shape shape = slrmle::shape_of(fit);
  const slrmle::Summaries summaries(summary);
  const slrmle::Results results(summaries.size());
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    results.set(i, summaries[i], closed_form(summaries[i], shape, setting));
  }
  return results.list();
}

// Each column of `points` holds the intercept, the slope and two parameters,
// NaN where they are to be maximised over. Each column of the result is an
// Evaluation.
// [[Rcpp::export(rng = false)]]
SEXP cpp_evaluate_errors(SEXP fit, SEXP columns, SEXP extras, std::size_t rows,
                         SEXP points, bool restricted) {
  const slrmle::Kind& kind = slrmle::kind_of(fit);
  const slrmle::Records<slrmle::Point> held(points);
  using Evaluations = slrmle::Records<slrmle::Evaluation>;
  const Rcpp::Shield<SEXP> result(
      slrmle::allocate_matrix(Evaluations::kFields, held.size()));
  slrmle::Evaluation* out = Evaluations(result).data();
  slrmle::Workers workers(1, Rcpp::checkUserInterrupt);
  slrmle::Fitter fitter(kind.make(slrmle::setting_of(fit)),
                        slrmle::shape_of(fit), workers);
  if (kind.closed_form != nullptr) {
    fitter.take(slrmle::only_summary(slrmle::field(fit, "summary")));
  } else {
    fitter.take(slrmle::Selections(columns, extras, rows, 1, R_NilValue)[0]);
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    workers.checkpoint();
    out[i] = fitter.evaluate(held[i], restricted);
  }
  return result;
}
