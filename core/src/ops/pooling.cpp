#include <kernlet/pooling.h>

#include "ops/adaptive_max_pool2d.h"
#include "ops/images.h"
#include "ops/resample/resample.h"

namespace kernlet::nn::functional {
namespace {

using runtime::Call;

geometry::PoolAxis check_axis(const Call& call, const Tensor& input, const MaxPool2dFuncOptions& options, int axis) {
  geometry::PoolAxis result{
      .input = input.size(axis - 2),
      .output = 0,
      .kernel = options.kernel_size()[axis],
      .stride = options.stride().value_or(options.kernel_size())[axis],
      .padding = options.padding()[axis],
      .dilation = options.dilation()[axis],
  };
  call.require(result.padding <= result.kernel / 2, "expected padding to be at most half of kernel_size ",
               options.kernel_size(), ", got ", options.padding());
  const std::int64_t slack = result.input + 2 * result.padding - result.extent();
  result.output = geometry::floor_div(slack + (options.ceil_mode() ? result.stride - 1 : 0), result.stride) + 1;
  // Rounding up never adds a window that starts beyond the input.
  if ((result.output - 1) * result.stride >= result.input + result.padding) --result.output;
  call.require(result.output > 0, "no window of kernel_size ", options.kernel_size(), " and dilation ",
               options.dilation(), " fits input ", input.sizes(), " with padding ", options.padding());
  return result;
}

std::tuple<Tensor, Tensor> pool_windows(const Call& call, const Tensor& input, const MaxPool2dFuncOptions& options,
                                        bool with_indices) {
  call.require_images(input, "input");
  call.require(input.size(-3) > 0, "expected input to have channels, got ", input.sizes());
  call.require_at_least({input.size(-2), input.size(-1)}, "the input's sides", 1);
  call.require_at_least(options.kernel_size(), "kernel_size", 1);
  call.require_at_least(options.stride().value_or(1), "stride", 1);
  call.require_at_least(options.padding(), "padding", 0);
  call.require_at_least(options.dilation(), "dilation", 1);
  return ops::max_pool(call, {check_axis(call, input, options, 0), check_axis(call, input, options, 1)}, input,
                       with_indices);
}

}  // namespace

Tensor max_pool2d(const Tensor& input, const MaxPool2dFuncOptions& options) {
  return std::get<0>(pool_windows(Call("max_pool2d"), input, options, false));
}

std::tuple<Tensor, Tensor> max_pool2d_with_indices(const Tensor& input, const MaxPool2dFuncOptions& options) {
  return pool_windows(Call("max_pool2d_with_indices"), input, options, true);
}

Tensor adaptive_avg_pool2d(const Tensor& input, const AdaptiveAvgPool2dFuncOptions& options) {
  constexpr Call kCall("adaptive_avg_pool2d");
  const pool::Pooling pooling = ops::check_adaptive_pool2d(kCall, input, options.output_size());
  Tensor output = kCall.empty(ops::with_sides(input, pooling.rows.output, pooling.columns.output), input.dtype());
  resample::resample(input, output, [&](int axis, std::int64_t cell, resample::Taps& taps) {
    const geometry::Window window = (axis == 0 ? pooling.rows : pooling.columns).window(cell);
    for (std::int64_t at = window.begin; at < window.end; ++at) {
      resample::add_tap(taps, at, 1 / static_cast<double>(window.size()));
    }
  });
  return output;
}

}  // namespace kernlet::nn::functional
