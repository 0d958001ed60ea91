#include "ops/conv/packed_weight.h"
#include "ops/conv_transpose2d.h"
#include "runtime/random.h"

namespace kernlet::nn {
namespace {

using runtime::text;

constexpr runtime::Call kCall("ConvTranspose2d");

Tensor uniform(Shape shape, double bound, runtime::Random& random) {
  Tensor result = kCall.empty(std::move(shape), kFloat32);
  for (float& value : result.data<float>()) value = static_cast<float>((2 * random.uniform() - 1) * bound);
  return result;
}

Pair output_padding_for(const Shape& output_size, const Tensor& input, const ConvTranspose2dOptions& options) {
  kCall.require_images(input, "input");
  kCall.require(output_size.size() == 2 || std::ssize(output_size) == input.dim(), "expected output_size to have 2 or ",
                input.dim(), " entries, got ", output_size);
  const auto extra = [&](int axis) {
    const geometry::ConvAxis geometry{std::min(input.size(axis - 2), runtime::kMaxOption),
                                      0,
                                      options.kernel_size()[axis],
                                      options.stride()[axis],
                                      options.padding()[axis],
                                      options.dilation()[axis]};
    const std::int64_t least = geometry.transposed_size();
    const std::int64_t most = least + geometry.stride - 1;
    const std::int64_t wanted = output_size[output_size.size() - 2 + axis];
    kCall.require(wanted >= least && wanted <= most, "expected output_size to have a ", axis == 0 ? "height" : "width",
                  " from ", least, " to ", most, " for input ", input.sizes(), ", got ", output_size);
    return wanted - least;
  };
  return {extra(0), extra(1)};
}

}  // namespace

ConvTranspose2d::ConvTranspose2d(const ConvTranspose2dOptions& initial)
    : options(initial), packed_(std::make_shared<detail::PackedWeightCache>()) {
  const std::int64_t in = options.in_channels();
  const std::int64_t out = options.out_channels();
  const std::int64_t groups = options.groups();
  const Pair& kernel = options.kernel_size();
  kCall.require(in > 0 && out > 0, "expected in_channels and out_channels to be positive, got ", in, " and ", out);
  kCall.require(groups > 0 && in % groups == 0 && out % groups == 0,
                "expected groups to be a positive divisor of in_channels and out_channels, got ", groups, " for ", in,
                " and ", out);
  kCall.require_at_least(kernel, "kernel_size", 1);
  kCall.require_at_least(options.stride(), "stride", 1);
  kCall.require_at_least(options.dilation(), "dilation", 1);
  kCall.require_at_least(options.padding(), "padding", 0);

  // PyTorch takes the fan-in from the weight's second dimension, which here counts output channels.
  const std::int64_t fan_channels = out / groups;
  const double bound = 1 / std::sqrt(static_cast<double>(fan_channels) * static_cast<double>(kernel[0] * kernel[1]));
  runtime::Random random(options.seed());
  weight_ = uniform({in, fan_channels, kernel[0], kernel[1]}, bound, random);
  if (options.bias()) bias_ = uniform({out}, bound, random);
}

Tensor ConvTranspose2d::forward(const Tensor& input, const std::optional<Shape>& output_size) const {
  const Pair extra = output_size ? output_padding_for(*output_size, input, options) : options.output_padding();
  return ops::conv_transpose2d(kCall, input, weight_,
                               functional::ConvTranspose2dFuncOptions()
                                   .bias(bias_)
                                   .stride(options.stride())
                                   .padding(options.padding())
                                   .output_padding(extra)
                                   .groups(options.groups())
                                   .dilation(options.dilation()),
                               packed_.get());
}

void ConvTranspose2d::set_weight(const Tensor& weight) {
  kCall.require_floating(weight, "weight");
  kCall.require(weight.sizes() == weight_.sizes(), "expected weight to be ", weight_.sizes(),
                ", that is [in_channels, out_channels / groups, kH, kW], got ", weight.sizes());
  auto unpacked = std::make_shared<detail::PackedWeightCache>();
  weight_ = weight.clone();
  packed_ = std::move(unpacked);
}

void ConvTranspose2d::set_bias(const Tensor& bias) {
  if (bias.defined()) {
    kCall.require_floating(bias, "bias");
    kCall.require(bias.sizes() == Shape{options.out_channels()}, "expected bias to be [", options.out_channels(),
                  "], got ", bias.sizes());
  }
  bias_ = bias.clone();
}

std::string ConvTranspose2d::to_string() const {
  const functional::ConvTranspose2dFuncOptions defaults;
  std::string result = text("kernlet::nn::ConvTranspose2d(", options.in_channels(), ", ", options.out_channels(),
                            ", kernel_size=", options.kernel_size(), ", stride=", options.stride());
  if (options.padding() != defaults.padding()) result += text(", padding=", options.padding());
  if (options.dilation() != defaults.dilation()) result += text(", dilation=", options.dilation());
  if (options.output_padding() != defaults.output_padding())
    result += text(", output_padding=", options.output_padding());
  if (options.groups() != defaults.groups()) result += text(", groups=", options.groups());
  if (!bias_.defined()) result += ", bias=false";
  return result + ")";
}

}  // namespace kernlet::nn
