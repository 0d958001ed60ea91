#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet {

/// Of any dtype. NaN stays NaN.
Tensor relu(const Tensor& input);
/// Scales what is not positive by `weight`: one value, or one for each entry of dimension 1.
Tensor prelu(const Tensor& input, const Tensor& weight);
Tensor tanh(const Tensor& input);
Tensor sigmoid(const Tensor& input);

namespace nn::functional {

using kernlet::prelu;
using kernlet::relu;

struct LeakyReLUFuncOptions {
  KERNLET_OPTION(double, negative_slope, 0.01);

  static constexpr int kPositional = 1;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("negative_slope", &LeakyReLUFuncOptions::negative_slope_, "Scales the values that are not positive.");
  }
};

Tensor leaky_relu(const Tensor& input, const LeakyReLUFuncOptions& options = {});

struct BatchNormFuncOptions {
  KERNLET_OPTION(Tensor, weight);
  KERNLET_OPTION(Tensor, bias);
  KERNLET_OPTION(double, eps, 1e-5);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("weight", &BatchNormFuncOptions::weight_, "Scales each channel once it is normalised.");
    field("bias", &BatchNormFuncOptions::bias_, "Added to each channel last.");
    field("eps", &BatchNormFuncOptions::eps_, "Added to the variance.");
  }
};

/// Normalises each channel of a [N, C, ...] input by stored statistics, as a model does in `eval()` mode.
Tensor batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                  const BatchNormFuncOptions& options = {});

struct Conv2dFuncOptions {
  KERNLET_OPTION(Tensor, bias);
  KERNLET_OPTION(Pair, stride, 1);
  KERNLET_OPTION(Pair, padding, 0);
  KERNLET_OPTION(Pair, dilation, 1);
  KERNLET_OPTION(std::int64_t, groups, 1);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = Conv2dFuncOptions;
    field("bias", &Self::bias_, "One value for each output channel, added to all its cells.");
    field("stride", &Self::stride_, "Distance from one window to the next, in input cells.");
    field("padding", &Self::padding_, "Zeros added to each side of the input.");
    field("dilation", &Self::dilation_, "Distance from one kernel tap to the next, in input cells.");
    field("groups", &Self::groups_, "Splits the channels into blocks that do not mix.");
  }
};

/// `input` is [N, Cin, H, W] or [Cin, H, W]; `weight` is [Cout, Cin / groups, kH, kW].
Tensor conv2d(const Tensor& input, const Tensor& weight, const Conv2dFuncOptions& options = {});

}  // namespace nn::functional
}  // namespace kernlet
