#include "scan.h"

#include <vector>

namespace slrmle {
namespace {

// A block may lose two bits to cancellation before it is summed again.
constexpr double kAllowedLoss = 4;

// Each pass brings the pivot about 16 digits closer, so this many span the
// range of doubles. Ordinary data takes one pass, and a tight fit two.
constexpr int kMostPasses = 24;

double typical_value(const double* values, std::size_t count) {
  return ((values[count / 8] + values[3 * count / 8]) +
          (values[5 * count / 8] + values[7 * count / 8])) /
         4;
}

Pivot guess_pivot(const Span& span, double slope) {
  return {typical_value(span.x, span.count), typical_value(span.y, span.count),
          slope};
}

bool is_finite(const Moments& m) { return std::isfinite(m.r_r + m.dx_dx); }

Summary settle(const Span& span, Pivot pivot, Moments moments) {
  Summary summary = summarise_moments(pivot, moments);
  for (int pass = 1;
       pass < kMostPasses && !is_settled(pivot, moments, summary, kAllowedLoss);
       ++pass) {
    pivot = pivot_on(summary);
    moments = sum_moments(span, pivot);
    summary = summarise_moments(pivot, moments);
  }
  if (summary.rss < kTrace && std::abs(pivot.y) < kTinyY &&
      std::any_of(span.y, span.y + span.count,
                  [](double y) { return y != 0; })) {
    summary.rss = kTrace;
  }
  return summary;
}

Summary summarise_by_row(const Block& block) {
  Summary summary = empty_summary();
  for (std::size_t i = 0; i < block.span.count; ++i) {
    summary = merge(summary, summarise_row(block.row(i)));
  }
  return summary;
}

// Packs the rows that are not dropped and sums those. What is still not finite
// is invalid or overflows, and going row by row tells which.
Summary summarise_gappy(const Block& block, double slope_guess) {
  const Span span = block.span;
  Buffer x;
  Buffer y;
  Buffer weight;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < span.count; ++i) {
    x[kept] = span.x[i];
    y[kept] = span.y[i];
    bool keep = !std::isunordered(span.x[i], span.y[i]);
    if (span.weight != nullptr) {
      weight[kept] = span.weight[i];
      keep = keep && std::islessgreater(span.weight[i], 0.0);
    }
    kept += static_cast<std::size_t>(keep);
  }
  if (kept == 0) {
    return empty_summary();
  }
  const Span packed{x.data(), y.data(),
                    span.weight != nullptr ? weight.data() : nullptr, kept};
  const Pivot pivot = guess_pivot(packed, slope_guess);
  const Moments moments = sum_moments(packed, pivot);
  return is_finite(moments) ? settle(packed, pivot, moments)
                            : summarise_by_row(block);
}

Summary summarise_halves(BlockReader& reader, std::size_t begin,
                         std::size_t end, double slope_guess) {
  const std::size_t blocks = divide_up(end - begin, kBlockRows);
  if (blocks <= 1) {
    return summarise_block(reader.read(begin, end - begin), slope_guess);
  }
  const std::size_t middle = begin + blocks / 2 * kBlockRows;
  const Summary left = summarise_halves(reader, begin, middle, slope_guess);
  return merge(left, summarise_halves(reader, middle, end, left.slope));
}

}  // namespace

Summary summarise_block(const Block& block, double slope_guess) {
  if (block.span.count == 0 || block.has_remainders()) {
    return summarise_by_row(block);
  }
  const Pivot pivot = guess_pivot(block.span, slope_guess);
  const Moments moments = sum_moments(block.span, pivot);
  return is_finite(moments) ? settle(block.span, pivot, moments)
                            : summarise_gappy(block, slope_guess);
}

Summary summarise_range(const Rows& rows, std::size_t begin, std::size_t end) {
  BlockReader reader(rows);
  return summarise_halves(reader, begin, end, 0);
}

Summary summarise_rows(const Rows& rows, Workers& workers) {
  if (rows.count <= kTaskRows) {
    return summarise_range(rows, 0, rows.count);
  }
  std::vector<Summary> parts(divide_up(rows.count, kTaskRows));
  workers.run_ranges(
      rows.count, kTaskRows, [&](std::size_t begin, std::size_t end) {
        parts[begin / kTaskRows] = summarise_range(rows, begin, end);
      });
  return merge_all(parts.data(), parts.size());
}

}  // namespace slrmle
