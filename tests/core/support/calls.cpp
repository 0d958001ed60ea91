#include "support/calls.h"

#include <sstream>

#include "reference/reference.h"
#include "support/borrowed.h"

namespace kernlet::test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

/// Enough of a call to repeat it by hand.
std::string label(const auto&... parts) {
  std::ostringstream text;
  text.precision(9);
  const auto write = [&]<class T>(const T& part) {
    if constexpr (std::is_same_v<T, Pair>) {
      text << describe(Shape{part[0], part[1]}) << ' ';
    } else if constexpr (std::is_same_v<T, Tensor> || std::is_same_v<T, Shape>) {
      text << describe(part) << ' ';
    } else {
      text << part << ' ';
    }
  };
  (write(parts), ...);
  return text.str();
}

double by_type(const Tensor& tensor, double for_float32) {
  return tensor.dtype() == kFloat32 ? for_float32 : for_float32 * 1e-8;
}

Tensors with_range(const Quantized& result) { return {result.output, tensor({result.output_min, result.output_max})}; }

AssertionResult all_close(const Tensors& got, const Tensors& want, double tolerance) {
  for (std::size_t i = 0; i < want.size(); ++i) {
    AssertionResult result = tolerance == 0 ? identical(got.at(i), want[i]) : close(got.at(i), want[i], tolerance);
    if (!result) return result << " in result " << i;
  }
  return AssertionSuccess();
}

}  // namespace

AssertionResult all_identical(const Tensors& got, const Tensors& want) { return all_close(got, want, 0); }

AssertionResult agrees(const Call& call) {
  const Tensors want = call.reference(call.inputs);
  for (const Placement placement : kPlacements) {
    std::vector<Borrowed> borrowed;
    Tensors inputs;
    for (const Tensor& input : call.inputs) inputs.push_back(borrowed.emplace_back(input, placement).tensor);
    const AssertionResult result = on_every_instruction_set([&] {
      try {
        return all_close(call.library(inputs), want, call.tolerance);
      } catch (const Error& error) {
        return AssertionFailure() << error.what();
      }
    });
    if (!result) return AssertionFailure() << call.name << "-> " << result.message();
  }
  return AssertionSuccess();
}

Call conv_call(const Tensor& input, const Tensor& weight, const F::ConvTranspose2dFuncOptions& options) {
  const auto through = [options](auto* function) {
    return [=](const Tensors& x) {
      return Tensors{function(x[0], x[1], F::ConvTranspose2dFuncOptions(options).bias(x[2]))};
    };
  };
  return {label("conv_transpose2d", input, weight, "bias", options.bias(), "stride", options.stride(), "padding",
                options.padding(), "output_padding", options.output_padding(), "dilation", options.dilation(), "groups",
                options.groups()),
          {input, weight, options.bias()},
          through(F::conv_transpose2d),
          through(reference::conv_transpose2d),
          by_type(input, 1e-5)};
}

Call grid_call(const Tensor& input, const Tensor& grid, const F::GridSampleFuncOptions& options) {
  return {label("grid_sample", input, grid, name_of(options.mode()), name_of(options.padding_mode()), "align_corners",
                options.align_corners()),
          {input, grid},
          [=](const Tensors& x) { return Tensors{F::grid_sample(x[0], x[1], options)}; },
          [=](const Tensors& x) { return Tensors{reference::grid_sample(x[0], x[1], options)}; },
          options.mode() == kNearest ? 0 : by_type(input, 3e-5)};
}

Call affine_call(const Tensor& theta, const F::AffineGridFuncOptions& options) {
  return {label("affine_grid", theta, options.size(), "align_corners", options.align_corners()),
          {theta},
          [=](const Tensors& x) { return Tensors{F::affine_grid(x[0], options)}; },
          [=](const Tensors& x) { return Tensors{reference::affine_grid(x[0], options)}; },
          by_type(theta, 1e-6)};
}

