#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <vector>

namespace kernlet {

struct FromImageDataOptions {
  KERNLET_OPTION(std::int64_t, channels, 3);
  KERNLET_OPTION(std::vector<double>, range, 0, 1);
  KERNLET_OPTION(std::vector<double>, mean, 0.0);
  KERNLET_OPTION(std::vector<double>, std, 1.0);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = FromImageDataOptions;
    field("channels", &Self::channels_, "1 for grey (ITU-R 601 luma), 3 for RGB, 4 for RGBA.");
    field("range", &Self::range_, "The values that the bytes 0 and 255 become.");
    field("mean", &Self::mean_, "Subtracted afterwards: one value, or one for each channel.");
    field("std", &Self::std_, "Divides last: one value, or one for each channel.");
  }
};

struct ToImageDataOptions {
  KERNLET_OPTION(std::optional<std::vector<double>>, range);

  // Braces alone would not reach through the optional.
  auto& range(std::initializer_list<double> ends) { return range(std::vector<double>(ends)); }

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("range", &ToImageDataOptions::range_,
          "The values that become the bytes 0 and 255. If left out, [0, 1] for floats and [0, 255] for integers.");
  }
};

/// Turns uint8 RGBA pixels, [H, W, 4], into a float32 tensor of [1, channels, H, W].
Tensor from_image_data(const Tensor& image, const FromImageDataOptions& options = {});

/// Turns [1, C, H, W], [C, H, W] or [H, W], with 1, 3 or 4 channels, into uint8 RGBA pixels, [H, W, 4].
/// Values are rounded and clamped; NaN becomes 0.
Tensor to_image_data(const Tensor& input, const ToImageDataOptions& options = {});

}  // namespace kernlet
