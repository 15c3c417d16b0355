// Bindings that make many summaries, and that merge them.
#include <numeric>
#include <vector>

#include "r-bridge.h"
#include "reduce.h"
#include "text-keys.h"

namespace slrmle {
namespace {

// From list(codes, first, last_slot, fit_of_slot, fits).
Grouping as_grouping(const Rcpp::List& grouping, std::size_t rows) {
  SEXP codes = grouping["codes"];
  SEXP fit_of_slot = grouping["fit_of_slot"];
  const bool has_codes = TYPEOF(codes) == INTSXP || TYPEOF(codes) == LGLSXP;
  const auto last_slot = Rcpp::as<std::uint32_t>(grouping["last_slot"]);
  const bool is_dense = length_of(fit_of_slot) == 0;
  if (!has_codes || length_of(codes) != rows || TYPEOF(fit_of_slot) != INTSXP ||
      (!is_dense && length_of(fit_of_slot) <= last_slot)) {
    Rcpp::stop("Expected one group for each row.");
  }
  return {static_cast<const int*>(values_of(codes)),
          Rcpp::as<int>(grouping["first"]),
          is_dense ? nullptr : static_cast<const int*>(values_of(fit_of_slot)),
          last_slot, Rcpp::as<std::size_t>(grouping["fits"])};
}

// Allocates `fits` summaries and has fill(out, workers) write them.
template <typename Fill>
SEXP new_summaries(std::size_t fits, std::size_t rows, Fill fill) {
  const Rcpp::Shield<SEXP> matrix(allocate_matrix(kSummarySize, fits));
  Workers workers(threads_for(rows), Rcpp::checkUserInterrupt);
  fill(Summaries(matrix).data(), workers);
  return matrix;
}

template <typename Number>
void number_rows(const Grouping& grouping, const int* outer, std::size_t count,
                 Number* out) {
  Workers workers(threads_for(count), Rcpp::checkUserInterrupt);
  const auto fits = static_cast<std::int64_t>(grouping.fits);
  workers.run_ranges(count, 1U << 16U, [=](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> own(end - begin);
    grouping.number_rows(begin, own.size(), 0, own.data());
    for (std::size_t row = begin; row < end; ++row) {
      const std::int64_t before =
          outer != nullptr ? (outer[row] - 1) * fits : 0;
      out[row] = static_cast<Number>(before + own[row - begin] + 1);
    }
  });
}

// The order of the strings in `rows`, by code point with NA last. Where one
// text could be there in two encodings they stay as they are, and R decides.
std::vector<std::size_t> order_strings(const SEXP* strings,
                                       const std::vector<std::size_t>& rows,
                                       bool& is_sorted, Workers& workers) {
  constexpr std::size_t kAhead = 16;
  const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
  std::vector<Text> texts(rows.size());
  is_sorted = true;
  for (std::size_t i = 0; is_sorted && i < rows.size(); ++i) {
    __builtin_prefetch(strings + rows[std::min(i + kAhead, rows.size() - 1)]);
    SEXP string = strings[rows[i]];
    const Text text{CHAR(string), length_of(string)};
    is_sorted = std::all_of(text.bytes, text.bytes + text.size, is_ascii) ||
                (Rf_getCharCE(string) == CE_UTF8 && text.bytes[0] != '\xff');
    // No text in UTF-8 holds this byte.
    texts[i] = string == NA_STRING ? Text{"\xff", 1} : text;
  }
  if (is_sorted) {
    return order_texts(texts, workers);
  }
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace
}  // namespace slrmle

// The grouping of integers that are their own codes, with `keys` the codes that
// occur, in order and with NA last. NULL if they are too sparse for a table.
// [[Rcpp::export(rng = false)]]
SEXP cpp_direct_grouping(SEXP codes) {
  if (TYPEOF(codes) != INTSXP && TYPEOF(codes) != LGLSXP) {
    return R_NilValue;
  }
  const std::size_t count = slrmle::length_of(codes);
  const auto* values = static_cast<const int*>(slrmle::values_of(codes));
  slrmle::Workers workers(slrmle::threads_for(count), Rcpp::checkUserInterrupt);
  const slrmle::CodeRange range = slrmle::code_range(values, count, workers);
  const double span = static_cast<double>(range.max) - range.min;
  if (span > std::min(static_cast<double>(count) + 1024, 1e9)) {
    return R_NilValue;
  }
  std::vector<int> present = present_codes(values, count, range, workers);
  const bool is_dense =
      present.empty() || span < static_cast<double>(present.size());
  const std::size_t slots =
      present.empty() ? 0 : static_cast<std::size_t>(span) + 1;
  Rcpp::IntegerVector fit_of_slot(is_dense ? 0 : slots + 1);
  if (!is_dense) {
    int fit = 0;
    for (const int code : present) {
      fit_of_slot[code - range.min] = ++fit;
    }
    fit_of_slot[static_cast<R_xlen_t>(slots)] = fit + 1;
  }
  if (range.has_missing) {
    present.push_back(NA_INTEGER);
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("keys") = present, Named("codes") = codes,
                            Named("first") = range.min,
                            Named("last_slot") = slots,
                            Named("fit_of_slot") = fit_of_slot,
                            Named("fits") = static_cast<int>(present.size()));
}

// list(codes, rows, is_sorted) for an integer, double or character vector, with
// one row for each code. Strings are compared by address, so unless they are
// sorted, one text in two encodings may have two codes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_number_by_bits(SEXP key) {
  const int type = TYPEOF(key);
  if (type != INTSXP && type != REALSXP && type != STRSXP) {
    Rcpp::stop("Expected an integer, double or character key.");
  }
  const std::size_t count = slrmle::length_of(key);
  const void* values = slrmle::values_of(key);
  const Rcpp::Shield<SEXP> codes(slrmle::allocate(INTSXP, count));
  slrmle::Workers workers(slrmle::threads_for(count), Rcpp::checkUserInterrupt);
  bool is_sorted = false;
  const auto arrange = [&](const std::vector<std::size_t>& rows) {
    return slrmle::order_strings(static_cast<const SEXP*>(values), rows,
                                 is_sorted, workers);
  };
  const std::size_t width = type == INTSXP    ? sizeof(int)
                            : type == REALSXP ? sizeof(double)
                                              : sizeof(void*);
  const std::vector<std::size_t> found =
      type == STRSXP && !slrmle::has_few_addresses(values, count)
          ? number_addresses(values, count, arrange, INTEGER(codes), workers)
          : number_by_bits(values, width, count, INTEGER(codes), workers);
  Rcpp::NumericVector rows(found.begin(), found.end());
  for (double& row : rows) {
    row += 1;
  }
  return Rcpp::List::create(Rcpp::Named("codes") = static_cast<SEXP>(codes),
                            Rcpp::Named("rows") = rows,
                            Rcpp::Named("is_sorted") = is_sorted);
}

// Each row's fit. With `outer`, the fits of an earlier key, each pair of fits
// gets a number, in sorted order. It is a double if `wide`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_of_row(const Rcpp::List& grouping, SEXP outer, bool wide) {
  const std::size_t count = slrmle::length_of(grouping["codes"]);
  if (outer != R_NilValue &&
      (TYPEOF(outer) != INTSXP || slrmle::length_of(outer) != count)) {
    Rcpp::stop("The keys differ in length.");
  }
  const int* before = outer != R_NilValue ? INTEGER_RO(outer) : nullptr;
  const slrmle::Grouping groups = slrmle::as_grouping(grouping, count);
  const Rcpp::Shield<SEXP> fits(
      slrmle::allocate(wide ? REALSXP : INTSXP, count));
  if (wide) {
    slrmle::number_rows(groups, before, count, REAL(fits));
  } else {
    slrmle::number_rows(groups, before, count, INTEGER(fits));
  }
  return fits;
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_summarise_groups(SEXP columns, const Rcpp::List& grouping) {
  const slrmle::Rows rows = slrmle::as_rows(columns);
  const slrmle::Grouping groups = slrmle::as_grouping(grouping, rows.count);
  return slrmle::new_summaries(
      groups.fits, rows.count,
      [&](slrmle::Summary* out, slrmle::Workers& workers) {
        summarise_groups(rows, groups, out, workers);
      });
}

// list(order, group_ends): the rows, from 0, group by group, and how many there
// are up to the end of each. The order is NULL if the rows are in it already.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_order_by_group(const Rcpp::List& grouping) {
  const std::size_t count = slrmle::length_of(grouping["codes"]);
  const slrmle::Grouping groups = slrmle::as_grouping(grouping, count);
  const Rcpp::Shield<SEXP> order(slrmle::allocate(INTSXP, count));
  slrmle::Workers workers(slrmle::threads_for(count), Rcpp::checkUserInterrupt);
  const slrmle::GroupOrder found =
      order_by_group(groups, count, INTEGER(order), workers);
  return Rcpp::List::create(
      Rcpp::Named("order") =
          found.is_in_order ? R_NilValue : static_cast<SEXP>(order),
      Rcpp::Named("group_ends") = found.ends);
}

// Merges the summaries that share a number, from 1 to `fits`, in `fit_of`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_merge_summaries(SEXP summary, const Rcpp::IntegerVector& fit_of,
                         std::size_t fits) {
  const slrmle::Summaries pieces(summary);
  if (slrmle::length_of(fit_of) != pieces.size()) {
    Rcpp::stop("Expected one fit for each summary.");
  }
  // A counting sort puts each fit's pieces side by side, to merge pairwise.
  std::vector<std::size_t> ends(fits + 1);
  for (const int fit : fit_of) {
    ++ends.at(static_cast<std::size_t>(fit - 1) + 1);
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<slrmle::Summary> sorted(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    sorted[ends.at(fit_of[static_cast<R_xlen_t>(i)] - 1)++] = pieces[i];
  }
  return slrmle::new_summaries(
      fits, 0, [&](slrmle::Summary* out, slrmle::Workers&) {
        for (std::size_t fit = 0; fit < fits; ++fit) {
          const std::size_t begin = fit == 0 ? 0 : ends[fit - 1];
          out[fit] = merge_all(sorted.data() + begin, ends[fit] - begin);
        }
      });
}
