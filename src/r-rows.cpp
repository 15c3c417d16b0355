// Bindings that evaluate fitted lines at rows, in centred coordinates.
#include <string>
#include <vector>

#include "r-bridge.h"
#include "scan.h"

namespace slrmle {
namespace {

// Gives each row its line: the only one, or the one that `fit_of_row` numbers.
class RowLines {
 public:
  RowLines(SEXP summary, SEXP shape, SEXP fit_of_row, std::size_t rows) {
    const Summaries summaries(summary);
    const bool grouped = fit_of_row != R_NilValue;
    if (grouped ? TYPEOF(fit_of_row) != INTSXP || length_of(fit_of_row) != rows
                : summaries.size() != 1) {
      Rcpp::stop("Expected one fit for each row.");
    }
    fit_of_row_ = grouped ? INTEGER_RO(fit_of_row) : nullptr;
    const Shape flags = as_shape(shape);
    lines_.reserve(summaries.size() + 1);
    lines_.push_back(fit_line(empty_summary(), flags));
    for (std::size_t i = 0; i < summaries.size(); ++i) {
      const Line line = fit_line(summaries[i], flags);
      lines_.push_back(grouped && line.status != Status::ok ? lines_[0] : line);
    }
  }

  // An NA or unknown number gives the line of no rows, which is NaN everywhere.
  const Line& operator[](std::size_t row) const {
    const auto fit =
        fit_of_row_ == nullptr ? 1 : static_cast<std::size_t>(fit_of_row_[row]);
    return lines_[fit < lines_.size() ? fit : 0];
  }

 private:
  std::vector<Line> lines_;
  const int* fit_of_row_;
};

// Calls visit(row, line, dx, y less its offset) for every row.
template <typename Visit>
void visit_rows(const Rows& rows, const RowLines& lines, Visit visit) {
  Workers workers(threads_for(rows.count), Rcpp::checkUserInterrupt);
  workers.run_ranges(
      rows.count, kTaskRows, [&](std::size_t begin, std::size_t end) {
        BlockReader reader(rows);
        for (; begin < end; begin += kBlockRows) {
          const Block block =
              reader.read(begin, std::min(kBlockRows, end - begin));
          for (std::size_t i = 0; i < block.span.count; ++i) {
            const Line& line = lines[begin + i];
            visit(begin + i, line, line.centred(block.x(i)), block.y(i));
          }
        }
      });
}

template <typename Value>
SEXP map_rows(const Rows& rows, const RowLines& lines, Value value) {
  const Rcpp::Shield<SEXP> result(allocate(REALSXP, rows.count));
  double* out = REAL(result);
  visit_rows(rows, lines,
             [=](std::size_t row, const Line& line, double dx, const Split& y) {
               out[row] = nan_to_na(value(line, dx, y));
             });
  return result;
}

// With y absent the reader's y is minus the offset.
Rows without_y(Rows rows) {
  rows.y = {};
  return rows;
}

double prediction(const Line& line, double dx, const Split& minus_offset) {
  return line.mean(dx) - minus_offset.origin;
}

}  // namespace
}  // namespace slrmle

// One of "fitted", "residual", "centred" (x) or "leverage" (of a unit weight).
// [[Rcpp::export(rng = false)]]
SEXP cpp_row_values(SEXP summary, SEXP shape, SEXP columns, SEXP fit_of_row,
                    const std::string& what) {
  using slrmle::Line;
  using slrmle::Split;
  const slrmle::Rows rows = slrmle::as_rows(columns);
  const slrmle::RowLines lines(summary, shape, fit_of_row, rows.count);
  if (what == "residual") {
    return map_rows(rows, lines, [](const Line& l, double dx, const Split& y) {
      return l.residual(dx, y);
    });
  }
  if (what == "fitted") {
    return map_rows(slrmle::without_y(rows), lines,
                    [](const Line& l, double dx, const Split& y) {
                      return slrmle::prediction(l, dx, y);
                    });
  }
  if (what == "leverage") {
    return map_rows(rows, lines, [](const Line& l, double dx, const Split&) {
      return l.leverage(dx) + 0 * dx;
    });
  }
  if (what == "centred") {
    return map_rows(rows, lines,
                    [](const Line&, double dx, const Split&) { return dx; });
  }
  Rcpp::stop("There is no row value called %s.", what);
}

// The matrix of prediction, lower and upper limit. The half width is
// quantile * sqrt(variance * leverage + added), with one `added` or one a row.
// [[Rcpp::export(rng = false)]]
SEXP cpp_band(SEXP summary, SEXP shape, SEXP columns, double quantile,
              double variance, const arma::vec& added) {
  const slrmle::Rows rows = slrmle::without_y(slrmle::as_rows(columns));
  if (added.n_elem != 1 && added.n_elem != rows.count) {
    Rcpp::stop("Expected one prediction variance, or one for each row.");
  }
  const std::size_t stride = added.n_elem == 1 ? 0 : 1;
  const Rcpp::Shield<SEXP> result(slrmle::allocate_matrix(rows.count, 3));
  arma::mat band(REAL(result), rows.count, 3, /*copy_aux_mem=*/false,
                 /*strict=*/true);
  visit_rows(
      rows, slrmle::RowLines(summary, shape, R_NilValue, rows.count),
      [&](std::size_t row, const slrmle::Line& line, double dx,
          const slrmle::Split& y) {
        const double mean = slrmle::nan_to_na(slrmle::prediction(line, dx, y));
        const double half = quantile * std::sqrt(variance * line.leverage(dx) +
                                                 added[row * stride]);
        band.at(row, 0) = mean;
        band.at(row, 1) = std::isnan(mean) ? mean : mean - half;
        band.at(row, 2) = std::isnan(mean) ? mean : mean + half;
      });
  return result;
}
