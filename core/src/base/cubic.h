#pragma once

#include <array>

namespace kernlet {

/// Keys' cubic convolution with A = -0.75, for the four pixels around a point `t` past the second.
template <class T>
std::array<T, 4> cubic_weights(T t, T a = T(-0.75)) {
  const auto inner = [a](T x) { return ((a + 2) * x - (a + 3)) * x * x + 1; };
  const auto outer = [a](T x) { return ((a * x - 5 * a) * x + 8 * a) * x - 4 * a; };
  return {outer(t + 1), inner(t), inner(1 - t), outer(2 - t)};
}

}  // namespace kernlet
