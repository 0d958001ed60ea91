#include <kernlet/kernlet.h>

#include "bind.h"

namespace kernlet::js {
namespace {

/// A module without state is made anew for each call, from the options that JavaScript holds.
template <class Module, class... Arguments>
Tensor forward(const decltype(Module::options)& options, const Arguments&... arguments) {
  return Module(options).forward(arguments...);
}

template <class Module>
std::string describe(const decltype(Module::options)& options) {
  return Module(options).to_string();
}

std::tuple<Tensor, Tensor> forward_with_indices(const nn::AdaptiveMaxPool2dOptions& options, const Tensor& input) {
  return nn::AdaptiveMaxPool2d(options).forward_with_indices(input);
}

struct ForwardOptions {
  KERNLET_OPTION(std::optional<Shape>, output_size);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) { field("output_size", &ForwardOptions::output_size_, ""); }
};

Tensor unpool(const nn::MaxUnpool2dOptions& options, const Tensor& input, const Tensor& indices,
              const ForwardOptions& given) {
  return nn::MaxUnpool2d(options).forward(input, indices, given.output_size());
}

using Layer = nn::ConvTranspose2d;

std::uintptr_t create(const nn::ConvTranspose2dOptions& options) {
  return reinterpret_cast<std::uintptr_t>(new Layer(options));
}

void destroy(Layer* layer) { delete layer; }
Tensor convolve(Layer* layer, const Tensor& input, const ForwardOptions& given) {
  return layer->forward(input, given.output_size());
}
std::string describe_layer(Layer* layer) { return layer->to_string(); }
Tensor weight(Layer* layer) { return layer->weight(); }
Tensor bias(Layer* layer) { return layer->bias(); }
void set_weight(Layer* layer, const Tensor& value) { layer->set_weight(value); }
void set_bias(Layer* layer, const std::optional<Tensor>& value) { layer->set_bias(value.value_or(Tensor())); }

}  // namespace

template <>
struct Codec<Layer*> {
  static Layer* read(const Value& value) { return static_cast<Layer*>(value.object()); }
};

EMSCRIPTEN_BINDINGS(modules) {
  bind_function("AdaptiveMaxPool2d", &describe<nn::AdaptiveMaxPool2d>);
  bind_function("AdaptiveMaxPool2d.forward", &forward<nn::AdaptiveMaxPool2d, Tensor>);
  bind_function("AdaptiveMaxPool2d.forwardWithIndices", &forward_with_indices);
  bind_function("MaxUnpool2d", &describe<nn::MaxUnpool2d>);
  bind_function("MaxUnpool2d.forward", &unpool);
  bind_function("PoissonNLLLoss", &describe<nn::PoissonNLLLoss>);
  bind_function("PoissonNLLLoss.forward", &forward<nn::PoissonNLLLoss, Tensor, Tensor>);

  bind_options<nn::ConvTranspose2dOptions>("ConvTranspose2dOptions");
  bind_function("ConvTranspose2d", &create);
  bind_function("ConvTranspose2d.dispose", &destroy);
  bind_function("ConvTranspose2d.forward", &convolve);
  bind_function("ConvTranspose2d.toString", &describe_layer);
  bind_function("ConvTranspose2d.weight", &weight);
  bind_function("ConvTranspose2d.bias", &bias);
  bind_function("ConvTranspose2d.weight=", &set_weight);
  bind_function("ConvTranspose2d.bias=", &set_bias);
}

}  // namespace kernlet::js
