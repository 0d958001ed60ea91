#include "ops/pool/kernels/window_4x4_spread.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// Output rows are pooled down each vector of columns, in bands so that their inputs stay in the cache.
constexpr ptrdiff_t kBandRows = 8;
/// In place of a stride, for a band whose rows of windows are not one chain.
constexpr int kUnchained = 0;
/// WebAssembly gains too little from a loop for each stride to pay for its download.
#ifdef KERNLET_TARGET_SIMD128
constexpr bool kUnrollsChains = false;
#else
constexpr bool kUnrollsChains = true;
#endif

/// Prefetches the next band in the order of its addresses, which memory serves far quicker than column by column.
struct NextBand {
  /// Call this for each vector of an input row.
  template <int Places>
  KERNLET_INLINE void prefetch_input(const SmallWindows& job) {
    prefetch(job.plane, input);
    if constexpr (Places == kSide && kLanes == 8) prefetch(job.plane, input + 16);
    input += input_step;
  }

  template <bool Indexed>
  KERNLET_INLINE void prefetch_output(const SmallWindows& job) {
    prefetch(job.values, output);
    if constexpr (Indexed) prefetch(job.indices, output);
    output += kLanes;
  }

  ptrdiff_t input;
  ptrdiff_t input_step;
  ptrdiff_t output;
};

struct Maxima {
  Floats values;
  /// Counted from the plane's start.
  Ints cells;
};

/// `cells` are where each lane starts in the row.
template <class Windows>
KERNLET_INLINE Maxima pool_row(const Windows& windows, ptrdiff_t row_start, Ints cells, Floats& sum) {
  constexpr int kLast = Windows::kPlaces - 1;
  Floats maxima[kLast + 1];
  sum += windows.spread(row_start, maxima);
  KERNLET_UNROLL
  for (int i = 1; i <= kLast; ++i) maxima[i] = keep_max(maxima[i - 1], maxima[i]);
  // Counting the running maxima that are below the last gives the column of the first maximum. A true lane is -1.
  KERNLET_UNROLL
  for (int i = 0; i < kLast; ++i) cells -= bits_of(ones_where(maxima[i] < maxima[kLast]));
  return {maxima[kLast], cells};
}

/// Pools kLanes columns of windows, in the band that begins at `row`. What it reads is added to `sum`.
template <bool Indexed, int RowStride, class Windows>
KERNLET_INLINE void pool_columns(const SmallWindows& job, const Windows& windows, ptrdiff_t row, ptrdiff_t column,
                                 NextBand& next_band, Floats& sum) {
  constexpr bool kChained = RowStride != kUnchained;
  const CellRange* down = job.rows + row;
  const CellRange* const end = job.rows + lesser(row + kBandRows, job.row_count);
  const Ints skipped = load(job.skipped + column);
  Ints starts = load(job.starts + column);
  if constexpr (!Windows::kSkipsCells) starts += skipped;
  if constexpr (Windows::kSwapsPairs) starts = swap_middle_pairs(starts);
  const Ints row_step(static_cast<std::int32_t>(job.row_step));
  Ints corners(0);
  Maxima last{};
  ptrdiff_t last_start = -1;
  const auto move_to = [&](ptrdiff_t row_start) __attribute__((always_inline)) {
    last = pool_row(windows, row_start, corners, sum);
    last_start = row_start;
  };
  const auto move_to_window = [&]() __attribute__((always_inline)) {
    corners = starts + Ints(down->begin);
    move_to(down->begin);
  };
  if constexpr (kChained) move_to_window();
  for (ptrdiff_t target = row * job.columns + column; down != end; ++down, target += job.columns) {
    // Outside a chain too, a window often begins on the row where the one above it ends.
    if (!kChained && down->begin != last_start) {
      next_band.prefetch_input<Windows::kPlaces>(job);
      move_to_window();
    }
    Maxima best = last;
    // Nothing but -inf has its maximum in the window's first cell.
    if constexpr (Windows::kSkipsCells) best.cells = xsimd::max(best.cells, skipped + corners);
    for (ptrdiff_t taken = 0, next = last_start + job.row_step; kChained ? taken < RowStride : next < down->end;
         ++taken, next += job.row_step) {
      next_band.prefetch_input<Windows::kPlaces>(job);
      corners += row_step;
      move_to(next);
      best = {keep_max(best.values, last.values), advance(best.cells, last.values > best.values, last.cells)};
    }
    next_band.prefetch_output<Indexed>(job);
    store(job.values + target, Windows::kSwapsPairs ? swap_middle_pairs(best.values) : best.values);
    if constexpr (Indexed && Windows::kSwapsPairs) {
      store_swapped_indices(job.indices + target, best.cells);
    } else if constexpr (Indexed) {
      store_indices(job.indices + target, best.cells);
    }
  }
}

/// Returns the sum of what it read.
template <bool Indexed, int RowStride>
[[gnu::noinline]] Floats pool_band(const SmallWindows& windows, ptrdiff_t row, ptrdiff_t cells_per_vector) {
  const SmallWindows job = windows;
  const ptrdiff_t end = lesser(row + kBandRows, job.row_count);
  NextBand next_band{.input = job.rows[end - 1].end, .input_step = cells_per_vector, .output = end * job.columns};
  Floats sum(0.0F);
  for_each_vector(job.columns, [&](ptrdiff_t column) __attribute__((always_inline)) {
    const Chain chain = job.column_chains[column];
    const int stride = chain.windows >= kLanes ? chain.stride : kUnchained;
    const float* const start = job.plane + job.starts[column];
    if (stride == 2) {
      pool_columns<Indexed, RowStride>(job, OverlappingPairs{start}, row, column, next_band, sum);
    } else if (stride == 3) {
      pool_columns<Indexed, RowStride>(job, OverlappingTriples{start}, row, column, next_band, sum);
    } else {
      pool_columns<Indexed, RowStride>(job, ScatteredWindows(job, column), row, column, next_band, sum);
    }
  });
  return sum;
}

template <bool Indexed>
bool pool_rows(const SmallWindows& job) {
  const ptrdiff_t cells_per_vector = (job.starts[job.columns - 1] + kSide) / ((job.columns + kLanes - 1) / kLanes);
  Floats sum(0.0F);
  for (ptrdiff_t row = 0; row < job.row_count; row += kBandRows) {
    const Chain chain = job.row_chains[row];
    const bool is_chained = kUnrollsChains && chain.windows >= lesser(kBandRows, job.row_count - row);
    if (is_chained && chain.stride == 2) {
      sum += pool_band<Indexed, 2>(job, row, cells_per_vector);
    } else if (is_chained && chain.stride == 3) {
      sum += pool_band<Indexed, 3>(job, row, cells_per_vector);
    } else {
      sum += pool_band<Indexed, kUnchained>(job, row, cells_per_vector);
    }
  }
  return !has_nan(sum);
}

}  // namespace

bool window_4x4(const SmallWindows& windows) {
  const ptrdiff_t first = windows.rows[0].begin;
  const ptrdiff_t cells = windows.rows[windows.row_count - 1].end - first;
  // Unless a long stride skips most of them.
  if (cells / kSide / windows.row_count <= windows.row_step) fetch_all(windows.plane + first, cells);
  return windows.indices != nullptr ? pool_rows<true>(windows) : pool_rows<false>(windows);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
