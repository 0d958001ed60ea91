#pragma once

#include "simd/math.h"

namespace kernlet::kernels::KERNLET_TARGET {

/// The arithmetic of formulas.h for a vector of floats, each to a few units in the last place.
struct VectorMath {
  KERNLET_INLINE static Floats number(double value) { return Floats(static_cast<float>(value)); }
  KERNLET_INLINE static Floats select(Mask condition, Floats a, Floats b) { return xsimd::select(condition, a, b); }
  KERNLET_INLINE static Floats one_where(Mask condition) { return ones_where(condition) & constant<1.0F>(); }
  KERNLET_INLINE static bool all(Mask condition) { return xsimd::all(condition); }
  KERNLET_INLINE static Mask is_nan(Floats x) { return xsimd::isnan(x); }
  KERNLET_INLINE static Floats at_least(Floats x, Floats bound) { return keep_max(x, bound); }
  KERNLET_INLINE static Floats at_most(Floats x, Floats bound) { return keep_min(x, bound); }
  KERNLET_INLINE static Floats multiply_add(Floats a, Floats b, Floats c) {
    return KERNLET_TARGET::multiply_add(a, b, c);
  }
  KERNLET_INLINE static Floats exact_multiply_add(Floats a, Floats b, Floats c) {
    return KERNLET_TARGET::exact_multiply_add(a, b, c);
  }
  KERNLET_INLINE static Floats abs(Floats x) { return xsimd::abs(x); }
  KERNLET_INLINE static Floats sign_of(Floats x) { return x & constant<-0.0F>(); }
  KERNLET_INLINE static Floats copysign(Floats x, Floats sign) { return abs(x) | sign_of(sign); }
  // Where there is no instruction for these, xsimd loses the sign of a zero.
  KERNLET_INLINE static Floats floor(Floats x) { return xsimd::floor(x) | sign_of(x); }
  KERNLET_INLINE static Floats trunc(Floats x) { return xsimd::floor(abs(x)) | sign_of(x); }
  KERNLET_INLINE static Floats round(Floats x) {
    const Floats whole = constant<0x1p23F>();
    return select(abs(x) < whole, ((abs(x) + whole) - whole) | sign_of(x), x);
  }
  KERNLET_INLINE static Floats sqrt(Floats x) { return xsimd::sqrt(x); }
  KERNLET_INLINE static Floats exp(Floats x) { return KERNLET_TARGET::exp(x); }
  KERNLET_INLINE static Floats log(Floats x) { return KERNLET_TARGET::log(x); }

  KERNLET_INLINE static Floats expm1(Floats x) {
    const Floats near = x * polynomial<1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F>(x);
    return select(abs(x) < constant<0.25F>(), near, exp(x) - constant<1.0F>());
  }

  /// For x of 0 or more.
  KERNLET_INLINE static Floats log1p(Floats x) {
    // What rounding took from 1 + x comes back through the logarithm's slope.
    const Floats sum = x + constant<1.0F>();
    const Floats lost = (x - (sum - constant<1.0F>())) / sum;
    return log(sum) + (lost & ones_where(x < constant<0x1p24F>()));
  }

  KERNLET_INLINE static Floats tanh(Floats x) {
    const Floats size = abs(x);
    const Floats decay = exp(keep_min(size, constant<10.0F>()) * constant<-2.0F>());
    const Floats far = (constant<1.0F>() - decay) / (constant<1.0F>() + decay);
    // Near 0 that difference cancels, and the Taylor series is short.
    const Floats near = size * polynomial<62.0F / 2835, -17.0F / 315, 2.0F / 15, -1.0F / 3, 1.0F>(x * x);
    return select(size < constant<0.25F>(), near, far) | sign_of(x);
  }

  /// A minimax fit of the relative error, up to where the result rounds to 1.
  KERNLET_INLINE static Floats erf(Floats x) {
    const Floats square = x * x;
    const Floats above =
        polynomial<2.04197027e-06F, 0.000284808783F, 0.00377961518F, 0.052790304F, 0.190783963F, 1.12837915F>(square);
    const Floats below =
        polynomial<3.80040792e-05F, 0.00116521426F, 0.014997449F, 0.114257578F, 0.502410605F, 1.0F>(square);
    const Floats one = constant<1.0F>();
    return select(abs(x) > constant<3.92F>(), one, keep_min(abs(x) * above / below, one)) | sign_of(x);
  }

  KERNLET_INLINE static Floats sin(Floats x) {
    const Floats biased = multiply_add(abs(x), constant<kOneOverPi>(), constant<kRoundingBias>());
    const Floats value =
        sine_after(abs(x), biased - constant<kRoundingBias>()) ^ from_bits(bits_of(biased) << 31) ^ sign_of(x);
    return unless(abs(x) < constant<kLargestAngle>(), value, x, x, [](double v, double) { return __builtin_sin(v); });
  }

