#include <kernlet/layers.h>

#include <cmath>

#include "ops/dimensions.h"
#include "ops/elementwise/elementwise.h"

namespace kernlet {
namespace {

using elementwise::Formula;
using runtime::Call;

/// Makes one value for each channel, or one for all, broadcast along dimension 1 of `input`.
Tensor along_channels(const Tensor& values, const Tensor& input) {
  Shape shape(input.dim() > 1 ? input.sizes().size() - 1 : 0, 1);
  if (!shape.empty()) shape[0] = values.numel();
  return values.view(std::move(shape));
}

}  // namespace

Tensor relu(const Tensor& input) { return elementwise::clamp(Call("relu"), input, 0, {}); }
Tensor tanh(const Tensor& input) { return elementwise::map(Call("tanh"), Formula::kTanh, input); }
Tensor sigmoid(const Tensor& input) { return elementwise::map(Call("sigmoid"), Formula::kSigmoid, input); }

Tensor prelu(const Tensor& input, const Tensor& weight) {
  constexpr Call kCall("prelu");
  kCall.require_floating(input, "input");
  kCall.require_same_dtype(weight, "weight", input, "input");
  kCall.require(weight.dim() <= 1 && (weight.numel() == 1 || (input.dim() > 1 && weight.numel() == input.size(1))),
                "expected weight to be [1], or one value for each entry of dimension 1 of ", input.sizes(), ", got ",
                weight.sizes());
  return elementwise::apply(kCall, Formula::kLeak, input.sizes(), input, along_channels(weight, input));
}

namespace nn::functional {

Tensor leaky_relu(const Tensor& input, const LeakyReLUFuncOptions& options) {
  constexpr Call kCall("leaky_relu");
  kCall.require_floating(input, "input");
  return elementwise::apply(
      kCall, Formula::kLeak, input.sizes(), input,
      elementwise::tensor_of(kCall, options.negative_slope(), "negative_slope", input.dtype(), true));
}

Tensor batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                  const BatchNormFuncOptions& options) {
  constexpr Call kCall("batch_norm");
  kCall.require_floating(input, "input");
  kCall.require(input.dim() >= 2, "expected input to be [N, C, ...], got ", input.sizes());
  kCall.require(options.eps() >= 0, "expected eps to be 0 or more, got ", options.eps());
  const auto widened = [&](const Tensor& values, const char* name, bool is_optional) {
    if (is_optional && !values.defined()) return values;
    ops::check_per_channel(kCall, values, name, input, input.size(1));
    return values.to(kFloat64);
  };
  const Tensor mean = widened(running_mean, "running_mean", false);
  const Tensor variance = widened(running_var, "running_var", false);
  const Tensor weight = widened(options.weight(), "weight", true);
  const Tensor bias = widened(options.bias(), "bias", true);

  const Tensor scale = kCall.empty(mean.sizes(), kFloat64);
  const Tensor shift = kCall.empty(mean.sizes(), kFloat64);
  for (std::int64_t channel = 0; channel < mean.numel(); ++channel) {
    const auto at = [&](const Tensor& values) -> double& { return static_cast<double*>(values.data_ptr())[channel]; };
    at(scale) = (weight.defined() ? at(weight) : 1) / std::sqrt(at(variance) + options.eps());
    at(shift) = (bias.defined() ? at(bias) : 0) - at(mean) * at(scale);
  }
  return elementwise::apply(kCall, Formula::kScaleAndShift, input.sizes(), input,
                            along_channels(scale.to(input.dtype()), input),
                            along_channels(shift.to(input.dtype()), input));
}

}  // namespace nn::functional
}  // namespace kernlet
