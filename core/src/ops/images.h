#pragma once

#include <kernlet/tensor.h>

// For tensors that are [N, C, H, W] or [C, H, W].
namespace kernlet::ops {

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

}  // namespace kernlet::ops
