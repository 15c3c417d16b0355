#include "window-sums.h"

#include <algorithm>

#include "lanes.h"

namespace slrmle {
namespace {

bool is_usable(const Span& span, std::size_t i) {
  return !std::isunordered(span.x[i], span.y[i]) &&
         (span.weight == nullptr || span.weight[i] > 0);
}

// The usable row nearest to the end of the head.
Pivot pivot_row(const Span& head, const Span& tail, double slope) {
  for (std::size_t i = head.count; i-- > 0;) {
    if (is_usable(head, i)) {
      return {head.x[i], head.y[i], slope};
    }
  }
  for (std::size_t i = 0; i < tail.count; ++i) {
    if (is_usable(tail, i)) {
      return {tail.x[i], tail.y[i], slope};
    }
  }
  return {0, 0, slope};
}

}  // namespace

struct WindowSums::Add {
  template <bool Weighted>
  static SLRMLE_INLINE void add_row(Sums& sums, const Span& span, std::size_t i,
                                    const Pivot& pivot, bool with_log) {
    const double x = span.x[i];
    const double y = span.y[i];
    const double w = Weighted ? span.weight[i] : 1;
    if (__builtin_expect(std::isunordered(x, y) || !(w > 0), 0) != 0) {
      return;
    }
    sums.paired.add(x, y, w, pivot);
    if (Weighted) {
      sums.weights += Pair{w, with_log ? std::log(w) : 0};
    }
  }

  static SLRMLE_INLINE Sums sums_of(const Moments& m) {
    return {PairedSums::of(m), Pair{m.weight, m.log_weight}};
  }

  static SLRMLE_INLINE Sums none() { return {PairedSums::none(), Pair{}}; }

  template <bool Weighted>
  static SLRMLE_INLINE void store(const Sums& from, Sums& to) {
    to.paired.dx_and_r = from.paired.dx_and_r;
    to.paired.squares = from.paired.squares;
    to.paired.product_and_n = from.paired.product_and_n;
    to.paired.extremes = from.paired.extremes;
    if (Weighted) {
      to.weights = from.weights;
    }
  }

  template <bool Weighted>
  static SLRMLE_INLINE Sums joined(const Sums& a, const Sums& b) {
    return {a.paired + b.paired, Weighted ? a.weights + b.weights : Pair{}};
  }

  // Rows are summed in short runs. Added one by one to a large total, repeated
  // values would all round the same way.
  template <bool Weighted, bool WithLog>
  struct Growth {
    Sums earlier;
    Sums run = none();
    Sums total = earlier;
    unsigned rows = 0;

    SLRMLE_INLINE void add(const Span& span, std::size_t i,
                           const Pivot& pivot) {
      add_row<Weighted>(run, span, i, pivot, WithLog);
      total = joined<Weighted>(earlier, run);
      if (++rows % 16 == 0) {
        earlier = total;
        run = none();
      }
    }
  };

  template <bool Weighted, bool WithLog>
  static SLRMLE_INLINE void add(WindowSums& self, const TileBounds& bounds,
                                const Stretch stretch, const Span head,
                                const Sums& core, const Span tail,
                                const Pivot pivot) {
    Growth<Weighted, WithLog> suffix{core};
    store<Weighted>(core, self.suffixes_[head.count]);
    for (std::size_t i = head.count; i-- > 0;) {
      suffix.add(head, i, pivot);
      store<Weighted>(suffix.total, self.suffixes_[i]);
    }
    Growth<Weighted, WithLog> prefix{none()};
    std::size_t added = 0;
    for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
      for (; stretch.tail + added < bounds.end[i]; ++added) {
        prefix.add(tail, added, pivot);
      }
      const Sums& before = self.suffixes_[bounds.first[i] - stretch.head];
      Window& window = self.windows_[i];
      store<Weighted>(joined<Weighted>(before, prefix.total), window.sums);
      window.pivot = Pair{pivot.x, pivot.y};
      window.slope = Pair{pivot.slope, pivot.slope};
    }
  }

  // Turns the guess to the last window's slope, if that explains much. Seldom
  // doing so lets the next stretch start without waiting for this one.
  static SLRMLE_INLINE void follow_slope(WindowSums& self, const Window& last) {
    const PairedSums& s = last.sums.paired;
    const double weight =
        self.is_weighted_ ? last.sums.weights[0] : s.product_and_n[1];
    const Pair spread = s.squares * weight - s.dx_and_r * s.dx_and_r;
    const double product =
        s.product_and_n[0] * weight - s.dx_and_r[0] * s.dx_and_r[1];
    if (__builtin_expect(3 * product * product > spread[0] * spread[1], 0) !=
        0) {
      self.guess_slope(last.slope[0] + product / spread[0]);
    }
  }

