#include "ops/conv/kernels/depthwise_strided.h"

#include "base/parallel.h"
#include "ops/conv/variants.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

using Kernels = kernels::StridedDepthwiseKernels;

/// Whether the padding holds no more than the first window's first tap and the last window's last.
bool fits(const ConvAxis& axis, std::int64_t padding, std::int64_t size) {
  return axis.kernel == 3 && axis.stride == 2 && axis.dilation == 1 && padding >= 0 && padding <= 1 &&
         2 * axis.strided - padding <= size;
}

/// The kernel reads past both ends of a row, which at the ends of the input would leave its memory. So those rows are
/// copied into `scratch`, whose quarters are a row of zeros, the first row, and two for the last cells.
Kernels::Input input_of(const Tensor& input, std::vector<float>& scratch) {
  const float* const cells = elements<float>(input);
  const std::int64_t width = input.size(-1);
  const std::int64_t tail_start = std::max<std::int64_t>(0, input.numel() - width - Kernels::kOverrun);
  const std::int64_t pitch = std::ssize(scratch) / 4;
  float* const first_row = scratch.data() + pitch + 1;
  float* const tail = first_row + pitch;
  std::copy_n(cells, width, first_row);
  std::copy(cells + tail_start, cells + input.numel(), tail);
  return {cells, offset(input.size(-2)), offset(width), scratch.data(), first_row, tail, offset(tail_start)};
}

}  // namespace

bool try_depthwise_strided(const Convolution& conv, const Operands& operands) {
  const std::int64_t top = conv.rows.padding + operands.padding.before[0];
  const std::int64_t left = conv.columns.padding + operands.padding.before[1];
  const std::int64_t columns = conv.columns.strided;
  const std::int64_t scratch_floats = 4 * (1 + operands.input.size(-1) + Kernels::kOverrun);
  if (!conv.is_depthwise() || operands.padding.mode != kConstant || !fits(conv.rows, top, operands.input.size(-2)) ||
      !fits(conv.columns, left, operands.input.size(-1)) || !is_allowed_scratch(scratch_floats, operands))
    return false;
  if (!prefers(Variant::kConvDepthwiseStrided, true) || !has_finite_weight(operands)) return false;

  std::vector<float> scratch(static_cast<std::size_t>(scratch_floats));
  const Kernels::Layer layer{
      .input = input_of(operands.input, scratch),
      .top = offset(top),
      .left = offset(left),
      .channels = offset(conv.groups),
      .weights = elements<float>(operands.weight),
      .bias = operands.bias.defined() ? elements<float>(operands.bias) : nullptr,
      .bounds = operands.bounds.value_or(kernels::Bounds()),
      .output = elements<float>(operands.output),
      .rows = offset(conv.rows.strided),
      .columns = offset(columns),
  };
  const auto multiply = dispatch<Kernels>().multiply;
  // A block's results are still in the cache for the epilogue.
  const std::int64_t block = ceil_div(kL1Floats / 4, columns);
  parallel_blocks(operands.output.numel() / columns, block, static_cast<double>(columns) / 2,
                  [&](std::int64_t first, std::int64_t count) {
                    multiply(layer, offset(first), offset(count));
                    if (!operands.bounds) finish_box(conv, operands, first * columns, 1, count, columns);
                  });
  return true;
}

}  // namespace kernlet::conv
