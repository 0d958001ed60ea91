#pragma once

#include "support/calls.h"

namespace kernlet::test {

using Unary = std::function<Tensor(const Tensor&)>;

/// float64 takes plain loops, which the recorded calls check, so it is the reference for float32's kernels.
inline AssertionResult agrees_with_float64(const Unary& function, const Tensor& input, double tolerance) {
  const Tensor wide = function(input.to(kFloat64));
  const Tensor want = wide.dtype() == kFloat64 ? wide.to(kFloat32) : wide;
  return on_every_kernel([&] { return close(function(input), want, tolerance); }) << " for " << describe(input);
}

inline int64_t width_near_a_boundary(Random& random) {
  return random.one_in(12) ? random.integer(2040, 2056) : random.integer(1, 70);
}

}  // namespace kernlet::test