  KERNLET_INLINE static Floats cos(Floats x) {
    const Floats biased = multiply_add(abs(x), constant<kOneOverPi>(), constant<0.5F>()) + constant<kRoundingBias>();
    const Floats turns = (biased - constant<kRoundingBias>()) - constant<0.5F>();
    const Floats value = sine_after(abs(x), turns) ^ from_bits(bits_of(biased) << 31);
    return unless(abs(x) < constant<kLargestAngle>(), value, x, x, [](double v, double) { return __builtin_cos(v); });
  }

  KERNLET_INLINE static Floats fmod(Floats x, Floats y) {
    const Floats divisor = abs(y);
    const Floats quotient = xsimd::floor(abs(x) / divisor);
    // The quotient may have been rounded up to a whole number.
    const Floats rest = exact_multiply_add(-quotient, divisor, abs(x));
    const Floats value = (rest + (divisor & ones_where(rest < Floats(0.0F)))) | sign_of(x);
    const Mask is_ordinary = (quotient < constant<0x1p22F>()) & (divisor < constant<__builtin_inff()>());
    return unless(is_ordinary, value, x, y, [](double a, double b) { return __builtin_fmod(a, b); });
  }

  KERNLET_INLINE static Floats pow(Floats x, Floats y) {
    // |x| is 2^n m, so the power is 2^(y n) m^y. Half of y's bits times n is exact, which a float's log of x is not.
    const Ints exponent = (bits_of(abs(x)) - bits_of(constant<0.70710678F>())) >> 23;
    const Floats n = xsimd::to_float(exponent);
    const Floats high = from_bits(bits_of(y) & int_constant<~0xfff>());
    const Floats biased = high * n + constant<kRoundingBias>();
    const Floats rest = (high * n - (biased - constant<kRoundingBias>())) + (y - high) * n;
    const Floats log_m = log_of_normal(from_bits(bits_of(abs(x)) - (exponent << 23)));
    const Floats mantissa = exp_of_ordinary(multiply_add(rest, constant<0.69314718F>(), y * log_m));
    const Floats size = from_bits(bits_of(mantissa) + (bits_of(biased) << 23));

    const Floats whole = y + constant<kRoundingBias>();
    const Mask is_zero = (x == Floats(0.0F)) & (y > Floats(0.0F));
    const Mask is_whole = whole - constant<kRoundingBias>() == y;
    const Floats sign = sign_of(x) & from_bits(bits_of(whole) << 31) & ones_where(is_whole);
    const Mask is_in_range =
        (abs(x) >= constant<0x1p-126F>()) & (abs(x) < constant<0x1p127F>()) & (abs(y * n) < constant<100.0F>());
    const Mask is_ordinary = (abs(y) <= constant<8.0F>()) & (is_zero | (is_in_range & (is_whole | (x > Floats(0.0F)))));
    return unless(is_ordinary, (size & ones_where(~is_zero)) | sign, x, y,
                  [](double a, double b) { return __builtin_pow(a, b); });
  }

 private:
  static constexpr float kOneOverPi = 0.318309886F;
  /// Up to here, a count of half turns times the first three parts of pi is exact.
  static constexpr float kLargestAngle = 8192;

  /// sin(x - turns * pi), where that is at most a quarter turn.
  KERNLET_INLINE static Floats sine_after(Floats x, Floats turns) {
    x = multiply_add(turns, constant<-0x1.92p1F>(), x);
    x = multiply_add(turns, constant<-0x1.fb4p-11F>(), x);
    x = multiply_add(turns, constant<-0x1.444p-23F>(), x);
    x = multiply_add(turns, constant<-0x1.68c234p-38F>(), x);
    const Floats square = x * x;
    const Floats series =
        polynomial<-2.38865854e-08F, 2.75252555e-06F, -0.000198408658F, 0.00833333109F, -0.166666666F>(square);
    // Near a quarter turn, the cosine of what is missing reaches 1 exactly and never passes it.
    const Floats missing = constant<1.57079637F>() - abs(x);
    const Floats peak = polynomial<1.0F / 24, -0.5F, 1.0F>(missing * missing) | sign_of(x);
    return select(missing < constant<0.0625F>(), peak, multiply_add(series * square, x, x));
  }

  /// `value`, but in the lanes that are not ordinary the C library's `exact(x, y)`.
  KERNLET_INLINE static Floats unless(Mask is_ordinary, Floats value, Floats x, Floats y,
                                      double (*exact)(double, double)) {
    if (xsimd::all(is_ordinary)) [[likely]]
      return value;
    return select(is_ordinary, value, lane_by_lane(x, y, exact));
  }

  [[gnu::noinline]] static Floats lane_by_lane(Floats x, Floats y, double (*exact)(double, double)) {
    float lanes[2][kLanes];
    store(lanes[0], x);
    store(lanes[1], y);
    for (int lane = 0; lane < kLanes; ++lane)
      lanes[0][lane] = static_cast<float>(exact(lanes[0][lane], lanes[1][lane]));
    return load(lanes[0]);
  }
};

}  // namespace kernlet::kernels::KERNLET_TARGET