Call pool_call(const Tensor& input, OptionalPair output_size) {
  return {label("adaptive_max_pool2d", input, "to", output_size[0].value_or(-1), output_size[1].value_or(-1)),
          {input},
          [=](const Tensors& x) {
            const auto [output, indices] = F::adaptive_max_pool2d_with_indices(x[0], output_size);
            return Tensors{F::adaptive_max_pool2d(x[0], output_size), output, indices};
          },
          [=](const Tensors& x) {
            const auto [output, indices] = reference::adaptive_max_pool2d_with_indices(x[0], output_size);
            return Tensors{output, output, indices};
          }};
}

Call unpool_call(const Tensor& input, const Tensor& indices, const F::MaxUnpool2dFuncOptions& options) {
  return {label("max_unpool2d", input, indices, "to", options.output_size().value_or(Shape{})),
          {input, indices},
          [=](const Tensors& x) { return Tensors{F::max_unpool2d(x[0], x[1], options)}; },
          [=](const Tensors& x) { return Tensors{reference::max_unpool2d(x[0], x[1], options)}; }};
}

Call loss_call(const Tensor& input, const Tensor& target, const F::PoissonNLLLossFuncOptions& options) {
  return {label("poisson_nll_loss", input, target, "log_input", options.log_input(), "full", options.full(), "eps",
                options.eps(), name_of(options.reduction())),
          {input, target},
          [=](const Tensors& x) { return Tensors{F::poisson_nll_loss(x[0], x[1], options)}; },
          [=](const Tensors& x) { return Tensors{reference::poisson_nll_loss(x[0], x[1], options)}; },
          by_type(input, 1e-5)};
}

Call concat_call(int64_t axis, const Tensors& values, const std::vector<float>& mins, const std::vector<float>& maxes) {
  std::string name = label("quantized_concat along", axis);
  for (std::size_t i = 0; i < values.size(); ++i) name += label(values[i], "from", mins[i], "to", maxes[i]);
  return {name, values, [=](const Tensors& x) { return with_range(quantized_concat(axis, x, mins, maxes)); },
          [=](const Tensors& x) { return with_range(reference::quantized_concat(axis, x, mins, maxes)); }};
}

Call quantize_call(const Tensor& input, float min, float max, DType dtype) {
  const auto options = QuantizeOptions().dtype(dtype);
  return {label("quantize", input, min, max, name_of(dtype)),
          {input},
          [=](const Tensors& x) { return with_range(quantize(x[0], min, max, options)); },
          [=](const Tensors& x) { return with_range(reference::quantize(x[0], min, max, options)); }};
}

Call dequantize_call(const Tensor& input, float min, float max) {
  return {label("dequantize", input, min, max),
          {input},
          [=](const Tensors& x) { return Tensors{dequantize(x[0], min, max)}; },
          [=](const Tensors& x) { return Tensors{reference::dequantize(x[0], min, max)}; }};
}

std::vector<F::GridSampleFuncOptions> every_grid_option(int64_t rank) {
  std::vector<F::GridSampleFuncOptions> all;
  for (const Interpolation mode : {kBilinear, kNearest, kBicubic}) {
    if (mode == kBicubic && rank == 5) continue;
    for (const PaddingMode padding : {kZeros, kBorder, kReflection}) {
      for (const bool aligned : {false, true}) {
        all.push_back(F::GridSampleFuncOptions().mode(mode).padding_mode(padding).align_corners(aligned));
      }
    }
  }
  return all;
}

std::vector<F::PoissonNLLLossFuncOptions> every_loss_option() {
  std::vector<F::PoissonNLLLossFuncOptions> all;
  for (const Reduction reduction : {kNone, kMean, kSum}) {
    for (const bool log_input : {true, false}) {
      for (const bool full : {false, true}) {
        all.push_back(F::PoissonNLLLossFuncOptions().log_input(log_input).full(full).reduction(reduction));
      }
    }
  }
  return all;
}

Tensor random_codes(Random& random, const Shape& shape, DType dtype) {
  if (dtype == kUInt8) return random.multiples(shape, 0, 255, 1, dtype);
  const double low = -0x1p31, high = 0x1p31 - 1;
  return random.sprinkle(random.multiples(shape, low, high, 1, dtype), {low, -1, 0, 1, high}, 16);
}

}  // namespace kernlet::test
