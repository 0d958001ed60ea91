#pragma once

#include <kernlet/ops/resize.h>
#include <kernlet/ops/sample.h>

#include <vector>

namespace kernlet {

struct FromImageDataOptions {
  KERNLET_OPTION(std::int64_t, channels, 3);
  KERNLET_OPTION(std::vector<double>, range, 0, 1);
  KERNLET_OPTION(std::vector<double>, mean, 0.0);
  KERNLET_OPTION(std::vector<double>, std, 1.0);
  KERNLET_OPTION(std::optional<Pair>, size);
  KERNLET_OPTION(nn::functional::InterpolateFuncOptions::mode_t, mode, kBilinear);
  KERNLET_OPTION(bool, antialias, false);

  // Braces alone would not reach through the optional.
  auto& size(const std::int64_t (&sides)[2]) { return size(Pair(sides[0], sides[1])); }

  static constexpr StructInfo kInfo{"FromImageDataOptions"};
  static void fields(auto&& field) {
    using Self = FromImageDataOptions;
    field("channels", &Self::channels_, "1 for grey (ITU-R 601 luma), 3 for RGB, 4 for RGBA.");
    field("range", &Self::range_, "The values that the bytes 0 and 255 become.");
    field("mean", &Self::mean_, "Subtracted afterwards: one value, or one for each channel.");
    field("std", &Self::std_, "Divides last: one value, or one for each channel.");
    field("size", &Self::size_, "Height and width to resize to, as `interpolate` would.");
    field("mode", &Self::mode_, "How a resize finds values between pixel centres.");
    field("antialias", &Self::antialias_, "Whether shrinking averages all the pixels it passes over, as Pillow does.");
  }
};

struct ToImageDataOptions {
  KERNLET_OPTION(std::optional<std::vector<double>>, range);
  KERNLET_OPTION(Tensor, out);

  // Braces alone would not reach through the optional.
  auto& range(std::initializer_list<double> ends) { return range(std::vector<double>(ends)); }

  static constexpr StructInfo kInfo{"ToImageDataOptions"};
  static void fields(auto&& field) {
    field("range", &ToImageDataOptions::range_,
          "The values that become the bytes 0 and 255. If left out, [0, 1] for floats and [0, 255] for integers.");
    field("out", &ToImageDataOptions::out_, detail::kOutHelp);
  }
};

struct WarpImageOptions {
  KERNLET_OPTION(std::optional<Pair>, size);
  KERNLET_OPTION(nn::functional::GridSampleFuncOptions::mode_t, mode, kBilinear);
  KERNLET_OPTION(nn::functional::GridSampleFuncOptions::padding_mode_t, padding_mode, kZeros);
  KERNLET_OPTION(bool, inverse_map, false);
  KERNLET_OPTION(bool, align_corners, false);
  KERNLET_OPTION(Tensor, out);

  // Braces alone would not reach through the optional.
  auto& size(const std::int64_t (&sides)[2]) { return size(Pair(sides[0], sides[1])); }

  static constexpr StructInfo kInfo{"WarpImageOptions"};
  static void fields(auto&& field) {
    using Self = WarpImageOptions;
    field("size", &Self::size_,
          "Height and width of the result. If left out, those of the grid, of `out` or of the image.");
    field("mode", &Self::mode_, "How values between pixel centres are found.");
    field("padding_mode", &Self::padding_mode_, "What lies outside the image. Zeros are transparent.");
    field("inverse_map", &Self::inverse_map_, "Whether the matrix takes output pixels to input pixels instead.");
    field("align_corners", &Self::align_corners_,
          "As in `grid_sample`. With a matrix, it moves only the mirrors of reflection.");
    field("out", &Self::out_, detail::kOutHelp);
  }
};

/// Warps uint8 RGBA pixels, [H, W, 4], to within one level of `grid_sample`. `map` is the [2, 3] or [3, 3] pixel matrix
/// of OpenCV's `warpAffine` or `warpPerspective`, or a [1, H, W, 2] grid.
Tensor warp_image(const Tensor& image, const Tensor& map, const WarpImageOptions& options = {});

/// Turns uint8 pixels, [H, W, 4], [H, W, 3] or [H, W, 1], into a float32 tensor of [1, channels, H, W].
Tensor from_image_data(const Tensor& image, const FromImageDataOptions& options = {});

/// Turns [1, C, H, W], [C, H, W] or [H, W], with 1, 3 or 4 channels, into uint8 RGBA pixels, [H, W, 4].
/// Values are rounded and clamped; NaN becomes 0.
Tensor to_image_data(const Tensor& input, const ToImageDataOptions& options = {});

}  // namespace kernlet
