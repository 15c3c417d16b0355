// Reduces rows to many summaries. Each function fills all of `out`.
#ifndef SLRMLE_REDUCE_H
#define SLRMLE_REDUCE_H

#include <cstddef>
#include <functional>

#include "column.h"
#include "keys.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

void summarise_groups(const Rows& rows, const Grouping& grouping, Summary* out,
                      Workers& workers);

// `rows_of(j)` gives the rows of fit j. All have the same count.
void summarise_columns(const std::function<Rows(std::size_t)>& rows_of,
                       std::size_t fits, Summary* out, Workers& workers);

// Row i's window holds the last `width` rows, or with an index, which must be
// sorted and finite, the rows in (index[i] - width, index[i]]. A window of
// fewer than `min_rows` usable rows keeps only its count.
struct Windows {
  Column index;
  double width;
  double min_rows;
};

void summarise_windows(const Rows& rows, const Windows& windows, Summary* out,
                       Workers& workers);

// The first row, from 1, whose index is not finite or is below the one before.
// 0 if there is none.
std::size_t first_unordered_row(const Column& index, std::size_t count);

}  // namespace slrmle

#endif
