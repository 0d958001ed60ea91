#pragma once

#include "base/tuning.h"
#include "ops/conv/convolution.h"

// The float32 convolutions that have kernels of their own. Each returns false if the call is not of its kind, or if
// another way is faster.
namespace kernlet::conv {

/// One window that is the whole plane, as in a generator's first layer or a squeeze-and-excite block: a matrix product.
bool try_linear(const Convolution& conv, const Operands& operands);

/// 1 x 1 at a stride of 1.
bool try_pointwise(const Convolution& conv, const Operands& operands);

/// One input channel and one output channel in each group.
bool try_depthwise(const Convolution& conv, const Operands& operands);

/// The same, 3 x 3 at a stride of 2, with at most one cell of zeros on each side.
bool try_depthwise_strided(const Convolution& conv, const Operands& operands);

/// 3 x 3 at a stride and a dilation of 1. It also returns false if a result is not finite, since one such input spreads
/// over its whole tile, or if the results are too small beside its rounding errors.
bool try_winograd(const Convolution& conv, const Operands& operands);

/// A weight that is not finite would turn the halo's zeros into NaN.
bool has_finite_weight(const Operands& operands);

/// `count` values of the bias from `first` on, and then zeros.
inline std::array<float, kLineFloats> bias_of(const Operands& operands, std::int64_t first, std::int64_t count) {
  std::array<float, kLineFloats> values{};
  for (std::int64_t i = 0; i < count && operands.bias.defined(); ++i)
    values[i] = elements<float>(operands.bias)[first + i];
  return values;
}

}  // namespace kernlet::conv
