// Checks the C++ core without R, so that it can run under emulation. Every
// route must give the line that five points, repeated, are known to have.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "fit-errors.h"
#include "maximum-likelihood.h"
#include "reduce.h"
#include "rolling.h"
#include "scan.h"

namespace {

constexpr std::size_t kRows = 600000;

bool is_right(const slrmle::Summary& summary) {
  const slrmle::Estimate line =
      maximise_likelihood(summary, {true, true, false, false}, false);
  return std::abs(line.slope / 0.8 - 1) < 1e-13 &&
         std::abs(line.rss / line.weight / 0.72 - 1) < 1e-13;
}

std::vector<slrmle::Summary> every_route(const slrmle::Rows& rows,
                                         int threads) {
  slrmle::Workers workers(slrmle::allowed_threads(threads), [] {});
  std::vector<slrmle::Summary> all{summarise_rows(rows, workers)};
  // Neither count is a multiple of five, so each group meets every point.
  for (const int groups : {3, 4}) {
    for (const int spread : {1, 1000}) {
      std::vector<int> codes(kRows);
      for (std::size_t i = 0; i < kRows; ++i) {
        const std::size_t cycle = i / (5 * groups);
        codes[i] = static_cast<int>(i % groups + groups * (cycle % spread));
      }
      const auto fits = static_cast<std::uint32_t>(groups * spread);
      std::vector<slrmle::Summary> out(fits);
      summarise_groups(rows, {codes.data(), 0, nullptr, fits, fits}, out.data(),
                       workers);
      all.insert(all.end(), out.begin(), out.end());
    }
  }
  std::vector<slrmle::Summary> windows(kRows);
  for (const double width : {20, 1000}) {
    slrmle::Windows spec;
    spec.count = kRows;
    spec.width = width;
    roll({rows}, spec, slrmle::Detail::likelihood, nullptr, workers,
         [&](const slrmle::WindowTile& tile) {
           std::copy_n(tile.summaries, tile.count, &windows[tile.begin]);
         });
    all.insert(all.end(), windows.begin() + 999, windows.end());
  }
  // The rows, read as a matrix with a series in each of its 48 rows.
  slrmle::Sides sides{{}, {}, {}, kRows / 48, 48};
  const auto strided = [](const slrmle::Column& values, slrmle::Side& side) {
    side.values = values;
    if (values.present()) {
      side.layout = slrmle::Side::Layout::array;
      side.stride = 48;
    }
  };
  strided(rows.x, sides.x);
  strided(rows.y, sides.y);
  strided(rows.weight, sides.weight);
  all.resize(all.size() + sides.fits);
  summarise_columns(sides, &all[all.size() - sides.fits], workers);
  return all;
}

// With one SD for all rows, scatter makes up the rest of the variance, 0.72.
bool solver_is_right(const slrmle::Rows& rows) {
  slrmle::Workers workers(1, [] {});
  slrmle::Fitter fitter(slrmle::new_scatter(0), {true, true, false, false},
                        workers);
  const slrmle::Column sd{slrmle::Column::Type::sequence, nullptr, 0.5, 0};
  fitter.take({rows, {sd}, nullptr, 5000});
  const slrmle::ErrorFit fit = fitter.fit();
  return std::abs(fit.estimate.slope - 0.8) < 1e-12 &&
         std::abs(fit.details.parameters[0] - 0.47) < 1e-12;
}

}  // namespace

int main() {
  const std::array<double, 5> heights{1, 3, 2, 5, 4};
  std::vector<double> x(kRows);
  std::vector<double> y(kRows);
  const std::vector<double> weights(kRows, 0.3);
  for (std::size_t i = 0; i < kRows; ++i) {
    x[i] = 1.8e9 + static_cast<double>(i % 5);
    y[i] = heights[i % 5];
  }
  const auto real = slrmle::Column::Type::real;
  slrmle::allow_threads_in_this_process();
  std::size_t wrong = 0;
  for (const std::string& path : slrmle::simd_paths()) {
    slrmle::use_simd_path(path);
    for (const slrmle::Column& weight :
         {slrmle::Column{}, slrmle::Column{real, weights.data()}}) {
      const slrmle::Rows rows{
          {real, x.data()}, {real, y.data()}, weight, {}, kRows};
      const std::vector<slrmle::Summary> one = every_route(rows, 1);
      const std::vector<slrmle::Summary> two = every_route(rows, 2);
      for (std::size_t i = 0; i < one.size(); ++i) {
        const bool same = std::memcmp(&one[i], &two[i], sizeof one[i]) == 0;
        wrong += is_right(one[i]) && same ? 0 : 1;
      }
    }
    const slrmle::Rows plain{{real, x.data()}, {real, y.data()}, {}, {}, kRows};
    wrong += solver_is_right(plain) ? 0 : 1;
    std::printf("%s: %zu wrong\n", path.c_str(), wrong);
  }
  return wrong == 0 ? 0 : 1;
}
