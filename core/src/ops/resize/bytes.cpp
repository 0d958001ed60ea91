#include <cmath>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "ops/resize/axis.h"
#include "ops/resize/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::resize {
namespace {

using kernels::FixedPointTaps;

/// Output cells are listed this many at a time, which bounds the scratch memory.
constexpr std::int64_t kCellsAtOnce = 1024;

/// One axis's weights as 16-bit integers, with as many bits of fraction as the largest leaves room for.
class FixedPointAxis {
 public:
  explicit FixedPointAxis(const ResizeAxis& axis) : axis_(axis) {
    double largest = 0;
    for (std::int64_t cell = 0; cell < axis.output; ++cell) largest = std::max(largest, merge_taps(cell));
    while (precision_ < 22 && 0.5 + std::ldexp(largest, precision_ + 1) < 1 << 15) ++precision_;
  }

  /// Lists the taps of the output cells [first, first + count).
  void list(std::int64_t first, std::int64_t count) {
    cells_.clear();
    weights_.clear();
    for (std::int64_t cell = first; cell < first + count; ++cell) {
      merge_taps(cell);
      cells_.push_back({static_cast<std::int32_t>(first_tap_), static_cast<std::int32_t>(merged_.size())});
      for (const double weight : merged_)
        weights_.push_back(static_cast<std::int16_t>(std::round(std::ldexp(weight, precision_))));
    }
  }

  FixedPointTaps taps() const { return {cells_.data(), std::ssize(cells_), weights_.data(), precision_}; }

 private:
  /// Adds up the taps that the edge folds onto one cell. Returns the largest weight that was met on the way.
  double merge_taps(std::int64_t cell) {
    merged_.clear();
    double largest = 0;
    // A side that keeps its size is copied.
    const auto add = [&](std::int64_t at, double weight) {
      if (merged_.empty()) first_tap_ = at;
      merged_.resize(static_cast<std::size_t>(at - first_tap_ + 1));
      largest = std::max(largest, merged_.back() += weight);
    };
    axis_.input == axis_.output ? add(cell, 1) : axis_.add_taps(cell, add);
    return largest;
  }

  const ResizeAxis& axis_;
  int precision_ = 0;
  std::int64_t first_tap_ = 0;
  SmallVector<double, 16> merged_;
  SmallVector<FixedPointTaps::Cell, 16> cells_;
  SmallVector<std::int16_t, 64> weights_;
};

}  // namespace

void resize_bytes(const Tensor& input, const Tensor& output, const ResizeAxis& down, const ResizeAxis& across) {
  const auto& table = dispatch<kernels::ResizeKernels>();
  FixedPointAxis rows(down);
  FixedPointAxis columns(across);
  const std::int64_t planes = input.size(0) * input.size(1);
  const std::int64_t most_columns = std::clamp<std::int64_t>(kLastLevelCache / 4 / down.input, 1, kCellsAtOnce);
  for (std::int64_t x = 0; x < across.output; x += most_columns) {
    const std::int64_t width = std::min(most_columns, across.output - x);
    columns.list(x, width);
    for (std::int64_t y = 0; y < down.output; y += kCellsAtOnce) {
      rows.list(y, std::min(kCellsAtOnce, down.output - y));
      const FixedPointTaps row_taps = rows.taps();
      const std::int64_t top = row_taps.cells[0].first;
      const FixedPointTaps::Cell last = row_taps.cells[row_taps.count - 1];
      const std::int64_t height = last.first + last.count - top;
      parallel_for(planes, static_cast<double>((height + row_taps.count) * width),
                   [&](std::int64_t plane, std::int64_t end) {
                     const Buffer<std::uint8_t> between(height * width);
                     for (; plane < end; ++plane) {
                       const std::uint8_t* const source =
                           elements<std::uint8_t>(input) + (plane * down.input + top) * across.input;
                       for (std::int64_t row = 0; row < height; ++row)
                         table.bytes_across(columns.taps(), source + row * across.input, between.data() + row * width);
                       table.bytes_down(row_taps, between.data(), offset(width),
                                        elements<std::uint8_t>(output) + (plane * down.output + y) * across.output + x,
                                        offset(across.output));
                     }
                   });
    }
  }
}

}  // namespace kernlet::resize
