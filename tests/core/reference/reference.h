#pragma once

#include <kernlet/kernlet.h>

#include <tuple>
#include <vector>

/// Each operator as a plain scalar loop, written from its definition. It shares only `Tensor` and the options with the
/// library, and checks nothing: give it valid arguments.
namespace kernlet::reference {

Tensor adaptive_max_pool2d(const Tensor& input, const nn::AdaptiveMaxPool2dOptions& options);
std::tuple<Tensor, Tensor> adaptive_max_pool2d_with_indices(const Tensor& input,
                                                            const nn::AdaptiveMaxPool2dOptions& options);
Tensor max_unpool2d(const Tensor& input, const Tensor& indices, const nn::MaxUnpool2dOptions& options);

Tensor conv_transpose2d(const Tensor& input, const Tensor& weight,
                        const nn::functional::ConvTranspose2dFuncOptions& options = {});

Tensor grid_sample(const Tensor& input, const Tensor& grid, const nn::functional::GridSampleFuncOptions& options = {});
Tensor affine_grid(const Tensor& theta, const nn::functional::AffineGridFuncOptions& options);

Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, const nn::PoissonNLLLossOptions& options = {});

Quantized quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                           const std::vector<float>& input_mins, const std::vector<float>& input_maxes);
Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options = {});
Tensor dequantize(const Tensor& input, float min, float max);

}  // namespace kernlet::reference
