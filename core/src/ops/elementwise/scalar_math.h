#pragma once

#include <algorithm>
#include <cmath>

namespace kernlet::elementwise {

/// The arithmetic of formulas.h, one double or one integer at a time.
template <class T>
struct ScalarMath {
  static T number(double value) { return value; }
  static T select(bool condition, T a, T b) { return condition ? a : b; }
  static T one_where(bool condition) { return condition ? 1 : 0; }
  static bool all(bool condition) { return condition; }
  static bool is_nan(T x) { return std::isnan(static_cast<double>(x)); }
  /// These keep a NaN of `x`.
  static T at_least(T x, T bound) { return std::max(x, bound); }
  static T at_most(T x, T bound) { return std::min(x, bound); }
  static T multiply_add(T a, T b, T c) { return a * b + c; }
  static T exact_multiply_add(T a, T b, T c) { return std::fma(a, b, c); }
  static T abs(T x) { return std::abs(x); }
  static T copysign(T x, T sign) { return std::copysign(x, sign); }
  static T floor(T x) { return std::floor(x); }
  static T trunc(T x) { return std::trunc(x); }
  static T round(T x) { return std::nearbyint(x); }
  static T fmod(T x, T y) { return std::fmod(x, y); }
  static T sqrt(T x) { return std::sqrt(x); }
  static T exp(T x) { return std::exp(x); }
  static T expm1(T x) { return std::expm1(x); }
  static T log(T x) { return std::log(x); }
  static T log1p(T x) { return std::log1p(x); }
  static T pow(T x, T y) { return std::pow(x, y); }
  static T sin(T x) { return std::sin(x); }
  static T cos(T x) { return std::cos(x); }
  static T tanh(T x) { return std::tanh(x); }
  static T erf(T x) { return std::erf(x); }
};

}  // namespace kernlet::elementwise
