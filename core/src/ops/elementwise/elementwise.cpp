#include "ops/elementwise/elementwise.h"

#include <cmath>
#include <cstring>

#include "geometry/arithmetic.h"
#include "ops/read_converted.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::elementwise {
namespace {

using kernels::ElementwiseBlock;

constexpr std::int64_t kBlock = 2048;

double evaluate(Formula formula, double x, double y, double z) {
  switch (formula) {
    case Formula::kAdd:
      return x + y;
    case Formula::kSubtract:
      return x - y;
    case Formula::kMultiply:
      return x * y;
    case Formula::kDivide:
      return x / y;
    case Formula::kClamp:
      return std::min(std::max(x, y), z);
    case Formula::kLeak:
      return x > 0 ? x : x * y;
    case Formula::kScaleAndShift:
      return x * y + z;
    case Formula::kExp:
      return std::exp(x);
    case Formula::kTanh:
      return std::tanh(x);
    default:
      return 1 / (1 + std::exp(-x));
  }
}

std::int64_t evaluate(Formula formula, std::int64_t x, std::int64_t y, std::int64_t z) {
  if (formula == Formula::kClamp) return std::min(std::max(x, y), z);
  // Unsigned, so that overflow wraps.
  const auto a = static_cast<std::uint64_t>(x);
  const auto b = static_cast<std::uint64_t>(y);
  return static_cast<std::int64_t>(formula == Formula::kAdd ? a + b : formula == Formula::kSubtract ? a - b : a * b);
}

template <class T>
void compute(const ElementwiseBlock<T>& block) {
  for (std::ptrdiff_t i = 0; i < block.count; ++i) {
    const auto operand = [&](int k) { return block.operands[k][i & block.masks[k]]; };
    block.results[i] = evaluate(block.formula, operand(0), operand(1), operand(2));
  }
}

void compute(ElementwiseBlock<float> block) {
  constexpr std::ptrdiff_t kWidth = ElementwiseBlock<float>::kWidth;
  const auto kernel = runtime::kernel_table().elementwise->apply;
  const std::ptrdiff_t rest = block.count % kWidth;
  block.count -= rest;
  kernel(block);
  if (rest == 0) return;
  // The last few elements go through a padded copy, which spares every formula a second loop.
  float padded[4][kWidth] = {};
  float* const results = block.results + block.count;
  for (int k = 0; k < 3; ++k) {
    std::memcpy(padded[k], block.operands[k] + (block.count & block.masks[k]), rest * sizeof(float));
    block.operands[k] = padded[k];
  }
  block.results = padded[3];
  block.count = kWidth;
  kernel(block);
  std::memcpy(results, padded[3], rest * sizeof(float));
}

struct Operand {
  const Tensor& tensor;
  geometry::Broadcast order;
};

/// The narrower integers are computed as int64.
template <class T>
void compute_range(Formula formula, const Operand* operands, const Tensor& result, std::int64_t first,
                   std::int64_t count) {
  alignas(runtime::kCacheLine) T spare[4][kBlock];
  void* const target =
      static_cast<std::byte*>(result.data_ptr()) + geometry::offset(first) * element_size(result.dtype());
  const bool narrows = std::is_integral_v<T> && result.dtype() != kInt64;
  ElementwiseBlock<T> block{formula, {}, {}, narrows ? spare[3] : static_cast<T*>(target), geometry::offset(count)};
  for (int k = 0; k < 3; ++k) {
    const auto& [tensor, order] = operands[k];
    if (!tensor.defined()) {
      block.operands[k] = block.operands[0];
      continue;
    }
    const bool repeats = order.repeats_over(first, count);
    block.masks[k] = repeats ? 0 : -1;
    block.operands[k] = ops::read_converted(tensor, order, first,
                                            repeats ? std::min<std::int64_t>(count, block.kWidth) : count, spare[k]);
  }
  compute(block);
  if (narrows) runtime::convert_elements(from_blob(spare[3], {count}), 0, count, target, result.dtype());
}

}  // namespace

