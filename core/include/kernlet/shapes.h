#pragma once

#include <kernlet/tensor.h>

// These take any dtype, and a negative `dim` counts from the end. Tensors are always contiguous, so only `reshape`
// shares its input's elements.
namespace kernlet {

/// The same elements under another shape, in which one size may be -1 for "whatever fits".
Tensor reshape(const Tensor& input, const Shape& shape);

/// Reorders the dimensions: the result's dimension `i` is the input's `dims[i]`.
Tensor permute(const Tensor& input, const Shape& dims);

/// Joins tensors that agree in every dimension but `dim`.
Tensor cat(const std::vector<Tensor>& tensors, std::int64_t dim = 0);

/// `length` entries of `dim` from `start` on. A negative `start` counts from the end.
Tensor narrow(const Tensor& input, std::int64_t dim, std::int64_t start, std::int64_t length);

}  // namespace kernlet
