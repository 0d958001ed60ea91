#pragma once

#include <kernlet/ops/sample.h>

#include <array>

namespace kernlet::sample {

/// One of OpenCV's pixel matrices, turned into the map from an output pixel to a point of a grid.
class PixelMap {
 public:
  /// `matrices` are [..., 2, 3] or [..., 3, 3], of which this is number `index`.
  PixelMap(const Tensor& matrices, std::int64_t index, const Pair& input_size, const PerspectiveGridOptions& options);

  /// Writes the (x, y) of `count` points of row `y`, from column `x` on.
  void points(std::int64_t y, std::int64_t x, std::int64_t count, float* target) const;
  void points(std::int64_t y, std::int64_t x, std::int64_t count, double* target) const;

  /// Row by row.
  std::array<double, 9> m{0, 0, 0, 0, 0, 0, 0, 0, 1};
};

}  // namespace kernlet::sample
