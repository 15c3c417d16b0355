#include "windows.h"

#include <algorithm>

namespace slrmle {
namespace {

struct Group {
  std::size_t begin;
  std::size_t end;
};

Group group_at(const Windows& windows, std::size_t position) {
  const int* ends = windows.group_ends;
  if (ends == nullptr) {
    return {0, windows.count};
  }
  const int* end =
      std::upper_bound(ends, ends + windows.groups, static_cast<int>(position));
  return {end == ends ? 0 : static_cast<std::size_t>(end[-1]),
          static_cast<std::size_t>(*end)};
}

// Calls work(time_at), where time_at(position) needs no call for a common type.
template <typename Work>
auto with_times(const Windows& windows, const Work& work) {
  const Column index = windows.index;
  if (index.type == Column::Type::real) {
    const auto* times = static_cast<const double*>(index.data);
    const int* order = windows.order;
    return work([times, order](std::size_t p) {
      return times[order != nullptr ? static_cast<std::size_t>(order[p]) : p];
    });
  }
  return work([&](std::size_t p) { return index.at(windows.row_at(p)); });
}

double between(double from, double to) { return to - from; }
double between(const Split& from, const Split& to) {
  return difference(to, from);
}
double rounded(double time) { return time; }
double rounded(const Split& time) { return time.origin; }

// Fills the bounds of [begin, stop), which lies in one group.
template <typename TimeAt>
void bound_by_index(const Windows& windows, const TimeAt time_at,
                    const Group group, std::size_t begin, std::size_t stop,
                    std::size_t* firsts, std::size_t* ends) {
  const double width = windows.width;
  const double* cutoffs = windows.cutoff;
  const bool lagged = windows.lagged;
  std::size_t ties = seek(group.begin, begin, begin, [&](std::size_t q) {
    return between(time_at(q), time_at(begin)) == 0;
  });
  std::size_t first = ties;
  for (std::size_t p = begin; p < stop;) {
    const auto time = time_at(p);
    const std::size_t later = seek(p + 1, group.end, p + 1, [&](std::size_t q) {
      return between(time, time_at(q)) > 0;
    });
    const std::size_t end = lagged ? ties : later;
    if (end > group.begin && cutoffs != nullptr) {
      const double cutoff = cutoffs[windows.row_at(end - 1)];
      first = seek(group.begin, end, first,
                   [&](std::size_t q) { return rounded(time_at(q)) > cutoff; });
    } else if (end > group.begin) {
      const auto last = time_at(end - 1);
      first = seek(group.begin, end, first, [&](std::size_t q) {
        return between(time_at(q), last) < width;
      });
    }
    for (; p < std::min(later, stop); ++p) {
      firsts[p - begin] = first;
      ends[p - begin] = end;
    }
    ties = later;
  }
}

void bound_by_count(const Windows& windows, const Group group,
                    std::size_t begin, std::size_t stop, std::size_t* firsts,
                    std::size_t* ends) {
  const auto width = static_cast<std::size_t>(
      std::min(windows.width, static_cast<double>(windows.count)));
  const std::size_t first_end = begin + (windows.lagged ? 0 : 1);
  const std::size_t count = stop - begin;
  const std::size_t full_end = group.begin + width;
  const std::size_t short_ones =
      std::min(count, std::max(full_end, first_end) - first_end);
  std::fill_n(firsts, short_ones, group.begin);
  SLRMLE_OMP(simd)
  for (std::size_t i = short_ones; i < count; ++i) {
    firsts[i] = first_end + i - width;
  }
  SLRMLE_OMP(simd)
  for (std::size_t i = 0; i < count; ++i) {
    ends[i] = first_end + i;
  }
}

}  // namespace

void find_bounds(const Windows& windows, std::size_t begin, std::size_t count,
                 TileBounds& bounds) {
  for (std::size_t p = begin; p < begin + count;) {
    const Group group = group_at(windows, p);
    const std::size_t stop = std::min(group.end, begin + count);
    std::size_t* firsts = &bounds.first[p - begin];
    std::size_t* ends = &bounds.end[p - begin];
    if (windows.index.present()) {
      with_times(windows, [&](const auto& time_at) {
        bound_by_index(windows, time_at, group, p, stop, firsts, ends);
      });
    } else {
      bound_by_count(windows, group, p, stop, firsts, ends);
    }
    p = stop;
  }
}

std::size_t first_unordered_position(const Windows& windows) {
  return with_times(windows, [&](const auto& time_at) {
    for (std::size_t p = 0; p < windows.count;) {
      const std::size_t end = group_at(windows, p).end;
      for (auto previous = time_at(p); p < end; ++p) {
        const auto time = time_at(p);
        if (!std::isfinite(rounded(time)) || between(previous, time) < 0) {
          return p;
        }
        previous = time;
      }
    }
    return windows.count;
  });
}

}  // namespace slrmle
