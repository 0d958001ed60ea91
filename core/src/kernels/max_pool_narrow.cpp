#include "kernels/max_pool_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

// Narrow windows of any size take three steps: the maximum down each output row's input rows; a transposition, so
// that a vector holds one column of kLanes output rows; and the maximum across each window's columns.

/// For each input column, its maximum and that maximum's index, for kLanes output rows.
struct Columns {
  float* maxima;
  /// Holds the bits of integers.
  float* indices;
};

/// Returns the sum of what it read.
template <bool Indexed, int Vectors, class Load>
KERNLET_INLINE Floats pool_down(const NarrowWindows& job, int row, ptrdiff_t column, Columns target, const Load& read) {
  const ptrdiff_t width = job.width;
  const ptrdiff_t first_cell = job.rows[row].begin * width + job.first_column + column;
  const float* source = job.planes[row] + first_cell;
  Floats best[Vectors];
  Ints steps[Vectors];
  Floats sum(0.0F);
  KERNLET_UNROLL
  for (int i = 0; i < Vectors; ++i) {
    best[i] = read(source + i * kLanes);
    steps[i] = Ints(0);
    sum += best[i];
  }
  Ints step(0);
  const ptrdiff_t next_row = (job.rows[row].end - job.rows[row].begin) * width;
  const int row_step = job.row_step;
  for (int more = job.rows[row].end - job.rows[row].begin - row_step; more > 0; more -= row_step) {
    source += width * row_step;
    step += Ints(static_cast<std::int32_t>(width * row_step));
    Floats row_sum;
    KERNLET_UNROLL
    for (int i = 0; i < Vectors; ++i) {
      if (i % 2 == 0) prefetch(source + i * kLanes, next_row);
      const Floats v = read(source + i * kLanes);
      if constexpr (Indexed) steps[i] = advance(steps[i], v > best[i], step);
      best[i] = keep_max(best[i], v);
      row_sum = i == 0 ? v : row_sum + v;
    }
    sum += row_sum;
  }
  KERNLET_UNROLL
  for (int i = 0; i < Vectors; ++i) {
    const ptrdiff_t slot = (column + i * kLanes + row % kLanes) * kLanes;
    store(target.maxima + slot, best[i]);
    if constexpr (Indexed) {
      const Ints cells = lane_numbers() + Ints(static_cast<std::int32_t>(first_cell + i * kLanes));
      store(target.indices + slot, from_bits(steps[i] + cells));
    }
  }
  return sum;
}

/// Returns whether the row may have a NaN.
template <bool Indexed>
bool pool_row_down(const NarrowWindows& job, int row, Columns target) {
  const auto whole = [](const float* source) { return load(source); };
  const ptrdiff_t span = job.span;
  // The last vector runs on into the next row, but must not run out of the tensor.
  const ptrdiff_t readable = job.input_end - job.planes[row] - (job.rows[row].end - 1) * job.width - job.first_column;
  Floats sum(0.0F);
  ptrdiff_t column = 0;
  for (; column + 4 * kLanes <= span; column += 4 * kLanes)
    sum += pool_down<Indexed, 4>(job, row, column, target, whole);
  for (; column < span && column + kLanes <= readable; column += kLanes) {
    sum += pool_down<Indexed, 1>(job, row, column, target, whole);
  }
  if (column < span) {
    sum +=
        pool_down<Indexed, 1>(job, row, column, target, [&](const float* s) { return load_first(s, span - column); });
  }
  return has_nan(sum);
}

template <bool Indexed>
KERNLET_INLINE void pool_across(Columns columns, CellRange window, int step, float* value, float* index) {
  Floats best = load(columns.maxima + window.begin * kLanes);
  Ints first = Indexed ? bits_of(load(columns.indices + window.begin * kLanes)) : Ints(0);
  for (ptrdiff_t column = window.begin + step; column < window.end; column += step) {
    const Floats v = load(columns.maxima + column * kLanes);
    if constexpr (Indexed) {
      const Ints at = bits_of(load(columns.indices + column * kLanes));
      const Mask wins = (v > best) | ((v == best) & xsimd::batch_bool_cast<float>(at < first));
      best = xsimd::select(wins, v, best);
      first = xsimd::select(xsimd::batch_bool_cast<std::int32_t>(wins), at, first);
    } else {
      best = keep_max(best, v);
    }
  }
  store(value, best);
  if constexpr (Indexed) store(index, from_bits(first));
}

template <bool Indexed>
unsigned pool_lanes(const NarrowWindows& job, int first_row, int rows) {
  const ptrdiff_t span = job.span;
  const Columns columns{job.scratch, job.scratch + (span + kLanes) * kLanes};
  unsigned suspect = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (lane < rows) {
      suspect |= static_cast<unsigned>(pool_row_down<Indexed>(job, first_row + lane, columns)) << (first_row + lane);
    } else {
      for (ptrdiff_t column = 0; column < span; column += kLanes) {
        store(columns.maxima + (column + lane) * kLanes, Floats(0.0F));
        store(columns.indices + (column + lane) * kLanes, Floats(0.0F));
      }
    }
  }

  // A negative zero is the least of all floats when read as an integer.
  Ints least(0);
  for (ptrdiff_t column = 0; column < span; column += kLanes) {
    transpose_in_place(columns.maxima + column * kLanes);
    if constexpr (Indexed) {
      transpose_in_place(columns.indices + column * kLanes);
    } else {
      KERNLET_UNROLL
      for (int i = 0; i < kLanes; ++i) least = xsimd::min(least, bits_of(load(columns.maxima + (column + i) * kLanes)));
    }
  }
  if constexpr (!Indexed) {
    // Which of two zeros comes first can only be told from their indices.
    if (xsimd::any(least == Ints(INT32_MIN))) return pool_lanes<true>(job, first_row, rows);
  }

  const ptrdiff_t pitch = job.output_width;
  const ptrdiff_t column_count = job.column_count;
  float* const values = job.values + first_row * pitch;
  std::int64_t* const indices = Indexed && job.indices != nullptr ? job.indices + first_row * pitch : nullptr;
  for (ptrdiff_t first = 0; first < column_count; first += kLanes) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kLanes, column_count - first);
    float best[kLanes * kLanes];
    float where[kLanes * kLanes];
    for (ptrdiff_t i = 0; i < count; ++i) {
      pool_across<Indexed>(columns, job.columns[first + i], job.column_step, best + i * kLanes, where + i * kLanes);
    }
    if (count == kLanes && rows == kLanes) {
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
        values[row * pitch + first + i] = best[i * kLanes + row];
        if (indices != nullptr)
          indices[row * pitch + first + i] = __builtin_bit_cast(std::int32_t, where[i * kLanes + row]);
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
    suspect |= job.indices != nullptr ? pool_lanes<true>(job, row, rows) : pool_lanes<false>(job, row, rows);
  }
  return suspect;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
