#pragma once

#include <kernlet/options.h>
#include <kernlet/scalar.h>

namespace kernlet {

struct TensorOptions {
  using dtype_t = OneOf<kFloat32, kFloat64, kInt64, kInt32, kUInt8>;

  TensorOptions() = default;
  TensorOptions(DType dtype) : dtype_(dtype) {}

  KERNLET_OPTION(dtype_t, dtype, kFloat32);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) { field("dtype", &TensorOptions::dtype_, "Type of the elements."); }
};

struct RandnOptions {
  using dtype_t = OneOf<kFloat32, kFloat64>;

  RandnOptions() = default;
  RandnOptions(DType dtype) : dtype_(dtype) {}

  KERNLET_OPTION(std::optional<std::int64_t>, seed);
  KERNLET_OPTION(dtype_t, dtype, kFloat32);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("seed", &RandnOptions::seed_, "Equal seeds give equal values. Without one, each call gives new values.");
    field("dtype", &RandnOptions::dtype_, "Type of the elements.");
  }
};

Tensor zeros(const Shape& shape, const TensorOptions& options = {});

/// `value` must fit the dtype, which is float32 unless the options say otherwise.
Tensor full(const Shape& shape, const Scalar& value, const TensorOptions& options = {});

/// Standard normal values: PyTorch's distribution, but not its stream.
Tensor randn(const Shape& shape, const RandnOptions& options = {});

}  // namespace kernlet
