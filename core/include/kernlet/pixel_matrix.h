#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet {

struct ThetaFromPixelMatrixOptions {
  KERNLET_OPTION(bool, align_corners, false);
  KERNLET_OPTION(bool, inverse_map, false);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = ThetaFromPixelMatrixOptions;
    field("align_corners", &Self::align_corners_, "The value that the grid and the sampler will be given.");
    field("inverse_map", &Self::inverse_map_, "Whether the matrix takes output pixels to input pixels instead.");
  }
};

/// The [N, 2, 3] `theta` with which `affine_grid` and `grid_sample` warp as OpenCV's `warpAffine` does with `matrix`.
/// That is [2, 3] or [N, 2, 3], and takes an input pixel's (x, y, 1) to its place in the output; pixel centres are at
/// whole numbers. Both sizes are (height, width).
Tensor theta_from_pixel_matrix(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                               const ThetaFromPixelMatrixOptions& options = {});

}  // namespace kernlet
