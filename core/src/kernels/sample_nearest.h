#pragma once

#include "kernels/sample_points.h"

namespace kernlet::kernels::KERNLET_TARGET {

/// The pixel of each of a block's points, in the order of its vectors.
struct NearestPixels {
  /// Points outside all read the first pixel: down the input's edge they would miss the cache for nothing.
  std::int32_t offsets[kMostSamplePoints];
  Floats inside[Points::kMostVectors];
};

}  // namespace kernlet::kernels::KERNLET_TARGET
