#pragma once

#include <cstddef>

namespace kernlet::kernels {

/// Element (k, n) of a product's right side is `first[k * depth_step + n * column_step]`. One of the steps is 1.
struct RightSide {
  const float* first;
  std::ptrdiff_t depth_step;
  std::ptrdiff_t column_step;
};

/// results[row][column] += the sum over k of left[row][k] * right(k, column). That sum starts from 0.
struct MatrixBlock {
  const float* left;
  std::ptrdiff_t left_pitch;
  float* results;
  std::ptrdiff_t result_pitch;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
  std::ptrdiff_t depth;
};

struct MatmulKernels {
  static constexpr bool kHasAvx512 = true;
  /// The most columns that `multiply_thin` takes.
  static constexpr std::ptrdiff_t kMostThinColumns = 1024;

  /// The columns of an NR panel.
  std::ptrdiff_t nr;
  /// Writes NR panels one after another, each `depth` rows of `nr`, the last padded with zeros.
  void (*pack)(const RightSide&, std::ptrdiff_t depth, std::ptrdiff_t columns, float* panels);
  void (*multiply)(const MatrixBlock&, const float* panels);
  /// For so few rows that packing would take longer than multiplying.
  void (*multiply_thin)(const MatrixBlock&, const RightSide&);
};

}  // namespace kernlet::kernels
