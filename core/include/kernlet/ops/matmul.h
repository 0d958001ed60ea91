#pragma once

#include <kernlet/tensor.h>

namespace kernlet {

/// The matrix product of the last two dimensions; the others broadcast. A vector stands for a row, or for a column.
Tensor matmul(const Tensor& input, const Tensor& other);

/// `input` times the transpose of an `[out_features, in_features]` weight, plus any bias.
Tensor linear(const Tensor& input, const Tensor& weight, const Tensor& bias = {});

namespace nn::functional {
using kernlet::linear;
}

}  // namespace kernlet
