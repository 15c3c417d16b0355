// Bindings that make one fit, and that check the rows it was made from.
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "maximum-likelihood.h"
#include "r-bridge.h"
#include "scan.h"

namespace slrmle {
namespace {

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
  for (std::size_t i = 0; i < kSamples && rows.count > 0; ++i) {
    const std::size_t row = i * (rows.count - 1) / (kSamples - 1);
    for (const Column* column : {&rows.x, &rows.y}) {
      const double value = column->present() ? column->at(row).origin : 0;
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

SEXP coefficients_of(const Estimate& e, const Shape& shape, SEXP names) {
  const std::size_t count = (shape.intercept ? 1 : 0) + (shape.slope ? 1 : 0);
  const Rcpp::Shield<SEXP> coefficients(allocate(REALSXP, count));
  double* value = REAL(coefficients);
  if (shape.intercept) {
    *value++ = nan_to_na(e.intercept());
  }
  if (shape.slope) {
    *value = e.has_slope ? nan_to_na(e.slope) : NA_REAL;
  }
  if (count > 0) {
    Rf_setAttrib(coefficients, R_NamesSymbol, names);
  }
  return coefficients;
}

// Other packages' arithmetic is uncentred, and cancellation costs it a factor
// of (mean / sd)^2 of x. At this one a standard error keeps six digits, as
// tools/sweep/bound.R measures.
constexpr double kLargestLoss = 1e9;

// Whether code that was written for lm() gets this fit right. It misreads
// 64-bit integers.
bool passes_for_lm(const Estimate& e, const Shape& shape, SEXP design) {
  const double centre = e.x_centre.origin;
  const bool is_far =
      e.sxx > 0 && e.weight * centre * centre > kLargestLoss * e.sxx;
  return !is_far && !shape.whole_x && !shape.whole_y &&
         field(design, "errors") == R_NilValue;
}

// Fills in the class and the public fields of a fit that has its design.
void publish(SEXP fit, const Fields& fields, const Estimate& e,
             const Shape& shape) {
  static SEXP with_lm = constant_strings({"slrmle", "lm"});
  SEXP design = fields["design"];
  if (passes_for_lm(e, shape, design)) {
    Rf_setAttrib(fit, R_ClassSymbol, with_lm);
  }
  SEXP names = field(design, "names");
  fields.set("coefficients", coefficients_of(e, shape, names));
  fields.set("sigma2", Rf_ScalarReal(nan_to_na(e.sigma2)));
  fields.set("rank", as_count(e.rank()));
  // Other packages test on this, so an error model's own comes first.
  const double df =
      e.df > 0 && e.df < kInfinity ? e.df : std::max(e.n - e.rank(), 0.0);
  fields.set("df.residual",
             df == std::floor(df) ? as_count(df) : Rf_ScalarReal(df));
}

SEXP as_summary(const Summary& summary) {
  SEXP values = allocate(REALSXP, kSummarySize);
  std::memcpy(REAL(values), &summary, sizeof summary);
  return values;
}

}  // namespace
}  // namespace slrmle

// [[Rcpp::export(rng = false)]]
double cpp_largest_loss() { return slrmle::kLargestLoss; }

// [[Rcpp::export(rng = false)]]
SEXP cpp_summarise_rows(SEXP columns) {
  return slrmle::as_summary(slrmle::summarise(slrmle::as_rows(columns)));
}

// The one constructor of class "slrmle": `blank` with the named `fields`, and
// with the estimates that follow from them.
// [[Rcpp::export(rng = false)]]
SEXP cpp_new_fit(SEXP blank, SEXP fields) {
  const Rcpp::Shield<SEXP> fit(Rf_shallow_duplicate(blank));
  const slrmle::Fields own(fit);
  SEXP names = Rf_getAttrib(fields, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    own.set(CHAR(STRING_ELT(names, i)), VECTOR_ELT(fields, i));
  }
  const slrmle::Estimates estimates(fit);
  if (estimates.size() != 1) {
    Rcpp::stop("Expected the summary of one fit.");
  }
  slrmle::publish(fit, own, estimates[0], estimates.shape());
  return fit;
}

// The fit of two bare numeric vectors, from a `blank` that has their design.
// NULL if they are anything else, or if the fit needs a warning or an error: R
// then takes the general path.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_plain(SEXP x, SEXP y, SEXP blank, SEXP call) {
  static SEXP frame_names = slrmle::constant_strings({"y", "x"});
  static SEXP kept_names = slrmle::constant_strings({"frame"});
  if (!slrmle::is_bare_numbers(x) || !slrmle::is_bare_numbers(y) ||
      Rf_xlength(x) != Rf_xlength(y)) {
    return R_NilValue;
  }
  const slrmle::Rows rows{
      slrmle::as_column(x), slrmle::as_column(y), {}, {}, slrmle::length_of(x)};
  const slrmle::Summary summary = slrmle::summarise(rows);
  const slrmle::Shape shape{/*intercept=*/true, /*slope=*/true,
                            /*whole_x=*/false, /*whole_y=*/false};
  const slrmle::Estimate estimate =
      maximise_likelihood(summary, shape, /*with_loglik=*/false);
  if (estimate.status != slrmle::Status::ok || estimate.rss == 0) {
    return R_NilValue;
  }
  const Rcpp::Shield<SEXP> fit(Rf_shallow_duplicate(blank));
  const slrmle::Fields fields(fit);
  slrmle::publish(fit, fields, estimate, shape);
  fields.set("summary", slrmle::as_summary(summary));
  const Rcpp::Shield<SEXP> frame(slrmle::named_list({y, x}, frame_names));
  fields.set("kept", slrmle::named_list({frame}, kept_names));
  fields.set("call", call);
  fields.set("size", Rf_ScalarReal(static_cast<double>(rows.count)));
  fields.set("fingerprint", Rf_ScalarReal(slrmle::fingerprint(rows)));
  return fit;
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
