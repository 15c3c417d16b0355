// Bindings for rolling windows.
#include "r-windows.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "scan.h"

namespace slrmle {
namespace {

[[noreturn]] void stop_damaged() {
  Rcpp::stop("The fit's windows are damaged. Fit the model again.");
}

double number_in(SEXP list, const char* name, double least) {
  SEXP value = field(list, name);
  const bool is_number = TYPEOF(value) == REALSXP || TYPEOF(value) == INTSXP;
  if (!is_number || length_of(value) != 1 || !(Rf_asReal(value) >= least)) {
    stop_damaged();
  }
  return Rf_asReal(value);
}

std::size_t count_in(SEXP list, const char* name) {
  const double count = number_in(list, name, 0);
  if (count > std::numeric_limits<int>::max()) {
    stop_damaged();
  }
  return static_cast<std::size_t>(count);
}

bool flag_in(SEXP list, const char* name) {
  SEXP flag = field(list, name);
  return TYPEOF(flag) == LGLSXP && Rf_asLogical(flag) == TRUE;
}

const void* values_in(SEXP list, const char* name, int type,
                      std::size_t count) {
  SEXP values = field(list, name);
  if (values != R_NilValue &&
      (TYPEOF(values) != type || length_of(values) != count)) {
    stop_damaged();
  }
  return values != R_NilValue && count > 0 ? values_of(values) : nullptr;
}

bool are_below(const int* rows, std::size_t count) {
  unsigned highest = 0;
  SLRMLE_OMP(simd reduction(max : highest))
  for (std::size_t i = 0; i < count; ++i) {
    highest = std::max(highest, static_cast<unsigned>(rows[i]));
  }
  return highest < count;
}

void read_groups(SEXP spec, Windows& w) {
  w.order = static_cast<const int*>(values_in(spec, "order", INTSXP, w.count));
  w.groups = length_of(field(spec, "group_ends"));
  const auto* ends =
      static_cast<const int*>(values_in(spec, "group_ends", INTSXP, w.groups));
  w.group_ends = ends;
  if ((w.order != nullptr && !are_below(w.order, w.count)) ||
      (ends != nullptr &&
       (ends[0] < 0 || !std::is_sorted(ends, ends + w.groups) ||
        static_cast<std::size_t>(ends[w.groups - 1]) != w.count))) {
    stop_damaged();
  }
}

// What orders the rows. The index is the last key.
Windows as_ordering(SEXP fit) {
  SEXP spec = field(fit, "windows");
  SEXP keys = field(fit, "keys");
  Windows w;
  w.count = count_in(spec, "count");
  read_groups(spec, w);
  if (flag_in(spec, "has_index")) {
    SEXP index = TYPEOF(keys) == VECSXP && length_of(keys) > 0
                     ? VECTOR_ELT(keys, Rf_xlength(keys) - 1)
                     : R_NilValue;
    if (index == R_NilValue || length_of(index) != w.count) {
      stop_damaged();
    }
    w.index = as_column(index);
  }
  return w;
}

// The place of each fit in `at`, from 1, among the positions of every series.
std::vector<std::size_t> places_of(const Rolling& rolling,
                                   const Rcpp::NumericVector& at) {
  const Windows& w = rolling.windows;
  std::vector<int> position_of(w.order != nullptr ? w.count : 0);
  for (std::size_t p = 0; p < position_of.size(); ++p) {
    position_of[w.row_at(p)] = static_cast<int>(p);
  }
  std::vector<std::size_t> places;
  for (const double number : at) {
    if (!(number >= 1 && number <= static_cast<double>(rolling.size()))) {
      Rcpp::stop("There is no such window.");
    }
    const auto fit = static_cast<std::size_t>(number) - 1;
    const std::size_t row = fit % w.count;
    places.push_back(w.order != nullptr
                         ? fit - row +
                               static_cast<std::size_t>(position_of[row])
                         : fit);
  }
  return places;
}

}  // namespace

Rolling::Rolling(SEXP fit)
    : windows(as_ordering(fit)),
      as_precisions(flag_in(field(fit, "windows"), "as_precisions")) {
  SEXP spec = field(fit, "windows");
  windows.width = number_in(spec, "width", windows.index.present() ? 0 : 1);
  windows.min_rows = number_in(spec, "min_obs", 0);
  windows.halflife = number_in(spec, "halflife", 0);
  windows.lagged = flag_in(spec, "lagged");
  windows.cutoff = static_cast<const double*>(
      values_in(spec, "cutoff", REALSXP, windows.count));
  const Sides sides = as_sides(field(spec, "columns"), windows.count,
                               count_in(spec, "series"), 1);
  if (!sides.are_consecutive()) {
    stop_damaged();
  }
  for (std::size_t j = 0; j < sides.fits; ++j) {
    series.push_back(sides.of_fit(j));
  }
}

void Rolling::visit(Detail detail, const TileVisitor& visitor,
                    const std::vector<std::size_t>* chosen) const {
  Workers workers(threads_for(size()), Rcpp::checkUserInterrupt);
  roll(series, windows, detail, chosen, workers, visitor);
}

}  // namespace slrmle

