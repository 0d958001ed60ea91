#include "ops/conv_transpose2d.h"

#include "ops/dimensions.h"
#include "ops/images.h"

namespace kernlet {

using nn::functional::ConvTranspose2dFuncOptions;
using runtime::Call;

namespace ops {
namespace {

geometry::ConvAxis check_axis(const Call& call, const Tensor& input, const Tensor& weight,
                              const ConvTranspose2dFuncOptions& options, int axis) {
  geometry::ConvAxis result{
      .coarse = input.size(axis - 2),
      .fine = 0,
      .kernel = weight.size(axis - 2),
      .stride = options.stride()[axis],
      .padding = options.padding()[axis],
      .dilation = options.dilation()[axis],
  };
  const std::int64_t extra = options.output_padding()[axis];
  call.require(extra < std::max(result.stride, result.dilation),
               "expected output_padding to be smaller than the stride or the dilation, got ", options.output_padding(),
               " with stride ", options.stride(), " and dilation ", options.dilation());
  call.require(std::max(result.coarse, result.kernel) <= runtime::kMaxOption, "expected sides of at most ",
               runtime::kMaxOption, ", got input ", input.sizes(), " and weight ", weight.sizes());
  result.fine = result.transposed_size() + extra;
  call.require(result.fine > 0, "padding ", options.padding(), " crops the whole output: its ",
               axis == 0 ? "height" : "width", " would be ", result.fine, " for input ", input.sizes(), " and weight ",
               weight.sizes());
  return result;
}

}  // namespace

conv::Convolution check_conv_transpose2d(const Call& call, const Tensor& input, const Tensor& weight,
                                         const ConvTranspose2dFuncOptions& options) {
  call.require_images(input, "input");
  call.require_same_dtype(weight, "weight", input, "input");
  call.require(weight.dim() == 4 && weight.numel() > 0,
               "expected weight to be [in_channels, out_channels / groups, kH, kW] with no size of 0, got ",
               weight.sizes());
  call.require_at_least(options.stride(), "stride", 1);
  call.require_at_least(options.dilation(), "dilation", 1);
  call.require_at_least(options.padding(), "padding", 0);
  call.require_at_least(options.output_padding(), "output_padding", 0);
  const std::int64_t groups = options.groups();
  const std::int64_t channels = input.size(-3);
  call.require(channels == weight.size(0), "expected input to have ", weight.size(0), " channels for weight ",
               weight.sizes(), ", got ", input.sizes(), "; the weight is [in_channels, out_channels / groups, kH, kW]");
  call.require(groups > 0 && channels % groups == 0, "expected groups to be a positive divisor of the ", channels,
               " input channels, got ", groups);
  if (options.bias().defined()) check_per_channel(call, options.bias(), "bias", input, groups * weight.size(1));
  const conv::Convolution convolution{
      .transposed = true,
      .batch = batch_of(input),
      .groups = groups,
      .in_channels = channels / groups,
      .out_channels = weight.size(1),
      .rows = check_axis(call, input, weight, options, 0),
      .columns = check_axis(call, input, weight, options, 1),
  };
  call.checked_numel(with_planes(input, groups * weight.size(1), convolution.rows.fine, convolution.columns.fine),
                     input.dtype());
  return convolution;
}

Tensor conv_transpose2d(const Call& call, const Tensor& input, const Tensor& weight,
                        const ConvTranspose2dFuncOptions& options, detail::PackedWeightCache* cache) {
  const conv::Convolution shape = check_conv_transpose2d(call, input, weight, options);
  Tensor output = call.empty(with_planes(input, shape.groups * shape.out_channels, shape.rows.fine, shape.columns.fine),
                             input.dtype());
  conv::convolve(shape, {input, weight, options.bias(), output}, cache);
  return output;
}

}  // namespace ops

Tensor nn::functional::conv_transpose2d(const Tensor& input, const Tensor& weight,
                                        const ConvTranspose2dFuncOptions& options) {
  return ops::conv_transpose2d(Call("conv_transpose2d"), input, weight, options, nullptr);
}

}  // namespace kernlet
