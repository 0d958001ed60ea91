#pragma once

#include <cstddef>

namespace kernlet::kernels {

struct PoissonBlock {
  const float* input;
  const float* target;
  /// Null if only the sum is wanted.
  float* losses;
  std::ptrdiff_t count;
  float eps;
  bool log_input;
  bool full;
};

struct PoissonKernels {
  /// Returns the sum of the block's losses.
  float (*loss)(const PoissonBlock&);
};

}  // namespace kernlet::kernels
