// Elementwise operators, reductions and matrix products.
#include <cmath>

#include "io/onnx/importer.h"

namespace kernlet::onnx {
namespace {

template <Tensor (*Function)(const Tensor&)>
Tensor unary(NodeCall& node) {
  return Function(node[0]);
}

using Binary = Tensor (*)(const TensorOrScalar&, const TensorOrScalar&);

Tensor fold(const NodeCall& node, Binary function) {
  Tensor result = node[0];
  for (std::size_t index = 1; index < node.inputs.size(); ++index) result = function(result, node[index]);
  return result;
}

template <Binary Function>
Tensor folded(NodeCall& node) {
  return fold(node, Function);
}

Tensor plus(const TensorOrScalar& a, const TensorOrScalar& b) { return add(a, b); }
Tensor minus(const TensorOrScalar& a, const TensorOrScalar& b) { return sub(a, b); }

Tensor quotient(NodeCall& node) {
  return is_floating_point(node[0].dtype()) ? div(node[0], node[1]) : div(node[0], node[1], "trunc");
}

Tensor floating(const Tensor& tensor) { return is_floating_point(tensor.dtype()) ? tensor : tensor.to(kFloat64); }

Tensor power(NodeCall& node) {
  const bool is_number =
      is_known_scalar(node[1]) && node[1].dim() <= node[0].dim() && is_floating_point(node[0].dtype());
  if (is_number) return pow(node[0], scalar_of(node[1]));
  if (is_floating_point(node[0].dtype()) || !is_floating_point(node[1].dtype()))
    return pow(node[0], node[1]).to(node[0].dtype());
  // In float32, a whole power could fall just short, and be truncated.
  return pow(floating(node[0]), node[1].to(kFloat64)).to(node[0].dtype());
}

Tensor mod(NodeCall& node) {
  if (node.integer("fmod", 0) == 0) return remainder(node[0], node[1]);
  const Tensor size = remainder(abs(node[0]), abs(node[1]));
  return where(lt(node[0], 0), neg(size), size);
}

Tensor clip(NodeCall& node) {
  if (node.has("min") || node.has("max")) {
    require(node.inputs.size() == 1, "expected the bounds as attributes or as inputs, got both");
    return clamp(node[0], node.real("min", -HUGE_VALF), node.real("max", HUGE_VALF));
  }
  if (is_known_scalar(node[1]) && is_known_scalar(node[2]))
    return clamp(node[0], scalar_of(node[1]), scalar_of(node[2]));
  const Tensor raised = node[1].defined() ? maximum(node[0], node[1]) : node[0];
  return node[2].defined() ? minimum(raised, node[2]) : raised;
}

Tensor leaky(NodeCall& node) { return leaky_relu(node[0], node.real("alpha", 0.01F)); }

Tensor parametric_relu(NodeCall& node) {
  const Tensor& input = node[0];
  const Tensor& slope = node[1];
  const bool is_for_channels = input.dim() > 1 && slope.dim() >= input.dim() - 1 && slope.dim() <= input.dim() &&
                               slope.numel() == slope.size(1 - input.dim());
  if (is_floating_point(input.dtype()) && (slope.numel() == 1 || is_for_channels)) return prelu(input, slope.flatten());
  return where(lt(input, 0), input * slope, input);
}

Tensor hard_sigmoid(NodeCall& node) {
  return clamp(node[0] * node.real("alpha", 0.2F) + node.real("beta", 0.5F), 0, 1);
}

Tensor exponential_unit(NodeCall& node) { return F::elu(node[0], F::ELUFuncOptions().alpha(node.real("alpha", 1))); }

Tensor scaled_exponential_unit(NodeCall& node) {
  return F::elu(node[0], F::ELUFuncOptions().alpha(node.real("alpha", 1.67326319F))) * node.real("gamma", 1.05070102F);
}

Tensor gaussian_unit(NodeCall& node) { return gelu(node[0], node.text("approximate", "none")); }

Tensor choose(NodeCall& node) { return where(node[0], node[1], node[2]); }

/// Before opset 13, the dimensions from the axis on count as one.
template <Tensor (*Function)(const Tensor&, std::int64_t)>
Tensor along_axis(NodeCall& node) {
  if (node.opset >= 13) return Function(node[0], node.integer("axis", -1));
  return Function(node[0].flatten(node.integer("axis", 1)), -1).view(node[0].sizes());
}

using Reducer = Tensor (*)(const Tensor&, const Integers&, bool);

Tensor mean_of(const Tensor& input, const Integers& dims, bool keepdim) { return mean(floating(input), dims, keepdim); }
Tensor length_of(const Tensor& input, const Integers& dims, bool keepdim) {
  return sqrt(sum(pow(floating(input), 2), dims, keepdim));
}

Tensor reduce(const NodeCall& node, Reducer reducer) {
  const Shape axes = node.integers_at("axes", 1);
  const bool keeps_all = axes.empty() && node.integer("noop_with_empty_axes", 0) != 0;
  const Tensor result =
      keeps_all ? reducer(node[0].unsqueeze(0), 0, false) : reducer(node[0], axes, node.integer("keepdims", 1) != 0);
  return result.to(node[0].dtype());
}

template <Reducer Function>
Tensor reduced(NodeCall& node) {
  return reduce(node, Function);
}

template <Tensor (*Function)(const Tensor&, std::optional<std::int64_t>, bool)>
Tensor place_of(NodeCall& node) {
  const std::int64_t axis = node.integer("axis", 0);
  const bool keepdim = node.integer("keepdims", 1) != 0;
  if (node.integer("select_last_index", 0) == 0) return Function(node[0], axis, keepdim);
  return sub(node[0].size(axis) - 1, Function(flip(node[0], {axis}), axis, keepdim));
}

Tensor top_k(NodeCall& node) {
  require(node[1].defined() != node.has("k"), "expected \"k\" as an attribute or as an input");
  const std::int64_t k = node[1].defined() ? scalar_of(node[1]).integer() : node.integer("k");
  const auto [values, indices] = topk(node[0], k, node.integer("axis", -1), node.integer("largest", 1) != 0);
  node.more_outputs = {indices};
  return values;
}

Tensor mat_mul(NodeCall& node) { return matmul(floating(node[0]), floating(node[1])).to(node[0].dtype()); }

Tensor gemm(NodeCall& node) {
  require(node[0].dim() == 2 && node[1].dim() == 2, "expected two matrices, got ", node[0].sizes(), " and ",
          node[1].sizes());
  const Tensor left = node.integer("transA", 0) != 0 ? node[0].t() : node[0];
  const bool is_linear = node.integer("transB", 0) != 0;
  const float alpha = node.real("alpha", 1);
  const float beta = node.real("beta", 1);
  const Tensor& bias = node[2];
  if (is_linear && alpha == 1 && beta == 1 && bias.sizes() == Shape{node[1].size(0)})
    return linear(left, node[1], bias);
  const Tensor unscaled = is_linear ? linear(left, node[1]) : matmul(left, node[1]);
  const Tensor product = alpha == 1 ? unscaled : unscaled * alpha;
  return bias.defined() && beta != 0 ? add(product, bias, beta) : product;
}

#define KERNLET_REDUCTION "Tv", "axes keepdims noop_with_empty_axes"

// clang-format off
constexpr OperatorType kOperators[] = {
    {"Abs", "T", "", unary<abs>}, {"Ceil", "T", "", unary<ceil>}, {"Cos", "T", "", unary<cos>},
    {"Erf", "T", "", unary<erf>}, {"Exp", "T", "", unary<exp>}, {"Floor", "T", "", unary<floor>},
    {"HardSwish", "T", "", unary<hardswish>}, {"Log", "T", "", unary<log>}, {"Mish", "T", "", unary<mish>},
    {"Neg", "T", "", unary<neg>}, {"Not", "T", "", unary<logical_not>}, {"Reciprocal", "T", "", unary<reciprocal>},
    {"Relu", "T", "", unary<relu>}, {"Round", "T", "", unary<round>}, {"Sigmoid", "T", "", unary<sigmoid>},
    {"Sin", "T", "", unary<sin>}, {"Softplus", "T", "", unary<softplus>}, {"Sqrt", "T", "", unary<sqrt>},
    {"Tanh", "T", "", unary<tanh>},

    {"Add", "TT", "", folded<plus>}, {"Sub", "TT", "", folded<minus>}, {"Mul", "TT", "", folded<mul>},
    {"Div", "TT", "", quotient}, {"Pow", "TT", "", power}, {"Mod", "TT", "fmod", mod},
    {"Sum", "T*", "", folded<plus>}, {"Min", "T*", "", folded<minimum>}, {"Max", "T*", "", folded<maximum>},
    {"Equal", "TT", "", folded<eq>}, {"Less", "TT", "", folded<lt>}, {"LessOrEqual", "TT", "", folded<le>},
    {"Greater", "TT", "", folded<gt>}, {"GreaterOrEqual", "TT", "", folded<ge>},
    {"And", "TT", "", folded<logical_and>}, {"Or", "TT", "", folded<logical_or>}, {"Where", "TTT", "", choose},

    {"Clip", "Ttt", "min max", clip},
    {"Elu", "T", "alpha", exponential_unit},
    {"Gelu", "T", "approximate=none|tanh", gaussian_unit},
    {"HardSigmoid", "T", "alpha beta", hard_sigmoid},
    {"LeakyRelu", "T", "alpha", leaky},
    {"PRelu", "TT", "", parametric_relu},
    {"Selu", "T", "alpha gamma", scaled_exponential_unit},
    {"Softmax", "T", "axis", along_axis<softmax>},
    {"LogSoftmax", "T", "axis", along_axis<log_softmax>},

    {"ReduceSum", KERNLET_REDUCTION, reduced<sum>},
    {"ReduceMean", KERNLET_REDUCTION, reduced<mean_of>},
    {"ReduceMax", KERNLET_REDUCTION, reduced<amax>},
    {"ReduceMin", KERNLET_REDUCTION, reduced<amin>},
    {"ReduceL2", KERNLET_REDUCTION, reduced<length_of>},
    {"ArgMax", "T", "axis keepdims select_last_index", place_of<argmax>},
    {"ArgMin", "T", "axis keepdims select_last_index", place_of<argmin>},
    {"TopK", "Tv", "axis k largest sorted", top_k, 2},

    {"MatMul", "TT", "", mat_mul},
    {"Gemm", "TTt", "alpha beta transA transB", gemm},
};
// clang-format on

}  // namespace

std::span<const OperatorType> math_operators() { return kOperators; }

}  // namespace kernlet::onnx
