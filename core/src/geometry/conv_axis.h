#pragma once

#include <algorithm>

#include "geometry/arithmetic.h"

namespace kernlet::geometry {

/// One axis of a convolution. Kernel tap `k` links cell `i` of the coarse side to cell `fine_cell(i, k)` of the
/// fine side. A convolution reads the fine side and writes the coarse one; a transposed convolution does the reverse.
struct ConvAxis {
  std::int64_t coarse;
  std::int64_t fine;
  std::int64_t kernel;
  std::int64_t stride;
  std::int64_t padding;
  std::int64_t dilation;

  /// May lie outside [0, fine): those cells are the padding.
  std::int64_t fine_cell(std::int64_t cell, std::int64_t tap) const { return cell * stride - padding + tap * dilation; }

  /// The coarse cells [first_cell, end_cell) are those that `tap` links to real fine cells.
  std::int64_t first_cell(std::int64_t tap) const {
    return std::max<std::int64_t>(0, ceil_div(-fine_cell(0, tap), stride));
  }
  std::int64_t end_cell(std::int64_t tap) const { return std::min(coarse, ceil_div(fine - fine_cell(0, tap), stride)); }

  /// A transposed convolution's output size before any output padding.
  std::int64_t transposed_size() const { return fine_cell(coarse - 1, kernel - 1) + 1 - padding; }
};

}  // namespace kernlet::geometry
