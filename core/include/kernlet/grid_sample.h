#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet::nn::functional {

struct GridSampleFuncOptions {
  using mode_t = OneOf<kBilinear, kNearest, kBicubic>;
  using padding_mode_t = OneOf<kZeros, kBorder, kReflection>;

  KERNLET_OPTION(mode_t, mode, kBilinear);
  KERNLET_OPTION(padding_mode_t, padding_mode, kZeros);
  KERNLET_OPTION(bool, align_corners, false);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = GridSampleFuncOptions;
    field("mode", &Self::mode_, "How values between pixel centres are found.");
    field("padding_mode", &Self::padding_mode_, "What lies outside the input.");
    field("align_corners", &Self::align_corners_,
          "Whether -1 and 1 are the centres of the corner pixels, rather than their outer edges.");
  }
};

/// Samples a [N, C, H, W] input at the (x, y) points of a [N, Hout, Wout, 2] grid, or a
/// [N, C, D, H, W] input at the (x, y, z) points of a [N, Dout, Hout, Wout, 3] grid.
/// Coordinates run from -1 to 1 across the input.
Tensor grid_sample(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options = {});

}  // namespace kernlet::nn::functional
