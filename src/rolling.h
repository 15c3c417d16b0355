// Summarises rolling windows a tile at a time, so that none need be stored.
#ifndef SLRMLE_ROLLING_H
#define SLRMLE_ROLLING_H

#include <cstddef>
#include <functional>
#include <vector>

#include "column.h"
#include "discount.h"
#include "summary.h"
#include "windows.h"
#include "workers.h"

namespace slrmle {

// The windows of one series at `count` consecutive positions.
struct WindowTile {
  std::size_t series;
  std::size_t begin;
  std::size_t count;
  const Summary* summaries;
  const Discounts* discounts;  // Null unless discounted, and asked for.
};

// How much of each window is wanted. Less takes less time, and changes no bit
// of the rest.
enum class Detail {
  line,        // The summary, without its sum of log weights.
  errors,      // The discounts too.
  likelihood,  // Everything.
};

using TileVisitor = std::function<void(const WindowTile&)>;

inline std::size_t tiles_in(const Windows& windows) {
  return divide_up(windows.count, kTileWindows);
}

// Rolls each series through the same windows. Threads call `visit` at once.
// Tiles are numbered series by series: `chosen` lists those wanted, in order,
// or is null for all.
void roll(const std::vector<Rows>& series, const Windows& windows,
          Detail detail, const std::vector<std::size_t>* chosen,
          Workers& workers, const TileVisitor& visit);

}  // namespace slrmle

#endif
