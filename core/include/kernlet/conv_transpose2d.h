#pragma once

#include <kernlet/module.h>
#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <string>

namespace kernlet::detail {

class PackedWeightCache;

/// The options that the function and the module have in common.
template <class Self>
struct ConvTransposeGeometry {
  KERNLET_SHARED_OPTION(Pair, stride, 1);
  KERNLET_SHARED_OPTION(Pair, padding, 0);
  KERNLET_SHARED_OPTION(Pair, output_padding, 0);
  KERNLET_SHARED_OPTION(std::int64_t, groups, 1);
  KERNLET_SHARED_OPTION(Pair, dilation, 1);

 protected:
  static void geometry_fields(auto&& field) {
    const auto own = []<class T>(T ConvTransposeGeometry::* member) -> T Self::* { return member; };
    field("stride", own(&Self::stride_), "Distance from one input's stamp to the next, in output cells.");
    field("padding", own(&Self::padding_), "Cells cropped from each side of the output.");
    field("output_padding", own(&Self::output_padding_),
          "Cells given back at the bottom and right. Must be below the stride or the dilation.");
    field("groups", own(&Self::groups_), "Splits the channels into blocks that do not mix.");
    field("dilation", own(&Self::dilation_), "Distance from one kernel tap to the next, in output cells.");
  }

 private:
  ConvTransposeGeometry() = default;
  friend Self;
};

}  // namespace kernlet::detail

namespace kernlet::nn {

namespace functional {

struct ConvTranspose2dFuncOptions : detail::ConvTransposeGeometry<ConvTranspose2dFuncOptions> {
  KERNLET_OPTION(Tensor, bias);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("bias", &ConvTranspose2dFuncOptions::bias_, "One value for each output channel, added to all its cells.");
    geometry_fields(field);
  }
};

/// `input` is [N, Cin, H, W] or [Cin, H, W]; `weight` is [Cin, Cout / groups, kH, kW].
Tensor conv_transpose2d(const Tensor& input, const Tensor& weight, const ConvTranspose2dFuncOptions& options = {});

}  // namespace functional

struct ConvTranspose2dOptions : detail::ConvTransposeGeometry<ConvTranspose2dOptions> {
  ConvTranspose2dOptions() = default;
  ConvTranspose2dOptions(std::int64_t in_channels, std::int64_t out_channels, Pair kernel_size)
      : in_channels_(in_channels), out_channels_(out_channels), kernel_size_(kernel_size) {}

  KERNLET_OPTION(std::int64_t, in_channels);
  KERNLET_OPTION(std::int64_t, out_channels);
  KERNLET_OPTION(Pair, kernel_size, 0);
  KERNLET_OPTION(bool, bias, true);
  KERNLET_OPTION(std::int64_t, seed, 0);

  static constexpr int kPositional = 3;
  static constexpr int kRequired = 3;
  static void fields(auto&& field) {
    using Self = ConvTranspose2dOptions;
    field("in_channels", &Self::in_channels_, "Channels of the input.");
    field("out_channels", &Self::out_channels_, "Channels of the result.");
    field("kernel_size", &Self::kernel_size_, "Height and width of the kernel.");
    field("bias", &Self::bias_, "Whether the layer has a bias.");
    geometry_fields(field);
    field("seed", &Self::seed_, "Seeds the initial weight and bias: PyTorch's distribution, but not its stream.");
  }
};

/// A transposed convolution that keeps its weight packed between calls.
class ConvTranspose2d : public Module<ConvTranspose2d> {
 public:
  explicit ConvTranspose2d(const ConvTranspose2dOptions& initial);
  ConvTranspose2d(std::int64_t in_channels, std::int64_t out_channels, Pair kernel_size)
      : ConvTranspose2d(ConvTranspose2dOptions(in_channels, out_channels, kernel_size)) {}

  /// `output_size` picks one of the sizes that the stride leaves open, in place of `output_padding`.
  Tensor forward(const Tensor& input, const std::optional<Shape>& output_size = {}) const;
  std::string to_string() const;

  /// A copy: change the layer with `set_weight`.
  Tensor weight() const { return weight_.clone(); }
  /// A copy, or an undefined tensor if the layer has no bias.
  Tensor bias() const { return bias_.clone(); }
  /// Copies a float32 or float64 tensor of the weight's shape.
  void set_weight(const Tensor& weight);
  /// Copies a tensor of [out_channels]. An undefined tensor removes the bias.
  void set_bias(const Tensor& bias);

  const ConvTranspose2dOptions options;

 private:
  Tensor weight_;
  Tensor bias_;
  std::shared_ptr<detail::PackedWeightCache> packed_;
};

}  // namespace kernlet::nn
