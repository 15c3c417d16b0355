// The binding that turns a database's sums into summaries.

#include "moments.h"
#include "r-bridge.h"

// `sums` has a row for each fit, and the columns that R/lazy-scan.R lists as
// `sum_names`. Returns the summaries, whether each is settled, and each one's
// next pivot.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_sums(const arma::mat& sums, const arma::vec& loss) {
  if (sums.n_cols != 15 || loss.n_elem != sums.n_rows) {
    Rcpp::stop("Expected 15 sums and one allowed loss for each fit.");
  }
  const Rcpp::Shield<SEXP> summary(
      slrmle::allocate_matrix(slrmle::kSummarySize, sums.n_rows));
  slrmle::Summary* out = slrmle::Summaries(summary).data();
  Rcpp::LogicalVector settled(static_cast<R_xlen_t>(sums.n_rows));
  arma::mat next(sums.n_rows, 3);
  for (arma::uword i = 0; i < sums.n_rows; ++i) {
    const arma::rowvec v = sums.row(i);
    const slrmle::Pivot pivot{v[0], v[1], v[2]};
    const slrmle::Moments m{v[3], v[4], v[5],  v[6],  v[7],
                            v[8], v[9], v[10], v[11], v[12]};
    const double y_size = v[13];
    const double least_weight = v[14];
    slrmle::Summary s = summarise_moments(pivot, m);
    const bool is_valid =
        m.n == 0 ||
        (std::isfinite(m.x_min) && std::isfinite(m.x_max) &&
         std::isfinite(y_size) && std::isfinite(m.weight) && least_weight > 0);
    settled[static_cast<R_xlen_t>(i)] = static_cast<int>(
        !is_valid || m.n == 0 || is_settled(pivot, m, s, loss[i]));
    const slrmle::Pivot better = pivot_on(s);
    next.row(i) = arma::rowvec{better.x, better.y, better.slope};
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
