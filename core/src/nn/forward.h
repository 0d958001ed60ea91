#pragma once

#include "nn/layer.h"

// The functions of the layers that are more than a call of one operator with the layer's own options.
namespace kernlet::nn {

struct ForwardOptions {
  std::optional<Shape> output_size;

  static constexpr StructInfo kInfo{.positional = 1};
  static void fields(auto&& field) {
    field("output_size", &ForwardOptions::output_size, "Height and width of the result, or its whole shape.");
  }
};

Tensor conv2d_layer(const Tensor& input, const Conv2dOptions& options, const WeightAndBias& tensors);
Tensor conv_transpose2d_layer(const Tensor& input, const ConvTranspose2dOptions& options, const WeightAndBias& tensors,
                              const ForwardOptions& given = {});
Tensor max_unpool2d_layer(const Tensor& input, const Tensor& indices, const MaxUnpool2dOptions& options,
                          const ForwardOptions& given = {});
Tensor linear_layer(const Tensor& input, const LinearOptions& options, const WeightAndBias& tensors);
Tensor batch_norm1d_layer(const Tensor& input, const BatchNormOptions& options, const RunningStatistics& tensors);
Tensor batch_norm2d_layer(const Tensor& input, const BatchNormOptions& options, const RunningStatistics& tensors);
Tensor instance_norm2d_layer(const Tensor& input, const InstanceNormOptions& options, const RunningStatistics& tensors);
Tensor group_norm_layer(const Tensor& input, const GroupNormOptions& options, const WeightAndBias& tensors);
Tensor layer_norm_layer(const Tensor& input, const LayerNormOptions& options, const WeightAndBias& tensors);
Tensor prelu_layer(const Tensor& input, const PReLUOptions& options, const Weight& tensors);
Tensor identity_layer(const Tensor& input);
Tensor flatten_layer(const Tensor& input, const FlattenOptions& options);
Tensor pixel_shuffle_layer(const Tensor& input, const PixelShuffleOptions& options);
Tensor pixel_unshuffle_layer(const Tensor& input, const PixelUnshuffleOptions& options);
Tensor zero_pad_layer(const Tensor& input, const Pad2dOptions& options);
Tensor constant_pad_layer(const Tensor& input, const ConstantPad2dOptions& options);
Tensor reflection_pad_layer(const Tensor& input, const Pad2dOptions& options);
Tensor replication_pad_layer(const Tensor& input, const Pad2dOptions& options);
Tensor circular_pad_layer(const Tensor& input, const Pad2dOptions& options);
Tensor softmax_layer(const Tensor& input, const SoftmaxOptions& options);
Tensor log_softmax_layer(const Tensor& input, const SoftmaxOptions& options);

}  // namespace kernlet::nn
