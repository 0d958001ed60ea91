#pragma once

#include <kernlet/ops/conv.h>

#include "base/operator.h"
#include "ops/conv/convolution.h"

// What the convolutions share with their gradients and modules.
namespace kernlet::conv {

using nn::functional::Conv2dFuncOptions;
using nn::functional::ConvTranspose2dFuncOptions;

/// These check the arguments, and describe the work.
Convolution convolution_of(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options);
Convolution convolution_of(const Tensor& input, const Tensor& weight, const ConvTranspose2dFuncOptions& options);

/// The cells that `padding` adds before and after one side of the input, for a kernel that spans `extent` cells.
Pair padding_of(const ConvPadding& padding, int side, std::int64_t extent);

template <class Options>
Tensor check(const Tensor& input, const Tensor& weight, const Options& options) {
  const Convolution conv = convolution_of(input, weight, options);
  const auto side = [&](const ConvAxis& axis) { return conv.transposed ? axis.dense : axis.strided; };
  return placeholder(with_planes(input, conv.groups * conv.out_channels, side(conv.rows), side(conv.columns)),
                     input.dtype());
}

template <class Options>
void run(const Tensor& output, const Tensor& input, const Tensor& weight, const Options& options) {
  convolve(convolution_of(input, weight, options), {input, weight, options.bias(), output});
}

}  // namespace kernlet::conv
