#pragma once

#include <kernlet/options.h>
#include <kernlet/scalar.h>

namespace kernlet {

// Both sides broadcast, and two tensors must have the same dtype. Integers wrap around, and `div` refuses them.
Tensor add(const TensorOrScalar& input, const TensorOrScalar& other);
Tensor sub(const TensorOrScalar& input, const TensorOrScalar& other);
Tensor mul(const TensorOrScalar& input, const TensorOrScalar& other);
Tensor div(const TensorOrScalar& input, const TensorOrScalar& other);

/// Of any dtype. One bound may be left out. NaN stays NaN, and `max` wins where the bounds cross.
Tensor clamp(const Tensor& input, const std::optional<Scalar>& min, const std::optional<Scalar>& max = {});

Tensor exp(const Tensor& input);

/// The product of an [M, K] and a [K, N] matrix.
Tensor matmul(const Tensor& input, const Tensor& other);

/// Where the first maximum, or the first NaN, lies along `dim`, as int64. With no `dim`, among all the elements.
Tensor argmax(const Tensor& input, std::optional<std::int64_t> dim = {}, bool keepdim = false);

struct AllcloseOptions {
  KERNLET_OPTION(double, rtol, 1e-5);
  KERNLET_OPTION(double, atol, 1e-8);
  KERNLET_OPTION(bool, equal_nan, false);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("rtol", &AllcloseOptions::rtol_, "Tolerance relative to the second tensor.");
    field("atol", &AllcloseOptions::atol_, "Absolute tolerance.");
    field("equal_nan", &AllcloseOptions::equal_nan_, "Whether two NaNs are close.");
  }
};

/// Whether |input - other| <= atol + rtol * |other| everywhere, after broadcasting.
bool allclose(const Tensor& input, const Tensor& other, const AllcloseOptions& options = {});

/// libtorch's form of the call.
inline bool allclose(const Tensor& input, const Tensor& other, double rtol, double atol = AllcloseOptions().atol(),
                     bool equal_nan = AllcloseOptions().equal_nan()) {
  return allclose(input, other, AllcloseOptions().rtol(rtol).atol(atol).equal_nan(equal_nan));
}

}  // namespace kernlet
