#pragma once

#include <kernlet/ops/elementwise_list.h>

#include <cstdint>
#include <type_traits>

// Each elementwise function is one formula. `V` is a vector of floats, a double or, where the types allow it, an int64.
// `M` has the arithmetic for it: VectorMath in kernels/math.h, or ScalarMath in scalar_math.h. A formula whose integers
// could overflow or divide by 0 has `of_integers` too.
namespace kernlet::formulas {

/// What a function takes, and what it gives.
enum class Types : std::uint8_t {
  kAny,
  /// Any but bool.
  kNumbers,
  kFloating,
  /// Any, with integers and bool computed as float32.
  kToFloating,
  /// Any, and gives bool.
  kPredicate,
};
using enum Types;

/// `Slow` marks a formula that takes many times as long as moving its operands.
template <int Arity, Types Rule, bool Slow = false>
struct Of {
  static constexpr int kArity = Arity;
  static constexpr Types kTypes = Rule;
  static constexpr bool kIsSlow = Slow;
};
inline constexpr bool kSlow = true;

using Integer = std::int64_t;
/// Unsigned, so that overflow wraps.
constexpr std::uint64_t bits(Integer value) { return static_cast<std::uint64_t>(value); }
/// These refuse a divisor of 0.
Integer truncated_quotient(Integer x, Integer y);
Integer floored_quotient(Integer x, Integer y);

#define KERNLET_FORMULA       \
  template <class M, class V> \
  [[gnu::always_inline]] static V of

// clang-format off
struct neg : Of<1, kNumbers> {
  KERNLET_FORMULA(V x) { return -x; }
  static Integer of_integers(Integer x) { return 0 - bits(x); }
};
struct abs : Of<1, kNumbers> {
  KERNLET_FORMULA(V x) { return M::abs(x); }
  static Integer of_integers(Integer x) { return x < 0 ? neg::of_integers(x) : x; }
};
struct sqrt : Of<1, kToFloating> { KERNLET_FORMULA(V x) { return M::sqrt(x); } };
struct rsqrt : Of<1, kToFloating> { KERNLET_FORMULA(V x) { return V(1) / M::sqrt(x); } };
struct reciprocal : Of<1, kToFloating> { KERNLET_FORMULA(V x) { return V(1) / x; } };
struct exp : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::exp(x); } };
struct log : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::log(x); } };
struct sin : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::sin(x); } };
struct cos : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::cos(x); } };
struct tanh : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::tanh(x); } };
struct erf : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return M::erf(x); } };
struct floor : Of<1, kNumbers> {
  KERNLET_FORMULA(V x) { return M::floor(x); }
  static Integer of_integers(Integer x) { return x; }
};
struct ceil : floor { KERNLET_FORMULA(V x) { return -M::floor(-x); } };
struct round : floor { KERNLET_FORMULA(V x) { return M::round(x); } };
struct logical_not : Of<1, kPredicate> { KERNLET_FORMULA(V x) { return M::one_where(x == V(0)); } };

struct sigmoid : Of<1, kToFloating, kSlow> { KERNLET_FORMULA(V x) { return V(1) / (V(1) + M::exp(-x)); } };
struct relu : Of<1, kNumbers> { KERNLET_FORMULA(V x) { return M::at_least(x, V(0)); } };
struct relu6 : Of<1, kNumbers> { KERNLET_FORMULA(V x) { return M::at_most(M::at_least(x, V(0)), V(6)); } };
struct silu : Of<1, kFloating, kSlow> { KERNLET_FORMULA(V x) { return x / (V(1) + M::exp(-x)); } };
struct mish : Of<1, kFloating, kSlow> {
  KERNLET_FORMULA(V x) {
    // tanh(log(1 + e)) is e (e + 2) / (e (e + 2) + 2), which is 1 long before e overflows.
    const V e = M::exp(M::at_most(x, V(40)));
    const V n = e * (e + V(2));
    return x * (n / (n + V(2)));
  }
};
struct hardswish : Of<1, kFloating> { KERNLET_FORMULA(V x) { return x * relu6::of<M>(x + V(3)) / V(6); } };
struct hardsigmoid : Of<1, kFloating> { KERNLET_FORMULA(V x) { return relu6::of<M>(x + V(3)) / V(6); } };
struct elu : Of<2, kFloating, kSlow> { KERNLET_FORMULA(V x, V alpha) { return M::select(x > V(0), x, alpha * M::expm1(x)); } };
struct selu : Of<1, kFloating, kSlow> {
  KERNLET_FORMULA(V x) { return M::number(1.0507009873554805) * elu::of<M>(x, M::number(1.6732632423543773)); }
};
struct leaky_relu : Of<2, kFloating> { KERNLET_FORMULA(V x, V slope) { return M::select(x > V(0), x, x * slope); } };
struct gelu : Of<1, kFloating, kSlow> {
  KERNLET_FORMULA(V x) { return x * M::number(0.5) * (V(1) + M::erf(x * M::number(0.7071067811865476))); }
};
struct gelu_tanh : Of<1, kFloating, kSlow> {
  // (1 + tanh(u)) / 2 is sigmoid(2 u).
  KERNLET_FORMULA(V x) { return x / (V(1) + M::exp(M::number(-1.5957691216057308) * (x + M::number(0.044715) * x * x * x))); }
};
struct softplus : Of<3, kFloating, kSlow> {
  KERNLET_FORMULA(V x, V beta, V threshold) { return M::select(x * beta > threshold, x, M::log1p(M::exp(x * beta)) / beta); }
};

