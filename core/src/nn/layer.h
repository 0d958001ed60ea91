#pragma once

#include <kernlet/nn/layers.h>

#include "base/operator.h"

namespace kernlet::nn {

/// A line of kernlet/nn/layer_list.h. A layer is nothing more than this, its options and its tensors, so JavaScript
/// holds those two and needs no C++ object.
struct LayerType {
  const char* name;
  const Type* options;
  const Type* tensors;
  const char* printed;
  /// Checks the options, and makes the initial tensors.
  void (*start)(const void* options, void* tensors);
};

std::span<const LayerType> layer_types();

/// The layer as libtorch prints it.
std::string describe(const LayerType& layer, const void* options);

/// Refuses a `value` that cannot take the place of a layer's tensor, of which `shape` is that of the present one.
void check_replacement(std::string_view name, const std::optional<Shape>& shape, const Tensor& value);

// The initial tensors of the layers that have any. They follow PyTorch's distributions.
WeightAndBias initial_tensors(const Conv2dOptions& options);
WeightAndBias initial_tensors(const ConvTranspose2dOptions& options);
WeightAndBias initial_tensors(const LinearOptions& options);
RunningStatistics initial_tensors(const BatchNormOptions& options);
RunningStatistics initial_tensors(const InstanceNormOptions& options);
WeightAndBias initial_tensors(const GroupNormOptions& options);
WeightAndBias initial_tensors(const LayerNormOptions& options);
Weight initial_tensors(const PReLUOptions& options);

}  // namespace kernlet::nn
