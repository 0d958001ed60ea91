// The five operators and their helpers, against the naive reference, and their gradients.
#include "harness.h"
#include "reference/reference.h"

namespace kernlet::fuzz {
namespace {

namespace F = nn::functional;

Results all_of(const std::tuple<Tensor, Tensor>& pair) { return {std::get<0>(pair), std::get<1>(pair)}; }
Results all_of(const Quantized& codes) { return {codes.output, tensor({codes.output_min, codes.output_max})}; }

/// A gradient for the result of `forward`. If that call is refused, the backward one is still tried, with any shape.
Tensor gradient_of(Arguments& draw, const std::function<Tensor()>& forward) {
  Tensor output;
  try {
    output = forward();
  } catch (const Error&) {
    return draw.tensor(draw.shape(draw.below(6)), draw.float_type());
  }
  return draw.tensor(output.sizes(), output.dtype());
}

Only wanted(Arguments& draw) { return draw.flag() ? Only(static_cast<Gradient>(draw.below(6))) : Only(); }

/// Checks `forward` against `reference`, or else `backward(grad_output, only)`.
void check_either(Arguments& draw, double tolerance, const std::function<Tensor()>& forward,
                  const std::function<Tensor()>& reference,
                  const std::function<Results(const Tensor&, Only)>& backward) {
  if (!draw.flag()) {
    check(draw, tolerance, [&] { return Results{forward()}; }, [&] { return Results{reference()}; });
    return;
  }
  const Tensor grad = gradient_of(draw, forward);
  const Only only = wanted(draw);
  check(draw, kRounding, [&] { return backward(grad, only); });
}

void pool(Arguments& draw) {
  const Tensor input = draw.images(draw.integer(), draw.float_type());
  const auto options = draw.options<F::AdaptiveMaxPool2dFuncOptions>();
  check_either(
      draw, kExact, [&] { return F::adaptive_max_pool2d(input, options); },
      [&] { return reference::adaptive_max_pool2d(input, options); },
      [&](const Tensor& grad, Only only) {
        return Results{F::adaptive_max_pool2d_backward(grad, input, options, only).input};
      });
  check(
      draw, kExact, [&] { return all_of(F::adaptive_max_pool2d_with_indices(input, options)); },
      [&] { return all_of(reference::adaptive_max_pool2d_with_indices(input, options)); });
}

void unpool(Arguments& draw) {
  const Tensor input = draw.images(draw.integer(), draw.float_type());
  const Tensor indices = draw.tensor(input.sizes(), draw.flag() ? kInt32 : kInt64, draw.integer());
  const auto options = draw.options<F::MaxUnpool2dFuncOptions>();
  check_either(
      draw, kExact, [&] { return F::max_unpool2d(input, indices, options); },
      [&] { return reference::max_unpool2d(input, indices, options); },
      [&](const Tensor& grad, Only only) {
        return Results{F::max_unpool2d_backward(grad, input, indices, options, only).input};
      });
}

void conv_transpose(Arguments& draw) {
  auto options = draw.options<F::ConvTranspose2dFuncOptions>();
  const DType dtype = draw.float_type();
  const std::int64_t in_channels = times(options.groups(), draw.integer()), group_outputs = draw.integer();
  const Tensor input = draw.images(in_channels, dtype);
  const Tensor weight = draw.tensor({in_channels, group_outputs, draw.integer(), draw.integer()}, dtype);
  if (draw.flag()) options.bias(draw.tensor({times(options.groups(), group_outputs)}, dtype));
  if (too_much_work(input, weight)) return;
  check_either(
      draw, kRounding, [&] { return F::conv_transpose2d(input, weight, options); },
      [&] { return reference::conv_transpose2d(input, weight, options); },
      [&](const Tensor& grad, Only only) {
        const auto gradients = F::conv_transpose2d_backward(grad, input, weight, options, only);
        return Results{gradients.input, gradients.weight, gradients.bias};
      });
}

void conv_transpose_module(Arguments& draw) {
  nn::ConvTranspose2d layer(draw.options<nn::ConvTranspose2dOptions>());
  const Shape weight_shape = layer.weight().sizes();
  const Tensor input = draw.images(layer.options.in_channels(), draw.float_type());
  if (too_much_work(input, layer.weight())) return;
  if (draw.flag()) layer.set_weight(draw.tensor(weight_shape, input.dtype()));
  if (draw.flag()) layer.set_bias(draw.tensor({layer.options.out_channels()}, input.dtype()));
  std::optional<Shape> output_size;
  if (draw.flag()) output_size = draw.shape(draw.below(5));
  if (layer.to_string().empty()) fail("the layer has no description");
  check(draw, kRounding, [&] { return Results{layer.forward(input, output_size)}; });
}

void sample(Arguments& draw) {
  const DType dtype = draw.float_type();
  const std::size_t axes = draw.flag() ? 3 : 2;
  const Shape input_shape = draw.shape(2 + axes);
  Shape grid_shape = draw.shape(2 + axes);
  grid_shape.front() = input_shape.front();
  grid_shape.back() = static_cast<std::int64_t>(axes);
  const Tensor input = draw.tensor(input_shape, dtype), grid = draw.tensor(grid_shape, dtype);
  const auto options = draw.options<F::GridSampleFuncOptions>();
  check_either(
      draw, kRounding, [&] { return F::grid_sample(input, grid, options); },
      [&] { return reference::grid_sample(input, grid, options); },
      [&](const Tensor& grad, Only only) {
        const auto gradients = F::grid_sample_backward(grad, input, grid, options, only);
        return Results{gradients.input, gradients.grid};
      });
}

void affine(Arguments& draw) {
  const auto options = draw.options<F::AffineGridFuncOptions>();
  const std::int64_t axes = std::ssize(options.size()) - 2, batch = options.size().empty() ? 1 : options.size()[0];
  const Tensor theta = draw.tensor({batch, axes, axes + 1}, draw.float_type());
  check_either(
      draw, kRounding, [&] { return F::affine_grid(theta, options); },
      [&] { return reference::affine_grid(theta, options); },
      [&](const Tensor& grad, Only only) {
        return Results{F::affine_grid_backward(grad, theta, options, only).theta};
      });
}

void poisson(Arguments& draw) {
  const Shape shape = draw.shape(draw.below(5));
  const Tensor input = draw.tensor(draw.broadcast_to(shape), draw.float_type());
  const Tensor target = draw.tensor(draw.broadcast_to(shape), draw.flag() ? draw.any_type() : input.dtype(), 9);
  const auto options = draw.options<F::PoissonNLLLossFuncOptions>();
  check_either(
      draw, kRounding, [&] { return F::poisson_nll_loss(input, target, options); },
      [&] { return reference::poisson_nll_loss(input, target, options); },
      [&](const Tensor& grad, Only only) {
        const auto gradients = F::poisson_nll_loss_backward(grad, input, target, options, only);
        return Results{gradients.input, gradients.target};
      });
}

void concat(Arguments& draw) {
  const DType dtype = draw.flag() ? kInt32 : kUInt8;
  Shape shape = draw.shape(1 + draw.below(4));
  const std::size_t axis = draw.below(shape.size());
  const std::int64_t dim = draw.rarely() ? draw.integer() : static_cast<std::int64_t>(axis);
  std::vector<Tensor> values;
  std::vector<float> mins, maxes;
  for (std::size_t count = draw.below(5); count > 0; --count) {
    shape[axis] = draw.integer();
    values.push_back(draw.tensor(shape, dtype, 1LL << 31));
    if (!draw.rarely()) mins.push_back(static_cast<float>(draw.real()));
    if (!draw.rarely()) maxes.push_back(static_cast<float>(draw.real()));
  }
  check(
      draw, kExact, [&] { return all_of(quantized_concat(dim, values, mins, maxes)); },
      [&] { return all_of(reference::quantized_concat(dim, values, mins, maxes)); });
}

void quantize_and_back(Arguments& draw) {
  const Tensor input = draw.tensor(draw.shape(draw.below(4)), kFloat32);
  const auto min = static_cast<float>(draw.real()), max = static_cast<float>(draw.real());
  const auto options = draw.options<QuantizeOptions>();
  const Tensor codes = draw.tensor(input.sizes(), options.dtype(), 1LL << 31);
  check(
      draw, kExact, [&] { return all_of(quantize(input, min, max, options)); },
      [&] { return all_of(reference::quantize(input, min, max, options)); });
  check(
      draw, kExact, [&] { return Results{dequantize(codes, min, max)}; },
      [&] { return Results{reference::dequantize(codes, min, max)}; });
}

constexpr std::array kScenarios{pool,   unpool,  conv_transpose, conv_transpose_module, sample,
                                affine, poisson, concat,         quantize_and_back};

}  // namespace
}  // namespace kernlet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return kernlet::fuzz::run_one_of(kernlet::fuzz::kScenarios, data, size);
}
