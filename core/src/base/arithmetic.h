#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace kernlet {

/// These round as their names say for negative values too. The divisor is positive.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  // Flipping the bits mirrors the negative values onto the others.
  const std::int64_t flip = value >> 63;
  const std::int64_t size = value ^ flip;
  // Before Ice Lake, Intel's division of 64 bits is three times as slow, which shows in a small call's planning.
  if ((size | divisor) >> 32 != 0) return (size / divisor) ^ flip;
  return (static_cast<std::uint32_t>(size) / static_cast<std::uint32_t>(divisor)) ^ flip;
}
constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) { return floor_div(value - 1, divisor) + 1; }
constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t divisor) {
  return value - floor_div(value, divisor) * divisor;
}
constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// A count of elements within one tensor, as the kernels take it. The limit on a tensor's bytes makes it fit.
constexpr std::ptrdiff_t offset(std::int64_t elements) { return static_cast<std::ptrdiff_t>(elements); }

/// a * b + c without rounding the product, as the references compute it. A double holds the product of two floats
/// exactly, and is far quicker than std::fma on a target that has no such instruction.
inline float fused_multiply_add(float a, float b, float c) {
  return static_cast<float>(static_cast<double>(a) * b + c);
}
inline double fused_multiply_add(double a, double b, double c) { return std::fma(a, b, c); }

}  // namespace kernlet
