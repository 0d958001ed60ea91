#pragma once

#include "ops/conv/kernels/kernels.h"

namespace kernlet::kernels {

/// A 3 x 3 convolution of each channel on its own, at a stride of 2. It uses each cell too seldom to pay for packing.
struct StridedDepthwiseKernels {
  static constexpr bool kHasAvx512 = true;
  /// A row is read from one cell before its start to at most two of the widest vectors past its end.
  static constexpr std::ptrdiff_t kOverrun = 32;

  /// The input's planes, with a stand-in for each row that cannot be read so far.
  struct Input {
    const float* cells;
    std::ptrdiff_t height;
    std::ptrdiff_t width;
    const float* zeros;
    const float* first_row;
    /// A copy of the cells from `tail_start` on.
    const float* tail;
    std::ptrdiff_t tail_start;
  };

  struct Layer {
    Input input;
    /// The padding, 0 or 1.
    std::ptrdiff_t top;
    std::ptrdiff_t left;
    std::ptrdiff_t channels;
    const float* weights;
    /// May be null.
    const float* bias;
    Bounds bounds;
    float* output;
    std::ptrdiff_t rows;
    std::ptrdiff_t columns;
  };

  /// Computes `count` rows of the output from `first` on, counted through all its planes.
  void (*multiply)(const Layer&, std::ptrdiff_t first, std::ptrdiff_t count);
};

}  // namespace kernlet::kernels
