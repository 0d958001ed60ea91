// The companion operators. The instruction sets must agree with each other.
#include "harness.h"

namespace kernlet::fuzz {
namespace {

namespace F = nn::functional;

void agree(const Arguments& draw, const std::function<Tensor()>& call) {
  check(draw, kRounding, [&] { return Results{call()}; });
}

Tensor any_tensor(Arguments& draw) { return draw.tensor(draw.shape(draw.below(5)), draw.any_type()); }
Scalar any_scalar(Arguments& draw) { return draw.flag() ? Scalar(draw.integer()) : Scalar(draw.real()); }
/// A dimension, a start or a size, of which the small negative ones have a meaning.
std::int64_t position(Arguments& draw) {
  return draw.rarely() ? draw.integer() : static_cast<std::int64_t>(draw.below(9)) - 4;
}

void create(Arguments& draw) {
  const Shape shape = draw.shape(draw.below(4));
  zeros(shape, draw.options<TensorOptions>());
  randn(shape, draw.options<RandnOptions>());
  full(shape, any_scalar(draw), draw.options<TensorOptions>()).to(draw.any_type());
}

void rearrange(Arguments& draw) {
  const Tensor input = any_tensor(draw);
  Shape dims(draw.rarely() ? draw.below(6) : input.sizes().size());
  for (std::int64_t& dim : dims) dim = position(draw);
  const std::int64_t dim = position(draw), start = position(draw), length = draw.integer();
  const std::size_t which = draw.below(5);
  const Tensor other = draw.tensor(input.sizes(), input.dtype());
  agree(draw, [&] {
    if (which == 0) return reshape(input, dims);
    if (which == 1) return permute(input, dims);
    if (which == 2) return narrow(input, dim, start, length);
    if (which == 3) return cat({input, other, input}, dim);
    return argmax(input, start == 0 ? std::nullopt : std::optional(dim), length == 1);
  });
}

void combine(Arguments& draw) {
  const Shape shape = draw.shape(draw.below(5));
  const DType dtype = draw.any_type();
  const auto operand = [&]() -> TensorOrScalar {
    if (draw.below(4) == 3) return any_scalar(draw);
    return draw.tensor(draw.broadcast_to(shape), dtype);
  };
  const TensorOrScalar input = operand(), other = operand();
  const auto operation = std::array{add, sub, mul, kernlet::div}[draw.below(4)];
  agree(draw, [&] { return operation(input, other); });
  allclose(input.tensor, other.tensor, draw.options<AllcloseOptions>());
}

void activate(Arguments& draw) {
  const Tensor input = any_tensor(draw);
  const Tensor slopes = draw.tensor({draw.flag() && input.dim() > 1 ? input.size(1) : 1}, input.dtype());
  const auto bound = [&] { return draw.flag() ? std::nullopt : std::optional(any_scalar(draw)); };
  const std::optional<Scalar> min = bound(), max = bound();
  const auto leaky = draw.options<F::LeakyReLUFuncOptions>();
  const std::size_t which = draw.below(7);
  agree(draw, [&] {
    if (which == 4) return clamp(input, min, max);
    if (which == 5) return prelu(input, slopes);
    if (which == 6) return F::leaky_relu(input, leaky);
    return std::array{kernlet::exp, relu, kernlet::tanh, sigmoid}[which](input);
  });
}

void normalise(Arguments& draw) {
  const Shape shape = draw.shape(2 + draw.below(3));
  const Tensor input = draw.tensor(shape, draw.float_type());
  const auto per_channel = [&] { return draw.tensor({shape[1]}, input.dtype()); };
  const Tensor mean = per_channel(), variance = per_channel();
  auto options = draw.options<F::BatchNormFuncOptions>();
  if (draw.flag()) options.weight(per_channel());
  if (draw.flag()) options.bias(per_channel());
  agree(draw, [&] { return F::batch_norm(input, mean, variance, options); });
}

void multiply(Arguments& draw) {
  const Shape sides = draw.shape(3);
  const DType dtype = draw.float_type();
  const Tensor left = draw.tensor({sides[0], sides[1]}, dtype), right = draw.tensor({sides[1], sides[2]}, dtype);
  agree(draw, [&] { return matmul(left, right); });
}

void convolve(Arguments& draw) {
  auto options = draw.options<F::Conv2dFuncOptions>();
  const std::int64_t group_inputs = draw.integer(), out_channels = times(options.groups(), draw.integer());
  const Tensor input = draw.images(times(options.groups(), group_inputs), draw.float_type());
  const Tensor weight = draw.tensor({out_channels, group_inputs, draw.integer(), draw.integer()}, input.dtype());
  if (draw.flag()) options.bias(draw.tensor({out_channels}, input.dtype()));
  if (too_much_work(input, weight)) return;
  agree(draw, [&] { return F::conv2d(input, weight, options); });
}

void max_pool(Arguments& draw) {
  const Tensor input = draw.images(draw.integer(), draw.float_type());
  const auto options = draw.options<F::MaxPool2dFuncOptions>();
  check(draw, kExact, [&] {
    const auto [output, indices] = F::max_pool2d_with_indices(input, options);
    return Results{F::max_pool2d(input, options), output, indices};
  });
}

void average_pool(Arguments& draw) {
  const Tensor input = draw.images(draw.integer(), draw.float_type());
  const auto options = draw.options<F::AdaptiveAvgPool2dFuncOptions>();
  agree(draw, [&] { return F::adaptive_avg_pool2d(input, options); });
}

void resize(Arguments& draw) {
  const Tensor input = draw.tensor(draw.shape(4), draw.any_type());
  const auto options = draw.options<F::InterpolateFuncOptions>();
  agree(draw, [&] { return F::interpolate(input, options); });
}

void pixel_matrix(Arguments& draw) {
  const Tensor matrix = draw.tensor(draw.flag() ? Shape{2, 3} : Shape{draw.integer(), 2, 3}, draw.float_type());
  const Shape sides = draw.shape(4);
  theta_from_pixel_matrix(matrix, {sides[0], sides[1]}, {sides[2], sides[3]},
                          draw.options<ThetaFromPixelMatrixOptions>());
}

void image_data(Arguments& draw) {
  if (draw.flag()) {
    from_image_data(draw.tensor({draw.integer(), draw.integer(), 4}, kUInt8), draw.options<FromImageDataOptions>());
  } else {
    to_image_data(any_tensor(draw), draw.options<ToImageDataOptions>());
  }
}

constexpr std::array kScenarios{create,   rearrange, combine,      activate, normalise,    multiply,
                                convolve, max_pool,  average_pool, resize,   pixel_matrix, image_data};

}  // namespace
}  // namespace kernlet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return kernlet::fuzz::run_one_of(kernlet::fuzz::kScenarios, data, size);
}
