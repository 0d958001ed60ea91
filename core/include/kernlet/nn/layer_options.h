#pragma once

#include <kernlet/ops/activations.h>
#include <kernlet/ops/conv.h>
#include <kernlet/ops/loss.h>
#include <kernlet/ops/norm.h>
#include <kernlet/ops/pool.h>
#include <kernlet/ops/reduce.h>
#include <kernlet/ops/resize.h>

namespace kernlet::detail {

inline constexpr const char* kSeedHelp =
    "Seeds the initial weight and bias. Without one, the global generator gives them.";

template <class Self>
struct ConvLayerOptions {
  KERNLET_SHARED_OPTION(std::int64_t, in_channels);
  KERNLET_SHARED_OPTION(std::int64_t, out_channels);
  KERNLET_SHARED_OPTION(Pair, kernel_size, 0);
  KERNLET_SHARED_OPTION(bool, bias, true);
  KERNLET_SHARED_OPTION(std::optional<std::int64_t>, seed);

 protected:
  static void layer_fields(auto&& field) {
    field("in_channels", &Self::in_channels_, "Channels of the input.");
    field("out_channels", &Self::out_channels_, "Channels of the result.");
    field("kernel_size", &Self::kernel_size_, "Height and width of the kernel.");
    field("bias", &Self::bias_, "Whether the layer has a bias.");
  }

 private:
  ConvLayerOptions() = default;
  friend Self;
};

template <class Self, bool Learns>
struct NormLayerOptions {
  KERNLET_SHARED_OPTION(std::int64_t, num_features);
  KERNLET_SHARED_OPTION(double, eps, NormOptions<Self>::kEps);
  KERNLET_SHARED_OPTION(std::optional<double>, momentum, 0.1);
  KERNLET_SHARED_OPTION(bool, affine, Learns);
  KERNLET_SHARED_OPTION(bool, track_running_stats, Learns);

  static void fields(auto&& field) {
    field("num_features", &Self::num_features_, "Channels of the input.");
    field("eps", &Self::eps_, kEpsHelp);
    field("momentum", &Self::momentum_, "Has no effect outside training.");
    field("affine", &Self::affine_, "Whether the layer has a weight and a bias.");
    field("track_running_stats", &Self::track_running_stats_,
          "Whether the layer normalises by a stored mean and variance, rather than by the input's.");
  }

 private:
  NormLayerOptions() = default;
  friend Self;
};

}  // namespace kernlet::detail

namespace kernlet::nn {

struct NoOptions {
  static constexpr StructInfo kInfo{"NoOptions"};
  static void fields(auto&& /*field*/) {}
};

struct Conv2dOptions : detail::ConvLayerOptions<Conv2dOptions>, detail::ConvGeometry<Conv2dOptions> {
  using padding_mode_t = OneOf<kZeros, kReflect, kReplicate, kCircular>;

  Conv2dOptions() = default;
  Conv2dOptions(std::int64_t in, std::int64_t out, Pair size) { in_channels(in).out_channels(out).kernel_size(size); }

  KERNLET_OPTION(padding_mode_t, padding_mode, kZeros);

  static constexpr StructInfo kInfo{.name = "Conv2dOptions", .positional = 3, .required = 3};
  static void fields(auto&& field) {
    layer_fields(field);
    geometry_fields(field);
    field("padding_mode", &Conv2dOptions::padding_mode_, "What the padding holds.");
    field("seed", &Conv2dOptions::seed_, detail::kSeedHelp);
  }
};

struct ConvTranspose2dOptions : detail::ConvLayerOptions<ConvTranspose2dOptions>,
                                detail::ConvTransposeGeometry<ConvTranspose2dOptions> {
  ConvTranspose2dOptions() = default;
  ConvTranspose2dOptions(std::int64_t in, std::int64_t out, Pair size) {
    in_channels(in).out_channels(out).kernel_size(size);
  }

  static constexpr StructInfo kInfo{.name = "ConvTranspose2dOptions", .positional = 3, .required = 3};
  static void fields(auto&& field) {
    layer_fields(field);
    geometry_fields(field);
    field("seed", &ConvTranspose2dOptions::seed_, detail::kSeedHelp);
  }
};

struct LinearOptions {
  LinearOptions() = default;
  LinearOptions(std::int64_t in, std::int64_t out) : in_features_(in), out_features_(out) {}

