// Bindings that evaluate fitted lines at rows, in centred coordinates.
#include <algorithm>
#include <string>
#include <vector>

#include "r-bridge.h"
#include "scan.h"

namespace slrmle {
namespace {

// Gives each row its fit: the only one, the one that `fit_of_row` numbers, or
// in a rolling fit the one of its own number.
class RowFits {
 public:
  RowFits(SEXP fit, SEXP fit_of_row, std::size_t rows)
      : source_(fit), is_many_(fit_of_row != R_NilValue) {
    const bool is_sound = source_.is_rolling()
                              ? source_.size() == rows
                              : (is_many_ ? TYPEOF(fit_of_row) == INTSXP &&
                                                length_of(fit_of_row) == rows
                                          : source_.size() == 1);
    if (!is_sound) {
      Rcpp::stop("Expected one fit for each row.");
    }
    if (source_.is_rolling()) {
      is_many_ = true;
      return;
    }
    fit_of_row_ =
        is_many_ ? static_cast<const int*>(values_of(fit_of_row)) : nullptr;
    estimates_.resize(source_.size() + 1, source_.unknown());
    source_.visit([&](const Batch& batch) {
      for (std::size_t i = 0; i < batch.count; ++i) {
        estimates_[batch.number(i)] = usable(batch, i);
      }
    });
  }

  // Calls visit(row, its fit's number, estimate, dx, y less its offset).
  template <typename Visit>
  void visit(const Rows& rows, const Visit& visit) const {
    if (source_.is_rolling()) {
      source_.visit([&](const Batch& batch) {
        for (std::size_t i = 0; i < batch.count; ++i) {
          const std::size_t row = batch.number(i);
          const Estimate e = usable(batch, i);
          visit(row, row, e, e.centred(rows.x.at(row)), rows.y.at(row));
        }
      });
      return;
    }
    Workers workers(threads_for(rows.count), Rcpp::checkUserInterrupt);
    workers.run_ranges(
        rows.count, kTaskRows, [&](std::size_t begin, std::size_t end) {
          BlockReader reader(rows);
          for (; begin < end; begin += kBlockRows) {
            const Block block =
                reader.read(begin, std::min(kBlockRows, end - begin));
            for (std::size_t i = 0; i < block.span.count; ++i) {
              const std::size_t fit = number(begin + i);
              const Estimate& e = estimates_[fit];
              visit(begin + i, fit, e, e.centred(block.x(i)), block.y(i));
            }
          }
        });
  }

 private:
  Estimate usable(const Batch& batch, std::size_t i) const {
    const Estimate e = source_.of(batch, i);
    return is_many_ && e.status != Status::ok ? source_.unknown() : e;
  }

  // From 0. An NA or unknown number gives the last, which is NaN everywhere.
  std::size_t number(std::size_t row) const {
    const std::size_t fit =
        fit_of_row_ == nullptr ? 0
                               : static_cast<std::size_t>(fit_of_row_[row]) - 1;
    return std::min(fit, estimates_.size() - 1);
  }

  Estimates source_;
  bool is_many_;
  std::vector<Estimate> estimates_;
  const int* fit_of_row_ = nullptr;
};

template <typename Value>
SEXP map_rows(const Rows& rows, const RowFits& fits, Value value) {
  const Rcpp::Shield<SEXP> result(allocate(REALSXP, rows.count));
  double* out = REAL(result);
  fits.visit(rows,
             [=](std::size_t row, std::size_t, const Estimate& e, double dx,
                 const Split& y) { out[row] = nan_to_na(value(e, dx, y)); });
  return result;
}

// With y absent the reader's y is minus the offset.
Rows without_y(Rows rows) {
  rows.y = {};
  return rows;
}

double prediction(const Estimate& e, double dx, const Split& minus_offset) {
  return e.mean(dx) - minus_offset.origin;
}

}  // namespace
}  // namespace slrmle

// row_values() in R/infer-rows.R says what `what` may be.
// [[Rcpp::export(rng = false)]]
SEXP cpp_row_values(SEXP fit, SEXP columns, SEXP fit_of_row,
                    const std::string& what) {
  using slrmle::Estimate;
  using slrmle::Split;
  const slrmle::Rows rows = slrmle::as_rows(columns);
  const slrmle::RowFits fits(fit, fit_of_row, rows.count);
  if (what == "residual") {
    return map_rows(rows, fits,
                    [](const Estimate& e, double dx, const Split& y) {
                      return e.residual(dx, y);
                    });
  }
  if (what == "fitted") {
    return map_rows(slrmle::without_y(rows), fits,
                    [](const Estimate& e, double dx, const Split& y) {
                      return slrmle::prediction(e, dx, y);
                    });
  }
  if (what == "leverage") {
    return map_rows(rows, fits, [](const Estimate& e, double dx, const Split&) {
      return e.leverage(dx);
    });
  }
  if (what == "intercept_lever") {
    return map_rows(rows, fits, [](const Estimate& e, double dx, const Split&) {
      return e.leverage(dx, e.zero());
    });
  }
  if (what == "slope_lever") {
    return map_rows(rows, fits, [](const Estimate& e, double dx, const Split&) {
      return e.lever(dx);
    });
  }
  if (what == "df") {
    return map_rows(rows, fits, [](const Estimate& e, double dx, const Split&) {
      return e.df_at(dx);
    });
  }
  if (what == "centred") {
    return map_rows(rows, fits, [](const Estimate&, double dx, const Split&) {
      return dx;
    });
  }
  Rcpp::stop("There is no row value called %s.", what);
}

// The matrix of prediction, lower and upper limit. The half width is
// quantile * sqrt(variance * leverage + added), with `quantile` and `variance`
// for each fit and `added` for each row, or one for all.
// [[Rcpp::export(rng = false)]]
SEXP cpp_band(SEXP fit, SEXP columns, SEXP fit_of_row, SEXP quantile,
              SEXP variance, SEXP added) {
  const slrmle::Rows rows = slrmle::without_y(slrmle::as_rows(columns));
  const slrmle::RowFits fits(fit, fit_of_row, rows.count);
  const slrmle::Recycled quantiles(quantile);
  const slrmle::Recycled variances(variance);
  const slrmle::Recycled additions(added);
  const Rcpp::Shield<SEXP> band(slrmle::allocate_matrix(rows.count, 3));
  double* const means = REAL(band);
  double* const lower = means + rows.count;
  double* const upper = lower + rows.count;
  fits.visit(
      rows, [&](std::size_t row, std::size_t own, const slrmle::Estimate& e,
                double dx, const slrmle::Split& y) {
        const double mean = slrmle::nan_to_na(slrmle::prediction(e, dx, y));
        const double half =
            quantiles[own] *
            std::sqrt(variances[own] * e.leverage(dx) + additions[row]);
        means[row] = mean;
        lower[row] = std::isnan(mean) ? mean : mean - half;
        upper[row] = std::isnan(mean) ? mean : mean + half;
      });
  return band;
}
