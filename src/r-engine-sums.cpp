// The binding that turns a database's sums into summaries.

#include "moments.h"
#include "r-bridge.h"

// `sums` is a list of the engine's sums by name, each with a value for every
// fit. Returns the summaries, whether each is settled, and each one's next
// pivot.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_sums(SEXP sums, const Rcpp::NumericVector& loss) {
  const R_xlen_t fits = loss.size();
  const Rcpp::Shield<SEXP> summary(
      slrmle::allocate_matrix(slrmle::kSummarySize, slrmle::length_of(loss)));
  slrmle::Summary* out = slrmle::Summaries(summary).data();
  Rcpp::LogicalVector settled(fits);
  Rcpp::NumericMatrix next(static_cast<int>(fits), 3);
  for (int i = 0; i < fits; ++i) {
    const auto v = [&](const char* name) {
      return slrmle::Recycled(slrmle::field(sums, name))[i];
    };
    const slrmle::Pivot pivot{v("pivot_x"), v("pivot_y"), v("pivot_slope")};
    const slrmle::Moments m{
        v("n"),  v("weight"), v("log_weight"), v("x_min"), v("x_max"),
        v("dx"), v("r"),      v("dx_dx"),      v("dx_r"),  v("r_r")};
    const double y_size = v("y_size");
    slrmle::Summary s = summarise_moments(pivot, m);
    const bool is_valid =
        m.n == 0 || (std::isfinite(m.x_min) && std::isfinite(m.x_max) &&
                     std::isfinite(y_size) && std::isfinite(m.weight) &&
                     v("least_weight") > 0);
    settled[i] = static_cast<int>(!is_valid || m.n == 0 ||
                                  is_settled(pivot, m, s, loss[i]));
    const slrmle::Pivot better = pivot_on(s);
    next(i, 0) = better.x;
    next(i, 1) = better.y;
    next(i, 2) = better.slope;
    s.rss += m.n > 0 && y_size > 0 ? slrmle::kTrace : 0;
    out[i] = is_valid
                 ? s
                 : slrmle::summarise_row({{slrmle::kInfinity, 0}, {0, 0}, 1});
    out[i].n = m.n;
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("summary") = static_cast<SEXP>(summary),
                            Named("settled") = settled, Named("pivot") = next);
}
