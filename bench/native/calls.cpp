#include <stdexcept>

#include "reference/reference.h"
#include "workload.h"

namespace kernlet::bench {
namespace {

namespace F = nn::functional;
using Tensors = std::vector<Tensor>;

/// What to call. With an `incoming` gradient it is the operator's backward pass.
struct Request {
  Tensors inputs;
  bool naive;
  bool module;
  Tensor incoming;
};

/// A list in braces would copy it, and the copy's atomic count would show beside a tiny call.
Tensors only(Tensor result) {
  Tensors list;
  list.push_back(std::move(result));
  return list;
}

/// The values that peers/torch_contestant.py gives it.
Tensor incoming_gradient(const Shape& shape) {
  Tensor gradient = empty(shape);
  std::int64_t index = 0;
  for (float& element : gradient.data<float>()) element = static_cast<float>(index++ * 37 % 101) / 50 - 1;
  return gradient;
}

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

Call convolution(const Workload& given, const Request& request) {
  const Tensors& inputs = request.inputs;
  const Tensor bias = inputs.size() > 2 ? inputs[2] : Tensor();
  const auto options = with_geometry(F::ConvTranspose2dFuncOptions().bias(bias), given);
  if (request.incoming.defined()) {
    return [=] {
      const auto all = F::conv_transpose2d_backward(request.incoming, inputs[0], inputs[1], options);
      return bias.defined() ? Tensors{all.input, all.weight, all.bias} : Tensors{all.input, all.weight};
    };
  }
  if (!request.module) {
    const auto call = request.naive ? reference::conv_transpose2d : F::conv_transpose2d;
    return [=] { return only(call(inputs[0], inputs[1], options)); };
  }
  const Shape& weight = inputs[1].sizes();
  const nn::ConvTranspose2dOptions sizes(weight[0], weight[1] * options.groups(), {weight[2], weight[3]});
  nn::ConvTranspose2d layer(with_geometry(sizes, given));
  layer->weight = inputs[1];
  layer->bias = bias;
  return [=] { return only(layer(inputs[0])); };
}

Call sampling(const Workload& given, const Request& request) {
  const Tensors& inputs = request.inputs;
  using Options = F::GridSampleFuncOptions;
  const auto options = Options()
                           .mode(choice_named<Options::mode_t>(given.at("mode")))
                           .padding_mode(choice_named<Options::padding_mode_t>(given.at("paddingMode")))
                           .align_corners(given.value("alignCorners", false));
  if (request.incoming.defined()) {
    return [=] {
      const auto all = F::grid_sample_backward(request.incoming, inputs[0], inputs[1], options);
      return Tensors{all.input, all.grid};
    };
  }
  const auto call = request.naive ? reference::grid_sample : F::grid_sample;
  return [=] { return only(call(inputs[0], inputs[1], options)); };
}

Call pooling(const Workload& given, const Request& request, bool with_indices) {
  const Tensors& inputs = request.inputs;
  const Shape size = given.at("outputSize");
  const nn::AdaptiveMaxPool2dOptions options({size[0], size[1]});
  if (request.incoming.defined()) {
    return [=] { return Tensors{F::adaptive_max_pool2d_backward(request.incoming, inputs[0], options).input}; };
  }
  if (!with_indices) {
    const auto call = request.naive ? reference::adaptive_max_pool2d : F::adaptive_max_pool2d;
    return [=] { return only(call(inputs[0], options)); };
  }
  const auto call = request.naive ? reference::adaptive_max_pool2d_with_indices : F::adaptive_max_pool2d_with_indices;
  return [=] {
    const auto [output, indices] = call(inputs[0], options);
    return Tensors{output, indices};
  };
}

Call loss(const Workload& given, const Request& request) {
  const Tensors& inputs = request.inputs;
  using Options = nn::PoissonNLLLossOptions;
  const auto options = Options()
                           .log_input(given.at("logInput"))
                           .full(given.value("full", false))
                           .reduction(choice_named<Options::reduction_t>(given.at("reduction")));
  if (request.incoming.defined()) {
    return [=] {
      return Tensors{F::poisson_nll_loss_backward(request.incoming, inputs[0], inputs[1], options, kInput).input};
    };
  }
  const auto call = request.naive ? reference::poisson_nll_loss : F::poisson_nll_loss;
  return [=] { return only(call(inputs[0], inputs[1], options)); };
}

Call concat(const Workload& workload, const Request& request) {
  const std::int64_t axis = workload.at("axis");
  const std::vector<float> mins = workload.at("mins");
  const std::vector<float> maxes = workload.at("maxes");
  const auto call = request.naive ? reference::quantized_concat : quantized_concat;
  return [=] { return only(call(axis, request.inputs, mins, maxes).output); };
}

Call call_of(const Workload& workload, const Request& request) {
  const std::string op = workload.at("op");
  if (op == "quantizedConcat") return concat(workload, request);
  const Workload& options = workload.at("options");
  if (op == "convTranspose2d") return convolution(options, request);
  if (op == "gridSample") return sampling(options, request);
  if (op == "adaptiveMaxPool2d") return pooling(options, request, false);
  if (op == "adaptiveMaxPool2dWithIndices") return pooling(options, request, true);
  if (op == "poissonNllLoss") return loss(options, request);
  throw std::invalid_argument("unknown operator " + op);
}

}  // namespace

Call prepare(const Workload& workload, const std::string& form) {
  Request request{
      .inputs = make_inputs(workload), .naive = form == "reference", .module = form == "module", .incoming = {}};
  if (workload.value("backward", false)) request.incoming = incoming_gradient(call_of(workload, request)()[0].sizes());
  return call_of(workload, request);
}

}  // namespace kernlet::bench
