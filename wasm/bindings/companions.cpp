#include <kernlet/kernlet.h>

#include "bind.h"

namespace kernlet::js {

namespace F = nn::functional;

template <>
struct Codec<Scalar> {
  static constexpr const char* kType = "number";
  static Scalar read(const Value& value) { return value.number(); }
};

template <>
struct Codec<TensorOrScalar> {
  static TensorOrScalar read(const Value& value) {
    if (value.is_number()) return value.number();
    if (!value.is_tensor()) value.refuse("a tensor or a number");
    return value.tensor();
  }
};

template <>
struct Codec<RealPair> {
  static constexpr const char* kType = "numberPair";
  static RealPair read(const Value& value) {
    if (value.is_number()) return value.number();
    if (!is_pair(value)) value.refuse("a number or [height, width]");
    return {value[0].number(), value[1].number()};
  }
  static Reply write(const RealPair& pair) { return to_js_array(pair.values); }
};

namespace {

/// libtorch's last argument, as JavaScript gives it.
struct ArgmaxOptions {
  bool keepdim = false;

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) { field("keepdim", &ArgmaxOptions::keepdim, ""); }
};

/// Pairs rather than an object, in which assigning to "__proto__" would not add a key.
template <class Map>
Reply entries_of(const Map& map) {
  const Reply entries(Kind::kList);
  std::size_t count = 0;
  for (const auto& [key, value] : map) entries.set(count++, to_js_array(std::array{to_js(key), to_js(value)}));
  return entries;
}

}  // namespace

EMSCRIPTEN_BINDINGS(companions) {
  bind_options<TensorOptions>("TensorOptions");
  bind_options<RandnOptions>("RandnOptions");
  bind_options<AllcloseOptions>("AllcloseOptions");
  bind_options<F::Conv2dFuncOptions>("Conv2dFuncOptions");
  bind_options<F::BatchNormFuncOptions>("BatchNormFuncOptions");
  bind_options<F::LeakyReLUFuncOptions>("LeakyReLUFuncOptions");
  bind_options<F::MaxPool2dFuncOptions>("MaxPool2dFuncOptions");
  bind_options<F::AdaptiveAvgPool2dFuncOptions>("AdaptiveAvgPool2dFuncOptions");
  bind_options<F::InterpolateFuncOptions>("InterpolateFuncOptions");
  bind_options<ThetaFromPixelMatrixOptions>("ThetaFromPixelMatrixOptions");

  bind_function("zeros", &zeros);
  bind_function("full", &full);
  bind_function("randn", &randn);

  bind_function("reshape", &reshape);
  bind_function("permute", &permute);
  bind_function("cat", &cat);
  bind_function("narrow", &narrow);

  bind_function("add", &add);
  bind_function("sub", &sub);
  bind_function("mul", &mul);
  bind_function("div", &div);
  bind_function("clamp", &clamp);
  bind_function("exp", &exp);
  bind_function("matmul", &matmul);
  bind_function(
      "argmax", +[](const Tensor& input, std::optional<std::int64_t> dim, const ArgmaxOptions& options) {
        return argmax(input, dim, options.keepdim);
      });
  bind_function("allclose", static_cast<bool (*)(const Tensor&, const Tensor&, const AllcloseOptions&)>(&allclose));

  bind_function("conv2d", &F::conv2d);
  bind_function("batchNorm", &F::batch_norm);
  bind_function("relu", &relu);
  bind_function("leakyRelu", &F::leaky_relu);
  bind_function("prelu", &prelu);
  bind_function("tanh", &tanh);
  bind_function("sigmoid", &sigmoid);

  bind_function("maxPool2d", &F::max_pool2d);
  bind_function("maxPool2dWithIndices", &F::max_pool2d_with_indices);
  bind_function("adaptiveAvgPool2d", &F::adaptive_avg_pool2d);
  bind_function("interpolate", &F::interpolate);
  bind_function("thetaFromPixelMatrix", &theta_from_pixel_matrix);

  bind_function(
      "readSafetensors", +[](const Tensor& bytes) {
        const Safetensors file = read_safetensors(bytes.data<std::uint8_t>());
        return record({{"tensors", entries_of(file.tensors)}, {"metadata", entries_of(file.metadata)}});
      });
}

}  // namespace kernlet::js
