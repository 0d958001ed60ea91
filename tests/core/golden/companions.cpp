#include "golden/functions.h"

namespace kernlet::test::golden {
namespace {

namespace F = nn::functional;

std::optional<Scalar> bound(const Value& value) {
  return value.is_null() ? std::nullopt : std::optional<Scalar>(value.as<double>());
}

Function combining(Tensor (*function)(const TensorOrScalar&, const TensorOrScalar&)) {
  return [=](const Value& args) {
    const auto side = [](const Value& value) {
      return value.is_tensor() ? TensorOrScalar(value.as<Tensor>()) : TensorOrScalar(value.as<double>());
    };
    return Results{{"", function(side(args[0]), side(args[1]))}};
  };
}

Results call_clamp(const Value& args) { return {{"", clamp(args[0].as<Tensor>(), bound(args[1]), bound(args[2]))}}; }

Results call_argmax(const Value& args) {
  return {
      {"", argmax(args[0].as<Tensor>(), args[1].as<std::optional<std::int64_t>>(), args[2].at("keepdim").as<bool>())}};
}

Tensor call_full(const Shape& shape, double value, const TensorOptions& options) { return full(shape, value, options); }

Tensor call_allclose(const Tensor& input, const Tensor& other, const AllcloseOptions& options) {
  return number(allclose(input, other, options) ? 1 : 0);
}

const Bindings kCompanions{
    {"zeros", {calling(zeros)}},
    {"full", {calling(call_full)}},
    {"reshape", {calling(reshape)}},
    {"permute", {calling(permute)}},
    {"cat", {calling(cat)}},
    {"narrow", {calling(narrow)}},
    {"add", {combining(add)}},
    {"sub", {combining(sub)}},
    {"mul", {combining(mul)}},
    {"div", {combining(div)}},
    {"clamp", {call_clamp}},
    {"exp", {calling(exp)}},
    {"matmul", {calling(matmul)}},
    {"argmax", {call_argmax}},
    {"allclose", {calling(call_allclose)}},
    {"conv2d", {calling(F::conv2d)}},
    {"batchNorm", {calling(F::batch_norm)}},
    {"relu", {calling(relu)}},
    {"leakyRelu", {calling(F::leaky_relu)}},
    {"prelu", {calling(prelu)}},
    {"tanh", {calling(tanh)}},
    {"sigmoid", {calling(sigmoid)}},
    {"maxPool2d", {calling(F::max_pool2d)}},
    {"maxPool2dWithIndices", {calling(F::max_pool2d_with_indices)}},
    {"adaptiveAvgPool2d", {calling(F::adaptive_avg_pool2d)}},
    {"interpolate", {calling(F::interpolate)}},
};

}  // namespace
}  // namespace kernlet::test::golden
