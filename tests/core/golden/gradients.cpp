#include "golden/functions.h"

namespace kernlet::test::golden {
namespace {

namespace F = nn::functional;

Only only_of(const Value& options) {
  if (options.at("only").is_null()) return {};
  const auto names = options.at("only").as<std::vector<OneOf<kInput, kWeight, kBias, kGrid, kTheta, kTarget>>>();
  return Only(std::vector<Gradient>(names.begin(), names.end()));
}

template <class Gradients>
Results results_of(const Gradients& all) {
  Results results;
  if constexpr (requires { all.input; }) results["input"] = all.input;
  if constexpr (requires { all.weight; }) results.insert({{"weight", all.weight}, {"bias", all.bias}});
  if constexpr (requires { all.grid; }) results["grid"] = all.grid;
  if constexpr (requires { all.theta; }) results["theta"] = all.theta;
  if constexpr (requires { all.target; }) results["target"] = all.target;
  return results;
}

/// `only` is recorded among the options.
template <class Gradients, class... Parameters>
Binding backward(Gradients (*function)(Parameters...)) {
  return {[=](const Value& args) {
    constexpr std::size_t kTensors = sizeof...(Parameters) - 2;
    using Options = std::decay_t<std::tuple_element_t<kTensors, std::tuple<Parameters...>>>;
    const Value options = args[kTensors];
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return results_of(function(args[I].as<Tensor>()..., options.options<Options>("only"), only_of(options)));
    }(std::make_index_sequence<kTensors>());
  }};
}

const Bindings kGradients{
    {"adaptiveMaxPool2dBackward", backward(F::adaptive_max_pool2d_backward)},
    {"affineGridBackward", backward(F::affine_grid_backward)},
    {"convTranspose2dBackward", backward(F::conv_transpose2d_backward)},
    {"gridSampleBackward", backward(F::grid_sample_backward)},
    {"maxUnpool2dBackward", backward(F::max_unpool2d_backward)},
    {"poissonNllLossBackward", backward(F::poisson_nll_loss_backward)},
};

}  // namespace
}  // namespace kernlet::test::golden
