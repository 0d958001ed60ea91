#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet::nn::functional {

struct AffineGridFuncOptions {
  AffineGridFuncOptions() = default;
  explicit AffineGridFuncOptions(Shape size) : size_(std::move(size)) {}

  KERNLET_OPTION(Shape, size);
  KERNLET_OPTION(bool, align_corners, false);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 1;
  static void fields(auto&& field) {
    using Self = AffineGridFuncOptions;
    field("size", &Self::size_, "Shape of the sampled result: [N, C, H, W] or [N, C, D, H, W].");
    field("align_corners", &Self::align_corners_,
          "Whether -1 and 1 are the centres of the corner pixels. Give the sampler the same value.");
  }
};

/// The grid that makes `grid_sample` apply `theta`, [N, 2, 3] or [N, 3, 4], which maps output to input.
Tensor affine_grid(const Tensor& theta, const AffineGridFuncOptions& options);

/// libtorch's form of the call.
inline Tensor affine_grid(const Tensor& theta, const Shape& size,
                          bool align_corners = AffineGridFuncOptions().align_corners()) {
  return affine_grid(theta, AffineGridFuncOptions(size).align_corners(align_corners));
}

}  // namespace kernlet::nn::functional
