// Bindings that make one fit, and that check the rows it was made from.
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "r-bridge.h"
#include "scan.h"

namespace slrmle {
namespace {

// The layout of a saved fit. Raise it with a migration in R/fit-object.R.
constexpr int kFormat = 1;

Summary summarise(const Rows& rows) {
  Workers workers(threads_for(rows.count), Rcpp::checkUserInterrupt);
  return summarise_rows(rows, workers);
}

// A hash of a few rows at fixed places. It notices a reordering, which the
// summary cannot.
double fingerprint(const Rows& rows) {
  constexpr std::size_t kSamples = 16;
  constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15ULL;
  std::uint64_t hash = 0;
  Buffer buffer;
  for (std::size_t i = 0; i < kSamples && rows.count > 0; ++i) {
    const std::size_t row = i * (rows.count - 1) / (kSamples - 1);
    for (const Column* column : {&rows.x, &rows.y}) {
      const double value = *read_column(*column, row, 1, buffer);
      std::uint64_t bits = 0;
      if (!std::isnan(value)) {
        std::memcpy(&bits, &value, sizeof bits);
      }
      hash = (hash ^ bits ^ (bits >> 32U)) * kMultiplier;
    }
  }
  return static_cast<double>(hash >> 12U);
}

// Tolerant, because a saved fit may come from a processor that rounds
// differently.
bool agree(const Summary& a, const Summary& b) {
  const auto close = [](double difference, double size) {
    return !(std::abs(difference) > 1e-9 * size);
  };
  const double x_spread = std::sqrt(a.sxx / a.weight);
  const double y_spread = std::sqrt(total_squares(a) / a.weight) +
                          kEpsilon * std::abs(a.y_mean.origin);
  return a.n == b.n && close(a.weight - b.weight, a.weight) &&
         close(difference(a.x_mean, b.x_mean), x_spread) &&
         close(difference(a.y_mean, b.y_mean), y_spread) &&
         close(a.sxx - b.sxx, a.sxx) &&
         close((a.slope - b.slope) * x_spread, y_spread) &&
         close(total_squares(a) - total_squares(b),
               a.weight * y_spread * y_spread);
}

// Shared by every fit: building names anew costs as much as a small fit.
SEXP constant_strings(std::initializer_list<const char*> strings) {
  const Rcpp::CharacterVector vector(strings);
  R_PreserveObject(vector);
  MARK_NOT_MUTABLE(vector);
  return vector;
}

SEXP named_list(std::initializer_list<SEXP> values, SEXP names) {
  const Rcpp::Shield<SEXP> list(allocate(VECSXP, values.size()));
  R_xlen_t i = 0;
  for (SEXP value : values) {
    SET_VECTOR_ELT(list, i++, value);
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  return list;
}

bool is_bare_numbers(SEXP values) {
  return (TYPEOF(values) == REALSXP || TYPEOF(values) == INTSXP) &&
         Rf_isObject(values) == FALSE &&
         Rf_getAttrib(values, R_DimSymbol) == R_NilValue &&
         Rf_getAttrib(values, R_NamesSymbol) == R_NilValue;
}

SEXP as_count(double count) {
  return count <= std::numeric_limits<int>::max()
             ? Rf_ScalarInteger(static_cast<int>(count))
             : Rf_ScalarReal(count);
}

SEXP coefficients_of(const Line& line, const Shape& shape, SEXP names) {
  const std::size_t count = (shape.intercept ? 1 : 0) + (shape.slope ? 1 : 0);
  const Rcpp::Shield<SEXP> coefficients(allocate(REALSXP, count));
  double* value = REAL(coefficients);
  if (shape.intercept) {
    *value++ = nan_to_na(line.intercept());
  }
  if (shape.slope) {
    *value = line.has_slope ? nan_to_na(line.slope) : NA_REAL;
  }
  if (count > 0) {
    Rf_setAttrib(coefficients, R_NamesSymbol, names);
  }
  return coefficients;
}

// The one constructor of class "slrmle". `design` begins with the shape and the
// coefficients' names.
SEXP new_fit(const Summary& summary, double size, double print, SEXP design,
             SEXP call, SEXP rows) {
  static SEXP names = constant_strings(
      {"coefficients", "sigma2", "rank", "df.residual", "call", "summary",
       "size", "design", "rows", "fingerprint", "format"});
  static SEXP class_name = constant_strings({"slrmle"});
  const Shape shape = as_shape(VECTOR_ELT(design, 0));
  const Line line = fit_line(summary, shape);
  const Rcpp::Shield<SEXP> fit(allocate(VECSXP, length_of(names)));
  R_xlen_t field = 0;
  const auto append = [&](SEXP value) {
    return SET_VECTOR_ELT(fit, field++, value);
  };
  append(coefficients_of(line, shape, VECTOR_ELT(design, 1)));
  append(Rf_ScalarReal(nan_to_na(line.sigma2())));
  append(as_count(line.rank()));
  append(as_count(line.df()));
  append(call);
  std::memcpy(REAL(append(allocate(REALSXP, kSummarySize))), &summary,
              sizeof summary);
  append(Rf_ScalarReal(size));
  append(design);
  append(rows);
  append(Rf_ScalarReal(print));
  append(Rf_ScalarInteger(kFormat));
  Rf_setAttrib(fit, R_NamesSymbol, names);
  Rf_setAttrib(fit, R_ClassSymbol, class_name);
  return fit;
}

}  // namespace
}  // namespace slrmle

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_columns(SEXP columns, SEXP design, SEXP call, SEXP rows) {
  const slrmle::Rows view = slrmle::as_rows(columns);
  return slrmle::new_fit(
      slrmle::summarise(view), static_cast<double>(view.count),
      rows == R_NilValue ? NA_REAL : slrmle::fingerprint(view), design, call,
      rows);
}

// The fit of two bare numeric vectors. NULL if they are anything else, or if
// the fit needs a warning or an error: R then takes the general path.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_plain(SEXP x, SEXP y, SEXP design, SEXP call) {
  static SEXP frame_names = slrmle::constant_strings({"y", "x"});
  static SEXP rows_names = slrmle::constant_strings({"frame"});
  if (!slrmle::is_bare_numbers(x) || !slrmle::is_bare_numbers(y) ||
      Rf_xlength(x) != Rf_xlength(y)) {
    return R_NilValue;
  }
  const slrmle::Rows view{
      slrmle::as_column(x), slrmle::as_column(y), {}, {}, slrmle::length_of(x)};
  const slrmle::Summary summary = slrmle::summarise(view);
  const slrmle::Line line = fit_line(summary, {true, true, false, false});
  if (line.status != slrmle::Status::ok || line.rss == 0) {
    return R_NilValue;
  }
  const Rcpp::Shield<SEXP> frame(slrmle::named_list({y, x}, frame_names));
  const Rcpp::Shield<SEXP> rows(slrmle::named_list({frame}, rows_names));
  return slrmle::new_fit(summary, static_cast<double>(view.count),
                         slrmle::fingerprint(view), design, call, rows);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_summary(SEXP summary, double size, SEXP design, SEXP call) {
  return slrmle::new_fit(slrmle::only_summary(summary), size, NA_REAL, design,
                         call, R_NilValue);
}

// [[Rcpp::export(rng = false)]]
bool cpp_rows_unchanged(SEXP columns, SEXP summary, double fingerprint) {
  const slrmle::Rows rows = slrmle::as_rows(columns);
  return slrmle::fingerprint(rows) == fingerprint &&
         slrmle::agree(slrmle::only_summary(summary), slrmle::summarise(rows));
}

// [[Rcpp::export(rng = false)]]
double cpp_fingerprint(SEXP columns) {
  return slrmle::fingerprint(slrmle::as_rows(columns));
}

// [[Rcpp::export(rng = false)]]
bool cpp_summaries_agree(SEXP first, SEXP second) {
  const slrmle::Summaries a(first);
  const slrmle::Summaries b(second);
  bool agree = a.size() == b.size();
  for (std::size_t i = 0; agree && i < a.size(); ++i) {
    agree = slrmle::agree(a[i], b[i]);
  }
  return agree;
}

// The number of the first row that can be neither used nor dropped, or 0.
// [[Rcpp::export(rng = false)]]
double cpp_first_invalid_row(SEXP columns) {
  const slrmle::Rows rows = slrmle::as_rows(columns);
  slrmle::BlockReader reader(rows);
  for (std::size_t begin = 0; begin < rows.count; begin += slrmle::kBlockRows) {
    const slrmle::Block block =
        reader.read(begin, std::min(slrmle::kBlockRows, rows.count - begin));
    for (std::size_t i = 0; i < block.span.count; ++i) {
      if (std::isnan(summarise_row(block.row(i)).log_weight)) {
        return static_cast<double>(begin + i + 1);
      }
    }
  }
  return 0;
}
