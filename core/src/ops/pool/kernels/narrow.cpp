#include "ops/pool/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

// Narrow windows of any size take three steps: the maximum down each output row's input rows; a transposition, so
// that a vector holds one column of kLanes output rows; and the maximum across each window's columns.

/// Scratch holds squares of kLanes vectors: for each kLanes input columns their maxima, then any indices of those.
constexpr ptrdiff_t kSquare = kLanes * kLanes;
template <bool Indexed>
constexpr ptrdiff_t kScratchPerColumn = (Indexed ? 2 : 1) * kLanes;

/// Rows shorter than this share pages. From memory they arrive quicker in the order of their addresses than in the
/// order of their use; from a cache, and if longer, they do not.
#ifdef KERNLET_TARGET_SIMD128
constexpr ptrdiff_t kShortRow = 0;
#else
constexpr ptrdiff_t kShortRow = 1024;
#endif

/// The input rows of one output row.
struct InputRows {
  const float* first;
  const float* last;
  ptrdiff_t step;
  /// The index of the first vector's cells.
  Ints cells;
  /// How far on the next output row's are.
  ptrdiff_t ahead;
  ptrdiff_t count;
};

/// Pools `Vectors` vectors from `column` on into `target`. What it reads is added to `sums`.
/// With `InOrder`, the next output row's inputs are prefetched in the order of their addresses.
template <bool Indexed, bool InOrder, int Vectors, class Load>
KERNLET_INLINE void pool_down(const InputRows& rows, ptrdiff_t column, float* target, Floats (&sums)[2],
                              const Load& read) {
  const float* source = rows.first + column;
  const float* const last = rows.last + column;
  Floats best[Vectors];
  Floats total;
  const auto take = [&](int i) __attribute__((always_inline)) {
    constexpr int kHalf = (Vectors + 1) / 2;
    const Floats v = read(source + i * kLanes);
    total = i % kHalf == 0 ? v : in_order(total + v);
    if ((i + 1) % kHalf == 0) sums[i / kHalf] = in_order(sums[i / kHalf] + total);
    return v;
  };
  // Every vector keeps the indices of the first vector's lanes. Its own offset is added once, at the end.
  Ints cells = rows.cells + Ints(static_cast<std::int32_t>(column));
  Ints where[Vectors];
  KERNLET_UNROLL
  for (int i = 0; i < Vectors; ++i) {
    best[i] = take(i);
    where[i] = cells;
  }
  for (ptrdiff_t in_turn = rows.step + column * (rows.count - 1); source != last; in_turn += Vectors * kLanes) {
    source += rows.step;
    cells += Ints(static_cast<std::int32_t>(rows.step));
    KERNLET_UNROLL
    for (int i = 0; i < Vectors; ++i) {
      if (i % 2 == 0) prefetch(InOrder ? rows.first : source, rows.ahead + (InOrder ? in_turn : 0) + i * kLanes);
      const Floats v = take(i);
      if constexpr (Indexed) where[i] = in_order(advance(where[i], v > best[i], cells));
      best[i] = in_order(keep_max(best[i], v));
    }
  }
  target += column * kScratchPerColumn<Indexed>;
  Ints further(0);
  KERNLET_UNROLL
  for (int i = 0; i < Vectors; ++i, target += kLanes * kScratchPerColumn<Indexed>) {
    store(target, best[i]);
    if constexpr (Indexed) {
      store(target + kSquare, from_bits(where[i] + further));
      further += int_constant<kLanes>();
    }
  }
}

/// Returns whether the row may have a NaN.
template <bool Indexed, bool InOrder>
bool pool_row_down(const NarrowWindows& job, int row, float* target) {
  constexpr int kVectors = Indexed ? 4 : 32 / kLanes;
  const auto whole = [](const float* source) { return load(source); };
  const ptrdiff_t span = job.span;
  const CellRange down = job.rows[row];
  const ptrdiff_t first_cell = down.begin * job.width + job.first_column;
  const ptrdiff_t step = job.width * job.row_step;
  const float* const first = job.planes[row] + first_cell;
  const InputRows rows{first,
                       first + (down.end - 1 - down.begin) * job.width,
                       step,
                       lane_numbers() + Ints(static_cast<std::int32_t>(first_cell)),
                       (down.end - down.begin) * job.width,
                       down.end - down.begin};
  // The last vector runs on into the next row, but must not run out of the tensor.
  const ptrdiff_t readable = job.input_end - rows.last;
  Floats sums[] = {Floats(0.0F), Floats(0.0F)};
  ptrdiff_t column = 0;
  for (; column + kVectors * kLanes <= span; column += kVectors * kLanes)
    pool_down<Indexed, InOrder, kVectors>(rows, column, target, sums, whole);
  if (kVectors > 4 && column + 4 * kLanes <= span) {
    pool_down<Indexed, InOrder, 4>(rows, column, target, sums, whole);
    column += 4 * kLanes;
  }
  for (; column < span && column + kLanes <= readable; column += kLanes)
    pool_down<Indexed, InOrder, 1>(rows, column, target, sums, whole);
  if (column < span)
    pool_down<Indexed, InOrder, 1>(rows, column, target, sums,
                                   [&](const float* s) { return load_first(s, span - column); });
  return has_nan(sums[0] + sums[1]);
}

