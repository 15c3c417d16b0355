// Each column goes through the single fit's scan, and gets its very bits.
#include <algorithm>

#include "reduce.h"
#include "scan.h"

namespace slrmle {

void summarise_columns(const std::function<Rows(std::size_t)>& rows_of,
                       std::size_t fits, Summary* out, Workers& workers) {
  const std::size_t count = fits > 0 ? rows_of(0).count : 0;
  if (count > kTaskRows) {
    for (std::size_t fit = 0; fit < fits; ++fit) {
      out[fit] = summarise_rows(rows_of(fit), workers);
    }
    return;
  }
  const std::size_t fits_per_task =
      4 * kTaskRows / std::max<std::size_t>(count, 32);
  workers.run_ranges(fits, fits_per_task,
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t fit = begin; fit < end; ++fit) {
                         out[fit] = summarise_range(rows_of(fit), 0, count);
                       }
                     });
}

}  // namespace slrmle
