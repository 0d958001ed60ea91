#include <kernlet/ops/matmul.h>

#include "base/broadcast.h"
#include "base/operator.h"
#include "ops/matmul/product.h"

namespace kernlet {
namespace {

/// The dimensions before a matrix's own.
Shape batch_dims(const Tensor& tensor) {
  return tensor.sizes().slice(0, std::max<std::size_t>(tensor.sizes().size(), 2) - 2);
}

Tensor check_matmul(const Tensor& input, const Tensor& other) {
  require_floating(input, "input");
  require_same_dtype(other, "other", input, "input");
  require(input.dim() > 0 && other.dim() > 0 && input.size(-1) == other.size(other.dim() > 1 ? -2 : 0),
          "expected [..., M, K] and [..., K, N], or a vector of K for either, got ", input.sizes(), " and ",
          other.sizes());
  Shape shape = checked_broadcast(batch_dims(input), batch_dims(other));
  if (input.dim() > 1) shape.push_back(input.size(-2));
  if (other.dim() > 1) shape.push_back(other.size(-1));
  return placeholder(std::move(shape), input.dtype());
}

void run_matmul(const Tensor& output, const Tensor& input, const Tensor& other) {
  const std::int64_t depth = input.size(-1);
  const std::int64_t columns = other.dim() > 1 ? other.size(-1) : 1;
  const Tensor no_bias;
  if (other.dim() > 2) {
    const Shape batch = checked_broadcast(batch_dims(input), batch_dims(other));
    const std::int64_t rows = input.dim() > 1 ? input.size(-2) : 1;
    MatrixProduct{input, other, false, no_bias, batch_dims(input), batch_dims(other), batch, rows, depth, columns}
        .compute(output);
  } else if (columns == 1) {
    // As the vector times the transposed matrix, which takes several dot products at a time.
    MatrixProduct{other, input, true, no_bias, {}, {}, {}, 1, depth, output.numel()}.compute(output);
  } else {
    // With one right side, the left ones are one tall matrix.
    MatrixProduct{input, other, false, no_bias, {}, {}, {}, output.numel() / columns, depth, columns}.compute(output);
  }
}

struct LinearOptions {
  Tensor bias;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) { field("bias", &LinearOptions::bias, "One value for each output feature."); }
};

Tensor check_linear(const Tensor& input, const Tensor& weight, const LinearOptions& options) {
  require_floating(input, "input");
  require_same_dtype(weight, "weight", input, "input");
  require(input.dim() > 0 && weight.dim() == 2 && weight.size(1) == input.size(-1),
          "expected input [..., in_features] and weight [out_features, in_features], got ", input.sizes(), " and ",
          weight.sizes());
  if (options.bias.defined()) require_per_channel(options.bias, "bias", input, weight.size(0));
  Shape shape = input.sizes();
  shape.back() = weight.size(0);
  return placeholder(std::move(shape), input.dtype());
}

void run_linear(const Tensor& output, const Tensor& input, const Tensor& weight, const LinearOptions& options) {
  const std::int64_t columns = weight.size(0);
  MatrixProduct{input, weight, true, options.bias, {}, {}, {}, output.numel() / columns, weight.size(1), columns}
      .compute(output);
}

constexpr Operator kMatmul{{"matmul", "input other", Gives::kFloating}, check_matmul, run_matmul};
constexpr Operator kLinear{{"linear", "input weight options?", Gives::kFloating}, check_linear, run_linear};
const Registration kRegistration("matmul", {&kMatmul, &kLinear});

}  // namespace

Tensor matmul(const Tensor& input, const Tensor& other) { return kMatmul(input, other); }
Tensor linear(const Tensor& input, const Tensor& weight, const Tensor& bias) { return kLinear(input, weight, {bias}); }

}  // namespace kernlet
