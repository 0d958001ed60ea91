// The layers as operators, for JavaScript.
#include <deque>

#include "nn/forward.h"
#include "nn/state_dict.h"

namespace kernlet::nn {
namespace {

/// An operator that takes one layer's options, whose type is known only at run time.
class LayerOperator : public AnyOperator {
 public:
  using Check = void (*)(const AnyOperator& self, ArgumentList arguments, void* result);

  LayerOperator(const LayerType& layer, const char* suffix, const Type* result, Check check)
      : AnyOperator{{nullptr, "module", Gives::kOther}, &signature_, false},
        layer_(layer),
        name_(text(layer.name, suffix)),
        signature_{{&layer.options, 1}, result, check, nullptr, [](ArgumentList) -> const Tensor* { return nullptr; }} {
    name = name_.c_str();
  }
  LayerOperator(const LayerOperator&) = delete;
  LayerOperator& operator=(const LayerOperator&) = delete;

  static void start(const AnyOperator& self, ArgumentList arguments, void* result) {
    static_cast<const LayerOperator&>(self).layer_.start(arguments[0], result);
  }
  static void print(const AnyOperator& self, ArgumentList arguments, void* result) {
    *static_cast<std::string*>(result) = nn::describe(static_cast<const LayerOperator&>(self).layer_, arguments[0]);
  }

 private:
  const LayerType& layer_;
  std::string name_;
  Signature signature_;
};

/// Each layer's "Name", which gives its initial tensors, and its "Name.to_string".
const std::deque<LayerOperator> kLayerOperators = [] {
  std::deque<LayerOperator> operators;
  for (const LayerType& layer : layer_types()) {
    const Registration registration(
        "nn", {&operators.emplace_back(layer, "", layer.tensors, LayerOperator::start),
               &operators.emplace_back(layer, ".to_string", type_of<std::string>, LayerOperator::print)});
  }
  return operators;
}();

#define KERNLET_FORWARD(function, parameters, gives)                                \
  constexpr Operator k_##function{{#function, parameters, Gives::gives}, function}; \
  const Registration k_##function##_registration("nn", {&k_##function})
KERNLET_FORWARD(conv2d_layer, "input module tensors", kFloating);
KERNLET_FORWARD(linear_layer, "input module tensors", kFloating);
KERNLET_FORWARD(batch_norm1d_layer, "input module tensors", kFloating);
KERNLET_FORWARD(batch_norm2d_layer, "input module tensors", kFloating);
KERNLET_FORWARD(instance_norm2d_layer, "input module tensors", kFloating);
KERNLET_FORWARD(group_norm_layer, "input module tensors", kFloating);
KERNLET_FORWARD(layer_norm_layer, "input module tensors", kFloating);
KERNLET_FORWARD(prelu_layer, "input module tensors", kFloating);
KERNLET_FORWARD(conv_transpose2d_layer, "input module tensors options?", kFloating);
KERNLET_FORWARD(max_unpool2d_layer, "input indices module options?", kFloating);
KERNLET_FORWARD(identity_layer, "input", kSame);
KERNLET_FORWARD(flatten_layer, "input module", kSame);
KERNLET_FORWARD(pixel_shuffle_layer, "input module", kSame);
KERNLET_FORWARD(pixel_unshuffle_layer, "input module", kSame);
KERNLET_FORWARD(zero_pad_layer, "input module", kSame);
KERNLET_FORWARD(constant_pad_layer, "input module", kSame);
KERNLET_FORWARD(reflection_pad_layer, "input module", kSame);
KERNLET_FORWARD(replication_pad_layer, "input module", kSame);
KERNLET_FORWARD(circular_pad_layer, "input module", kSame);
KERNLET_FORWARD(softmax_layer, "input module", kFloating);
KERNLET_FORWARD(log_softmax_layer, "input module", kFloating);

Tensor replace(const std::string& name, const std::optional<Shape>& shape, const std::optional<Tensor>& value) {
  check_replacement(name, shape, value.value_or(Tensor()));
  return value.value_or(Tensor());
}

Shapes shapes_of(const std::vector<std::string>& keys, const std::vector<Shape>& shapes) {
  require(keys.size() == shapes.size(), "expected a shape for each key");
  Shapes result;
  for (std::size_t index = 0; index < keys.size(); ++index) result.insert(keys[index], shapes[index]);
  return result;
}

IncompatibleKeys match(const std::vector<std::string>& own_keys, const std::vector<Shape>& own_shapes,
                       const std::vector<std::string>& keys, const std::vector<Shape>& shapes,
                       const LoadStateDictOptions& options) {
  return match_keys(shapes_of(own_keys, own_shapes), shapes_of(keys, shapes), options);
}

constexpr Operator kReplace{{"replace_tensor", "name shape value", Gives::kSame}, replace};
constexpr Operator kMatchKeys{{"match_keys", "own_keys own_shapes keys shapes options?", Gives::kOther}, match};
const Registration kRegistration("nn", {&kReplace, &kMatchKeys});

}  // namespace
}  // namespace kernlet::nn
