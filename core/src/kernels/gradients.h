#pragma once

#include "kernels/sample.h"

namespace kernlet::kernels {

/// sums[r][c] += the dot product of rows[r] and columns[c].
struct DotProducts {
  /// Counts that are multiples of these are the quickest.
  static constexpr int kRows = 6;
  static constexpr int kColumns = 4;

  const float* rows;
  const float* columns;
  float* sums;
  std::ptrdiff_t row_count;
  std::ptrdiff_t column_count;
  /// A multiple of 8.
  std::ptrdiff_t length;
  /// Of both the rows and the columns.
  std::ptrdiff_t pitch;
  std::ptrdiff_t sums_pitch;
};

/// In both of these, a gradient that is null is not wanted.
struct SampleGradientBlock {
  /// The block has at most this many points times the taps of one.
  static constexpr int kMostTaps = 2048;

  /// Its output is unused.
  SampleBlock forward;
  /// Along each axis: 1 for nearest, 2 for bilinear and 4 for bicubic.
  int taps;
  const float* grad_output;
  /// Is added to.
  float* grad_input;
  float* grad_grid;
};

struct PoissonGradientBlock {
  const float* input;
  const float* target;
  /// If null, `uniform_grad` stands for each of its elements.
  const float* grad_output;
  float* grad_input;
  float* grad_target;
  std::ptrdiff_t count;
  float uniform_grad;
  float eps;
  bool log_input;
  bool full;
};

/// Rows of 2 x 2 pooling windows, which may run on from one plane into the next.
struct HalvedGradientRows {
  const float* input;
  const float* grad_output;
  float* grad_input;
  std::ptrdiff_t rows;
  /// At least HalvedRows::kFewestColumns.
  std::ptrdiff_t columns;
};

struct GradientKernels {
  /// Returns whether every sum is finite.
  bool (*add_dot_products)(const DotProducts&);
  /// Returns false, having written nothing, where SampleKernels would.
  bool (*sample)(const SampleGradientBlock&);
  void (*halve)(const HalvedGradientRows&);
  void (*poisson)(const PoissonGradientBlock&);
};

}  // namespace kernlet::kernels
