#include "kernels/max_pool.h"

#include "kernels/max_pool_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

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
          const Mask wins = (others[i] > best) | xsimd::isnan(others[i]);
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

/// Takes `length` cells into `best` and `sum`, in order, so that the processor sees a stream to prefetch.
KERNLET_INLINE void pool_run(const float* cell, ptrdiff_t length, Floats& best, Floats& sum) {
  const float* const last = cell + length - kLanes;
  const float* const end = cell + ((length - 1) & -kLanes);
  for (const float* const stop = cell + ((length - 1) & (-8 * kLanes)); cell != stop; cell += 8 * kLanes) {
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
  for (; cell != end; cell += kLanes) {
    best = keep_max(best, load(cell));
    sum += load(cell);
  }
  best = keep_max(best, load(last));
  sum += load(last);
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
      Floats best = constant<-__builtin_inff()>();
      for (ptrdiff_t row = 0; row < job.rows; ++row, cell += job.pitch) pool_run(cell, job.length, best, sum);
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

}  // namespace

extern const MaxPoolKernels kMaxPool{.halve = halve, .wide = wide, .narrow = narrow, .small = small};

}  // namespace kernlet::kernels::KERNLET_TARGET
