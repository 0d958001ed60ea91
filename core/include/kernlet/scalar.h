#pragma once

#include <kernlet/dtype.h>

#include <concepts>

namespace kernlet {

/// A number beside a tensor. As in PyTorch, only its kind (bool, integer or real) can change the result's dtype.
class Scalar {
 public:
  constexpr Scalar() = default;
  constexpr Scalar(std::integral auto value)
      : real_(static_cast<double>(value)),
        integer_(static_cast<std::int64_t>(value)),
        dtype_(std::same_as<decltype(value), bool> ? kBool : kInt64) {}
  constexpr Scalar(std::floating_point auto value) : real_(static_cast<double>(value)), dtype_(kFloat64) {}

  /// For a language with one type of number, in which a whole one counts as an integer.
  static Scalar from_number(double value);

  constexpr double real() const noexcept { return real_; }
  /// Whether it is a bool or an integer, of which `integer()` has all 64 bits.
  constexpr bool is_integer() const noexcept { return dtype_ != kFloat64; }
  constexpr std::int64_t integer() const noexcept { return integer_; }
  /// kBool, kInt64 or kFloat64.
  constexpr DType dtype() const noexcept { return dtype_; }

  // libtorch's spellings.
  constexpr double toDouble() const noexcept { return real_; }
  constexpr float toFloat() const noexcept { return static_cast<float>(real_); }
  constexpr std::int64_t toLong() const noexcept { return is_integer() ? integer_ : static_cast<std::int64_t>(real_); }
  constexpr int toInt() const noexcept { return static_cast<int>(toLong()); }
  constexpr bool toBool() const noexcept { return real_ != 0; }

 private:
  double real_ = 0;
  std::int64_t integer_ = 0;
  DType dtype_ = kInt64;
};

}  // namespace kernlet
