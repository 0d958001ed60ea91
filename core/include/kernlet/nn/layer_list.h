#pragma once

// From each line come a layer's class and holder in C++, and its class in JavaScript:
//
//   X(name, options, tensors, the function that it calls, the options that it prints)
//
// The function takes the input, and then the options and the tensors if it has use for them. In what is printed, "key"
// gives the value alone, "key=" the key too, and "key?" both unless the value is the default.

// clang-format off
#define KERNLET_LAYERS(X)                                                                                              \
  /** A convolution. Its weight is `[out_channels, in_channels / groups, kH, kW]`. */                                  \
  X(Conv2d, Conv2dOptions, WeightAndBias, conv2d_layer,                                                                \
    "in_channels out_channels kernel_size= stride= padding? dilation? groups? bias? padding_mode?")                    \
  /** A transposed convolution. Its weight is `[in_channels, out_channels / groups, kH, kW]`. */                       \
  X(ConvTranspose2d, ConvTranspose2dOptions, WeightAndBias, conv_transpose2d_layer,                                    \
    "in_channels out_channels kernel_size= stride= padding? dilation? output_padding? groups? bias?")                  \
  /** The input times the transpose of an `[out_features, in_features]` weight, plus a bias. */                        \
  X(Linear, LinearOptions, WeightAndBias, linear_layer, "in_features= out_features= bias=")                            \
  /** Normalises each channel of `[N, C]` or `[N, C, L]` by its stored statistics. */                                  \
  X(BatchNorm1d, BatchNormOptions, RunningStatistics, batch_norm1d_layer, KERNLET_NORM_PRINTS)                         \
  /** Normalises each channel of `[N, C, H, W]` by its stored statistics. */                                           \
  X(BatchNorm2d, BatchNormOptions, RunningStatistics, batch_norm2d_layer, KERNLET_NORM_PRINTS)                         \
  /** Normalises each channel of each image by its own mean and variance. */                                           \
  X(InstanceNorm2d, InstanceNormOptions, RunningStatistics, instance_norm2d_layer, KERNLET_NORM_PRINTS)                \
  /** Normalises each group of channels of each sample. */                                                             \
  X(GroupNorm, GroupNormOptions, WeightAndBias, group_norm_layer, "num_groups num_channels eps= affine=")              \
  /** Normalises over the last dimensions. */                                                                          \
  X(LayerNorm, LayerNormOptions, WeightAndBias, layer_norm_layer, "normalized_shape eps= elementwise_affine= bias?")   \
  /** Scales what is not positive by a learnt weight. */                                                               \
  X(PReLU, PReLUOptions, Weight, prelu_layer, "num_parameters=")                                                       \
  /** Gives its input back. */                                                                                         \
  X(Identity, NoOptions, NoTensors, identity_layer, "")                                                                \
  /** Gives its input back, as in `eval()` mode. */                                                                    \
  X(Dropout, DropoutOptions, NoTensors, identity_layer, "p=")                                                          \
  /** Gives its input back, as in `eval()` mode. */                                                                    \
  X(Dropout2d, DropoutOptions, NoTensors, identity_layer, "p=")                                                        \
  /** Merges dimensions, by default all but the first. */                                                              \
  X(Flatten, FlattenOptions, NoTensors, flatten_layer, "start_dim= end_dim=")                                          \
  X(Upsample, UpsampleOptions, NoTensors, interpolate, "size? scale_factor? mode= align_corners? antialias?")          \
  /** `pixel_shuffle` as a module. */                                                                                  \
  X(PixelShuffle, PixelShuffleOptions, NoTensors, pixel_shuffle_layer, "upscale_factor=")                              \
  /** `pixel_unshuffle` as a module. */                                                                                \
  X(PixelUnshuffle, PixelUnshuffleOptions, NoTensors, pixel_unshuffle_layer, "downscale_factor=")                      \
  X(MaxPool2d, MaxPool2dOptions, NoTensors, max_pool2d, "kernel_size= stride= padding= dilation= ceil_mode=")          \
  X(AvgPool2d, AvgPool2dOptions, NoTensors, avg_pool2d,                                                                \
    "kernel_size= stride= padding= ceil_mode? count_include_pad? divisor_override?")                                   \
  X(AdaptiveMaxPool2d, AdaptiveMaxPool2dOptions, NoTensors, adaptive_max_pool2d, "output_size=")                       \
  X(AdaptiveAvgPool2d, AdaptiveAvgPool2dOptions, NoTensors, adaptive_avg_pool2d, "output_size=")                       \
  /** `max_unpool2d` as a module. An `output_size` given to `forward` overrides the module's. */                       \
  X(MaxUnpool2d, MaxUnpool2dOptions, NoTensors, max_unpool2d_layer, "kernel_size= stride= padding= output_size=")      \
  X(PoissonNLLLoss, PoissonNLLLossOptions, NoTensors, poisson_nll_loss, "")                                            \
  /** Adds zeros round each plane. */                                                                                  \
  X(ZeroPad2d, Pad2dOptions, NoTensors, zero_pad_layer, "padding=")                                                    \
  /** Adds one value round each plane. */                                                                              \
  X(ConstantPad2d, ConstantPad2dOptions, NoTensors, constant_pad_layer, "padding= value=")                             \
  /** Mirrors each plane about its edge cells. */                                                                      \
  X(ReflectionPad2d, Pad2dOptions, NoTensors, reflection_pad_layer, "padding=")                                        \
  /** Repeats each plane's edge cells. */                                                                              \
  X(ReplicationPad2d, Pad2dOptions, NoTensors, replication_pad_layer, "padding=")                                      \
  /** Wraps each plane round. */                                                                                       \
  X(CircularPad2d, Pad2dOptions, NoTensors, circular_pad_layer, "padding=")                                            \
  X(ReLU, NoOptions, NoTensors, relu, "")                                                                              \
  X(ReLU6, NoOptions, NoTensors, relu6, "")                                                                            \
  X(LeakyReLU, LeakyReLUOptions, NoTensors, leaky_relu, "negative_slope=")                                             \
  X(ELU, ELUOptions, NoTensors, elu, "alpha=")                                                                         \
  X(SELU, NoOptions, NoTensors, selu, "")                                                                              \
  X(GELU, GELUOptions, NoTensors, gelu, "approximate?")                                                                \
  X(SiLU, NoOptions, NoTensors, silu, "")                                                                              \
  X(Mish, NoOptions, NoTensors, mish, "")                                                                              \
  X(Hardswish, NoOptions, NoTensors, hardswish, "")                                                                    \
  X(Hardsigmoid, NoOptions, NoTensors, hardsigmoid, "")                                                                \
  X(Sigmoid, NoOptions, NoTensors, sigmoid, "")                                                                        \
  X(Tanh, NoOptions, NoTensors, tanh, "")                                                                              \
  X(Softplus, SoftplusOptions, NoTensors, softplus, "beta= threshold=")                                                \
  /** `softmax` as a module. */                                                                                        \
  X(Softmax, SoftmaxOptions, NoTensors, softmax_layer, "dim=")                                                         \
  /** `log_softmax` as a module. */                                                                                    \
  X(LogSoftmax, SoftmaxOptions, NoTensors, log_softmax_layer, "dim=")
// clang-format on

#define KERNLET_NORM_PRINTS "num_features eps= momentum= affine= track_running_stats="
