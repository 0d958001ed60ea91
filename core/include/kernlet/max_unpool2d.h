#pragma once

#include <kernlet/module.h>
#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <string>

namespace kernlet::nn {

namespace functional {

struct MaxUnpool2dFuncOptions {
  MaxUnpool2dFuncOptions() = default;
  MaxUnpool2dFuncOptions(Pair kernel_size) : kernel_size_(kernel_size) {}

  KERNLET_OPTION(std::optional<Pair>, kernel_size);
  KERNLET_OPTION(std::optional<Pair>, stride);
  KERNLET_OPTION(Pair, padding, 0);
  KERNLET_OPTION(std::optional<Shape>, output_size);

  // Braces alone would not reach through the optionals.
  auto& kernel_size(const std::int64_t (&sides)[2]) { return kernel_size(Pair(sides[0], sides[1])); }
  auto& stride(const std::int64_t (&sides)[2]) { return stride(Pair(sides[0], sides[1])); }
  auto& output_size(std::initializer_list<std::int64_t> sizes) { return output_size(Shape(sizes)); }

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = MaxUnpool2dFuncOptions;
    field("kernel_size", &Self::kernel_size_, "Window of the pooling being undone. Not needed with an output size.");
    field("stride", &Self::stride_, "Stride of the pooling being undone. The kernel size if left out.");
    field("padding", &Self::padding_, "Padding of the pooling being undone.");
    field("output_size", &Self::output_size_, "Height and width of the result, or the pooling input's whole shape.");
  }
};

/// Puts each value at its index in a plane of zeros. Of equal indices, the last wins.
Tensor max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options);

}  // namespace functional

using MaxUnpool2dOptions = functional::MaxUnpool2dFuncOptions;

class MaxUnpool2d : public Module<MaxUnpool2d> {
 public:
  explicit MaxUnpool2d(MaxUnpool2dOptions initial = {}) : options(std::move(initial)) {}
  explicit MaxUnpool2d(Pair kernel_size) : options(kernel_size) {}

  /// An `output_size` given here overrides the one in the options.
  Tensor forward(const Tensor& input, const Tensor& indices, const std::optional<Shape>& output_size = {}) const;
  std::string to_string() const;

  MaxUnpool2dOptions options;
};

}  // namespace kernlet::nn
