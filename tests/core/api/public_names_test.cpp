// Every public name, used as docs/cpp.md describes it. Nothing here runs: the build fails when a name disappears or
// stops taking these arguments. Released names are never taken out of this file.
#include <kernlet/kernlet.h>
#include <kernlet/trace.h>

#include <concepts>
#include <ostream>

namespace public_names {

namespace k = kernlet;
namespace nn = kernlet::nn;
namespace F = kernlet::nn::functional;
using k::Tensor;
using std::int64_t;

template <class Expected>
void gives(const std::same_as<Expected> auto& /*value*/) {}

void tensors(const Tensor& x, float* data, const float* constant) {
  gives<Tensor>(k::empty({2, 3}));
  gives<Tensor>(k::empty(k::Shape{2, 3}, k::kFloat64));
  gives<Tensor>(k::from_blob(data, {2}));
  gives<Tensor>(k::from_blob(constant, {2}));
  gives<Tensor>(k::from_blob(static_cast<void*>(data), {2}, k::kInt32));
  gives<Tensor>(k::tensor({1.F, 2.F}));
  gives<Tensor>(k::tensor({1., 2.}, {1, 2}));
  gives<Tensor>(k::tensor(std::vector<int64_t>{1, 2}, {2, 1}));
  gives<bool>(Tensor().defined());
  gives<k::DType>(x.dtype());
  gives<k::Shape>(x.sizes());
  gives<int64_t>(x.size(-1) + x.dim() + x.numel());
  gives<std::size_t>(x.nbytes() + k::element_size(k::dtype_of<float>));
  gives<void*>(x.data_ptr());
  gives<float*>(x.data_ptr<float>());
  gives<std::span<std::uint8_t>>(x.data<std::uint8_t>());
  gives<double>(x.item<double>());
  gives<Tensor>(x.to(k::kUInt8).clone().view({1, 2}));
  for (const k::DType dtype : {k::kFloat32, k::kFloat64, k::kInt64, k::kInt32, k::kUInt8, k::kFloat, k::kDouble,
                               k::kLong, k::kInt, k::kByte}) {
    gives<std::string_view>(k::name_of(dtype));
  }
  static_assert(k::Element<std::int32_t> && k::kMaxRank >= 16 && k::kMaxTensorBytes >= 1 << 30);
}

void runtime(const k::Error& error) {
  static_assert(std::derived_from<k::Error, std::runtime_error>);
  gives<const char*>(error.reason());
  k::set_num_threads(k::kMaxThreads);
  gives<int>(k::get_num_threads());
  const k::MemoryUse use = k::memory_use();
  gives<int64_t>(use.tensors + use.bytes);
}

void pooling(const Tensor& x, std::ostream& stream) {
  using Pooled = std::tuple<Tensor, Tensor>;
  const auto options = F::AdaptiveMaxPool2dFuncOptions(3).output_size({3, std::nullopt});
  gives<k::OptionalPair>(options.output_size());
  gives<Tensor>(F::adaptive_max_pool2d(x, options));
  gives<Pooled>(F::adaptive_max_pool2d_with_indices(x, options));
  const nn::AdaptiveMaxPool2d pool(nn::AdaptiveMaxPool2dOptions({3, std::nullopt}));
  gives<Tensor>(pool.forward(pool(pool->forward(x))));
  gives<Pooled>(nn::AdaptiveMaxPool2d(2).forward_with_indices(x));
  stream << pool << pool.to_string() << *pool.options.output_size()[0];

  gives<Tensor>(F::max_unpool2d(x, x, F::MaxUnpool2dFuncOptions(2).stride({2, 1}).padding(1).output_size({4, 4})));
  const nn::MaxUnpool2d unpool(nn::MaxUnpool2dOptions().kernel_size({2, 3}).stride(2));
  gives<Tensor>(unpool.forward(x, x, x.sizes()));
  gives<Tensor>(nn::MaxUnpool2d(2)(x, x));
  stream << unpool << unpool.to_string() << unpool.options.padding()[0];
}

void convolution(const Tensor& x, std::ostream& stream) {
  gives<Tensor>(F::conv_transpose2d(x, x));
  gives<Tensor>(F::conv_transpose2d(
      x, x, F::ConvTranspose2dFuncOptions().bias(x).stride(2).padding({1, 0}).output_padding(1).groups(2).dilation(2)));
  auto options = nn::ConvTranspose2dOptions(2, 4, 3).in_channels(2).out_channels(4).kernel_size({3, 3}).bias(false);
  nn::ConvTranspose2d layer(options.stride(2).padding(1).output_padding(1).groups(2).dilation(2).seed(1));
  layer.set_weight(layer.weight());
  layer.set_bias(layer.bias());
  gives<k::Pair>(layer.options.stride());
  gives<Tensor>(layer.forward(x, k::Shape{8, 8}));
  gives<Tensor>(nn::ConvTranspose2d(2, 4, 3)(x));
  stream << layer << layer.to_string();
}

void sampling(const Tensor& x) {
  for (const k::Interpolation mode : {k::kBilinear, k::kNearest, k::kBicubic}) {
    for (const k::PaddingMode padding : {k::kZeros, k::kBorder, k::kReflection}) {
      gives<Tensor>(
          F::grid_sample(x, x, F::GridSampleFuncOptions().mode(mode).padding_mode(padding).align_corners(true)));
      gives<bool>(k::name_of(mode) == k::name_of(padding));
    }
  }
  gives<Tensor>(F::grid_sample(x, F::affine_grid(x, {1, 3, 8, 8})));
  gives<Tensor>(F::affine_grid(x, x.sizes(), true));
  gives<Tensor>(F::affine_grid(x, F::AffineGridFuncOptions(x.sizes()).size(x.sizes()).align_corners(true)));
}

void loss(const Tensor& x, std::ostream& stream) {
  gives<Tensor>(F::poisson_nll_loss(x, x));
  for (const k::Reduction reduction : {k::kNone, k::kMean, k::kSum}) {
    gives<Tensor>(F::poisson_nll_loss(x, x, F::PoissonNLLLossFuncOptions().reduction(reduction)));
    stream << k::name_of(reduction);
  }
  const nn::PoissonNLLLoss module(nn::PoissonNLLLossOptions().log_input(false).full(true).eps(0.5));
  gives<Tensor>(module.forward(x, nn::PoissonNLLLoss()(x, x)));
  stream << module << module.to_string() << module.options.eps();
}

void quantization(const Tensor& x) {
  const auto [output, output_min, output_max] = k::quantized_concat(0, {x, x}, {0.F, -1.F}, {6.F, 1.F});
  gives<Tensor>(k::dequantize(output, output_min, output_max));
  const k::Quantized codes = k::quantize(x, 0, 1, k::QuantizeOptions().dtype(k::kInt32));
  gives<k::Quantized>(k::quantize(codes.output, codes.output_min, codes.output_max));
}

void images(const Tensor& x) {
  gives<Tensor>(k::to_image_data(k::from_image_data(x)));
  gives<Tensor>(k::from_image_data(x, k::FromImageDataOptions().channels(1).range({0, 1}).mean({0.5}).std({0.25})));
  gives<Tensor>(k::to_image_data(x, k::ToImageDataOptions().range({-1, 1})));
}

template <class... Parts>
void has(const Parts&... /*parts*/) {}

void gradients(const Tensor& x) {
  const F::ConvTranspose2dGradients conv = F::conv_transpose2d_backward(x, x, x, {}, {k::kWeight, k::kBias});
  const F::GridSampleGradients sample = F::grid_sample_backward(x, x, x, {}, k::kGrid);
  const F::AffineGridGradients affine = F::affine_grid_backward(x, x, F::AffineGridFuncOptions(x.sizes()), k::kTheta);
  const F::PoolingGradients pool = F::adaptive_max_pool2d_backward(x, x, {2}, k::Only(k::Gradient::kInput));
  const F::PoissonNLLLossGradients poisson = F::poisson_nll_loss_backward(x, x, x, {}, k::kTarget);
  has(conv.input, conv.weight, conv.bias, sample.input, sample.grid, affine.theta, pool.input, poisson.input,
      poisson.target, F::max_unpool2d_backward(x, x, x, {2}).input, k::name_of(k::kInput));
}

void shapes_and_arithmetic(const Tensor& x) {
  gives<Tensor>(
      k::cat({k::zeros({2}), k::zeros({2}, k::kInt64), k::full({2}, 1.5, k::TensorOptions().dtype(k::kFloat))}));
  k::manual_seed(1);
  gives<Tensor>(k::cat({k::randn({2}), k::randn({2}, k::RandnOptions().seed(1).dtype(k::kFloat64))}, -1));
  gives<Tensor>(k::narrow(k::permute(k::reshape(x, {-1, 2}), {1, 0}), 0, 0, 1));
  gives<Tensor>(k::add(k::sub(1, x), k::mul(k::div(x, x), 0.5)));
  gives<Tensor>(k::clamp(k::clamp(k::exp(x), k::Scalar(0)), std::nullopt, 1.5));
  gives<Tensor>(k::matmul(k::argmax(x), k::argmax(x, 1, true)));
  gives<bool>(k::allclose(x, x) && k::allclose(x, x, 1e-3, 1e-6, true));
  gives<bool>(k::allclose(x, x, k::AllcloseOptions().rtol(0).atol(1).equal_nan(true)));
}

void layers(const Tensor& x) {
  gives<Tensor>(k::relu(k::prelu(k::tanh(x), k::sigmoid(F::relu(F::prelu(x, x))))));
  gives<Tensor>(F::leaky_relu(F::leaky_relu(x), F::LeakyReLUFuncOptions().negative_slope(0.2)));
  gives<Tensor>(F::batch_norm(F::batch_norm(x, x, x), x, x, F::BatchNormFuncOptions().weight(x).bias(x).eps(1e-3)));
  gives<Tensor>(
      F::conv2d(F::conv2d(x, x), x, F::Conv2dFuncOptions().bias(x).stride(2).padding(1).dilation(2).groups(2)));
  const auto window = F::MaxPool2dFuncOptions(2).kernel_size(3).stride({2, 1}).padding(1).dilation(2).ceil_mode(true);
  gives<Tensor>(F::max_pool2d(x, window));
  gives<std::tuple<Tensor, Tensor>>(F::max_pool2d_with_indices(x, window));
  gives<Tensor>(F::adaptive_avg_pool2d(x, F::AdaptiveAvgPool2dFuncOptions(1)));
  gives<Tensor>(F::interpolate(x, F::InterpolateFuncOptions().size({2, 3}).mode(k::kNearestExact)));
  gives<Tensor>(
      F::interpolate(x, F::InterpolateFuncOptions().scale_factor({2, 0.5}).align_corners(true).antialias(true)));
  const auto warp = k::ThetaFromPixelMatrixOptions().align_corners(true).inverse_map(true);
  gives<Tensor>(k::theta_from_pixel_matrix(x, {4, 6}, {2, 3}, warp));
}

void files(const Tensor& x) {
  const std::vector<std::uint8_t> bytes = k::write_npy(x);
  gives<Tensor>(k::read_npy(bytes));
  const k::Safetensors file = k::read_safetensors(bytes);
  gives<Tensor>(file.tensors.at(file.metadata.at("name")));
  has(k::kMaxNpyHeaderBytes, k::kMaxSafetensorsHeaderBytes);
}

void traces(const Tensor& x) {
  const k::trace::GridSample sample = k::trace::grid_sample(x, x, 0);
  has(sample.axes[0].coordinate, sample.axes[0].pixel, sample.axes[0].padded, sample.taps[0].position,
      sample.taps[0].source, sample.taps[0].value, sample.taps[0].weight, sample.value);
  const k::trace::ConvTranspose2d conv = k::trace::conv_transpose2d(x, x, 0);
  has(conv.terms[0].source, conv.terms[0].weight_index, conv.terms[0].value, conv.terms[0].weight, conv.bias,
      conv.value);
  const k::trace::AdaptiveMaxPool2d pool = k::trace::adaptive_max_pool2d(x, 0, {2});
  has(pool.rows.begin, pool.columns.end, pool.source, pool.value);
  const k::trace::PoissonNllLoss term = k::trace::poisson_nll_loss(x, x, 0);
  has(term.source, term.target_source, term.input, term.target, term.rate, term.log_rate, term.stirling, term.value);
  const k::trace::QuantizedConcat code = k::trace::quantized_concat(0, {x}, {0}, {1}, 0);
  has(code.input, code.source, code.code, code.step, code.base, code.real, code.copied, code.scale, code.offset,
      code.value);
}

}  // namespace public_names
