// The fast way to a tile of windows: plain sums about a pivot that lies in
// every window of a stretch. It reports the windows whose sums cancelled.
#ifndef SLRMLE_WINDOW_SUMS_H
#define SLRMLE_WINDOW_SUMS_H

#include <array>
#include <cstddef>

#include "column.h"
#include "paired-sums.h"
#include "windows.h"

namespace slrmle {

// Consecutive windows of a tile that all hold the positions of a core. Each is
// a suffix of the head, the core, and a prefix of the tail.
struct Stretch {
  std::size_t begin;  // In the tile.
  std::size_t end;
  std::size_t head;  // The position at which each part begins.
  std::size_t core;
  std::size_t tail;
  std::size_t stop;
};

// A core shorter than this is summed as part of the head.
constexpr std::size_t kLongCore = 64;

// No head or tail is longer.
constexpr std::size_t kMostEdgeRows = kTileWindows + kLongCore;

class WindowSums {
 public:
  // Begins a tile.
  void start(bool with_log_weight) {
    with_log_weight_ = with_log_weight;
    slope_ = 0;
  }

  // A slope near the windows' own keeps a tight fit from cancelling.
  void guess_slope(double slope) { slope_ = std::isfinite(slope) ? slope : 0; }

  void add(const TileBounds& bounds, const Stretch& stretch, const Block& head,
           const Summary& core, const Block& tail);

  // Summarises the tile. Returns whether any window needs another way.
  bool summarise(std::size_t count, double min_rows, Summary* out);

  bool is_unsettled(std::size_t window) const { return !(doubt_[window] <= 0); }

 private:
  struct Add;
  struct Summarise;

  struct Sums {
    PairedSums paired;
    Pair weights;  // Their sum, and that of their logarithms.
  };

  struct Window {
    Sums sums;
    Pair pivot;
    Pair slope;
  };

  bool with_log_weight_ = false;
  bool is_weighted_ = false;
  double slope_ = 0;
  std::array<Sums, kMostEdgeRows + 1> suffixes_;
  std::array<Window, kTileWindows> windows_;
  std::array<double, kTileWindows> doubt_;
};

}  // namespace slrmle

#endif
