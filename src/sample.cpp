#include "sample.h"

#include <cmath>
#include <numeric>

#include "scan.h"

namespace slrmle {
namespace {

Split response_at(const Rows& rows, std::size_t i) {
  const Split y = rows.y.at(i);
  if (!rows.offset.present()) {
    return y;
  }
  const Split offset = rows.offset.at(i);
  const Split rest = exact_sum(y.origin, -offset.origin);
  if (std::isfinite(rest.origin)) {
    return {rest.origin, rest.remainder + (y.remainder - offset.remainder)};
  }
  // Inf - Inf must stay an infinite value, not become a missing one.
  return std::isunordered(y.origin, offset.origin) ? Split{kNaN, 0}
                                                   : Split{kInfinity, 0};
}

std::size_t row_of(const Selection& selection, std::size_t i) {
  return selection.chosen != nullptr ? selection.chosen[i] : i;
}

// One column of a selection, less its origin.
struct Source {
  void read(const Selection& selection, std::size_t begin, std::size_t count,
            Buffer& out) const {
    if (is_split) {
      for (std::size_t i = 0; i < count; ++i) {
        out[i] = difference(value_at(row_of(selection, begin + i)), origin);
      }
    } else if (selection.chosen != nullptr && column.present() && !by_place) {
      for (std::size_t i = 0; i < count; ++i) {
        out[i] = column.at(selection.chosen[begin + i]).origin;
      }
    } else {
      const double* values = read_column(column, begin, count, out);
      if (values != out.data()) {
        std::copy_n(values, count, out.data());
      }
    }
  }

  Split value_at(std::size_t row) const {
    return response != nullptr ? response_at(*response, row) : column.at(row);
  }

  // Subtracting the value nearest 0 rounds no other by more than its own
  // precision, whatever the outliers.
  void split(const Selection& selection) {
    Split nearest{kInfinity, 0};
    for (std::size_t i = 0; i < selection.count; ++i) {
      const Split value = value_at(row_of(selection, i));
      if (std::abs(value.origin) < std::abs(nearest.origin)) {
        nearest = value;
      }
    }
    is_split = true;
    origin = std::isfinite(nearest.origin) ? nearest : Split{0, 0};
  }

  Column column;
  Sample::Values* target;
  const Rows* response = nullptr;  // Set for y, which is less its offset.
  double dropped = kNaN;           // A value that drops its row, as NaN does.
  bool by_place = false;           // Read by place in the selection.
  bool is_split = false;
  Split origin{};
};

constexpr std::size_t kMostSources = 3 + kMostExtras;

void append_complete(const Selection& selection, const Source* sources,
                     std::size_t used, std::size_t begin, std::size_t count) {
  std::array<Buffer, kMostSources> block;
  std::array<bool, kBlockRows> keep;
  std::fill_n(keep.begin(), count, true);
  for (std::size_t k = 0; k < used; ++k) {
    sources[k].read(selection, begin, count, block[k]);
    for (std::size_t i = 0; i < count; ++i) {
      keep[i] &= !std::isnan(block[k][i]) && block[k][i] != sources[k].dropped;
    }
  }
  const auto kept = static_cast<std::size_t>(
      std::count(keep.data(), keep.data() + count, true));
  for (std::size_t k = 0; k < used; ++k) {
    for (std::size_t i = 0, to = 0; kept < count && i < count; ++i) {
      block[k][to] = block[k][i];
      to += keep[i] ? 1 : 0;
    }
    Sample::Values& target = *sources[k].target;
    target.insert(target.end(), block[k].data(), block[k].data() + kept);
  }
}

}  // namespace

void Sample::gather(const Selection& selection, bool is_series) {
  const Rows& rows = selection.rows;
  std::array<Source, kMostSources> sources{
      {{rows.x, &x},
       {rows.y, &y, &rows},
       {selection.extras[0], &extras[0]},
       {selection.extras[1], &extras[1]},
       {selection.extras[2], &extras[2]},
       {rows.weight, &weight, nullptr, 0}}};
  Source& time = sources[2];
  if (is_series && !time.column.present()) {
    time.column = {Column::Type::sequence, nullptr, 1, 1};
    time.by_place = true;
  } else if (is_series && time.column.type == Column::Type::integer64) {
    time.split(selection);
  }
  if (rows.may_have_remainders()) {
    sources[0].split(selection);
    sources[1].split(selection);
  }
  x_origin = sources[0].origin;
  y_origin = sources[1].origin;
  time_origin = time.origin.origin;

  std::size_t used = 0;
  for (const Source& source : sources) {
    source.target->clear();
    if (used < 2 || source.column.present()) {
      source.target->reserve(selection.count);
      sources[used++] = source;
    }
  }
  for_blocks(selection.count, [&](std::size_t begin, std::size_t end) {
    append_complete(selection, sources.data(), used, begin, end - begin);
  });

  summary = centred = summarise(weight);
  summary.x_mean =
      moved(shifted(x_origin, centred.x_mean.origin), centred.x_mean.remainder);
  summary.y_mean =
      moved(shifted(y_origin, centred.y_mean.origin), centred.y_mean.remainder);
  summary.x_min += x_origin.origin;
  summary.x_max += x_origin.origin;
}

void Sample::imitate(const Summary& original) {
  const double dx = std::sqrt(original.sxx / original.weight);
  const double rise = original.slope * dx;
  const double e = std::sqrt(original.rss / original.weight);
  x_origin = original.x_mean;
  y_origin = original.y_mean;
  x = {-dx, -dx, dx, dx};
  y = {-rise - e, -rise + e, rise - e, rise + e};
  weight.assign(4, original.weight / 4);
  summary = centred = original;
  centred.x_mean = centred.y_mean = {0, 0};
}

Summary Sample::summarise(const Values& weights) const {
  Summary total = empty_summary();
  for_blocks(size(), [&](std::size_t begin, std::size_t end) {
    const Span span{&x[begin], &y[begin],
                    weights.empty() ? nullptr : &weights[begin], end - begin};
    const Summary part = summarise_block({span, nullptr, nullptr}, total.slope);
    total = begin == 0 ? part : merge(total, part);
  });
  return total;
}

// A merge sort of long stretches, so that it can be interrupted.
void Sample::sort_range(std::size_t* first, std::size_t count) const {
  const auto is_before = [this](std::size_t a, std::size_t b) {
    return extras[0][a] < extras[0][b];
  };
  if (count <= kTaskRows) {
    std::sort(first, first + count, is_before);
    return;
  }
  sort_range(first, count / 2);
  sort_range(first + count / 2, count - count / 2);
  workers_.checkpoint();
  std::inplace_merge(first, first + count / 2, first + count, is_before);
}

void Sample::sort_by_first_extra() {
  if (std::is_sorted(extras[0].begin(), extras[0].end())) {
    return;
  }
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  sort_range(order.data(), size());
  Values sorted(size());
  for (Values* values : {&x, &y, &weight, &extras[0], &extras[1], &extras[2]}) {
    for_blocks(values->size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        sorted[i] = (*values)[order[i]];
      }
    });
    if (!values->empty()) {
      values->swap(sorted);
    }
  }
}

}  // namespace slrmle
