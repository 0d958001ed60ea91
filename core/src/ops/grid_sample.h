#pragma once

#include <kernlet/grid_sample.h>

#include "geometry/sample_axis.h"
#include "kernels/sample.h"
#include "runtime/call.h"

namespace kernlet::ops {

struct Sampling {
  std::int64_t batch;
  std::int64_t channels;
  /// Of each image.
  std::int64_t points;
  /// 2 or 3.
  int axes;
  /// Width, height and depth, which is 1 for an image.
  std::array<std::int64_t, 3> sizes;
  nn::functional::GridSampleFuncOptions options;
  Shape output_shape;

  std::int64_t input_plane() const { return sizes[0] * sizes[1] * sizes[2]; }

  template <class T>
  geometry::SampleAxis<T> axis(int index) const {
    return {sizes[index], options.padding_mode(), options.align_corners(), axes == 3};
  }
};

bool suits_kernels(const Sampling& sampling);

/// Some points of one image as the kernels take them, with no output yet. `first` counts the points before them.
kernels::SampleBlock sample_block(const Sampling& sampling, const float* input, const float* grid, std::int64_t first,
                                  std::int64_t points, std::int64_t channels);

/// Checks grid_sample's arguments, and describes it.
Sampling check_grid_sample(const runtime::Call& call, const Tensor& input, const Tensor& grid,
                           const nn::functional::GridSampleFuncOptions& options);

}  // namespace kernlet::ops
