#include "ops/pool/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void window_2x2(const HalvedRows& job) {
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

void window_2x2_backward(const HalvedGradientRows& job) {
  const HalvedGradientRows rows = job;
  const ptrdiff_t width = 2 * rows.columns;
  for (ptrdiff_t row = 0; row < rows.rows; ++row) {
    for_each_vector(rows.columns, [&](ptrdiff_t column) {
      const ptrdiff_t corner = 2 * (row * width + column);
      const float* const top = rows.input + corner;
      const FloatsPair upper = deinterleave(load(top), load(top + kLanes));
      const FloatsPair lower = deinterleave(load(top + width), load(top + width + kLanes));
      const Floats cells[] = {upper.first, upper.second, lower.first, lower.second};
      Floats best = cells[0];
      Floats shares[4];
      KERNLET_UNROLL
      for (int i = 1; i < 4; ++i) {
        const Mask wins = (cells[i] > best) | xsimd::isnan(cells[i]);
        best = xsimd::select(wins, cells[i], best);
        shares[i] = ones_where(wins);
      }
      // The last cell to win takes all. Adding 0 makes a gradient of -0 what a sum would.
      shares[0] = load(rows.grad_output + row * rows.columns + column) + Floats(0.0F);
      KERNLET_UNROLL
      for (int i = 3; i > 0; --i) {
        shares[i] &= shares[0];
        shares[0] ^= shares[i];
      }
      KERNLET_UNROLL
      for (int half = 0; half < 2; ++half) {
        float* const target = rows.grad_input + corner + half * width;
        store(target, xsimd::zip_lo(shares[2 * half], shares[2 * half + 1]));
        store(target + kLanes, xsimd::zip_hi(shares[2 * half], shares[2 * half + 1]));
      }
    });
  }
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(PoolKernels, .window_2x2 = own::window_2x2, .window_2x2_backward = own::window_2x2_backward,
                       .wide = own::wide, .narrow = own::narrow, .window_4x4 = own::window_4x4,
                       .small_planes = own::small_planes);
