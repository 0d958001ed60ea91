#include <kernlet/ops/activations.h>

#include "ops/elementwise/expression.h"
#include "ops/tensor/convert.h"

namespace kernlet {
namespace {

using namespace elementwise;
using namespace nn::functional;

Expression prelu_of(const Tensor& input, const Tensor& weight) {
  require_floating(input, "input");
  require_same_dtype(weight, "weight", input, "input");
  require(weight.dim() <= 1 && (weight.numel() == 1 || (input.dim() > 1 && weight.numel() == input.size(1))),
          "expected weight to be [1], or one value for each entry of dimension 1 of ", input.sizes(), ", got ",
          weight.sizes());
  return {Formula::leaky_relu, {input, along_channels(weight, input)}};
}

Expression leaky_relu_of(const Tensor& input, const LeakyReLUFuncOptions& options) {
  Expression expression(Formula::leaky_relu, {input, options.negative_slope()});
  require_fits(options.negative_slope(), "negative_slope", input.dtype());
  return expression;
}

Expression elu_of(const Tensor& input, const ELUFuncOptions& options) {
  return {Formula::elu, {input, options.alpha()}};
}

Expression gelu_of(const Tensor& input, const GELUFuncOptions& options) {
  return {options.approximate() == Approximation::kTanh ? Formula::gelu_tanh : Formula::gelu, {input}};
}

Expression softplus_of(const Tensor& input, const SoftplusFuncOptions& options) {
  return {Formula::softplus, {input, options.beta(), options.threshold()}};
}

constexpr Operator kPrelu{{"prelu", "input weight", Gives::kFloating, nullptr, Lowered<prelu_of>::lower},
                          Lowered<prelu_of>::check,
                          Lowered<prelu_of>::run};
constexpr auto kLeakyRelu = declare<leaky_relu_of>("leaky_relu", "input options?", Gives::kFloating);
constexpr auto kElu = declare<elu_of>("elu", "input options?", Gives::kFloating);
constexpr auto kGelu = declare<gelu_of>("gelu", "input options?", Gives::kFloating);
constexpr auto kSoftplus = declare<softplus_of>("softplus", "input options?", Gives::kFloating);
const Registration kRegistration("elementwise", {&kPrelu, &kLeakyRelu, &kElu, &kGelu, &kSoftplus});

}  // namespace

Tensor prelu(const Tensor& input, const Tensor& weight) { return kPrelu(input, weight); }

namespace nn::functional {

Tensor leaky_relu(const Tensor& input, const LeakyReLUFuncOptions& options) { return kLeakyRelu(input, options); }
Tensor elu(const Tensor& input, const ELUFuncOptions& options) { return kElu(input, options); }
Tensor gelu(const Tensor& input, const GELUFuncOptions& options) { return kGelu(input, options); }
Tensor softplus(const Tensor& input, const SoftplusFuncOptions& options) { return kSoftplus(input, options); }

}  // namespace nn::functional
}  // namespace kernlet
