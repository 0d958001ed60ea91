#pragma once

#include "simd/wide.h"

namespace kernlet::kernels::KERNLET_TARGET {

template <int Rows, int Vectors>
using Accumulators = WideFloats::register_type[Rows * Vectors];

/// A matrix product in registers: accumulators[row][v] = the sum over k of scalars[row * RowStep + k * DepthStep] times
/// vector `v` of row `k` of the panel. Every step is a constant, so the loop has no address to work out.
template <int Rows, int Vectors, int RowStep, int DepthStep, int PanelVectors = Vectors>
KERNLET_INLINE void multiply_panel(const float* scalars, const float* panel, ptrdiff_t depth,
                                   Accumulators<Rows, Vectors>& accumulators) {
  KERNLET_UNROLL
  for (int i = 0; i < Rows * Vectors; ++i) accumulators[i] = WideFloats(0.0F);
  for (const float* const end = scalars + depth * DepthStep; scalars != end;
       scalars += DepthStep, panel += ptrdiff_t{PanelVectors} * kWideLanes) {
    WideFloats held[Vectors];
    KERNLET_UNROLL
    for (ptrdiff_t v = 0; v < Vectors; ++v) held[v] = in_order(WideFloats::load_unaligned(panel + v * kWideLanes));
    KERNLET_UNROLL
    for (ptrdiff_t row = 0; row < Rows; ++row) {
      const WideFloats value = in_order(WideFloats(scalars[row * RowStep]));
      KERNLET_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        auto& accumulator = accumulators[row * Vectors + v];
        accumulator = in_order(multiply_add(value, held[v], WideFloats(accumulator)));
      }
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
