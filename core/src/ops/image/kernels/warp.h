#pragma once

#include "ops/sample/kernels/kernels.h"

namespace kernlet::kernels {

/// Some points of an image whose pixels are four bytes, at any address.
struct WarpBlock {
  /// Its input and output are unused.
  SampleBlock points;
  /// Along each axis: 1 for nearest, 2 for bilinear and 4 for bicubic.
  int taps;
  const std::uint8_t* input;
  std::uint8_t* output;
  /// Gets the points whose taps straddle the image's edge, which the kernel leaves out. Some may come twice.
  std::int16_t* left_out;
};

struct WarpKernels {
  /// Returns how many points it left out.
  int (*warp)(const WarpBlock&);
};

}  // namespace kernlet::kernels
