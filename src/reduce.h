// Reduces rows to many summaries. Each function fills all of `out`.
#ifndef SLRMLE_REDUCE_H
#define SLRMLE_REDUCE_H

#include <cstddef>

#include "column.h"
#include "keys.h"
#include "sides.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

void summarise_groups(const Rows& rows, const Grouping& grouping, Summary* out,
                      Workers& workers);

void summarise_columns(const Sides& sides, Summary* out, Workers& workers);

}  // namespace slrmle

#endif
