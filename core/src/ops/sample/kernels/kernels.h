#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

inline constexpr int kFewestSamplePoints = 8;
inline constexpr int kMostSamplePoints = 512;
/// Up to here, floats hold every pixel's position with bits to spare.
inline constexpr int kLongestSampledSide = 1 << 21;

enum class SamplePadding : std::uint8_t { kZeros, kBorder, kReflection };

/// Some points of one image or volume, in all its channels. The width is at least 2.
struct SampleBlock {
  const float* input;
  const float* grid;
  float* output;
  std::ptrdiff_t channels;
  std::ptrdiff_t input_plane;
  std::ptrdiff_t output_plane;
  int points;
  /// 2 or 3.
  int axes;
  /// Width, height, depth.
  std::int32_t sizes[3];
  SamplePadding padding;
  bool align_corners;
  /// About how far from a point's pixels those of a point some rows later are; 0 if it is not worth fetching them.
  std::int32_t drift = 0;
  /// Whether the points may be strewn over most of the input's cache lines, which are quicker to fetch in order.
  bool covers_planes = false;
  /// How many floats from `grid` on are worth fetching now, for this block and the next ones.
  std::ptrdiff_t grid_ahead = 0;
};

/// One row of an image's affine grid, of at least kFewestSamplePoints.
struct AffineRow {
  /// 2 x 3.
  const float* theta;
  const float* xs;
  float y;
  float* points;
  std::ptrdiff_t width;
};

/// `count` points of one row of a homography's grid, from column `first` on. At least kFewestSamplePoints.
struct PerspectiveRow {
  /// A point is (x / w, y / w), where each of x, y and w is the column times its slope plus its start.
  float slopes[3];
  float starts[3];
  std::int32_t first;
  std::ptrdiff_t count;
  float* points;
};

/// A gradient that is null is not wanted.
struct SampleGradientBlock {
  /// The block has at most this many points times the taps of one.
  static constexpr int kMostTaps = 2048;

  /// Its output is unused.
  SampleBlock forward;
  /// Along each axis: 1 for nearest, 2 for bilinear and 4 for bicubic.
  int taps;
  const float* grad_output;
  /// Is added to.
  double* grad_input;
  float* grad_grid;
};

/// The samplers return false, having written nothing, for points in a volume that are not finite or are far outside it.
struct SampleKernels {
  bool (*nearest)(const SampleBlock&);
  bool (*bilinear)(const SampleBlock&);
  bool (*bicubic)(const SampleBlock&);
  bool (*backward)(const SampleGradientBlock&);
  void (*affine_row)(const AffineRow&);
  void (*perspective_row)(const PerspectiveRow&);
};

}  // namespace kernlet::kernels
