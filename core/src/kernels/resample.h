#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// One term of a weighted sum along an axis.
struct ResampleTap {
  std::int32_t cell;
  float weight;
  /// The weight of a float64 tensor.
  double wide_weight;
};

/// A strip of columns in several consecutive output rows, which may be in different planes.
struct ResampleRows {
  static constexpr int kMostRows = 8;

  struct Row {
    /// At the strip's first input column.
    const float* plane;
    const ResampleTap* first_tap;
    const ResampleTap* end_tap;
    float* results;
  };

  /// Those from `row_count` on repeat an earlier one.
  Row rows[kMostRows];
  int row_count;
  /// Column `x` has the taps [column_starts[x], column_starts[x + 1]), whose cells lie within [0, span).
  const ResampleTap* column_taps;
  const std::int64_t* column_starts;
  std::ptrdiff_t column_count;
  std::ptrdiff_t span;
  std::ptrdiff_t width;
  /// kMostRows * (span + kMostRows) floats.
  float* scratch;
};

struct ResampleKernels {
  void (*resample)(const ResampleRows&);
};

}  // namespace kernlet::kernels
