#pragma once

#include "ops/conv/convolution.h"

namespace kernlet::conv {

/// For each weight of a transposed convolution, sums the products of the coarse and fine cells that it links.
/// `gradient` has the weight's shape, and starts as zeros.
void weight_gradient(const Convolution& conv, const Tensor& coarse, const Tensor& fine, const Tensor& gradient);

}  // namespace kernlet::conv
