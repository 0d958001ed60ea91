#pragma once

#include <kernlet/ops/sample.h>

#include "base/operator.h"
#include "ops/sample/axis.h"
#include "ops/sample/kernels/kernels.h"

namespace kernlet::sample {

using nn::functional::GridSampleFuncOptions;

/// A call of grid_sample whose arguments have been checked.
struct Sampling {
  Sampling(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& given);

  std::int64_t input_plane() const { return sizes[0] * sizes[1] * sizes[2]; }
  bool suits_kernels() const;

  template <class T>
  SampleAxis<T> axis(int index) const {
    return {sizes[index], options.padding_mode(), options.align_corners(), axes == 3};
  }

  std::int64_t batch;
  std::int64_t channels;
  /// Of each image, and of each of the grid's rows.
  std::int64_t points;
  std::int64_t row_points;
  /// 2 or 3.
  int axes;
  /// Width, height and depth, which is 1 for an image.
  std::array<std::int64_t, 3> sizes;
  const GridSampleFuncOptions& options;
};

/// In place of the count of the points before a part whose grid is all there is to read.
inline constexpr std::int64_t kNoNeighbours = -1;

/// Some points of one image as the kernels take them, with no output yet. `first` counts the points before them.
kernels::SampleBlock sample_block(const Sampling& sampling, const float* input, const float* grid, std::int64_t first,
                                  std::int64_t points, std::int64_t channels);

/// `(image, first, count, points)` writes the (x, y) of `count` points of one image, from its point `first` on.
using GridSource = Callback<std::int64_t, std::int64_t, std::int64_t, float*>;

/// Samples float32 images at a grid that is made a block at a time. `grid` is a placeholder.
void sample_from(const Tensor& output, const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options,
                 GridSource source);

Tensor check_grid_sample(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options);

}  // namespace kernlet::sample
