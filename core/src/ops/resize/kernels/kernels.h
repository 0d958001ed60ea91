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
  /// Of any one column.
  std::ptrdiff_t most_column_taps;
  std::ptrdiff_t span;
  std::ptrdiff_t width;
  /// kMostRows * (span + kMostRows) floats.
  float* scratch;
};

/// The taps of consecutive output cells of one axis, for uint8.
struct FixedPointTaps {
  struct Cell {
    std::int32_t first;
    std::int32_t count;
  };

  const Cell* cells;
  std::ptrdiff_t count;
  /// Cell after cell, with `precision` bits of fraction.
  const std::int16_t* weights;
  int precision;
};

struct ResizeKernels {
  void (*resample)(const ResampleRows&);
  /// One row.
  void (*bytes_across)(const FixedPointTaps&, const std::uint8_t* source, std::uint8_t* target);
  /// `source` has rows of `width`, from the first cell's first tap on.
  void (*bytes_down)(const FixedPointTaps&, const std::uint8_t* source, std::ptrdiff_t width, std::uint8_t* target,
                     std::ptrdiff_t target_pitch);
};

}  // namespace kernlet::kernels
