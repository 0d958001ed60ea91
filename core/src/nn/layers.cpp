#include "base/recorder.h"
#include "nn/forward.h"

namespace kernlet::nn {
namespace {

using namespace functional;  // NOLINT(google-build-using-namespace): the list names its functions with no namespace.

template <class Options, class Tensors>
void start(const void* options, void* tensors) {
  if constexpr (!std::same_as<Tensors, NoTensors>)
    *static_cast<Tensors*>(tensors) = initial_tensors(*static_cast<const Options*>(options));
}

/// Calls `function` with those of the arguments that it takes.
template <class Options, class Tensors>
Tensor forward(const auto& function, const Tensor& input, const Tensor& second, const void* options,
               const void* tensors) {
  const Options& own = *static_cast<const Options*>(options);
  if constexpr (!std::same_as<Tensors, NoTensors>) {
    return function(input, own, *static_cast<const Tensors*>(tensors));
  } else if constexpr (requires { function(input, own); }) {
    return function(input, own);
  } else if constexpr (requires { function(input, second, own); }) {
    return function(input, second, own);
  } else {
    return function(input);
  }
}

#define KERNLET_TYPE(Name, Options, Tensors, function, printed) \
  LayerType{#Name, type_of<Options>, type_of<Tensors>, printed, start<Options, Tensors>},
constexpr LayerType kLayerTypes[] = {KERNLET_LAYERS(KERNLET_TYPE)};

using Forward = Tensor (*)(const Tensor& input, const Tensor& second, const void* options, const void* tensors);

#define KERNLET_FORWARD(Name, Options, Tensors, function, printed)                                             \
  [](const Tensor& input, const Tensor& second, const void* options, const void* tensors) {                    \
    const auto call = [](const auto&... given) -> decltype(function(given...)) { return function(given...); }; \
    return forward<Options, Tensors>(call, input, second, options, tensors);                                   \
  },
constexpr Forward kForwards[] = {KERNLET_LAYERS(KERNLET_FORWARD)};

/// Of those with tensors. A new one may have taken the place of one that a compiled function calls.
std::atomic<std::int64_t> layers_made = 0;

const LayerType& type_named(detail::LayerName name) { return kLayerTypes[static_cast<std::size_t>(name)]; }

}  // namespace

std::span<const LayerType> layer_types() { return kLayerTypes; }

void check_replacement(std::string_view name, const std::optional<Shape>& shape, const Tensor& value) {
  if (name == "bias" && !value.defined()) return;
  require_floating(value, std::string(name).c_str());
  if (shape) require(value.sizes() == *shape, "expected ", name, " to be ", *shape, ", got ", value.sizes());
}

void detail::start_layer(LayerName layer, const void* options, void* tensors) {
  run_as(type_named(layer).name, [&] { type_named(layer).start(options, tensors); });
  if (Recorder::active == nullptr && type_named(layer).tensors != type_of<NoTensors>) ++layers_made;
}

void detail::Watched::note_use(LayerName layer, const void* tensors, std::span<const std::byte> options) const {
  if (Recorder::active == nullptr) return;
  Recorder::active->watch([slot = Slot{type_named(layer).tensors, const_cast<void*>(tensors)}, options,
                           lifetime = std::weak_ptr(lifetime_)] {
    std::int64_t state = layers_made << 8;
    if (lifetime.expired()) return state;
    for_each_tensor(slot, [&](const Tensor& /*tensor*/) { ++state; });
    return state ^ Recorder::state_of(options);
  });
}

std::string detail::describe_layer(LayerName layer, const void* options) {
  return describe(type_named(layer), options);
}

Tensor detail::forward_layer(LayerName layer, const Tensor& input, const Tensor& second, const void* options,
                             const void* tensors) {
  return compute_as(type_named(layer).name,
                    [&] { return kForwards[static_cast<std::size_t>(layer)](input, second, options, tensors); });
}

Tensor detail::forward_to_size(const Tensor& input, const ConvTranspose2dOptions& options, const WeightAndBias& tensors,
                               const std::optional<Shape>& output_size) {
  return compute_as("ConvTranspose2d", [&] { return conv_transpose2d_layer(input, options, tensors, {output_size}); });
}

Tensor detail::replacement(LayerName layer, const char* name, const Tensor& current, const Tensor& value) {
  run_as(type_named(layer).name,
         [&] { check_replacement(name, current.defined() ? std::optional(current.sizes()) : std::nullopt, value); });
  return value.clone();
}

}  // namespace kernlet::nn
