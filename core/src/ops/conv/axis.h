#pragma once

#include <algorithm>

#include "base/arithmetic.h"

namespace kernlet::conv {

/// One axis of a convolution. Kernel tap `k` links cell `i` of the strided side to cell `dense_cell(i, k)` of the
/// dense side. A convolution reads the dense side and writes the strided one; a transposed convolution does the
/// reverse.
struct ConvAxis {
  std::int64_t strided;
  std::int64_t dense;
  std::int64_t kernel;
  std::int64_t stride;
  std::int64_t padding;
  std::int64_t dilation;

  /// May lie outside [0, dense): those cells are the padding.
  std::int64_t dense_cell(std::int64_t cell, std::int64_t tap) const {
    return cell * stride - padding + tap * dilation;
  }

  /// The strided cells [first_cell, end_cell) are those that `tap` links to real dense cells.
  std::int64_t first_cell(std::int64_t tap) const {
    return std::max<std::int64_t>(0, ceil_div(-dense_cell(0, tap), stride));
  }
  std::int64_t end_cell(std::int64_t tap) const {
    return std::min(strided, ceil_div(dense - dense_cell(0, tap), stride));
  }

  /// No tap outside [first_tap, end_tap) links any cells.
  std::int64_t first_tap() const { return std::max<std::int64_t>(0, ceil_div(-dense_cell(strided - 1, 0), dilation)); }
  std::int64_t end_tap() const { return std::min(kernel, ceil_div(dense + padding, dilation)); }

  /// A transposed convolution's output size before any output padding.
  std::int64_t transposed_size() const { return dense_cell(strided - 1, kernel - 1) + 1 - padding; }
};

}  // namespace kernlet::conv
