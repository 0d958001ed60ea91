#include <stdexcept>

#include "reference/reference.h"
#include "workload.h"

namespace kernlet::bench {
namespace {

namespace F = nn::functional;
using Tensors = std::vector<Tensor>;

template <class Choice>
Choice choice_named(const std::string& name) {
  for (const auto choice : Choice::kChoices) {
    if (name_of(choice) == name) return choice;
  }
  throw std::invalid_argument("unknown choice " + name);
}

template <class Options>
Options with_geometry(Options options, const Workload& given) {
  return options.stride(given.value("stride", 1))
      .padding(given.value("padding", 0))
      .output_padding(given.value("outputPadding", 0))
      .dilation(given.value("dilation", 1))
      .groups(given.value("groups", 1));
}

Call convolution(const Workload& given, const Tensors& inputs, const std::string& form) {
  const Tensor bias = inputs.size() > 2 ? inputs[2] : Tensor();
  const auto options = with_geometry(F::ConvTranspose2dFuncOptions().bias(bias), given);
  if (form != "module") {
    const auto call = form == "reference" ? reference::conv_transpose2d : F::conv_transpose2d;
    return [=] { return Tensors{call(inputs[0], inputs[1], options)}; };
  }
  const Shape& weight = inputs[1].sizes();
  const nn::ConvTranspose2dOptions sizes(weight[0], weight[1] * options.groups(), {weight[2], weight[3]});
  nn::ConvTranspose2d layer(with_geometry(sizes, given));
  layer.set_weight(inputs[1]);
  layer.set_bias(bias);
  return [=] { return Tensors{layer(inputs[0])}; };
}

Call sampling(const Workload& given, const Tensors& inputs, bool naive) {
  using Options = F::GridSampleFuncOptions;
  const auto options = Options()
                           .mode(choice_named<Options::mode_t>(given.at("mode")))
                           .padding_mode(choice_named<Options::padding_mode_t>(given.at("paddingMode")))
                           .align_corners(given.value("alignCorners", false));
  const auto call = naive ? reference::grid_sample : F::grid_sample;
  return [=] { return Tensors{call(inputs[0], inputs[1], options)}; };
}

Call pooling(const Workload& given, const Tensors& inputs, bool naive, bool with_indices) {
  const Shape size = given.at("outputSize");
  const nn::AdaptiveMaxPool2dOptions options({size[0], size[1]});
  if (!with_indices) {
    const auto call = naive ? reference::adaptive_max_pool2d : F::adaptive_max_pool2d;
    return [=] { return Tensors{call(inputs[0], options)}; };
  }
  const auto call = naive ? reference::adaptive_max_pool2d_with_indices : F::adaptive_max_pool2d_with_indices;
  return [=] {
    const auto [output, indices] = call(inputs[0], options);
    return Tensors{output, indices};
  };
}

Call loss(const Workload& given, const Tensors& inputs, bool naive) {
  using Options = nn::PoissonNLLLossOptions;
  const auto options = Options()
                           .log_input(given.at("logInput"))
                           .full(given.value("full", false))
                           .reduction(choice_named<Options::reduction_t>(given.at("reduction")));
  const auto call = naive ? reference::poisson_nll_loss : F::poisson_nll_loss;
  return [=] { return Tensors{call(inputs[0], inputs[1], options)}; };
}

Call concat(const Workload& workload, const Tensors& inputs, bool naive) {
  const std::int64_t axis = workload.at("axis");
  const std::vector<float> mins = workload.at("mins");
  const std::vector<float> maxes = workload.at("maxes");
  const auto call = naive ? reference::quantized_concat : quantized_concat;
  return [=] { return Tensors{call(axis, inputs, mins, maxes).output}; };
}

}  // namespace

Call prepare(const Workload& workload, const std::string& form) {
  const Tensors inputs = make_inputs(workload);
  const std::string op = workload.at("op");
  const bool naive = form == "reference";
  if (op == "quantizedConcat") return concat(workload, inputs, naive);
  const Workload& options = workload.at("options");
  if (op == "convTranspose2d") return convolution(options, inputs, form);
  if (op == "gridSample") return sampling(options, inputs, naive);
  if (op == "adaptiveMaxPool2d") return pooling(options, inputs, naive, false);
  if (op == "adaptiveMaxPool2dWithIndices") return pooling(options, inputs, naive, true);
  if (op == "poissonNllLoss") return loss(options, inputs, naive);
  throw std::invalid_argument("unknown operator " + op);
}

}  // namespace kernlet::bench