  KERNLET_OPTION(std::int64_t, in_features);
  KERNLET_OPTION(std::int64_t, out_features);
  KERNLET_OPTION(bool, bias, true);
  KERNLET_OPTION(std::optional<std::int64_t>, seed);

  static constexpr StructInfo kInfo{.name = "LinearOptions", .positional = 2, .required = 2};
  static void fields(auto&& field) {
    field("in_features", &LinearOptions::in_features_, "The input's last size.");
    field("out_features", &LinearOptions::out_features_, "The result's last size.");
    field("bias", &LinearOptions::bias_, "Whether the layer has a bias.");
    field("seed", &LinearOptions::seed_, detail::kSeedHelp);
  }
};

struct BatchNormOptions : detail::NormLayerOptions<BatchNormOptions, true> {
  BatchNormOptions() = default;
  BatchNormOptions(std::int64_t features) { num_features(features); }

  static constexpr StructInfo kInfo{"BatchNormOptions", nullptr, 1, 1};
};

struct InstanceNormOptions : detail::NormLayerOptions<InstanceNormOptions, false> {
  InstanceNormOptions() = default;
  InstanceNormOptions(std::int64_t features) { num_features(features); }

  static constexpr StructInfo kInfo{"InstanceNormOptions", nullptr, 1, 1};
};

struct GroupNormOptions {
  GroupNormOptions() = default;
  GroupNormOptions(std::int64_t groups, std::int64_t channels) : num_groups_(groups), num_channels_(channels) {}

  KERNLET_OPTION(std::int64_t, num_groups);
  KERNLET_OPTION(std::int64_t, num_channels);
  KERNLET_OPTION(double, eps, functional::GroupNormFuncOptions::kEps);
  KERNLET_OPTION(bool, affine, true);

  static constexpr StructInfo kInfo{.name = "GroupNormOptions", .positional = 2, .required = 2};
  static void fields(auto&& field) {
    field("num_groups", &GroupNormOptions::num_groups_, "How many groups the channels are split into.");
    field("num_channels", &GroupNormOptions::num_channels_, "Channels of the input.");
    field("eps", &GroupNormOptions::eps_, detail::kEpsHelp);
    field("affine", &GroupNormOptions::affine_, "Whether the layer has a weight and a bias.");
  }
};

struct LayerNormOptions {
  LayerNormOptions() = default;
  LayerNormOptions(Integers shape) : normalized_shape_(std::move(shape)) {}
  LayerNormOptions(std::initializer_list<std::int64_t> shape) : normalized_shape_(shape) {}

  KERNLET_OPTION(Integers, normalized_shape);
  KERNLET_OPTION(double, eps, functional::LayerNormFuncOptions::kEps);
  KERNLET_OPTION(bool, elementwise_affine, true);
  KERNLET_OPTION(bool, bias, true);

  static constexpr StructInfo kInfo{.name = "LayerNormOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    field("normalized_shape", &LayerNormOptions::normalized_shape_, "The input's last sizes.");
    field("eps", &LayerNormOptions::eps_, detail::kEpsHelp);
    field("elementwise_affine", &LayerNormOptions::elementwise_affine_, "Whether the layer has a weight.");
    field("bias", &LayerNormOptions::bias_, "Whether a layer with a weight has a bias too.");
  }
};

struct PReLUOptions {
  KERNLET_OPTION(std::int64_t, num_parameters, 1);
  KERNLET_OPTION(double, init, 0.25);

  static constexpr StructInfo kInfo{.name = "PReLUOptions", .positional = 1};
  static void fields(auto&& field) {
    field("num_parameters", &PReLUOptions::num_parameters_, "1, or the input's channels.");
    field("init", &PReLUOptions::init_, "The weight's initial value.");
  }
};

struct DropoutOptions {
  DropoutOptions() = default;
  DropoutOptions(double chance) : p_(chance) {}

  KERNLET_OPTION(double, p, 0.5);

