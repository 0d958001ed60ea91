#include <kernlet/ops/elementwise.h>

#include <cmath>

#include "ops/elementwise/expression.h"
#include "ops/tensor/convert.h"

namespace kernlet::elementwise {
namespace {

using Operand = const TensorOrScalar&;

struct AlphaOptions {
  Scalar alpha = 1;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) { field("alpha", &AlphaOptions::alpha, "Multiplies `other` first."); }
};

struct DivOptions {
  std::optional<OneOf<RoundingMode::kTrunc, RoundingMode::kFloor>> rounding_mode;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("rounding_mode", &DivOptions::rounding_mode, "Rounds the quotient towards 0, or down.");
  }
};

Expression scaled(Formula plain, Operand input, Operand other, const Scalar& alpha) {
  Expression expression(plain, {input, other});
  if (alpha.real() == 1) return expression;
  require(alpha.is_integer() || is_floating_point(expression.dtype), "expected alpha to be an integer beside ",
          expression.dtype, " tensors, got ", alpha.real());
  const Scalar negated =
      is_floating_point(expression.dtype) ? Scalar(-alpha.real()) : Scalar(formulas::neg::of_integers(alpha.integer()));
  return {Formula::add_scaled, {input, other, plain == Formula::sub ? negated : alpha}, 2};
}

Expression sum_of(Operand input, Operand other, const AlphaOptions& options) {
  return scaled(Formula::add, input, other, options.alpha);
}

Expression difference_of(Operand input, Operand other, const AlphaOptions& options) {
  for (const TensorOrScalar* side : {&input, &other})
    require(side->is_scalar || side->tensor.dtype() != kBool,
            "expected numbers, got bool; to invert a mask, use logical_not");
  return scaled(Formula::sub, input, other, options.alpha);
}

Expression quotient_of(Operand input, Operand other, const DivOptions& options) {
  if (!options.rounding_mode) return {Formula::div, {input, other}};
  return {*options.rounding_mode == RoundingMode::kFloor ? Formula::div_floor : Formula::div_trunc, {input, other}};
}

Expression power_of(Operand input, Operand exponent) {
  Expression general(Formula::pow, {input, exponent});
  if (!exponent.is_scalar) return general;
  const double value = exponent.scalar.real();
  require(is_floating_point(general.dtype) || value >= 0, "an integer cannot be raised to a negative power, got ",
          value);
  if (input.is_scalar || !is_floating_point(input.tensor.dtype())) return general;
  // PyTorch has these special cases too, and they differ from the general one at -0 and at minus infinity.
  if (value == 2) return {Formula::square, {input}};
  if (value == 3) return {Formula::cube, {input}};
  if (value == 0.5) return {Formula::sqrt, {input}};
  if (value == -0.5) return {Formula::rsqrt, {input}};
  if (value == -1) return {Formula::reciprocal, {input}};
  return general;
}

Expression clamped(const Tensor& input, const std::optional<Scalar>& min, const std::optional<Scalar>& max) {
  require(min || max, "expected min, max or both, got neither");
  const auto is_open = [](const std::optional<Scalar>& bound, double end) { return !bound || bound->real() == end; };
  const bool is_open_at[] = {is_open(min, -HUGE_VAL), is_open(max, HUGE_VAL)};
  Expression expression(Formula::clamp, {input, is_open_at[0] ? false : *min, is_open_at[1] ? false : *max});
  const DType dtype = expression.dtype;
  require(dtype != kBool, "expected numbers, got bool");
  for (int side = 0; side < 2; ++side) {
    Scalar& bound = expression.operands[1 + side].scalar;
    // A bound of NaN makes every result NaN.
    if (std::isnan(bound.real())) return {Formula::add, {input, bound}};
    if (!is_open_at[side]) {
      require_fits(bound, side == 0 ? "min" : "max", dtype);
      continue;
    }
    bound = with_element_type(dtype, [&]<class T>(T) {
      using Limits = std::numeric_limits<T>;
      if (Limits::has_infinity) return Scalar(side == 0 ? -HUGE_VAL : HUGE_VAL);
      return Scalar(side == 0 ? Limits::lowest() : Limits::max());
    });
  }
  return expression;
}

