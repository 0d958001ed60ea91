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

/// A gradient that is null is not wanted.
struct PoissonGradientBlock {
  const float* input;
  const float* target;
  /// If null, `uniform_grad` stands for each of its elements.
  const float* grad_output;
  float* grad_input;
  float* grad_target;
  std::ptrdiff_t count;
  float uniform_grad;
  float eps;
  bool log_input;
  bool full;
};

struct LossKernels {
  /// Returns the sum of the block's losses.
  float (*poisson)(const PoissonBlock&);
  void (*poisson_backward)(const PoissonGradientBlock&);
};

}  // namespace kernlet::kernels
