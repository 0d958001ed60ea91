#pragma once

#include <kernlet/module.h>
#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <string>
#include <tuple>

namespace kernlet::nn {

struct AdaptiveMaxPool2dOptions {
  AdaptiveMaxPool2dOptions() = default;
  AdaptiveMaxPool2dOptions(OptionalPair output_size) : output_size_(output_size) {}

  KERNLET_OPTION(OptionalPair, output_size, std::nullopt, std::nullopt);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 1;
  static void fields(auto&& field) {
    field("output_size", &AdaptiveMaxPool2dOptions::output_size_,
          "Height and width of the result. A side left empty keeps the input's size.");
  }
};

class AdaptiveMaxPool2d : public Module<AdaptiveMaxPool2d> {
 public:
  explicit AdaptiveMaxPool2d(const AdaptiveMaxPool2dOptions& initial) : options(initial) {}
  explicit AdaptiveMaxPool2d(OptionalPair output_size) : options(output_size) {}

  Tensor forward(const Tensor& input) const;
  std::tuple<Tensor, Tensor> forward_with_indices(const Tensor& input) const;
  std::string to_string() const;

  AdaptiveMaxPool2dOptions options;
};

namespace functional {

using AdaptiveMaxPool2dFuncOptions = AdaptiveMaxPool2dOptions;

/// The maximum of each window of a [N, C, H, W] or [C, H, W] input. NaN beats every number.
Tensor adaptive_max_pool2d(const Tensor& input, const AdaptiveMaxPool2dFuncOptions& options);

/// The maxima, and where each was found: `row * W + column` within its own plane, as int64.
std::tuple<Tensor, Tensor> adaptive_max_pool2d_with_indices(const Tensor& input,
                                                            const AdaptiveMaxPool2dFuncOptions& options);

}  // namespace functional
}  // namespace kernlet::nn
