#pragma once

#include <kernlet/tensor.h>

#include <concepts>
#include <utility>

namespace kernlet {

/// A number, which takes the dtype of the tensor it meets. Integers keep all 64 bits.
class Scalar {
 public:
  constexpr Scalar(std::integral auto value) : real_(static_cast<double>(value)), integer_(value), is_integer_(true) {}
  constexpr Scalar(std::floating_point auto value) : real_(value) {}

  constexpr double real() const noexcept { return real_; }
  /// Whether it was made from an integer type, which `integer()` then gives back.
  constexpr bool is_integer() const noexcept { return is_integer_; }
  constexpr std::int64_t integer() const noexcept { return integer_; }

 private:
  double real_;
  std::int64_t integer_ = 0;
  bool is_integer_ = false;
};

/// Either side of an arithmetic function.
struct TensorOrScalar {
  TensorOrScalar(Tensor value) : tensor(std::move(value)) {}
  TensorOrScalar(std::convertible_to<Scalar> auto value) : scalar(value), is_scalar(true) {}

  Tensor tensor;
  Scalar scalar = 0;
  bool is_scalar = false;
};

}  // namespace kernlet