// list(summary, discounts) of the windows numbered `at`, with the very bits
// that they have among all the others.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pick_windows(SEXP fit, const Rcpp::NumericVector& at) {
  using slrmle::kTileWindows;
  const slrmle::Rolling rolling(fit);
  const slrmle::Windows& windows = rolling.windows;
  const std::vector<std::size_t> places = slrmle::places_of(rolling, at);
  std::vector<std::size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_before = [&](std::size_t a, std::size_t b) {
    return places[a] < places[b];
  };
  if (!std::is_sorted(order.begin(), order.end(), is_before)) {
    std::sort(order.begin(), order.end(), is_before);
  }
  std::vector<std::size_t> tiles;
  for (const std::size_t i : order) {
    const std::size_t tile = places[i] / windows.count * tiles_in(windows) +
                             places[i] % windows.count / kTileWindows;
    if (tiles.empty() || tiles.back() != tile) {
      tiles.push_back(tile);
    }
  }
  const Rcpp::Shield<SEXP> summary(
      slrmle::allocate_matrix(slrmle::kSummarySize, places.size()));
  const Rcpp::Shield<SEXP> discounts(
      windows.is_discounted()
          ? slrmle::allocate_matrix(slrmle::kDiscountsSize, places.size())
          : R_NilValue);
  slrmle::Summary* summaries = slrmle::Summaries(summary).data();
  slrmle::Discounts* discounted =
      windows.is_discounted()
          ? slrmle::Records<slrmle::Discounts>(discounts).data()
          : nullptr;
  const auto copy = [&](const slrmle::WindowTile& tile) {
    const std::size_t first = tile.series * windows.count + tile.begin;
    auto i = std::partition_point(
        order.begin(), order.end(),
        [&](std::size_t pick) { return places[pick] < first; });
    for (; i != order.end() && places[*i] < first + tile.count; ++i) {
      summaries[*i] = tile.summaries[places[*i] - first];
      if (discounted != nullptr) {
        discounted[*i] = tile.discounts[places[*i] - first];
      }
    }
  };
  rolling.visit(slrmle::Detail::likelihood, copy, &tiles);
  return Rcpp::List::create(
      Rcpp::Named("summary") = static_cast<SEXP>(summary),
      Rcpp::Named("discounts") = static_cast<SEXP>(discounts));
}

// The rows, numbered as the fits are, that each window in `at` holds.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_window_members(SEXP fit, const Rcpp::NumericVector& at) {
  const slrmle::Rolling rolling(fit);
  const slrmle::Windows& windows = rolling.windows;
  std::vector<double> rows;
  std::vector<int> owners;
  slrmle::TileBounds bounds;
  int owner = 0;
  for (const std::size_t place : slrmle::places_of(rolling, at)) {
    const std::size_t position = place % windows.count;
    find_bounds(windows, position, 1, bounds);
    for (std::size_t p = bounds.first[0]; p < bounds.end[0]; ++p) {
      rows.push_back(
          static_cast<double>(place - position + windows.row_at(p) + 1));
    }
    owners.resize(rows.size(), ++owner);
  }
  return Rcpp::List::create(Rcpp::Named("row") = rows,
                            Rcpp::Named("owner") = owners);
}

// The first position, from 1, at which the index is out of order, or 0.
// [[Rcpp::export(rng = false)]]
double cpp_first_unordered_position(SEXP fit) {
  const slrmle::Windows windows = slrmle::as_ordering(fit);
  const std::size_t position = first_unordered_position(windows);
  return position < windows.count ? static_cast<double>(position + 1) : 0;
}

// A copy of a vector that an in-place change of the original cannot reach. One
// that has no memory yet, such as 1:n, has none to change.
// [[Rcpp::export(rng = false)]]
SEXP cpp_snapshot(SEXP values) {
  const int type = TYPEOF(values);
  if (type != REALSXP && type != INTSXP) {
    return Rcpp::unwindProtect([&] { return Rf_duplicate(values); });
  }
  const auto* from = static_cast<const char*>(DATAPTR_OR_NULL(values));
  if (from == nullptr) {
    return values;
  }
  const std::size_t count = slrmle::length_of(values);
  const Rcpp::Shield<SEXP> copy(slrmle::allocate(type, count));
  char* to = type == REALSXP ? reinterpret_cast<char*>(REAL(copy))
                             : reinterpret_cast<char*>(INTEGER(copy));
  slrmle::Workers workers(slrmle::threads_for(count), Rcpp::checkUserInterrupt);
  workers.run_ranges(count * (type == REALSXP ? sizeof(double) : sizeof(int)),
                     std::size_t{1} << 21U,
                     [=](std::size_t begin, std::size_t end) {
                       std::memcpy(to + begin, from + begin, end - begin);
                     });
  Rcpp::unwindProtect([&] {
    DUPLICATE_ATTRIB(copy, values);
    return R_NilValue;
  });
  return copy;
}