  template <typename Lanes>
  static SLRMLE_INLINE void run(WindowSums& self, const TileBounds& bounds,
                                const Stretch& stretch, const Block& head,
                                const Summary& core, const Block& tail) {
    Pivot pivot = core.n > 0 ? pivot_on(core)
                             : pivot_row(head.span, tail.span, self.slope_);
    const Sums start =
        core.n > 0 ? sums_of(moments_about(pivot, core)) : none();
    // These sums have no room for remainders, or for the mark of a bad value.
    if (head.has_remainders() || tail.has_remainders() ||
        std::isnan(core.log_weight)) {
      pivot.slope = kNaN;
    }
    self.is_weighted_ = head.span.weight != nullptr;
    if (!self.is_weighted_) {
      add<false, false>(self, bounds, stretch, head.span, start, tail.span,
                        pivot);
    } else if (self.with_log_weight_) {
      add<true, true>(self, bounds, stretch, head.span, start, tail.span,
                      pivot);
    } else {
      add<true, false>(self, bounds, stretch, head.span, start, tail.span,
                       pivot);
    }
    follow_slope(self, self.windows_[stretch.end - 1]);
  }
};

struct WindowSums::Summarise {
  template <typename Lanes>
  static SLRMLE_INLINE bool run(WindowSums& self, std::size_t count,
                                double min_rows, Summary* out) {
    using Real = typename Lanes::Real;
    const Real zero{};
    const bool is_weighted = self.is_weighted_;
    std::fill(self.windows_.begin() + count,
              self.windows_.begin() + (count + 3) / 4 * 4,
              self.windows_[count - 1]);
    Real worst{};
    Real fewest = zero + kInfinity;
    for (std::size_t i = 0; i < count; i += Lanes::kWidth) {
      const Window& w = self.windows_[i];
      constexpr std::size_t kStep = sizeof(Window) / sizeof(Pair);
      MomentsOf<Real> m{};
      PivotOf<Real> pivot{};
      Real spare{};
      lanes::unzip(&w.sums.paired.dx_and_r, kStep, m.dx, m.r);
      lanes::unzip(&w.sums.paired.squares, kStep, m.dx_dx, m.r_r);
      lanes::unzip(&w.sums.paired.product_and_n, kStep, m.dx_r, m.n);
      lanes::unzip(&w.sums.paired.extremes, kStep, m.x_min, m.x_max);
      lanes::unzip(&w.pivot, kStep, pivot.x, pivot.y);
      lanes::unzip(&w.slope, kStep, pivot.slope, spare);
      m.x_max = -m.x_max;
      m.weight = m.n;
      m.log_weight = zero;
      if (is_weighted) {
        lanes::unzip(&w.sums.weights, kStep, m.weight, m.log_weight);
      }
      const SummaryOf<Real> s = summarise_sums(pivot, m);
      Real doubt{};
      measure_doubt(pivot, m, s, doubt);
      doubt = m.n < min_rows ? zero : doubt;
      std::memcpy(&self.doubt_[i], &doubt, sizeof doubt);
      worst = doubt <= zero ? worst : zero + 1;
      fewest = fewest < m.n ? fewest : m.n;
      PerLane<Lanes, Summary*> places;
      SLRMLE_UNROLL
      for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
        places[lane] = out + i + lane;
      }
      store_summaries<Lanes>(s, places);
    }
    bool any_unsettled = false;
    bool any_short = false;
    for (std::size_t lane = 0; lane < Lanes::kWidth; ++lane) {
      any_unsettled = any_unsettled || worst[lane] > 0;
      any_short = any_short || fewest[lane] < min_rows;
    }
    for (std::size_t i = 0; any_short && i < count; ++i) {
      if (out[i].n < min_rows) {
        out[i] = count_only(out[i]);
      }
    }
    return any_unsettled;
  }
};

void WindowSums::add(const TileBounds& bounds, const Stretch& stretch,
                     const Block& head, const Summary& core,
                     const Block& tail) {
  run_vectorised<Add>(*this, bounds, stretch, head, core, tail);
}

bool WindowSums::summarise(std::size_t count, double min_rows, Summary* out) {
  return run_vectorised<Summarise>(*this, count, min_rows, out);
}

}  // namespace slrmle
