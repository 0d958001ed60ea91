#pragma once

namespace kernlet::sample {

/// The derivatives of cubic_weights in `t`, for numbers and for the kernels' vectors.
template <class T>
[[gnu::always_inline]] inline void cubic_slopes(T t, T* slopes) {
  constexpr float kA = -0.75F;
  const auto inner = [](T x) { return (T(3 * (kA + 2)) * x - T(2 * (kA + 3))) * x; };
  const auto outer = [](T x) { return (T(3 * kA) * x - T(10 * kA)) * x + T(8 * kA); };
  slopes[0] = outer(t + T(1.0F));
  slopes[1] = inner(t);
  slopes[2] = -inner(T(1.0F) - t);
  slopes[3] = -outer(T(2.0F) - t);
}

}  // namespace kernlet::sample
