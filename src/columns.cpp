// One fit for each column. Consecutive values go through the single fit's scan,
// and get its very bits. Others are laid out a tile at a time.
#include <algorithm>
#include <memory>
#include <vector>

#include "reduce.h"
#include "scan.h"
#include "sparse.h"

namespace slrmle {
namespace {

// A tile of this many fits stays in L2.
constexpr std::size_t kTileFits = 64;

std::size_t fits_per_task(std::size_t count) {
  return divide_up(4 * kTaskRows, std::max<std::size_t>(count, 32));
}

void summarise_consecutive(const Sides& sides, Summary* out, Workers& workers) {
  if (sides.count > kTaskRows) {
    for (std::size_t fit = 0; fit < sides.fits; ++fit) {
      out[fit] = summarise_rows(sides.of_fit(fit), workers);
    }
    return;
  }
  workers.run_ranges(sides.fits, fits_per_task(sides.count),
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t fit = begin; fit < end; ++fit) {
                         out[fit] =
                             summarise_range(sides.of_fit(fit), 0, sides.count);
                       }
                     });
}

class TileScan {
 public:
  TileScan(const Sides& sides, std::size_t first, std::size_t last,
           Workers& workers)
      : x(sides.x, sides.count, first, last),
        y(sides.y, sides.count, first, last),
        weight_(sides.weight, sides.count, first, last),
        workers_(workers) {}

  // Fills out[0] to out[fits - 1], from the observations in [begin, end).
  void summarise(std::size_t fit, std::size_t fits, std::size_t begin,
                 std::size_t end, Summary* out) {
    const std::size_t rows = end - begin;
    if (rows <= kBlockRows) {
      for (SideReader* side : {&x, &y, &weight_}) {
        side->load(fit, fits, begin, rows);
      }
      for (std::size_t j = 0; j < fits; ++j) {
        out[j] = summarise_range({x[j], y[j], weight_[j], {}, rows}, 0, rows);
      }
      return;
    }
    if (rows > kTaskRows) {
      workers_.checkpoint();
    }
    const std::size_t middle =
        begin + divide_up(rows, kBlockRows) / 2 * kBlockRows;
    std::vector<Summary> later(fits);
    summarise(fit, fits, begin, middle, out);
    summarise(fit, fits, middle, end, later.data());
    for (std::size_t j = 0; j < fits; ++j) {
      out[j] = merge(out[j], later[j]);
    }
  }

  SideReader x;
  SideReader y;

 private:
  SideReader weight_;
  Workers& workers_;
};

// Few long columns are cut into parts, so that threads have enough to share.
void summarise_strided(const Sides& sides, Summary* out, Workers& workers) {
  const std::size_t fits = sides.fits;
  const std::size_t parts = std::max<std::size_t>(
      1, fits < 16 * kTileFits ? divide_up(sides.count, kTaskRows) : 1);
  const std::size_t part_rows = parts > 1 ? kTaskRows : sides.count;
  const std::size_t per_task =
      kTileFits * divide_up(8 * fits_per_task(part_rows), kTileFits);
  std::vector<Summary> pieces(parts > 1 ? parts * fits : 0);
  workers.run(parts * divide_up(fits, per_task), [&](std::size_t task) {
    const std::size_t part = task % parts;
    const std::size_t first = task / parts * per_task;
    const std::size_t last = std::min(fits, first + per_task);
    Summary* const own = parts > 1 ? &pieces[part * fits] : out;
    TileScan scan(sides, first, last, workers);
    for (std::size_t fit = first; fit < last; fit += kTileFits) {
      scan.summarise(fit, std::min(kTileFits, last - fit), part * part_rows,
                     std::min(sides.count, (part + 1) * part_rows), own + fit);
    }
  });
  for (std::size_t fit = 0; parts > 1 && fit < fits; ++fit) {
    out[fit] = merge_all(&pieces[fit], parts, fits);
  }
}

// A task looks through every column for a matrix's rows, so there are few.
void summarise_sparse(const Sides& sides, Summary* out, Workers& workers) {
  const std::unique_ptr<SparseFitter> fitter =
      SparseFitter::suits(sides)
          ? std::make_unique<SparseFitter>(sides, workers)
          : nullptr;
  const std::size_t per_task =
      std::min<std::size_t>(divide_up(sides.fits, 16), 4096);
  workers.run_ranges(
      sides.fits, per_task, [&](std::size_t first, std::size_t last) {
        TileScan scan(sides, first, last, workers);
        const SideReader& sparse = sides.x.is_sparse() ? scan.x : scan.y;
        for (std::size_t fit = first; fit < last; ++fit) {
          if (!fitter || !fitter->summarise(sparse.entries(fit), out[fit])) {
            scan.summarise(fit, 1, 0, sides.count, out + fit);
          }
          if (fit % 64 == 0) {
            workers.checkpoint();
          }
        }
      });
}

}  // namespace

void summarise_columns(const Sides& sides, Summary* out, Workers& workers) {
  if (sides.count == 0 || sides.fits == 0) {
    std::fill_n(out, sides.fits, empty_summary());
  } else if (sides.are_consecutive()) {
    summarise_consecutive(sides, out, workers);
  } else if (sides.x.is_sparse() || sides.y.is_sparse() ||
             sides.weight.is_sparse()) {
    summarise_sparse(sides, out, workers);
  } else {
    summarise_strided(sides, out, workers);
  }
}

}  // namespace slrmle
