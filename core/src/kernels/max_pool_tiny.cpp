#include "kernels/max_pool_shared.h"

// Each lane is an output column. An input row is spread into a vector for each place in the windows.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kSide = TinyWindows::kSide;
/// Output rows are pooled down each vector of columns, this many at a time so that their inputs stay in the cache.
constexpr ptrdiff_t kRowsAtOnce = 8;

/// Any windows: a quad from each, transposed, with -inf for the cells outside.
struct ScatteredWindows {
  static constexpr int kPlaces = kSide;
  static constexpr bool kSkipsCells = true;

  KERNLET_INLINE ScatteredWindows(const TinyWindows& job, ptrdiff_t column) {
    KERNLET_UNROLL
    for (int lane = 0; lane < kLanes; ++lane) starts[lane] = job.plane + job.starts[column + lane];
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) limits[i] = load(job.limits + i * job.columns + column);
  }

  /// Returns the sum of what it read.
  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) places[i] = load_quads(starts[i] + row_start, starts[i + kLanes - 4] + row_start);
    const Floats sum = (places[0] + places[1]) + (places[2] + places[3]);
    transpose_quads(places);
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) places[i] = keep_min(places[i], limits[i]);
    return sum;
  }

  const float* starts[kLanes];
  Floats limits[kSide];
};

/// Windows of three cells, two apart, as are most of those that about halve an axis.
struct OverlappingPairs {
  static constexpr int kPlaces = 3;
  static constexpr bool kSkipsCells = false;

  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    const auto quads = [&](int cell) { return load_quads(start + row_start + cell, start + row_start + cell + 8); };
    const Floats low = quads(0);
    const Floats high = quads(4);
    places[0] = shuffle_quads<0, 2, 0, 2>(low, high);
    places[1] = shuffle_quads<1, 3, 1, 3>(low, high);
    places[2] = shuffle_quads<1, 2, 1, 3>(places[0], quads(5));
    return (low + high) + places[2];
  }

  const float* start;
};

/// Windows of four cells, three apart, as are most of those that about divide an axis by three.
struct OverlappingTriples {
  static constexpr int kPlaces = kSide;
  static constexpr bool kSkipsCells = false;

  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    const auto quads = [&](int cell) { return load_quads(start + row_start + cell, start + row_start + cell + 12); };
    const Floats low = quads(0);
    const Floats middle = quads(4);
    const Floats high = quads(8);
    const Floats early = shuffle_quads<1, 2, 0, 1>(low, middle);
    const Floats late = shuffle_quads<2, 3, 1, 2>(middle, high);
    places[0] = shuffle_quads<0, 3, 0, 2>(low, late);
    places[1] = shuffle_quads<0, 2, 1, 3>(early, late);
    places[2] = shuffle_quads<1, 3, 0, 3>(early, high);
    places[3] = shuffle_quads<1, 2, 0, 3>(places[0], quads(9));
    return (low + middle) + (high + places[3]);
  }

  const float* start;
};

KERNLET_INLINE Mask have_place(const TinyWindows& job, ptrdiff_t column, int place) {
  return load(job.limits + place * job.columns + column) > Floats(0.0F);
}

KERNLET_INLINE bool are_apart(const TinyWindows& job, ptrdiff_t column, int cells) {
  return xsimd::all(load(job.starts + column) == Ints(job.starts[column]) + lane_numbers() * Ints(cells));
}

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
  // The first maximum comes after as many cells as there are running maxima below it.
  KERNLET_UNROLL
  for (int i = 0; i < kLast; ++i) cells -= bits_of(ones_where(maxima[i] < maxima[kLast]));
  return {maxima[kLast], cells};
}

/// Pools kLanes columns of windows, in some output rows from `row` on. What it reads is added to `sum`.
template <bool Indexed, class Windows>
KERNLET_INLINE void pool_columns(const TinyWindows& job, const Windows& windows, ptrdiff_t row, ptrdiff_t column,
                                 Floats& sum) {
  const CellRange* down = job.rows + row;
  const CellRange* const end = job.rows + lesser(row + kRowsAtOnce, job.row_count);
  const ptrdiff_t ahead = job.starts[column] + end[-1].end - down->begin;
  const Ints starts = load(job.starts + column);
  const Ints skipped = load(job.skipped + column);
  const Ints row_step(static_cast<std::int32_t>(job.row_step));
  Ints corners(0);
  Maxima last{};
  ptrdiff_t last_start = -1;
  const auto move_to = [&](ptrdiff_t row_start) __attribute__((always_inline)) {
    prefetch(job.plane + row_start, ahead);
    if constexpr (Windows::kPlaces == kSide && kLanes == 8) prefetch(job.plane + row_start, ahead + 16);
    last = pool_row(windows, row_start, corners, sum);
    last_start = row_start;
  };
  for (ptrdiff_t target = row * job.columns + column; down != end; ++down, target += job.columns) {
    // A window often begins on the row where the one above it ends.
    if (down->begin != last_start) {
      corners = starts + Ints(down->begin);
      move_to(down->begin);
    }
    Maxima best = last;
    // Nothing but -inf has its maximum in the window's first cell.
    if constexpr (Windows::kSkipsCells) best.cells = xsimd::max(best.cells, skipped + corners);
    for (ptrdiff_t next = down->begin + job.row_step; next < down->end; next += job.row_step) {
      corners += row_step;
      move_to(next);
      best = {keep_max(best.values, last.values), advance(best.cells, last.values > best.values, last.cells)};
    }
    prefetch(job.values + target, kRowsAtOnce * job.columns);
    store(job.values + target, best.values);
    if constexpr (Indexed) {
      prefetch(job.indices + target, kRowsAtOnce * job.columns);
      store_indices(job.indices + target, best.cells);
    }
  }
}

template <bool Indexed>
bool pool_rows(const TinyWindows& windows) {
  const TinyWindows job = windows;
  Floats sum(0.0F);
  for (ptrdiff_t row = 0; row < job.row_count; row += kRowsAtOnce) {
    for_each_vector(job.columns, [&](ptrdiff_t column) __attribute__((always_inline)) {
      const Mask have_three = have_place(job, column, 0) & have_place(job, column, 1) & have_place(job, column, 2);
      const Mask have_fourth = have_place(job, column, 3);
      if (xsimd::all(have_three & ~have_fourth) && are_apart(job, column, 2)) {
        pool_columns<Indexed>(job, OverlappingPairs{job.plane + job.starts[column]}, row, column, sum);
      } else if (xsimd::all(have_three & have_fourth) && are_apart(job, column, 3)) {
        pool_columns<Indexed>(job, OverlappingTriples{job.plane + job.starts[column]}, row, column, sum);
      } else {
        pool_columns<Indexed>(job, ScatteredWindows(job, column), row, column, sum);
      }
    });
  }
  return !has_nan(sum);
}

}  // namespace

bool tiny(const TinyWindows& windows) {
  const ptrdiff_t first = windows.rows[0].begin;
  const ptrdiff_t cells = windows.rows[windows.row_count - 1].end - first;
  // Unless a long stride skips most of them.
  if (cells / kSide / windows.row_count <= windows.row_step) fetch_all(windows.plane + first, cells);
  return windows.indices != nullptr ? pool_rows<true>(windows) : pool_rows<false>(windows);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
