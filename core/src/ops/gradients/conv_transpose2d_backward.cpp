#include "ops/conv/weight_gradient.h"
#include "ops/conv_transpose2d.h"
#include "ops/gradients/common.h"
#include "ops/images.h"
#include "runtime/parallel.h"

namespace kernlet::nn::functional {
namespace {

template <class T>
void sum_channels(const conv::Convolution& shape, const T* planes, T* sums) {
  const std::int64_t channels = shape.groups * shape.out_channels;
  const std::int64_t plane = shape.output_plane();
  const double cost = static_cast<double>(shape.batch * plane) / 8;
  runtime::parallel_for(channels, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t channel = begin; channel < end; ++channel) {
      double sum = 0;
      for (std::int64_t image = 0; image < shape.batch; ++image) {
        sum += ops::sum_of(planes + (image * channels + channel) * plane, plane);
      }
      sums[channel] = static_cast<T>(sum);
    }
  });
}

}  // namespace

ConvTranspose2dGradients conv_transpose2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                                   const ConvTranspose2dFuncOptions& options, Only only) {
  constexpr runtime::Call kCall("conv_transpose2d_backward");
  const conv::Convolution shape = ops::check_conv_transpose2d(kCall, input, weight, options);
  const std::int64_t channels = shape.groups * shape.out_channels;
  const DType dtype = input.dtype();
  ops::check_backward(kCall, grad_output, ops::with_planes(input, channels, shape.rows.fine, shape.columns.fine), dtype,
                      only, {kInput, kWeight, kBias});

  ConvTranspose2dGradients gradients;
  if (only.wants(kInput)) {
    // The plain convolution with the same weight.
    conv::Convolution reverse = shape;
    reverse.transposed = false;
    std::swap(reverse.in_channels, reverse.out_channels);
    gradients.input = kCall.empty(input.sizes(), dtype);
    conv::convolve(reverse, {grad_output, weight, Tensor(), gradients.input});
  }
  if (only.wants(kWeight)) {
    gradients.weight = kCall.zeros(weight.sizes(), dtype);
    conv::weight_gradient(shape, input, grad_output, gradients.weight);
  }
  if (options.bias().defined() ? only.wants(kBias) : only.names(kBias)) {
    gradients.bias = kCall.empty({channels}, dtype);
    runtime::with_floating_type(
        dtype, [&]<class T>(T) { sum_channels(shape, grad_output.data_ptr<T>(), gradients.bias.data_ptr<T>()); });
  }
  return gradients;
}

}  // namespace kernlet::nn::functional
