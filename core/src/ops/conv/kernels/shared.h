#pragma once

#include "ops/conv/kernels/kernels.h"
#include "simd/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {

inline constexpr int kNRVectors = kNR / kLanes;

KERNLET_INLINE const float* bytes_on(const float* start, std::int32_t bytes) {
  return reinterpret_cast<const float*>(reinterpret_cast<const char*>(start) + bytes);
}

KERNLET_INLINE Floats load_packed(const float* start, std::int32_t byte_offset, int vector) {
  return load(bytes_on(start, byte_offset) + vector * kLanes);
}

/// Calls `move_row(offset in the source, start in the target)`.
template <class MoveRow>
KERNLET_INLINE void for_each_row(const BoxCopy& box, const MoveRow& move_row) {
  for (ptrdiff_t image = 0; image < box.images; ++image) {
    for (ptrdiff_t row = 0; row < box.rows; ++row) {
      move_row(image * box.source_steps.image + row * box.source_steps.row,
               box.target + image * box.target_steps.image + row * box.target_steps.row);
    }
  }
}

/// Stores a vector of each phase, lane by lane in turn.
template <int Phases>
KERNLET_INLINE void store_interleaved(float* target, const Floats (&phases)[Phases]) {
  if constexpr (Phases == 1) {
    store(target, phases[0]);
  } else if constexpr (Phases == 2) {
    store(target, xsimd::zip_lo(phases[0], phases[1]));
    store(target + kLanes, xsimd::zip_hi(phases[0], phases[1]));
  } else {
    const auto& [a, b, c] = phases;
    const Floats ab = shuffle_quads<0, 2, 0, 2>(a, b);
    const Floats bc = shuffle_quads<1, 3, 1, 3>(b, c);
    const Floats ca = shuffle_quads<0, 2, 1, 3>(c, a);
    const Floats thirds[] = {shuffle_quads<0, 2, 0, 2>(ab, ca), shuffle_quads<0, 2, 1, 3>(bc, ab),
                             shuffle_quads<1, 3, 1, 3>(ca, bc)};
    KERNLET_UNROLL
    for (int i = 0; i < 3 * kLanes / 4; ++i) store_quad(target + 4 * i, thirds[i % 3], i / 3);
  }
}

void multiply(const ConvProduct& job);
void multiply_into(const DirectBox* boxes, int box_count, int phase_count, float bias);
bool pack(const WeightPacking& packing);
bool add_dot_products(const DotProducts& job);

}  // namespace kernlet::kernels::KERNLET_TARGET
