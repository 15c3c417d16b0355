// Reduces consecutive rows to one summary.
#ifndef SLRMLE_SCAN_H
#define SLRMLE_SCAN_H

#include <cstddef>

#include "column.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

// One thread's share of a scan. Inputs no longer than this start no threads.
constexpr std::size_t kTaskRows = 32 * kBlockRows;

// A good `slope_guess`, such as a neighbouring block's slope, saves a pass.
Summary summarise_block(const Block& block, double slope_guess);

// On the calling thread, for at most about kTaskRows rows.
Summary summarise_range(const Rows& rows, std::size_t begin, std::size_t end);

Summary summarise_rows(const Rows& rows, Workers& workers);

}  // namespace slrmle

#endif
