#include <kernlet/arithmetic.h>
#include <kernlet/layers.h>

#include "ops/conv/convolution.h"
#include "ops/dimensions.h"
#include "ops/images.h"

namespace kernlet {

Tensor nn::functional::conv2d(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options) {
  constexpr runtime::Call kCall("conv2d");
  constexpr const char* kLayout = "[out_channels, in_channels / groups, kH, kW]";
  kCall.require_images(input, "input");
  kCall.require_same_dtype(weight, "weight", input, "input");
  kCall.require(weight.dim() == 4 && weight.numel() > 0, "expected weight to be ", kLayout, " with no size of 0, got ",
                weight.sizes());
  kCall.require_at_least({input.size(-2), input.size(-1)}, "the input's sides", 1);
  kCall.require_at_least({weight.size(2), weight.size(3)}, "the weight's sides", 1);
  kCall.require_at_least(options.stride(), "stride", 1);
  kCall.require_at_least(options.dilation(), "dilation", 1);
  kCall.require_at_least(options.padding(), "padding", 0);
  const std::int64_t groups = options.groups();
  const std::int64_t channels = weight.size(0);
  kCall.require(groups > 0 && channels % groups == 0, "expected groups to be a positive divisor of the ", channels,
                " output channels, got ", groups);
  kCall.require(input.size(-3) == groups * weight.size(1), "expected input to have ", groups * weight.size(1),
                " channels for weight ", weight.sizes(), ", got ", input.sizes(), "; the weight is ", kLayout);
  if (options.bias().defined()) ops::check_per_channel(kCall, options.bias(), "bias", input, channels);

  const auto axis_of = [&](int axis) {
    geometry::ConvAxis result{
        .coarse = 0,
        .fine = input.size(axis - 2),
        .kernel = weight.size(axis - 2),
        .stride = options.stride()[axis],
        .padding = options.padding()[axis],
        .dilation = options.dilation()[axis],
    };
    const std::int64_t slack = result.fine + result.padding - result.fine_cell(0, result.kernel - 1) - 1;
    kCall.require(slack >= 0, "weight ", weight.sizes(), " with dilation ", options.dilation(), " does not fit input ",
                  input.sizes(), " with padding ", options.padding());
    result.coarse = slack / result.stride + 1;
    return result;
  };
  const conv::Convolution convolution{
      .transposed = false,
      .batch = ops::batch_of(input),
      .groups = groups,
      .in_channels = weight.size(1),
      .out_channels = channels / groups,
      .rows = axis_of(0),
      .columns = axis_of(1),
  };
  Tensor output = kCall.empty(ops::with_planes(input, channels, convolution.rows.coarse, convolution.columns.coarse),
                              input.dtype());
  conv::convolve(convolution, {input, weight, options.bias(), output});
  return output;
}

Tensor matmul(const Tensor& input, const Tensor& other) {
  constexpr runtime::Call kCall("matmul");
  kCall.require_floating(input, "input");
  kCall.require_same_dtype(other, "other", input, "input");
  kCall.require(input.dim() == 2 && other.dim() == 2 && input.size(1) == other.size(0),
                "expected an [M, K] and a [K, N] matrix, got ", input.sizes(), " and ", other.sizes());
  const std::int64_t columns = other.size(1);
  if (input.size(1) == 0) return kCall.zeros({input.size(0), columns}, input.dtype());
  // A 1 x 1 convolution: `input` is the weight, and each row of `other` a channel.
  const conv::Convolution convolution{
      .transposed = false,
      .batch = 1,
      .groups = 1,
      .in_channels = input.size(1),
      .out_channels = input.size(0),
      .rows = {.coarse = 1, .fine = 1, .kernel = 1, .stride = 1, .padding = 0, .dilation = 1},
      .columns = {.coarse = columns, .fine = columns, .kernel = 1, .stride = 1, .padding = 0, .dilation = 1},
  };
  Tensor output = kCall.empty({input.size(0), columns}, input.dtype());
  conv::convolve(convolution, {other, input, Tensor(), output});
  return output;
}

}  // namespace kernlet
