#include <kernlet/arithmetic.h>

#include <cmath>

#include "ops/elementwise/elementwise.h"
#include "ops/read_converted.h"

namespace kernlet {
namespace {

using elementwise::Formula;
using elementwise::tensor_of;
using runtime::Call;

Tensor combine(const Call& call, Formula formula, const TensorOrScalar& input, const TensorOrScalar& other) {
  const Tensor& model = input.is_scalar ? other.tensor : input.tensor;
  if (formula == Formula::kDivide && model.defined()) call.require_floating(model, input.is_scalar ? "other" : "input");
  const auto as_tensor = [&](const TensorOrScalar& side, const char* name) {
    return side.is_scalar ? tensor_of(call, side.scalar, name, model.dtype(), false) : side.tensor;
  };
  const Tensor x = as_tensor(input, "input");
  const Tensor y = as_tensor(other, "other");
  return elementwise::apply(call, formula, elementwise::check_operands(call, x, y), x, y);
}

}  // namespace

Tensor add(const TensorOrScalar& input, const TensorOrScalar& other) {
  return combine(Call("add"), Formula::kAdd, input, other);
}

Tensor sub(const TensorOrScalar& input, const TensorOrScalar& other) {
  return combine(Call("sub"), Formula::kSubtract, input, other);
}

Tensor mul(const TensorOrScalar& input, const TensorOrScalar& other) {
  return combine(Call("mul"), Formula::kMultiply, input, other);
}

Tensor div(const TensorOrScalar& input, const TensorOrScalar& other) {
  return combine(Call("div"), Formula::kDivide, input, other);
}

Tensor clamp(const Tensor& input, const std::optional<Scalar>& min, const std::optional<Scalar>& max) {
  return elementwise::clamp(Call("clamp"), input, min, max);
}

Tensor exp(const Tensor& input) { return elementwise::map(Call("exp"), Formula::kExp, input); }

bool allclose(const Tensor& input, const Tensor& other, const AllcloseOptions& options) {
  constexpr Call kCall("allclose");
  constexpr std::int64_t kBlock = 512;
  const Shape shape = elementwise::check_operands(kCall, input, other);
  kCall.require(options.rtol() >= 0 && options.atol() >= 0, "expected rtol and atol of 0 or more, got ", options.rtol(),
                " and ", options.atol());
  const std::int64_t count = kCall.checked_numel(shape, input.dtype());
  const geometry::Broadcast orders[] = {{input.sizes(), shape}, {other.sizes(), shape}};
  for (std::int64_t first = 0; first < count; first += kBlock) {
    const std::int64_t length = std::min(kBlock, count - first);
    double spare[2][kBlock];
    const double* const xs = ops::read_converted(input, orders[0], first, length, spare[0]);
    const double* const ys = ops::read_converted(other, orders[1], first, length, spare[1]);
    for (std::int64_t i = 0; i < length; ++i) {
      const double error = std::abs(xs[i] - ys[i]);
      const bool is_close = xs[i] == ys[i] || (options.equal_nan() && std::isnan(xs[i]) && std::isnan(ys[i])) ||
                            (std::isfinite(error) && error <= options.atol() + options.rtol() * std::abs(ys[i]));
      if (!is_close) return false;
    }
  }
  return true;
}

}  // namespace kernlet
