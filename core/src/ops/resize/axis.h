#pragma once

#include <kernlet/ops/resize.h>

#include "ops/resize/resample.h"

namespace kernlet::resize {

using nn::functional::InterpolateFuncOptions;

/// One axis of a resize. Positions are rounded step for step as PyTorch rounds them, since the last bit picks
/// nearest's pixel and, far from the origin, shows in the others' weights.
struct ResizeAxis {
  /// `side` is 0 for the height. The options give a size or a scale factor.
  ResizeAxis(const Tensor& images, const InterpolateFuncOptions& options, int side);

  void add_taps(std::int64_t cell, AddTap add_tap) const;

  std::int64_t input;
  std::int64_t output = 0;
  /// Input cells for each output cell.
  double scale = 0;
  Interpolation mode;
  bool align_corners;
  bool antialias;
  bool is_float32;
  /// PyTorch has two kernels for the nearest modes that round differently. This is the one for small results.
  bool rounds_as_small = true;

 private:
  double rounded(double value) const { return is_float32 ? static_cast<float>(value) : value; }
  std::int64_t cell_at(double position) const;
  double position(std::int64_t cell) const;
  std::int64_t nearest(std::int64_t cell) const;
  void add_plain_taps(std::int64_t cell, AddTap add_tap) const;
  void add_antialiased_taps(std::int64_t cell, AddTap add_tap) const;
};

/// Both axes of a call that has been checked.
std::array<ResizeAxis, 2> axes_of(const Tensor& images, const InterpolateFuncOptions& options);

Tensor check_interpolate(const Tensor& input, const InterpolateFuncOptions& options);

/// Resizes uint8 in PyTorch's fixed point: across and then down, rounding to bytes after each.
void resize_bytes(const Tensor& input, const Tensor& output, const ResizeAxis& down, const ResizeAxis& across);

}  // namespace kernlet::resize
