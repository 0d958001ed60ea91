#include "ops/elementwise/expression.h"

#include <cstring>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "ops/elementwise/kernels/kernels.h"
#include "ops/elementwise/scalar_math.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet {

formulas::Integer formulas::truncated_quotient(Integer x, Integer y) {
  require(y != 0, "an integer cannot be divided by 0");
  return y == -1 ? neg::of_integers(x) : x / y;
}

formulas::Integer formulas::floored_quotient(Integer x, Integer y) {
  const Integer quotient = truncated_quotient(x, y);
  return y != -1 && x % y != 0 && (x < 0) != (y < 0) ? quotient - 1 : quotient;
}

}  // namespace kernlet

namespace kernlet::elementwise {
namespace {

using formulas::Types;
using kernels::ElementwiseBlock;

constexpr std::int64_t kBlock = kL1Floats / 4;

template <class Own, class T>
void apply_fallback(const ElementwiseBlock<T>& block) {
  const auto formula = [](auto... operands) -> T {
    if constexpr (std::is_integral_v<T> && requires { Own::of_integers(operands...); }) {
      return Own::of_integers(operands...);
    } else {
      return Own::template of<ScalarMath<T>>(operands...);
    }
  };
  for (std::ptrdiff_t i = 0; i < block.count; ++i) {
    block.results[i] =
        formulas::with_operands<Own>(formula, [&](int k) { return block.operands[k][i & block.masks[k]]; });
  }
}

struct FormulaInfo {
  Types types;
  bool is_slow;
  void (*doubles)(const ElementwiseBlock<double>&);
  /// Null where the formula is for floating types only.
  void (*integers)(const ElementwiseBlock<std::int64_t>&);
};

template <class Own>
constexpr FormulaInfo info_of() {
  FormulaInfo info{Own::kTypes, Own::kIsSlow, apply_fallback<Own, double>, nullptr};
  if constexpr (Own::kTypes != Types::kFloating && Own::kTypes != Types::kToFloating)
    info.integers = apply_fallback<Own, std::int64_t>;
  return info;
}

const FormulaInfo& info_of(Formula formula) {
#define KERNLET_INFO(name) info_of<formulas::name>(),
  static constexpr FormulaInfo kAll[] = {KERNLET_FORMULAS(KERNLET_INFO)};
#undef KERNLET_INFO
  return kAll[static_cast<int>(formula)];
}

void apply(Formula formula, const ElementwiseBlock<double>& block) { info_of(formula).doubles(block); }
void apply(Formula formula, const ElementwiseBlock<std::int64_t>& block) { info_of(formula).integers(block); }

using elementwise::apply;

/// `T` holds every value of the expression's dtype.
template <class T>
void evaluate_as(const Expression& expression, const Tensor& output, double cost) {
  const auto& [formula, operands, arity, dtype] = expression;
  const auto order_of = [&](int k) { return Broadcast(expression.operands[k].tensor.sizes(), output.sizes()); };
  const Broadcast orders[] = {order_of(0), order_of(1), order_of(2)};
  // A number or a 0-d tensor may be of a wider dtype, and is first rounded or wrapped to the expression's.
  T constants[3][ElementwiseBlock<T>::kWidth];
  for (std::size_t k = 0; k < arity; ++k) {
    if (operands[k].tensor.dim() > 0) continue;
    double narrow = 0;
    store_scalar(operands[k].is_scalar ? operands[k].scalar : element_of(operands[k].tensor, 0), &narrow, dtype);
    convert(&narrow, dtype, constants[k], dtype_of<T>, 1);
    std::fill(constants[k] + 1, std::end(constants[k]), constants[k][0]);
  }

  const auto size = static_cast<std::int64_t>(element_size(output.dtype()));
  parallel_blocks(output.numel(), kBlock, cost, [&](std::int64_t first, std::int64_t count) {
    alignas(kCacheLine) T spare[4][kBlock];
    const bool converts = output.dtype() != dtype_of<T>;
    ElementwiseBlock<T> block{{}, {}, converts ? spare[3] : elements<T>(output) + first, offset(count)};
    for (std::size_t k = 0; k < expression.arity; ++k) {
      const Tensor& tensor = expression.operands[k].tensor;
      const bool repeats = tensor.dim() == 0 || orders[k].repeats_over(first, count);
      const std::int64_t needed = repeats ? std::min<std::int64_t>(count, block.kWidth) : count;
      block.masks[k] = repeats ? 0 : -1;
      block.operands[k] = tensor.dim() == 0 ? constants[k] : read_converted(tensor, orders[k], first, needed, spare[k]);
    }
    apply(expression.formula, block);
    if (converts) convert(spare[3], dtype_of<T>, bytes_of(output) + first * size, output.dtype(), count);
  });
}

/// Masks of the result's shape are combined as bytes, of which a vector holds four times as many as of floats.
bool combine_masks(const Expression& expression, const Tensor& output) {
  const Formula formula = expression.formula;
  if (formula != Formula::logical_and && formula != Formula::logical_or && formula != Formula::logical_not)
    return false;
  const auto is_whole_mask = [&](const TensorOrScalar& operand) {
    return !operand.is_scalar && operand.tensor.dtype() == kBool && operand.tensor.numel() == output.numel();
  };
  const TensorOrScalar& x = expression.operands[0];
  const TensorOrScalar& y = expression.operands[expression.arity - 1];
  if (!is_whole_mask(x) || !is_whole_mask(y)) return false;
  parallel_blocks(output.numel(), kL1Cache, 0.05, [&](std::int64_t first, std::int64_t count) {
    const auto from = [first](const Tensor& mask) { return elements<std::uint8_t>(mask) + first; };
    dispatch<kernels::ElementwiseKernels>().logic(formula, from(x.tensor), from(y.tensor), from(output), offset(count));
  });
  return true;
}

int kind_of(DType dtype) { return is_floating_point(dtype) ? 2 : dtype == kBool ? 0 : 1; }

}  // namespace

void apply(Formula formula, ElementwiseBlock<float> block) {
  constexpr std::ptrdiff_t kWidth = ElementwiseBlock<float>::kWidth;
  const auto kernel = dispatch<kernels::ElementwiseKernels>().by_formula[static_cast<int>(formula)];
  const std::ptrdiff_t rest = block.count % kWidth;
  block.count -= rest;
  kernel(block);
  if (rest == 0) return;
  // The last few elements go through a padded copy, which spares every formula a second loop.
  float padded[4][kWidth] = {};
  float* const results = block.results + block.count;
  for (int k = 0; k < 3 && block.operands[k] != nullptr; ++k) {
    std::memcpy(padded[k], block.operands[k] + (block.count & block.masks[k]), rest * sizeof(float));
    block.operands[k] = padded[k];
  }
  block.results = padded[3];
  block.count = kWidth;
  kernel(block);
  std::memcpy(results, padded[3], rest * sizeof(float));
}

DType result_type(std::span<const TensorOrScalar> operands) {
  // Of the tensors that have dimensions, of the others, and of the numbers.
  std::optional<DType> levels[3];
  for (const TensorOrScalar& operand : operands) {
    const DType number = operand.scalar.dtype() == kFloat64 ? kFloat32 : operand.scalar.dtype();
    const DType own = operand.is_scalar ? number : operand.tensor.dtype();
    std::optional<DType>& level = levels[operand.is_scalar ? 2 : operand.tensor.dim() == 0 ? 1 : 0];
    level = promoted(level.value_or(own), own);
  }
  if (!levels[0] && !levels[1]) return kFloat32;
  DType result = levels[0].value_or(levels[1].value_or(kBool));
  for (const std::optional<DType>& level : levels) {
    if (level && kind_of(*level) > kind_of(result)) result = *level;
  }
  return result;
}

Expression::Expression(Formula own_formula, std::initializer_list<TensorOrScalar> given, std::size_t deciding)
    : formula(own_formula), arity(given.size()) {
  std::ranges::copy(given, operands.begin());
  for (std::size_t k = 0; k < arity; ++k) {
    if (!operands[k].is_scalar) require_defined(operands[k].tensor, k == 0 ? "input" : "other");
  }
  dtype = result_type({operands.data(), std::min(arity, deciding)});
  const Types types = info_of(formula).types;
  if (types == Types::kFloating) require_floating(operands[0].tensor, "input");
  if (types == Types::kToFloating && !is_floating_point(dtype)) dtype = kFloat32;
  require(types != Types::kNumbers || dtype != kBool,
          "expected numbers, got bool; convert it with to('float32'), or use a logical function");
}

Tensor Expression::result() const {
  Shape shape = operands[0].tensor.sizes();
  for (std::size_t k = 1; k < arity; ++k) shape = checked_broadcast(shape, operands[k].tensor.sizes());
  return placeholder(std::move(shape), info_of(formula).types == Types::kPredicate ? kBool : dtype);
}

void Expression::evaluate(const Tensor& output) const {
  if (uses_kernels() && combine_masks(*this, output)) return;
  const FormulaInfo& info = info_of(formula);
  // Floats hold every byte, so masks and bytes are compared in vectors too.
  const bool fits_floats = dtype == kFloat32 || (element_size(dtype) == 1 && info.types == Types::kPredicate);
  if (fits_floats && uses_kernels()) return evaluate_as<float>(*this, output, info.is_slow ? 1 : 0.15);
  if (is_floating_point(dtype)) return evaluate_as<double>(*this, output, info.is_slow ? 10 : 1);
  evaluate_as<std::int64_t>(*this, output, 1);
}

Tensor along_channels(const Tensor& values, const Tensor& input) {
  Shape shape(input.dim() > 1 ? input.sizes().size() - 1 : 0, 1);
  if (!shape.empty()) shape[0] = values.numel();
  return values.view(std::move(shape));
}

}  // namespace kernlet::elementwise
