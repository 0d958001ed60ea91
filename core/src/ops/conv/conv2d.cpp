#include "ops/conv/checks.h"

namespace kernlet::conv {
namespace {

constexpr Operator kConv2d{{"conv2d", "input weight options?", Gives::kFloating}, check<Conv2dFuncOptions>, run};
const Registration kRegistration("conv", {&kConv2d});

}  // namespace

Pair padding_of(const ConvPadding& padding, int side, std::int64_t extent) {
  // An odd cell goes after the input.
  return padding.rule == kSame ? Pair((extent - 1) / 2, extent / 2) : Pair(padding[side]);
}

Convolution convolution_of(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options) {
  constexpr const char* kLayout = "[out_channels, in_channels / groups, kH, kW]";
  require_images(input, "input");
  require_same_dtype(weight, "weight", input, "input");
  require(weight.dim() == 4 && weight.numel() > 0, "expected weight to be ", kLayout, " with no size of 0, got ",
          weight.sizes());
  require_at_least({input.size(-2), input.size(-1)}, "the input's sides", 1);
  require_at_least({weight.size(2), weight.size(3)}, "the weight's sides", 1);
  require_at_least(options.stride(), "stride", 1);
  require_at_least(options.dilation(), "dilation", 1);
  require_at_least(options.padding(), "padding", 0);
  require(options.padding().rule != kSame || options.stride() == Pair(1), "padding \"same\" needs a stride of 1, got ",
          options.stride());
  const std::int64_t groups = options.groups();
  const std::int64_t channels = weight.size(0);
  require(groups > 0 && channels % groups == 0, "expected groups to be a positive divisor of the ", channels,
          " output channels, got ", groups);
  require(input.size(-3) == groups * weight.size(1), "expected input to have ", groups * weight.size(1),
          " channels for weight ", weight.sizes(), ", got ", input.sizes(), "; the weight is ", kLayout);
  if (options.bias().defined()) require_per_channel(options.bias(), "bias", input, channels);

  const auto axis_of = [&](int axis) {
    const std::int64_t extent = options.dilation()[axis] * (weight.size(axis - 2) - 1) + 1;
    const Pair padding = padding_of(options.padding(), axis, extent);
    require_at_least(padding, "padding", 0);
    ConvAxis result{
        .strided = 0,
        .dense = input.size(axis - 2),
        .kernel = weight.size(axis - 2),
        .stride = options.stride()[axis],
        .padding = padding[0],
        .dilation = options.dilation()[axis],
    };
    const std::int64_t slack = result.dense + padding[0] + padding[1] - extent;
    require(slack >= 0, "weight ", weight.sizes(), " with dilation ", options.dilation(), " does not fit input ",
            input.sizes(), " with padding ", options.padding());
    result.strided = slack / result.stride + 1;
    return result;
  };
  return {
      .transposed = false,
      .batch = batch_of(input),
      .groups = groups,
      .in_channels = weight.size(1),
      .out_channels = channels / groups,
      .rows = axis_of(0),
      .columns = axis_of(1),
  };
}

}  // namespace kernlet::conv

namespace kernlet {

Tensor nn::functional::conv2d(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options) {
  return conv::kConv2d(input, weight, options);
}

}  // namespace kernlet
