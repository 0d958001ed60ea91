#pragma once

#include <kernlet/options.h>

// Operands broadcast, and their types are promoted as in PyTorch. Integers wrap around.
namespace kernlet {

#define KERNLET_FUNCTION(name) Tensor name(const Tensor& input);
KERNLET_UNARY_FUNCTIONS(KERNLET_FUNCTION)
#undef KERNLET_FUNCTION
#define KERNLET_FUNCTION(name) Tensor name(const TensorOrScalar& input, const TensorOrScalar& other);
KERNLET_BINARY_FUNCTIONS(KERNLET_FUNCTION)
#undef KERNLET_FUNCTION

/// `input + alpha * other`. Both broadcast, types are promoted as in PyTorch, and integers wrap around.
Tensor add(const TensorOrScalar& input, const TensorOrScalar& other, const Scalar& alpha = 1);

/// `input - alpha * other`.
Tensor sub(const TensorOrScalar& input, const TensorOrScalar& other, const Scalar& alpha = 1);

/// `input / other`. Integers give float32, unless a `rounding_mode` of "trunc" or "floor" keeps the result whole.
Tensor div(const TensorOrScalar& input, const TensorOrScalar& other,
           std::optional<std::string_view> rounding_mode = {});

/// `input` to the power of `exponent`.
Tensor pow(const TensorOrScalar& input, const TensorOrScalar& exponent);

/// Brings each element within the bounds, of which one may be left out. NaN stays NaN, and `max` wins if they cross.
Tensor clamp(const Tensor& input, const std::optional<Scalar>& min, const std::optional<Scalar>& max = {});

/// `input` where the bool `condition` holds, and `other` elsewhere.
Tensor where(const Tensor& condition, const TensorOrScalar& input, const TensorOrScalar& other);

struct AllcloseOptions {
  KERNLET_OPTION(double, rtol, 1e-5);
  KERNLET_OPTION(double, atol, 1e-8);
  KERNLET_OPTION(bool, equal_nan, false);

  static constexpr StructInfo kInfo{"AllcloseOptions"};
  static void fields(auto&& field) {
    field("rtol", &AllcloseOptions::rtol_, "Tolerance relative to the second tensor.");
    field("atol", &AllcloseOptions::atol_, "Absolute tolerance.");
    field("equal_nan", &AllcloseOptions::equal_nan_, "Whether two NaNs are close.");
  }
};

/// Whether `|input - other| <= atol + rtol * |other|` everywhere, after broadcasting.
bool allclose(const Tensor& input, const Tensor& other, const AllcloseOptions& options = {});

inline bool allclose(const Tensor& input, const Tensor& other, double rtol, double atol = AllcloseOptions().atol(),
                     bool equal_nan = AllcloseOptions().equal_nan()) {
  return allclose(input, other, AllcloseOptions().rtol(rtol).atol(atol).equal_nan(equal_nan));
}

}  // namespace kernlet