/// Leaves each column's maxima in a vector, followed by one of any indices. Returns whether a maximum is -0.
template <bool Indexed>
KERNLET_INLINE bool transpose_squares(float* square, ptrdiff_t span) {
  // A negative zero is the least of all floats when read as an integer.
  Ints least(0);
  for (ptrdiff_t column = 0; column < span; column += kLanes, square += kLanes * kScratchPerColumn<Indexed>) {
    Floats maxima[kLanes];
    Floats indices[kLanes];
    transpose(square, maxima);
    if constexpr (Indexed) transpose(square + kSquare, indices);
    KERNLET_UNROLL
    for (int i = 0; i < kLanes; ++i) {
      least = xsimd::min(least, bits_of(maxima[i]));
      store(square + i * kScratchPerColumn<Indexed>, maxima[i]);
      if constexpr (Indexed) store(square + i * kScratchPerColumn<Indexed> + kLanes, indices[i]);
    }
  }
  return xsimd::any(least == Ints(INT32_MIN));
}

/// Of two zeros, `value` may get either.
template <bool Indexed>
KERNLET_INLINE void pool_across(const float* columns, CellRange window, int step, float* value, float* index) {
  const auto unless = [](Floats lost, Floats at) { return xsimd::bitwise_cast<std::uint32_t>(at | lost); };
  ptrdiff_t column = window.begin * kScratchPerColumn<Indexed>;
  const ptrdiff_t end = window.end * kScratchPerColumn<Indexed>;
  Floats best = load(columns + column);
  Floats first = Indexed ? load(columns + column + kLanes) : best;
  while ((column += step * kScratchPerColumn<Indexed>) < end) {
    const Floats v = load(columns + column);
    if constexpr (Indexed) {
      const Floats at = load(columns + column + kLanes);
      first = xsimd::bitwise_cast<float>(
          xsimd::min(unless(in_order(ones_where(best < v)), first), unless(in_order(ones_where(v < best)), at)));
    }
    best = keep_max(best, v);
  }
  store(value, best);
  if constexpr (Indexed) store(index, first);
}

template <bool Indexed>
unsigned pool_lanes(const NarrowWindows& job, int first_row, int rows) {
  const ptrdiff_t span = job.span;
  float* const scratch = job.scratch;
  const bool prefetches_in_order = kShortRow > 0 && job.fetches_rows && job.width < kShortRow;
  unsigned suspect = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    float* const target = scratch + lane * kLanes;
    if (lane < rows) {
      const int row = first_row + lane;
      const bool is_suspect = prefetches_in_order ? pool_row_down<Indexed, true>(job, row, target)
                                                  : pool_row_down<Indexed, false>(job, row, target);
      suspect |= static_cast<unsigned>(is_suspect) << row;
    } else {
      for (ptrdiff_t square = 0; square < (span + kLanes - 1) / kLanes * (Indexed ? 2 : 1); ++square)
        store(target + square * kSquare, Floats(0.0F));
    }
  }

  // Which of two zeros comes first can only be told from their indices.
  const bool has_signed_zeros = transpose_squares<Indexed>(scratch, span);
  if constexpr (!Indexed) {
    if (has_signed_zeros) return pool_lanes<true>(job, first_row, rows);
  }

  const ptrdiff_t pitch = job.output_width;
  const ptrdiff_t column_count = job.column_count;
  const CellRange* const windows = job.columns;
  const int column_step = job.column_step;
  float* const values = job.values + first_row * pitch;
  std::int64_t* const indices = Indexed && job.indices != nullptr ? job.indices + first_row * pitch : nullptr;
  for (ptrdiff_t next = 0; next < column_count; next += kLanes) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kLanes, column_count);
    const ptrdiff_t first = lesser(next, column_count - count);
    float best[kSquare];
    float where[kSquare];
    for (ptrdiff_t i = 0; i < count; ++i)
      pool_across<Indexed>(scratch, windows[first + i], column_step, best + i * kLanes, where + i * kLanes);
    if (count == kLanes && rows == kLanes && !has_signed_zeros) {
      Floats by_row[kLanes];
      transpose(best, by_row);
      KERNLET_UNROLL
      for (int row = 0; row < kLanes; ++row) store(values + row * pitch + first, by_row[row]);
      if (indices == nullptr) continue;
      transpose(where, by_row);
      KERNLET_UNROLL
      for (int row = 0; row < kLanes; ++row) store_indices(indices + row * pitch + first, bits_of(by_row[row]));
      continue;
    }
    for (int row = 0; row < rows; ++row) {
      for (ptrdiff_t i = 0; i < count; ++i) {
        const ptrdiff_t cell = row * pitch + first + i;
        if constexpr (Indexed) {
          const auto index = __builtin_bit_cast(std::int32_t, where[i * kLanes + row]);
          values[cell] = job.planes[first_row + row][index];
          if (indices != nullptr) indices[cell] = index;
        } else {
          values[cell] = best[i * kLanes + row];
        }
      }
    }
  }
  return suspect;
}

}  // namespace

unsigned narrow(const NarrowWindows& job) {
  unsigned suspect = 0;
  for (int row = 0; row < job.row_count; row += kLanes) {
    const int rows = lesser(kLanes, job.row_count - row);
    // WebAssembly cannot prefetch as it pools.
    if (job.fetches_rows) {
      const float* const first = job.planes[row] + job.rows[row].begin * job.width;
      fetch_all(first, job.planes[row + rows - 1] + job.rows[row + rows - 1].end * job.width - first);
    }
    suspect |= job.indices != nullptr ? pool_lanes<true>(job, row, rows) : pool_lanes<false>(job, row, rows);
  }
  return suspect;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
