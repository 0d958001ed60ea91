#include "base/parallel.h"
#include "ops/conv/variants.h"
#include "ops/matmul/product.h"
#include "simd/dispatch.h"

namespace kernlet::conv {

bool try_linear(const Convolution& conv, const Operands& operands) {
  const auto fits = [](const ConvAxis& axis) {
    return axis.strided == 1 && axis.padding == 0 && axis.dilation == 1 && axis.dense == axis.kernel;
  };
  if (conv.groups != 1 || !fits(conv.rows) || !fits(conv.columns) ||
      conv.input_plane() != operands.input.size(-2) * operands.input.size(-1))
    return false;
  // The images of a larger batch fill an NR panel.
  if (!prefers(Variant::kConvLinear, conv.batch < kernels::kNR / 2)) return false;

  Storage::of(operands.weight)->restore();
  const std::int64_t plane = conv.output_plane();
  const Tensor no_bias;
  const MatrixProduct product{
      .left = operands.input,
      .right = operands.weight,
      .is_transposed = !conv.transposed,
      .bias = no_bias,
      .left_batch = {},
      .right_batch = {},
      .batch = {},
      .rows = conv.batch,
      .depth = conv.in_channels * conv.input_plane(),
      .columns = conv.out_channels * plane,
  };
  product.compute(operands.output);

  float* output = elements<float>(operands.output);
  for (std::int64_t image = 0; image < conv.batch && operands.bias.defined(); ++image) {
    for (const float bias : std::span(elements<float>(operands.bias), static_cast<std::size_t>(conv.out_channels))) {
      for (const float* const end = output + plane; output != end; ++output) *output += bias;
    }
  }
  if (operands.epilogue != nullptr) parallel_blocks(operands.output.numel(), kL1Floats, 1, *operands.epilogue);
  return true;
}

}  // namespace kernlet::conv
