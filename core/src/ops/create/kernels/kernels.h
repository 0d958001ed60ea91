#pragma once

#include <cstdint>

namespace kernlet::kernels {

struct CreateKernels {
  /// Writes `origin + i * step`, with an exact product, for each `i` from `first` up to `end`.
  void (*ramp)(float origin, float step, std::int32_t first, std::int32_t end, float* target);
};

}  // namespace kernlet::kernels