Tensor apply(const runtime::Call& call, Formula formula, const Shape& shape, const Tensor& x, const Tensor& y,
             const Tensor& z) {
  const DType dtype = x.dtype();
  Tensor result = call.empty(shape, dtype);
  const Operand operands[] = {{x, {x.sizes(), shape}}, {y, {y.sizes(), shape}}, {z, {z.sizes(), shape}}};
  const auto range = dtype == kFloat32   ? compute_range<float>
                     : dtype == kFloat64 ? compute_range<double>
                                         : compute_range<std::int64_t>;
  const double cost = dtype == kFloat32 && formula < Formula::kExp ? 0.15 : 1;
  runtime::parallel_blocks(result.numel(), kBlock, cost, [&](std::int64_t first, std::int64_t count) {
    range(formula, operands, result, first, count);
  });
  return result;
}

Tensor map(const runtime::Call& call, Formula formula, const Tensor& input) {
  call.require_floating(input, "input");
  return apply(call, formula, input.sizes(), input);
}

Tensor clamp(const runtime::Call& call, const Tensor& input, const std::optional<Scalar>& min,
             const std::optional<Scalar>& max) {
  call.require_defined(input, "input");
  call.require(min || max, "expected min, max or both, got neither");
  const bool is_floating = input.dtype() == kFloat32 || input.dtype() == kFloat64;
  const auto bound = [&](const std::optional<Scalar>& given, const char* name, double open_end) {
    if (given && given->real() != open_end) return tensor_of(call, *given, name, input.dtype(), true);
    if (is_floating) return tensor_of(call, open_end, name, input.dtype(), false);
    return tensor_of(call, open_end < 0 ? INT64_MIN : INT64_MAX, name, kInt64, false);
  };
  const Tensor low = bound(min, "min", -HUGE_VAL);
  const Tensor high = bound(max, "max", HUGE_VAL);
  // A bound of NaN makes every result NaN.
  if (min && std::isnan(min->real())) return apply(call, Formula::kAdd, input.sizes(), input, low);
  if (max && std::isnan(max->real())) return apply(call, Formula::kAdd, input.sizes(), input, high);
  return apply(call, Formula::kClamp, input.sizes(), input, low, high);
}

Shape check_operands(const runtime::Call& call, const Tensor& input, const Tensor& other) {
  call.require_defined(input, "input");
  call.require_same_dtype(other, "other", input, "input");
  std::optional<Shape> shape = geometry::broadcast_shape(input.sizes(), other.sizes());
  if (!shape) call.refuse("expected shapes that broadcast, got ", input.sizes(), " and ", other.sizes());
  return std::move(*shape);
}

Tensor tensor_of(const runtime::Call& call, const Scalar& number, const char* name, DType dtype, bool must_fit) {
  const double real = number.real();
  const bool is_floating = dtype == kFloat32 || dtype == kFloat64;
  call.require(is_floating || number.is_integer() || (real == std::trunc(real) && std::abs(real) < 0x1p63), "expected ",
               name, " to be an integer for dtype ", dtype, ", got ", real, "; use float32, as to('float32') gives");
  const Tensor wide = call.empty({}, is_floating ? kFloat64 : kInt64);
  if (is_floating) {
    *wide.data_ptr<double>() = real;
  } else {
    *wide.data_ptr<std::int64_t>() = number.is_integer() ? number.integer() : static_cast<std::int64_t>(real);
  }
  Tensor result = wide.to(dtype);
  if (must_fit) {
    const auto kept = result.item<double>();
    call.require(is_floating ? std::isinf(kept) == std::isinf(real) : kept == real, "expected ", name, " to fit ",
                 dtype, ", got ", real);
  }
  return result;
}

}  // namespace kernlet::elementwise