Expression chosen(const Tensor& condition, Operand input, Operand other) {
  require_defined(condition, "condition");
  require(condition.dtype() == kBool, "expected condition to be bool, got ", condition.dtype(),
          "; make one with a comparison, or with to('bool')");
  Expression expression(Formula::where, {condition, input, other});
  expression.dtype = result_type({expression.operands.data() + 1, 2});
  for (const TensorOrScalar* side : {&input, &other}) {
    if (side->is_scalar) require_fits(side->scalar, "a number", expression.dtype);
  }
  return expression;
}

bool are_close(const Tensor& input, const Tensor& other, const AllcloseOptions& options) {
  constexpr std::int64_t kBlock = 512;
  require_defined(input, "input");
  require_same_dtype(other, "other", input, "input");
  require(options.rtol() >= 0 && options.atol() >= 0, "expected rtol and atol of 0 or more, got ", options.rtol(),
          " and ", options.atol());
  require_values(input);
  require_values(other);
  const Shape shape = checked_broadcast(input.sizes(), other.sizes());
  const std::int64_t count = checked_numel(shape, input.dtype());
  const Broadcast orders[] = {{input.sizes(), shape}, {other.sizes(), shape}};
  for (std::int64_t first = 0; first < count; first += kBlock) {
    const std::int64_t length = std::min(kBlock, count - first);
    double spare[2][kBlock];
    const double* const xs = read_converted(input, orders[0], first, length, spare[0]);
    const double* const ys = read_converted(other, orders[1], first, length, spare[1]);
    for (std::int64_t i = 0; i < length; ++i) {
      const double error = std::abs(xs[i] - ys[i]);
      const bool is_close = xs[i] == ys[i] || (options.equal_nan() && std::isnan(xs[i]) && std::isnan(ys[i])) ||
                            (std::isfinite(error) && error <= options.atol() + options.rtol() * std::abs(ys[i]));
      if (!is_close) return false;
    }
  }
  return true;
}

constexpr auto kAdd = declare<sum_of>("add", "input other options?", Gives::kPromoted);
constexpr auto kSub = declare<difference_of>("sub", "input other options?", Gives::kPromoted);
constexpr auto kDiv = declare<quotient_of>("div", "input other options?", Gives::kPromotedToFloating);
constexpr auto kPow = declare<power_of>("pow", "input exponent", Gives::kPromoted);
constexpr auto kClamp = declare<clamped>("clamp", "input min? max?", Gives::kPromoted);
constexpr auto kWhere = declare<chosen>("where", "condition input other", Gives::kPromoted);
constexpr Operator kAllclose{{"allclose", "input other options?", Gives::kOther}, are_close};
const Registration kRegistration("elementwise", {&kAdd, &kSub, &kDiv, &kPow, &kClamp, &kWhere, &kAllclose});

}  // namespace
}  // namespace kernlet::elementwise

namespace kernlet {

using namespace elementwise;

Tensor add(const TensorOrScalar& input, const TensorOrScalar& other, const Scalar& alpha) {
  return kAdd(input, other, {alpha});
}

Tensor sub(const TensorOrScalar& input, const TensorOrScalar& other, const Scalar& alpha) {
  return kSub(input, other, {alpha});
}

Tensor div(const TensorOrScalar& input, const TensorOrScalar& other, std::optional<std::string_view> rounding_mode) {
  return kDiv(input, other, rounding_mode ? DivOptions{*rounding_mode} : DivOptions());
}

Tensor pow(const TensorOrScalar& input, const TensorOrScalar& exponent) { return kPow(input, exponent); }

Tensor clamp(const Tensor& input, const std::optional<Scalar>& min, const std::optional<Scalar>& max) {
  return kClamp(input, min, max);
}

Tensor where(const Tensor& condition, const TensorOrScalar& input, const TensorOrScalar& other) {
  return kWhere(condition, input, other);
}

bool allclose(const Tensor& input, const Tensor& other, const AllcloseOptions& options) {
  return kAllclose(input, other, options);
}

}  // namespace kernlet