  static constexpr StructInfo kInfo{.name = "DropoutOptions", .positional = 1};
  static void fields(auto&& field) { field("p", &DropoutOptions::p_, "Has no effect outside training."); }
};

struct FlattenOptions {
  KERNLET_OPTION(std::int64_t, start_dim, 1);
  KERNLET_OPTION(std::int64_t, end_dim, -1);

  static constexpr StructInfo kInfo{.name = "FlattenOptions", .positional = 2};
  static void fields(auto&& field) {
    field("start_dim", &FlattenOptions::start_dim_, "The first dimension to merge.");
    field("end_dim", &FlattenOptions::end_dim_, "The last dimension to merge.");
  }
};

struct PixelShuffleOptions {
  PixelShuffleOptions() = default;
  PixelShuffleOptions(std::int64_t factor) : upscale_factor_(factor) {}

  KERNLET_OPTION(std::int64_t, upscale_factor);

  static constexpr StructInfo kInfo{.name = "PixelShuffleOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    field("upscale_factor", &PixelShuffleOptions::upscale_factor_, "Multiplies the height and the width.");
  }
};

struct PixelUnshuffleOptions {
  PixelUnshuffleOptions() = default;
  PixelUnshuffleOptions(std::int64_t factor) : downscale_factor_(factor) {}

  KERNLET_OPTION(std::int64_t, downscale_factor);

  static constexpr StructInfo kInfo{.name = "PixelUnshuffleOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    field("downscale_factor", &PixelUnshuffleOptions::downscale_factor_, "Divides the height and the width.");
  }
};

struct Pad2dOptions {
  Pad2dOptions() = default;
  Pad2dOptions(Integers cells) : padding_(std::move(cells)) {}
  Pad2dOptions(std::initializer_list<std::int64_t> cells) : padding_(cells) {}

  KERNLET_OPTION(Integers, padding);

  static constexpr const char* kHelp = "Cells added to every side, or to `[left, right, top, bottom]`.";
  static constexpr StructInfo kInfo{.name = "Pad2dOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) { field("padding", &Pad2dOptions::padding_, kHelp); }
};

struct ConstantPad2dOptions {
  ConstantPad2dOptions() = default;
  ConstantPad2dOptions(Integers cells, double filler) : padding_(std::move(cells)), value_(filler) {}

  KERNLET_OPTION(Integers, padding);
  KERNLET_OPTION(double, value);

  static constexpr StructInfo kInfo{.name = "ConstantPad2dOptions", .positional = 2, .required = 2};
  static void fields(auto&& field) {
    field("padding", &ConstantPad2dOptions::padding_, Pad2dOptions::kHelp);
    field("value", &ConstantPad2dOptions::value_, "Fills the new cells.");
  }
};

// libtorch's names for options that several layers, or a layer and its function, have in common.
using BatchNorm1dOptions = BatchNormOptions;
using BatchNorm2dOptions = BatchNormOptions;
using InstanceNorm2dOptions = InstanceNormOptions;
using Dropout2dOptions = DropoutOptions;
using ZeroPad2dOptions = Pad2dOptions;
using ReflectionPad2dOptions = Pad2dOptions;
using ReplicationPad2dOptions = Pad2dOptions;
using CircularPad2dOptions = Pad2dOptions;
using UpsampleOptions = functional::InterpolateFuncOptions;
using MaxPool2dOptions = functional::MaxPool2dFuncOptions;
using AvgPool2dOptions = functional::AvgPool2dFuncOptions;
using AdaptiveMaxPool2dOptions = functional::AdaptiveMaxPool2dFuncOptions;
using AdaptiveAvgPool2dOptions = functional::AdaptiveAvgPool2dFuncOptions;
using MaxUnpool2dOptions = functional::MaxUnpool2dFuncOptions;
using PoissonNLLLossOptions = functional::PoissonNLLLossFuncOptions;
using LeakyReLUOptions = functional::LeakyReLUFuncOptions;
using ELUOptions = functional::ELUFuncOptions;
using GELUOptions = functional::GELUFuncOptions;
using SoftplusOptions = functional::SoftplusFuncOptions;
using SoftmaxOptions = functional::SoftmaxFuncOptions;
using LogSoftmaxOptions = functional::SoftmaxFuncOptions;

}  // namespace kernlet::nn
