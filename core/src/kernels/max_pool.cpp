#include "kernels/max_pool.h"

#include "kernels/intrinsics.h"

// Except when halving, NaN is found by summing the inputs beside taking their maximum: the adders are idle, and a
// false alarm from infinities of both signs only costs time.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE bool has_nan(Floats sum) { return xsimd::any(sum != sum); }

KERNLET_INLINE void store_indices(std::int64_t* target, Ints indices) {
  store(target, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_lo(indices, Ints(0))));
  store(target + kLanes / 2, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_hi(indices, Ints(0))));
}

/// `next` where the mask holds, given that it is never below `index`. Cheaper than a select in WebAssembly.
KERNLET_INLINE Ints advance(Ints index, Mask mask, Ints next) {
  return xsimd::max(index, next & bits_of(ones_where(mask)));
}

void halve(const HalvedRows& job) {
  const HalvedRows rows = job;
  const auto width = static_cast<std::int32_t>(rows.width);
  const Ints steps[] = {Ints(1), Ints(width), Ints(width + 1)};
  const Ints even_lanes = lane_numbers() + lane_numbers();
  for (ptrdiff_t row = rows.first_row; row < rows.first_row + rows.rows; ++row) {
    for_each_vector(rows.columns, [&](ptrdiff_t column) {
      const ptrdiff_t corner = 2 * (row * rows.width + column);
      const float* const top = rows.plane + corner;
      prefetch(top, 4 * rows.width);
      prefetch(top, 5 * rows.width);
      const FloatsPair upper = deinterleave(load(top), load(top + kLanes));
      const FloatsPair lower = deinterleave(load(top + width), load(top + width + kLanes));
      const Floats others[] = {upper.second, lower.first, lower.second};
      Floats best = upper.first;
      Ints step(0);
      if (has_nan((best + others[0]) + (others[1] + others[2]))) [[unlikely]] {
        for (int i = 0; i < 3; ++i) {
          const Mask wins = (others[i] > best) | (others[i] != others[i]);
          step = advance(step, wins, steps[i]);
          best = xsimd::select(wins, others[i], best);
        }
      } else {
        KERNLET_UNROLL
        for (int i = 0; i < 3; ++i) {
          step = advance(step, others[i] > best, steps[i]);
          best = keep_max(best, others[i]);
        }
      }
      const ptrdiff_t cell = row * rows.columns + column;
      prefetch(rows.values + cell, 256);
      store(rows.values + cell, best);
      if (rows.indices != nullptr) {
        prefetch(rows.indices + cell, 256);
        store_indices(rows.indices + cell, step + even_lanes + Ints(static_cast<std::int32_t>(corner)));
      }
    });
  }
}

ptrdiff_t find_first(const WideWindows& job, const float* plane, float value) {
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    for (ptrdiff_t i = 0; i < job.length; i += kLanes) {
      const ptrdiff_t cell = job.first_cell + row * job.pitch + lesser(i, job.length - kLanes);
      if (const auto equal = (load(plane + cell) == Floats(value)).mask()) return cell + __builtin_ctzll(equal);
    }
  }
  return job.first_cell;
}

/// Takes the cells from `cell` on into `best` and `sum`, but for some of the last kLanes before `end`.
KERNLET_INLINE void pool_run(const float* cell, const float* end, Floats& best, Floats& sum) {
  for (; end - cell >= 8 * kLanes; cell += 8 * kLanes) {
    Floats maxima[4];
    Floats sums[4];
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Floats a = load(cell + 2 * i * kLanes);
      const Floats b = load(cell + (2 * i + 1) * kLanes);
      maxima[i] = keep_max(a, b);
      sums[i] = a + b;
    }
    best = keep_max(best, keep_max(keep_max(maxima[0], maxima[1]), keep_max(maxima[2], maxima[3])));
    sum += (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  for (; end - cell > kLanes; cell += kLanes) {
    best = keep_max(best, load(cell));
    sum += load(cell);
  }
}

bool wide(const WideWindows& windows) {
  const WideWindows job = windows;
  Floats sum(0.0F);
  for (ptrdiff_t first = 0; first < job.planes; first += kLanes) {
    // A vector for each of kLanes planes, transposed so that one more maximum finishes them all.
    float partial[kLanes * kLanes];
    for (ptrdiff_t lane = 0; lane < kLanes; ++lane) {
      const ptrdiff_t plane = first + lane;
      if (plane >= job.planes) {
        store(partial + lane * kLanes, load(partial));
        continue;
      }
      const float* cell = job.first_plane + plane * job.input_plane + job.first_cell;
      Floats best = load(cell + job.length - kLanes);
      sum += best;
      pool_run(cell, cell + job.length, best, sum);
      for (ptrdiff_t row = 1; row < job.rows; ++row) {
        cell += job.pitch;
        const Floats last = load(cell + job.length - kLanes);
        best = keep_max(best, last);
        sum += last;
        pool_run(cell, cell + job.length, best, sum);
      }
      store(partial + lane * kLanes, best);
    }
    Floats columns[kLanes];
    transpose(partial, columns);
    KERNLET_UNROLL
    for (int i = 1; i < kLanes; ++i) columns[0] = keep_max(columns[0], columns[i]);

    // Of two zeros the first wins, whatever their signs, so a zero has to be found as an index is.
    const bool searches = job.indices != nullptr || xsimd::any(columns[0] == Floats(0.0F));
    if (!searches && job.output_plane == 1 && first + kLanes <= job.planes) {
      store(job.values + first, columns[0]);
      continue;
    }
    store(partial, columns[0]);
    for (ptrdiff_t p = first; p < lesser(first + kLanes, job.planes); ++p) {
      float maximum = partial[p - first];
      if (job.indices != nullptr || maximum == 0) {
        const float* const plane = job.first_plane + p * job.input_plane;
        const ptrdiff_t cell = find_first(windows, plane, maximum);
        maximum = plane[cell];
        if (job.indices != nullptr) job.indices[p * job.output_plane] = cell;
      }
      job.values[p * job.output_plane] = maximum;
    }
  }
  return !has_nan(sum);
}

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
  const int row_step = job.row_step;
  for (int more = job.rows[row].end - job.rows[row].begin - row_step; more > 0; more -= row_step) {
    source += width * row_step;
    step += Ints(static_cast<std::int32_t>(width * row_step));
    Floats row_sum;
    KERNLET_UNROLL
    for (int i = 0; i < Vectors; ++i) {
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

unsigned narrow(const NarrowWindows& job) {
  unsigned suspect = 0;
  for (int row = 0; row < job.row_count; row += kLanes) {
    const int rows = lesser(kLanes, job.row_count - row);
    suspect |= job.indices != nullptr ? pool_lanes<true>(job, row, rows) : pool_lanes<false>(job, row, rows);
  }
  return suspect;
}

}  // namespace

extern const MaxPoolKernels kMaxPool{.halve = halve, .wide = wide, .narrow = narrow};

}  // namespace kernlet::kernels::KERNLET_TARGET
