#pragma once

#include <kernlet/tensor.h>

namespace kernlet {

/// The product of the sizes [first, end), by default to the last.
inline std::int64_t product(const Shape& shape, std::size_t first, std::size_t end = kMaxRank) {
  std::int64_t result = 1;
  for (; first < std::min(end, shape.size()); ++first) result *= shape[first];
  return result;
}

/// A tensor seen as [outer, length, inner], where `length` spans the dimensions [first, end).
struct Around {
  Around(const Shape& shape, std::size_t first, std::size_t end)
      : outer(product(shape, 0, first)), length(product(shape, first, end)), inner(product(shape, end)) {}
  Around(const Shape& shape, std::size_t dim) : Around(shape, dim, dim + 1) {}

  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
};

// For tensors that are [N, C, H, W] or [C, H, W].

inline std::int64_t batch_of(const Tensor& images) { return images.dim() == 4 ? images.size(0) : 1; }

/// The images' shape with another height and width.
inline Shape with_sides(const Tensor& images, std::int64_t height, std::int64_t width) {
  Shape shape = images.sizes();
  shape[shape.size() - 2] = height;
  shape[shape.size() - 1] = width;
  return shape;
}

/// The images' shape with other channels, height and width.
inline Shape with_planes(const Tensor& images, std::int64_t channels, std::int64_t height, std::int64_t width) {
  Shape shape = with_sides(images, height, width);
  shape[shape.size() - 3] = channels;
  return shape;
}

}  // namespace kernlet
