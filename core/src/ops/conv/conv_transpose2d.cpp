#include "ops/conv/checks.h"

namespace kernlet::conv {
namespace {

ConvAxis check_axis(const Tensor& input, const Tensor& weight, const ConvTranspose2dFuncOptions& options, int axis) {
  ConvAxis result{
      .strided = input.size(axis - 2),
      .dense = 0,
      .kernel = weight.size(axis - 2),
      .stride = options.stride()[axis],
      .padding = options.padding()[axis],
      .dilation = options.dilation()[axis],
  };
  const std::int64_t extra = options.output_padding()[axis];
  require(extra < std::max(result.stride, result.dilation),
          "expected output_padding to be smaller than the stride or the dilation, got ", options.output_padding(),
          " with stride ", options.stride(), " and dilation ", options.dilation());
  require(std::max(result.strided, result.kernel) <= kMaxOption, "expected sides of at most ", kMaxOption,
          ", got input ", input.sizes(), " and weight ", weight.sizes());
  result.dense = result.transposed_size() + extra;
  require(result.dense > 0, "padding ", options.padding(), " crops the whole output: its ",
          axis == 0 ? "height" : "width", " would be ", result.dense, " for input ", input.sizes(), " and weight ",
          weight.sizes());
  return result;
}

constexpr Operator kConvTranspose2d{
    {"conv_transpose2d", "input weight options?", Gives::kFloating}, check<ConvTranspose2dFuncOptions>, run};
const Registration kRegistration("conv", {&kConvTranspose2d});

}  // namespace

Convolution convolution_of(const Tensor& input, const Tensor& weight, const ConvTranspose2dFuncOptions& options) {
  require_images(input, "input");
  require_same_dtype(weight, "weight", input, "input");
  require(weight.dim() == 4 && weight.numel() > 0,
          "expected weight to be [in_channels, out_channels / groups, kH, kW] with no size of 0, got ", weight.sizes());
  require_at_least(options.stride(), "stride", 1);
  require_at_least(options.dilation(), "dilation", 1);
  require_at_least(options.padding(), "padding", 0);
  require_at_least(options.output_padding(), "output_padding", 0);
  const std::int64_t groups = options.groups();
  const std::int64_t channels = input.size(-3);
  require(channels == weight.size(0), "expected input to have ", weight.size(0), " channels for weight ",
          weight.sizes(), ", got ", input.sizes(), "; the weight is [in_channels, out_channels / groups, kH, kW]");
  require(groups > 0 && channels % groups == 0, "expected groups to be a positive divisor of the ", channels,
          " input channels, got ", groups);
  if (options.bias().defined()) require_per_channel(options.bias(), "bias", input, groups * weight.size(1));
  return {
      .transposed = true,
      .batch = batch_of(input),
      .groups = groups,
      .in_channels = channels / groups,
      .out_channels = weight.size(1),
      .rows = check_axis(input, weight, options, 0),
      .columns = check_axis(input, weight, options, 1),
  };
}

}  // namespace kernlet::conv

namespace kernlet {

Tensor nn::functional::conv_transpose2d(const Tensor& input, const Tensor& weight,
                                        const ConvTranspose2dFuncOptions& options) {
  return conv::kConvTranspose2d(input, weight, options);
}

}  // namespace kernlet