struct add : Of<2, kAny> {
  KERNLET_FORMULA(V x, V y) { return x + y; }
  static Integer of_integers(Integer x, Integer y) { return bits(x) + bits(y); }
};
struct sub : Of<2, kNumbers> {
  KERNLET_FORMULA(V x, V y) { return x - y; }
  static Integer of_integers(Integer x, Integer y) { return bits(x) - bits(y); }
};
struct mul : Of<2, kAny> {
  KERNLET_FORMULA(V x, V y) { return x * y; }
  static Integer of_integers(Integer x, Integer y) { return bits(x) * bits(y); }
};
struct add_scaled : Of<3, kAny> {
  KERNLET_FORMULA(V x, V y, V alpha) { return M::exact_multiply_add(y, alpha, x); }
  static Integer of_integers(Integer x, Integer y, Integer alpha) { return bits(x) + bits(y) * bits(alpha); }
};
struct scale_and_shift : Of<3, kFloating> { KERNLET_FORMULA(V x, V scale, V shift) { return M::multiply_add(x, scale, shift); } };
struct div : Of<2, kToFloating> { KERNLET_FORMULA(V x, V y) { return x / y; } };
struct div_trunc : Of<2, kNumbers> {
  KERNLET_FORMULA(V x, V y) { return M::trunc(x / y); }
  static Integer of_integers(Integer x, Integer y) { return truncated_quotient(x, y); }
};
struct remainder : Of<2, kNumbers, kSlow> {
  /// Whether C's remainder, which has the sign of the dividend, differs from Python's.
  template <class V>
  [[gnu::always_inline]] static auto has_wrong_sign(V rest, V y) { return (rest != V(0)) & ((y < V(0)) ^ (rest < V(0))); }
  KERNLET_FORMULA(V x, V y) {
    const V rest = M::fmod(x, y);
    return M::select(has_wrong_sign(rest, y), rest + y, rest);
  }
  static Integer of_integers(Integer x, Integer y) { return bits(x) - bits(floored_quotient(x, y)) * bits(y); }
};
struct div_floor : Of<2, kNumbers, kSlow> {
  // Python's: floor(x / y) would be one too many where the quotient rounds up to a whole number. Only then, or
  // for a large quotient, is the remainder needed.
  KERNLET_FORMULA(V x, V y) {
    const V floored = M::floor(x / y);
    if (M::all((floored != x / y) & (M::abs(floored) < M::number(0x1p20)))) return floored;
    const V rest = M::fmod(x, y);
    const V nearly = (x - rest) / y - M::one_where(remainder::has_wrong_sign(rest, y));
    const V below = M::floor(nearly);
    const V whole = below + M::one_where(nearly - below > M::number(0.5));
    return M::select(y == V(0), x / y, M::select(nearly == V(0), M::copysign(V(0), x / y), whole));
  }
  static Integer of_integers(Integer x, Integer y) { return floored_quotient(x, y); }
};
struct square : Of<1, kFloating> { KERNLET_FORMULA(V x) { return x * x; } };
struct cube : Of<1, kFloating> { KERNLET_FORMULA(V x) { return x * x * x; } };
struct pow : Of<2, kNumbers, kSlow> {
  KERNLET_FORMULA(V x, V y) { return M::pow(x, y); }
  static Integer of_integers(Integer x, Integer y) {
    if (y < 0) return x == 1 || x == -1 ? (y % 2 != 0 ? x : 1) : 0;
    std::uint64_t result = 1;
    for (std::uint64_t power = bits(x); y > 0; y >>= 1, power *= power) result *= y % 2 != 0 ? power : 1;
    return result;
  }
};
struct minimum : Of<2, kAny> { KERNLET_FORMULA(V x, V y) { return M::select(M::is_nan(y), y, M::at_most(x, y)); } };
struct maximum : Of<2, kAny> { KERNLET_FORMULA(V x, V y) { return M::select(M::is_nan(y), y, M::at_least(x, y)); } };
struct clamp : Of<3, kAny> { KERNLET_FORMULA(V x, V low, V high) { return M::at_most(M::at_least(x, low), high); } };
struct where : Of<3, kAny> { KERNLET_FORMULA(V condition, V x, V y) { return M::select(condition != V(0), x, y); } };

struct eq : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x == y); } };
struct ne : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x != y); } };
struct lt : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x < y); } };
struct le : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x <= y); } };
struct gt : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x > y); } };
struct ge : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where(x >= y); } };
struct logical_and : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where((x != V(0)) & (y != V(0))); } };
struct logical_or : Of<2, kPredicate> { KERNLET_FORMULA(V x, V y) { return M::one_where((x != V(0)) | (y != V(0))); } };

/// Those of the public lists, and those behind the functions that have options.
#define KERNLET_FORMULAS(X) \
  KERNLET_UNARY_FUNCTIONS(X) KERNLET_BINARY_FUNCTIONS(X) \
  X(elu) X(leaky_relu) X(gelu) X(gelu_tanh) X(softplus) X(add) X(sub) X(add_scaled) X(scale_and_shift) \
  X(div) X(div_trunc) X(div_floor) X(square) X(cube) X(pow) X(clamp) X(where)
// clang-format on
#undef KERNLET_FORMULA

/// Calls `function` with as many of the operands as `Formula` has.
template <class Formula, class Function, class Operand>
[[gnu::always_inline]] inline auto with_operands(const Function& function, const Operand& operand) {
  if constexpr (Formula::kArity == 1) return function(operand(0));
  if constexpr (Formula::kArity == 2) return function(operand(0), operand(1));
  if constexpr (Formula::kArity == 3) return function(operand(0), operand(1), operand(2));
}

}  // namespace kernlet::formulas

namespace kernlet {

#define KERNLET_ENUMERATOR(name) name,
enum class Formula : std::uint8_t { KERNLET_FORMULAS(KERNLET_ENUMERATOR) kCount };
#undef KERNLET_ENUMERATOR

}  // namespace kernlet
