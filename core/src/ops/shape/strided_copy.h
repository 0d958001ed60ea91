#pragma once

#include "base/storage.h"

// The one loop that rearranges elements. A function narrows, reorders or repeats a view, and copies it.
namespace kernlet {

/// A window on a tensor, as PyTorch's strided tensors are. The offset and steps count elements.
struct StridedView {
  /// All of the tensor.
  explicit StridedView(const Tensor& tensor);

  /// Keeps `count` entries of `dim`, from `first` on and `step` apart. The step may be negative, or 0 to repeat one.
  StridedView& take(std::size_t dim, std::int64_t first, std::int64_t count, std::int64_t step = 1);
  StridedView& permute(const Shape& dims);
  /// Adds a dimension along which everything repeats.
  StridedView& repeat_at(std::size_t dim, std::int64_t count);

  std::byte* data;
  std::int64_t element;
  std::int64_t offset = 0;
  Shape sizes;
  Shape steps;
};

/// Both have the same sizes and type, and no element of the target is in the source.
void copy(const StridedView& source, const StridedView& target);

/// The same into all of `target`, which may have any shape of as many elements.
void copy(const StridedView& source, const Tensor& target);

}  // namespace kernlet
