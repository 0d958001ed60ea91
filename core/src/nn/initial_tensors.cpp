#include <kernlet/ops/create.h>

#include <cmath>

#include "base/random.h"
#include "nn/layer.h"

namespace kernlet::nn {
namespace {

/// Uniform within 1 / sqrt(fan-in). PyTorch takes the fan-in from all but the weight's first dimension.
WeightAndBias uniform(const Shape& shape, std::int64_t outputs, const auto& options) {
  Random random(options.seed());
  WeightAndBias tensors{empty(shape), options.bias() ? empty({outputs}) : Tensor()};
  const double bound = 1 / std::sqrt(static_cast<double>(product(shape, 1)));
  for (const Tensor& tensor : {tensors.weight, tensors.bias}) {
    for (float& value : std::span(elements<float>(tensor), tensor.numel()))
      value = static_cast<float>((2 * random.uniform() - 1) * bound);
  }
  return tensors;
}

void check_convolution(const auto& options) {
  const std::int64_t in = options.in_channels();
  const std::int64_t out = options.out_channels();
  const std::int64_t groups = options.groups();
  require(in > 0 && out > 0, "expected in_channels and out_channels to be positive, got ", in, " and ", out);
  require(groups > 0 && in % groups == 0 && out % groups == 0,
          "expected groups to be a positive divisor of in_channels and out_channels, got ", groups, " for ", in,
          " and ", out);
  require_at_least(options.kernel_size(), "kernel_size", 1);
  require_at_least(options.stride(), "stride", 1);
  require_at_least(options.dilation(), "dilation", 1);
  require_at_least(options.padding(), "padding", 0);
}

void require_positive(std::int64_t count, const char* name) {
  require(count > 0, "expected ", name, " to be positive, got ", count);
}

RunningStatistics statistics(std::int64_t features, bool affine, bool is_tracked) {
  require_positive(features, "num_features");
  const auto filled = [&](bool is_wanted, int value) { return is_wanted ? full({features}, value) : Tensor(); };
  return {filled(affine, 1), filled(affine, 0), filled(is_tracked, 0), filled(is_tracked, 1)};
}

}  // namespace

WeightAndBias initial_tensors(const Conv2dOptions& options) {
  check_convolution(options);
  const auto [height, width] = *options.kernel_size();
  const std::int64_t out = options.out_channels();
  return uniform({out, options.in_channels() / options.groups(), height, width}, out, options);
}

WeightAndBias initial_tensors(const ConvTranspose2dOptions& options) {
  check_convolution(options);
  const auto [height, width] = *options.kernel_size();
  const std::int64_t out = options.out_channels();
  return uniform({options.in_channels(), out / options.groups(), height, width}, out, options);
}

WeightAndBias initial_tensors(const LinearOptions& options) {
  require_positive(options.in_features(), "in_features");
  require_positive(options.out_features(), "out_features");
  return uniform({options.out_features(), options.in_features()}, options.out_features(), options);
}

RunningStatistics initial_tensors(const BatchNormOptions& options) {
  return statistics(options.num_features(), options.affine(), options.track_running_stats());
}

RunningStatistics initial_tensors(const InstanceNormOptions& options) {
  return statistics(options.num_features(), options.affine(), options.track_running_stats());
}

WeightAndBias initial_tensors(const GroupNormOptions& options) {
  const std::int64_t channels = options.num_channels();
  require_positive(channels, "num_channels");
  require(options.num_groups() > 0 && channels % options.num_groups() == 0,
          "expected num_groups to be a positive divisor of the ", channels, " channels, got ", options.num_groups());
  return options.affine() ? WeightAndBias{ones({channels}), zeros({channels})} : WeightAndBias();
}

WeightAndBias initial_tensors(const LayerNormOptions& options) {
  const Shape& shape = options.normalized_shape().values;
  if (!options.elementwise_affine()) return {};
  return {ones(shape), options.bias() ? zeros(shape) : Tensor()};
}

Weight initial_tensors(const PReLUOptions& options) {
  require_positive(options.num_parameters(), "num_parameters");
  return {full({options.num_parameters()}, options.init())};
}

}  // namespace kernlet::nn
