#include "kernels/max_pool.h"

#include "kernels/max_pool_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void halve(const HalvedRows& job) {
  const HalvedRows rows = job;
  const auto width = static_cast<std::int32_t>(rows.width);
  const Ints steps[] = {Ints(1), Ints(width), Ints(width + 1)};
  const Ints even_lanes = lane_numbers() + lane_numbers();
  fetch_all(rows.plane + 2 * rows.first_row * width, 2 * rows.rows * width);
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

}  // namespace

extern const MaxPoolKernels kMaxPool{.halve = halve, .wide = wide, .narrow = narrow, .tiny = tiny, .small = small};

}  // namespace kernlet::kernels::KERNLET_TARGET
