#include "sparse.h"

#include <algorithm>

#include "gather.h"
#include "scan.h"

namespace slrmle {
namespace {

// The rows that are left must keep this share of the weight, and of the
// squares.
constexpr double kLeastShare = 1.0 / 8;

struct Rest {
  Split mean;
  double squares;
  bool is_accurate;
};

// Undoes a merge, for one variable. `share` is the part's weight over the
// rest's.
Rest take_out(const Split& mean, double squares, double weight,
              const Split& part_mean, double part_squares, double share) {
  const double gap = difference(mean, part_mean);
  const double left = squares - part_squares - weight * share * gap * gap;
  return {moved(mean, share * gap), left, left >= kLeastShare * squares};
}

bool is_usable(const Row& row) { return summarise_row(row, 0.0).n > 0; }

Row row_of(const Rows& rows, std::size_t i) {
  return {rows.x.at(i), rows.y.at(i),
          rows.weight.present() ? rows.weight.at(i).origin : 1};
}

}  // namespace

bool SparseFitter::suits(const Sides& sides) {
  const auto is_shared = [](const Side& side) {
    return side.layout == Side::Layout::shared;
  };
  return is_shared(sides.weight) &&
         ((sides.x.is_sparse() && is_shared(sides.y)) ||
          (sides.y.is_sparse() && is_shared(sides.x)));
}

SparseFitter::SparseFitter(const Sides& sides, Workers& workers)
    : in_x_(sides.x.is_sparse()),
      zeros_{
          sides.x.values, sides.y.values, sides.weight.values, {}, sides.count},
      all_(summarise_rows(zeros_, workers)) {
  for (std::size_t i = 0; !in_x_ && i < zeros_.count; ++i) {
    const Row row = row_of(zeros_, i);
    at_min_ += row.x.origin == all_.x_min && is_usable(row) ? 1 : 0;
    at_max_ += row.x.origin == all_.x_max && is_usable(row) ? 1 : 0;
  }
}

Summary SparseFitter::summarise_stored(const Entries& entries,
                                       std::size_t begin, std::size_t end,
                                       bool as_zeros) const {
  const std::size_t count = end - begin;
  if (count > kBlockRows) {
    const std::size_t middle =
        begin + divide_up(count, kBlockRows) / 2 * kBlockRows;
    return merge(summarise_stored(entries, begin, middle, as_zeros),
                 summarise_stored(entries, middle, end, as_zeros));
  }
  const Column own =
      as_zeros ? Column{} : Column{Column::Type::real, entries.values + begin};
  return summarise_picked(entries.places + begin, count, own);
}

// Not inlined, to keep its buffers out of the recursion's frames.
__attribute__((noinline)) Summary SparseFitter::summarise_picked(
    const int* places, std::size_t count, const Column& own) const {
  std::array<Buffer, 2> buffers;
  const Column other =
      gather(in_x_ ? zeros_.y : zeros_.x, places, count, buffers[0]);
  const Rows rows{in_x_ ? own : other,
                  in_x_ ? other : own,
                  gather(zeros_.weight, places, count, buffers[1]),
                  {},
                  count};
  return summarise_range(rows, 0, count);
}

// Whether x still has both its extremes without the rows where y is missing.
bool SparseFitter::keeps_range(const Entries& entries) const {
  std::size_t at_min = 0;
  std::size_t at_max = 0;
  for (std::size_t k = 0; k < entries.count; ++k) {
    if (std::isnan(entries.values[k])) {
      const double x =
          zeros_.x.at(static_cast<std::size_t>(entries.places[k])).origin;
      at_min += x == all_.x_min ? 1 : 0;
      at_max += x == all_.x_max ? 1 : 0;
    }
  }
  return at_min < at_min_ && at_max < at_max_;
}

bool SparseFitter::summarise(const Entries& entries, Summary& out) const {
  if (entries.count == 0) {
    out = all_;
    return true;
  }
  const Summary stored = summarise_stored(entries, 0, entries.count, false);
  const bool drops_rows = stored.n != static_cast<double>(entries.count);
  const Summary part =
      drops_rows ? summarise_stored(entries, 0, entries.count, true) : stored;
  Summary rest = all_;
  rest.n -= part.n;
  rest.weight -= part.weight;
  rest.log_weight -= part.log_weight;
  if (!(rest.weight > kLeastShare * all_.weight) ||
      std::isnan(rest.log_weight) ||
      (!in_x_ && part.n != stored.n && !keeps_range(entries))) {
    return false;
  }
  const double share = part.weight / rest.weight;
  const Rest shared = in_x_ ? take_out(all_.y_mean, all_.rss, all_.weight,
                                       part.y_mean, total_squares(part), share)
                            : take_out(all_.x_mean, all_.sxx, all_.weight,
                                       part.x_mean, part.sxx, share);
  (in_x_ ? rest.y_mean : rest.x_mean) = shared.mean;
  (in_x_ ? rest.rss : rest.sxx) = shared.squares;
  out = merge(rest, stored);
  return shared.is_accurate;
}

}  // namespace slrmle
