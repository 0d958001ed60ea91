#pragma once

#include <kernlet/gradient.h>

namespace kernlet::detail {

/// The options that a convolution and its module have in common.
template <class Self>
struct ConvGeometry {
  KERNLET_SHARED_OPTION(Pair, stride, 1);
  KERNLET_SHARED_OPTION(ConvPadding, padding, 0);
  KERNLET_SHARED_OPTION(Pair, dilation, 1);
  KERNLET_SHARED_OPTION(std::int64_t, groups, 1);

 protected:
  static void geometry_fields(auto&& field) {
    field("stride", &Self::stride_, "Distance from one window to the next, in input cells.");
    field("padding", &Self::padding_, "Cells added to each side of the input; \"same\" keeps its size at stride 1.");
    field("dilation", &Self::dilation_, "Distance from one kernel tap to the next, in input cells.");
    field("groups", &Self::groups_, "Splits the channels into blocks that do not mix.");
  }

 private:
  ConvGeometry() = default;
  friend Self;
};

/// The same for a transposed convolution.
template <class Self>
struct ConvTransposeGeometry {
  KERNLET_SHARED_OPTION(Pair, stride, 1);
  KERNLET_SHARED_OPTION(Pair, padding, 0);
  KERNLET_SHARED_OPTION(Pair, output_padding, 0);
  KERNLET_SHARED_OPTION(std::int64_t, groups, 1);
  KERNLET_SHARED_OPTION(Pair, dilation, 1);

 protected:
  static void geometry_fields(auto&& field) {
    field("stride", &Self::stride_, "Distance from one input's stamp to the next, in output cells.");
    field("padding", &Self::padding_, "Cells cropped from each side of the output.");
    field("output_padding", &Self::output_padding_,
          "Cells given back at the bottom and right. Must be below the stride or the dilation.");
    field("groups", &Self::groups_, "Splits the channels into blocks that do not mix.");
    field("dilation", &Self::dilation_, "Distance from one kernel tap to the next, in output cells.");
  }

 private:
  ConvTransposeGeometry() = default;
  friend Self;
};

inline constexpr const char* kConvBiasHelp = "One value for each output channel, added to all its cells.";

}  // namespace kernlet::detail

namespace kernlet::nn::functional {

struct Conv2dFuncOptions : detail::ConvGeometry<Conv2dFuncOptions> {
  KERNLET_OPTION(Tensor, bias);
  KERNLET_OPTION(Tensor, out);

  static constexpr StructInfo kInfo{"Conv2dFuncOptions"};
  static void fields(auto&& field) {
    field("bias", &Conv2dFuncOptions::bias_, detail::kConvBiasHelp);
    geometry_fields(field);
    field("out", &Conv2dFuncOptions::out_, detail::kOutHelp);
  }
};

/// A convolution, whose kernel is not flipped. `input` is `[N, Cin, H, W]` or `[Cin, H, W]`, and `weight` is
/// `[Cout, Cin / groups, kH, kW]`.
Tensor conv2d(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options = {});

struct ConvTranspose2dFuncOptions : detail::ConvTransposeGeometry<ConvTranspose2dFuncOptions> {
  KERNLET_OPTION(Tensor, bias);
  KERNLET_OPTION(Tensor, out);

  static constexpr StructInfo kInfo{"ConvTranspose2dFuncOptions"};
  static void fields(auto&& field) {
    field("bias", &ConvTranspose2dFuncOptions::bias_, detail::kConvBiasHelp);
    geometry_fields(field);
    field("out", &ConvTranspose2dFuncOptions::out_, detail::kOutHelp);
  }
};

/// A transposed convolution. `input` is `[N, Cin, H, W]` or `[Cin, H, W]`, and `weight` is
/// `[Cin, Cout / groups, kH, kW]`. Each side of the result is
/// `(in - 1) * stride - 2 * padding + dilation * (kernel - 1) + output_padding + 1`.
Tensor conv_transpose2d(const Tensor& input, const Tensor& weight, const ConvTranspose2dFuncOptions& options = {});

template <std::size_t Dimensions>
  requires(Dimensions == 2)
using ConvFuncOptions = Conv2dFuncOptions;
template <std::size_t Dimensions>
  requires(Dimensions == 2)
using ConvTransposeFuncOptions = ConvTranspose2dFuncOptions;

struct Conv2dGradients {
  Tensor input;
  Tensor weight;
  /// Defined if the options hold a bias, or if `only` names it.
  Tensor bias;

  static constexpr StructInfo kInfo{"Gradients"};
  static void fields(auto&& field) {
    field("input", &Conv2dGradients::input);
    field("weight", &Conv2dGradients::weight);
    field("bias", &Conv2dGradients::bias);
  }
};
using ConvTranspose2dGradients = Conv2dGradients;

/// The gradients of `conv2d`. `bias` is there if the options hold one, or if `only` names it.
Conv2dGradients conv2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                const Conv2dFuncOptions& options = {}, Only only = {});

/// The gradients of `conv_transpose2d`. `bias` is there if the options hold one, or if `only` names it.
ConvTranspose2dGradients conv_transpose2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                                   const ConvTranspose2dFuncOptions& options = {}, Only only = {});

}  // namespace kernlet::nn::functional
