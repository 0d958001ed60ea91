#pragma once

#include "simd/interleaved.h"

// exp and log to about one unit in the last place. xsimd's own spend half their time on special values, which here
// take a branch, and its exp overflows from 88.38, where floats reach 88.72.
namespace kernlet::kernels::KERNLET_TARGET {

// ln 2 in two parts; the first has so few bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

/// Coefficients from the highest power down. Those below are minimax fits of the relative error.
template <Word Highest, Word Next, Word... Rest, class Values>
KERNLET_INLINE Values polynomial(Values x) {
  Values sum = multiply_add(constant<Highest>(), x, constant<Next>());
  ((sum = multiply_add(sum, x, constant<Rest>())), ...);
  return sum;
}

/// The same in two chains of half the length, unless so many vectors are interleaved that they would not fit the
/// registers.
template <Word C7, Word C6, Word C5, Word C4, Word C3, Word C2, Word C1, Word C0, class Values>
KERNLET_INLINE Values long_polynomial(Values x) {
  if constexpr (kIsInterleaved<Values> && kInterleaved > 4) {
    return polynomial<C7, C6, C5, C4, C3, C2, C1, C0>(x);
  } else {
    const Values square = x * x;
    return multiply_add(polynomial<C7, C5, C3, C1>(square), x, polynomial<C6, C4, C2, C0>(square));
  }
}

/// exp(x) over 2^n, where `biased` gets n in its low bits.
template <class Values>
KERNLET_INLINE Values exp_mantissa(Values x, Values& biased) {
  biased = multiply_add(x, constant<1.44269504F>(), constant<kRoundingBias>());
  const Values n = biased - constant<kRoundingBias>();
  const Values r = multiply_add(n, constant<-kLn2Low>(), multiply_add(n, constant<-kLn2High>(), x));
  return polynomial<0.00138145592F, 0.00836873613F, 0.041668389F, 0.166665211F, 0.49999994F, 1.0F, 1.0F>(r);
}

/// Orders floats by their size.
template <class Values>
KERNLET_INLINE auto size_rank(Values x) {
  return in_step([](Floats v) { return xsimd::bitwise_cast<std::uint32_t>(v) << 1; }, x);
}

inline constexpr float kOrdinaryExpLimit = 86.0F;

/// For x below kOrdinaryExpLimit in size.
template <class Values>
KERNLET_INLINE Values exp_of_ordinary(Values x) {
  Values biased;
  const Values mantissa = exp_mantissa(x, biased);
  return from_bits(bits_of(mantissa) + (bits_of(biased) << 23));
}

KERNLET_INLINE Floats exp(Floats x) {
  Floats biased;
  const Floats mantissa = exp_mantissa(keep_min(keep_max(x, constant<-105.0F>()), constant<90.0F>()), biased);
  // In two factors, so that the product overflows, or goes subnormal, as the true value does.
  const Ints exponent = bits_of(biased) + int_constant<2 * 127>();
  const Ints half = exponent >> 1;
  return mantissa * from_bits(half << 23) * from_bits((exponent - half) << 23);
}

/// log(x), or log(x * 2^extra), for positive normal x.
template <class Values, class... Extra>
KERNLET_INLINE Values log_of_normal(Values x, Extra... extra) {
  // x = 2^n (1 + f), with 1 + f from sqrt(1/2) to sqrt(2)
  const auto exponent = (bits_of(x) - bits_of(constant<0.70710678F>())) >> 23;
  const Values f = from_bits(bits_of(x) - (exponent << 23)) - constant<1.0F>();
  const Values n = to_float((exponent + ... + extra));
  const Values series = long_polynomial<0.087348409F, -0.143075258F, 0.149179757F, -0.165705085F, 0.199620724F,
                                        -0.250017554F, 0.333339512F, -0.499999911F>(f);
  const auto add_terms = [](Floats rest, Floats v) { return multiply_add(rest, v * v, v); };
  return multiply_add(n, constant<0.69314718F>(), in_step(add_terms, series, f));
}

/// Adding 1 to the exponent leaves only the positive normal numbers at kLeastNormalRank or above, as integers.
template <class Values>
KERNLET_INLINE auto normal_rank(Values x) {
  return bits_of(x) + int_constant<1 << 23>();
}
inline constexpr std::int32_t kLeastNormalRank = 1 << 24;

KERNLET_INLINE Floats log(Floats x) {
  if (xsimd::all(normal_rank(x) > int_constant<kLeastNormalRank - 1>())) [[likely]] {
    return log_of_normal(x);
  }
  const Floats infinity(__builtin_inff());
  const Mask normal = x >= constant<0x1p-126F>();
  const Floats finite =
      log_of_normal(xsimd::select(normal, x, x * constant<0x1p23F>()), Ints(-23) & bits_of(ones_where(~normal)));
  const Floats special = xsimd::select(x == Floats(0.0F), -infinity, x | ones_where(x < Floats(0.0F)));
  return xsimd::select((x > Floats(0.0F)) & (x < infinity), finite, special);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
