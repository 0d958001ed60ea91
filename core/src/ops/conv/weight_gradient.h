#pragma once

#include "ops/conv/convolution.h"

namespace kernlet::conv {

/// For each weight of a transposed convolution, sums the products of the strided and dense cells that it links.
/// `gradient` has the weight's shape, and starts as zeros.
void weight_gradient(const Convolution& conv, const Tensor& strided, const Tensor& dense, const Tensor& gradient);

}  // namespace kernlet::conv
