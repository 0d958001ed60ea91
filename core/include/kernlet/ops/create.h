#pragma once

#include <kernlet/options.h>

// Each of these gives float32, unless its options say otherwise.
namespace kernlet {

struct TensorOptions {
  using dtype_t = AnyDType;

  TensorOptions() = default;
  TensorOptions(DType dtype) : dtype_(dtype) {}

  KERNLET_OPTION(dtype_t, dtype, kFloat32);
  auto& device(Device /*device*/) { return *this; }

  static constexpr StructInfo kInfo{.name = "TensorOptions", .positional = 1};
  static void fields(auto&& field) { field("dtype", &TensorOptions::dtype_, "Type of the elements."); }
};

struct RandnOptions {
  using dtype_t = OneOf<kFloat32, kFloat64>;

  RandnOptions() = default;
  RandnOptions(DType dtype) : dtype_(dtype) {}
  RandnOptions(const TensorOptions& options) : dtype_(static_cast<DType>(options.dtype())) {}

  KERNLET_OPTION(std::optional<std::int64_t>, seed);
  KERNLET_OPTION(dtype_t, dtype, kFloat32);

  static constexpr StructInfo kInfo{"RandnOptions"};
  static void fields(auto&& field) {
    field("seed", &RandnOptions::seed_, "Equal seeds give equal values. Without one, the global generator gives them.");
    field("dtype", &RandnOptions::dtype_, "Type of the elements.");
  }
};

// libtorch's forms that take options.
inline TensorOptions dtype(DType own) { return own; }
Tensor empty(Shape shape, const std::same_as<TensorOptions> auto& options) {
  return empty(std::move(shape), options.dtype());
}
Tensor from_blob(void* data, Shape shape, const std::same_as<TensorOptions> auto& options) {
  return from_blob(data, std::move(shape), options.dtype());
}

/// A tensor of zeros.
Tensor zeros(const Shape& shape, const TensorOptions& options = {});

/// A tensor of ones.
Tensor ones(const Shape& shape, const TensorOptions& options = {});

/// A tensor of one `value`, which must fit the dtype.
Tensor full(const Shape& shape, const Scalar& value, const TensorOptions& options = {});

inline Tensor zeros_like(const Tensor& input) { return zeros(input.sizes(), input.dtype()); }
inline Tensor ones_like(const Tensor& input) { return ones(input.sizes(), input.dtype()); }
inline Tensor zeros_like(const Tensor& input, const TensorOptions& options) { return zeros(input.sizes(), options); }
inline Tensor ones_like(const Tensor& input, const TensorOptions& options) { return ones(input.sizes(), options); }
inline Tensor full_like(const Tensor& input, const Scalar& value) { return full(input.sizes(), value, input.dtype()); }

/// An `[n, m]` matrix with ones on its diagonal. It is square if `m` is left out.
Tensor eye(std::int64_t n, std::optional<std::int64_t> m = {}, const TensorOptions& options = {});
inline Tensor eye(std::int64_t n, const TensorOptions& options) { return eye(n, n, options); }

/// The values from `start` up to, but without, `end`, a `step` apart. One number alone is the end, counted from 0.
Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step = 1, const TensorOptions& options = {});
inline Tensor arange(const Scalar& start, const Scalar& end, const TensorOptions& options) {
  return arange(start, end, 1, options);
}
inline Tensor arange(const Scalar& end, const TensorOptions& options = {}) { return arange(0, end, 1, options); }

/// `steps` evenly spaced values from `start` to `end`, both included.
Tensor linspace(double start, double end, std::int64_t steps, const TensorOptions& options = {});

/// Standard normal values: PyTorch's distribution, but not its stream.
Tensor randn(const Shape& shape, const RandnOptions& options = {});

/// Uniform values from 0 up to, but without, 1: PyTorch's distribution, but not its stream.
Tensor rand(const Shape& shape, const RandnOptions& options = {});

inline Tensor randn_like(const Tensor& input) { return randn(input.sizes(), input.dtype()); }
inline Tensor rand_like(const Tensor& input) { return rand(input.sizes(), input.dtype()); }

/// Restarts the generator behind `randn`, `rand` and new layers with no `seed`. It starts from the system's entropy.
void manual_seed(std::uint64_t seed);

}  // namespace kernlet
