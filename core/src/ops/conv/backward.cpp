#include "ops/backward.h"

#include "base/accumulator.h"
#include "base/parallel.h"
#include "ops/conv/checks.h"
#include "ops/conv/weight_gradient.h"

namespace kernlet::nn::functional {
namespace {

template <class T>
void sum_channels(const conv::Convolution& shape, const T* planes, T* sums) {
  const std::int64_t channels = shape.groups * shape.out_channels;
  const std::int64_t plane = shape.output_plane();
  const double cost = static_cast<double>(shape.batch * plane) / 8;
  parallel_for(channels, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t channel = begin; channel < end; ++channel) {
      Accumulator<T> sum = 0;
      for (std::int64_t image = 0; image < shape.batch; ++image) {
        sum += sum_of(planes + (image * channels + channel) * plane, plane);
      }
      sums[channel] = rounded<T>(sum);
    }
  });
}

template <class Options>
Conv2dGradients check(const Tensor& grad_output, const Tensor& input, const Tensor& weight, const Options& options,
                      Only only) {
  const Tensor forward = conv::check(input, weight, options);
  check_backward(grad_output, forward, only, {kInput, kWeight, kBias}, options.out());
  const bool wants_bias = options.bias().defined() ? only.wants(kBias) : only.names(kBias);
  return {gradient_for(input, only.wants(kInput)), gradient_for(weight, only.wants(kWeight)),
          wants_bias ? placeholder({forward.size(-3)}, input.dtype()) : Tensor()};
}

template <class Options>
void run(const Conv2dGradients& gradients, const Tensor& grad_output, const Tensor& input, const Tensor& weight,
         const Options& options, Only /*only*/) {
  const conv::Convolution forward = conv::convolution_of(input, weight, options);
  // The input's gradient is the convolution in the other direction, with the same weight.
  conv::Convolution reverse = forward;
  reverse.transposed = !forward.transposed;
  std::swap(reverse.in_channels, reverse.out_channels);
  if (gradients.input.defined()) conv::convolve(reverse, {grad_output, weight, Tensor(), gradients.input});
  if (gradients.weight.defined()) {
    fill_with_zeros(gradients.weight);
    if (forward.transposed) {
      conv::weight_gradient(forward, input, grad_output, gradients.weight);
    } else {
      conv::weight_gradient(reverse, grad_output, input, gradients.weight);
    }
  }
  if (gradients.bias.defined()) {
    with_floating_type(input.dtype(), [&]<class T>(T) {
      sum_channels(forward, elements<T>(grad_output), elements<T>(gradients.bias));
    });
  }
}

constexpr const char* kParameters = "grad_output input weight options? only?";
constexpr Operator kConv2dBackward{{"conv2d_backward", kParameters, Gives::kFloating}, check<Conv2dFuncOptions>, run};
constexpr Operator kConvTranspose2dBackward{
    {"conv_transpose2d_backward", kParameters, Gives::kFloating}, check<ConvTranspose2dFuncOptions>, run};
const Registration kRegistration("conv", {&kConv2dBackward, &kConvTranspose2dBackward});

}  // namespace

Conv2dGradients conv2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                const Conv2dFuncOptions& options, Only only) {
  return kConv2dBackward(grad_output, input, weight, options, only);
}

ConvTranspose2dGradients conv_transpose2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                                   const ConvTranspose2dFuncOptions& options, Only only) {
  return kConvTranspose2dBackward(grad_output, input, weight, options, only);
}

}  // namespace kernlet::nn::functional
