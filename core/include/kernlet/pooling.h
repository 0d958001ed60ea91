#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <tuple>

namespace kernlet::nn::functional {

struct MaxPool2dFuncOptions {
  MaxPool2dFuncOptions() = default;
  MaxPool2dFuncOptions(Pair kernel_size) : kernel_size_(kernel_size) {}

  KERNLET_OPTION(Pair, kernel_size, 0);
  KERNLET_OPTION(std::optional<Pair>, stride);
  KERNLET_OPTION(Pair, padding, 0);
  KERNLET_OPTION(Pair, dilation, 1);
  KERNLET_OPTION(bool, ceil_mode, false);

  // Braces alone would not reach through the optional.
  auto& stride(const std::int64_t (&sides)[2]) { return stride(Pair(sides[0], sides[1])); }

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 1;
  static void fields(auto&& field) {
    using Self = MaxPool2dFuncOptions;
    field("kernel_size", &Self::kernel_size_, "Height and width of a window.");
    field("stride", &Self::stride_, "Distance from one window to the next. The kernel size if left out.");
    field("padding", &Self::padding_, "Cells that never win, added to each side. At most half the kernel size.");
    field("dilation", &Self::dilation_, "Distance from one of a window's taps to the next.");
    field("ceil_mode", &Self::ceil_mode_, "Whether a last window that overhangs the input is kept.");
  }
};

/// The maximum of each window of a [N, C, H, W] or [C, H, W] input. NaN beats every number.
Tensor max_pool2d(const Tensor& input, const MaxPool2dFuncOptions& options);

/// The maxima, and the int64 indices that `max_unpool2d` takes.
std::tuple<Tensor, Tensor> max_pool2d_with_indices(const Tensor& input, const MaxPool2dFuncOptions& options);

struct AdaptiveAvgPool2dFuncOptions {
  AdaptiveAvgPool2dFuncOptions() = default;
  AdaptiveAvgPool2dFuncOptions(OptionalPair output_size) : output_size_(output_size) {}

  KERNLET_OPTION(OptionalPair, output_size, std::nullopt, std::nullopt);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 1;
  static void fields(auto&& field) {
    field("output_size", &AdaptiveAvgPool2dFuncOptions::output_size_,
          "Height and width of the result. A side left empty keeps the input's size.");
  }
};

/// The mean of each of the windows that `adaptive_max_pool2d` would use.
Tensor adaptive_avg_pool2d(const Tensor& input, const AdaptiveAvgPool2dFuncOptions& options);

}  // namespace kernlet::nn::functional
