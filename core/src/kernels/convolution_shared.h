#pragma once

#include "kernels/convolution.h"
#include "kernels/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {

KERNLET_INLINE Floats load_staged(const float* start, std::int32_t byte_offset, int vector) {
  return load(reinterpret_cast<const float*>(reinterpret_cast<const char*>(start) + byte_offset) + vector * kLanes);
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

void multiply(const ConvProduct& job);
void multiply_into(const BoxCopy& box, const ConvPhase* phases, int phase_count, float bias);

}  // namespace kernlet::kernels::KERNLET_TARGET
