#include "ops/pool/checks.h"
#include "ops/resize/resample.h"

namespace kernlet::pool {

namespace F = nn::functional;

Pooling adaptive_pooling(const Tensor& input, const OptionalPair& output_size) {
  require_images(input, "input");
  const Pair sides(input.size(-2), input.size(-1));
  const Pair wanted(output_size[0].value_or(sides[0]), output_size[1].value_or(sides[1]));
  require_at_least(sides, "the input's sides", 1);
  require_at_least(wanted, "output_size", 0);
  return {.rows = {sides[0], wanted[0]}, .columns = {sides[1], wanted[1]}};
}

namespace {

Pooling fixed_pooling(const Tensor& input, const Pair& kernel_size, const Pair& stride, const Pair& padding,
                      const Pair& dilation, bool ceil_mode) {
  require_images(input, "input");
  require(input.size(-3) > 0, "expected input to have channels, got ", input.sizes());
  require_at_least({input.size(-2), input.size(-1)}, "the input's sides", 1);
  require_at_least(kernel_size, "kernel_size", 1);
  require_at_least(stride, "stride", 1);
  require_at_least(padding, "padding", 0);
  require_at_least(dilation, "dilation", 1);
  const auto axis_of = [&](int side) {
    PoolAxis axis{input.size(side - 2), 0, kernel_size[side], stride[side], padding[side], dilation[side]};
    require(axis.padding <= axis.kernel / 2, "expected padding to be at most half of kernel_size ", kernel_size,
            ", got ", padding);
    const std::int64_t slack = axis.input + 2 * axis.padding - axis.extent();
    axis.output = floor_div(slack + (ceil_mode ? axis.stride - 1 : 0), axis.stride) + 1;
    // Rounding up never adds a window that starts beyond the input.
    if ((axis.output - 1) * axis.stride >= axis.input + axis.padding) --axis.output;
    require(axis.output > 0, "no window of kernel_size ", kernel_size, " and dilation ", dilation, " fits input ",
            input.sizes(), " with padding ", padding);
    return axis;
  };
  return {axis_of(0), axis_of(1)};
}

Pooling pooling_of(const Tensor& input, const F::MaxPool2dFuncOptions& options) {
  return fixed_pooling(input, options.kernel_size(), options.stride().value_or(options.kernel_size()),
                       options.padding(), options.dilation(), options.ceil_mode());
}

Pooling pooling_of(const Tensor& input, const F::AvgPool2dFuncOptions& options) {
  require(options.divisor_override() != 0, "expected divisor_override not to be 0");
  return fixed_pooling(input, options.kernel_size(), options.stride().value_or(options.kernel_size()),
                       options.padding(), 1, options.ceil_mode());
}

template <class Options>
Pooling pooling_of(const Tensor& input, const detail::AdaptivePoolOptions<Options>& options) {
  return adaptive_pooling(input, options.output_size());
}

struct Pooled {
  Tensor output;
  Tensor indices;

  static constexpr StructInfo kInfo{"Pooled"};
  static void fields(auto&& field) {
    field("output", &Pooled::output);
    field("indices", &Pooled::indices);
  }
};

template <class Options>
Tensor check(const Tensor& input, const Options& options) {
  return pooled(input, pooling_of(input, options), input.dtype());
}

template <class Options>
Pooled check_with_indices(const Tensor& input, const Options& options) {
  const Pooling pooling = pooling_of(input, options);
  return {pooled(input, pooling, input.dtype()), pooled(input, pooling, kInt64)};
}

template <class Options>
void run_max(const Tensor& output, const Tensor& input, const Options& options) {
  max_pool(pooling_of(input, options), input, output, {});
}

template <class Options>
void run_max_with_indices(const Pooled& result, const Tensor& input, const Options& options) {
  max_pool(pooling_of(input, options), input, result.output, result.indices);
}

void run_adaptive_average(const Tensor& output, const Tensor& input,
                          const F::AdaptiveAvgPool2dFuncOptions& /*options*/) {
  resize::resample(input, output, [&](int axis, std::int64_t cell, resize::AddTap add_tap) {
    resize::add_area_taps(input.size(axis - 2), output.size(axis - 2), cell, add_tap);
  });
}

void run_average(const Tensor& output, const Tensor& input, const F::AvgPool2dFuncOptions& options) {
  const Pooling pooling = pooling_of(input, options);
  resize::resample(input, output, [&](int side, std::int64_t cell, resize::AddTap add_tap) {
    const PoolAxis& axis = side == 0 ? pooling.rows : pooling.columns;
    const Window window = axis.window(cell);
    // What overhangs the padding never counts.
    const std::int64_t with_padding = std::min(axis.kernel, axis.input + 2 * axis.padding - cell * axis.stride);
    std::int64_t divisor = options.count_include_pad() ? with_padding : window.size();
    if (const auto& given = options.divisor_override()) divisor = side == 0 ? *given : 1;
    for (std::int64_t at = window.begin; at < window.end; ++at) add_tap(at, 1 / static_cast<double>(divisor));
  });
}

constexpr Declaration declare(const char* name) { return {name, "input options", Gives::kFloating, each_plane}; }

constexpr Operator kAdaptiveMax{declare("adaptive_max_pool2d"), check<F::AdaptiveMaxPool2dFuncOptions>, run_max};
constexpr Operator kAdaptiveMaxWithIndices{declare("adaptive_max_pool2d_with_indices"),
                                           check_with_indices<F::AdaptiveMaxPool2dFuncOptions>, run_max_with_indices};
constexpr Operator kMax{declare("max_pool2d"), check<F::MaxPool2dFuncOptions>, run_max};
constexpr Operator kMaxWithIndices{declare("max_pool2d_with_indices"), check_with_indices<F::MaxPool2dFuncOptions>,
                                   run_max_with_indices};
constexpr Operator kAdaptiveAverage{declare("adaptive_avg_pool2d"), check<F::AdaptiveAvgPool2dFuncOptions>,
                                    run_adaptive_average};
constexpr Operator kAverage{declare("avg_pool2d"), check<F::AvgPool2dFuncOptions>, run_average};
const Registration kRegistration("pool", {&kAdaptiveMax, &kAdaptiveMaxWithIndices, &kMax, &kMaxWithIndices,
                                          &kAdaptiveAverage, &kAverage});

std::tuple<Tensor, Tensor> as_tuple(const Pooled& result) { return {result.output, result.indices}; }

}  // namespace
}  // namespace kernlet::pool

namespace kernlet::nn::functional {

Tensor adaptive_max_pool2d(const Tensor& input, const AdaptiveMaxPool2dFuncOptions& options) {
  return pool::kAdaptiveMax(input, options);
}

std::tuple<Tensor, Tensor> adaptive_max_pool2d_with_indices(const Tensor& input,
                                                            const AdaptiveMaxPool2dFuncOptions& options) {
  return pool::as_tuple(pool::kAdaptiveMaxWithIndices(input, options));
}

Tensor max_pool2d(const Tensor& input, const MaxPool2dFuncOptions& options) { return pool::kMax(input, options); }

std::tuple<Tensor, Tensor> max_pool2d_with_indices(const Tensor& input, const MaxPool2dFuncOptions& options) {
  return pool::as_tuple(pool::kMaxWithIndices(input, options));
}

Tensor adaptive_avg_pool2d(const Tensor& input, const AdaptiveAvgPool2dFuncOptions& options) {
  return pool::kAdaptiveAverage(input, options);
}

Tensor avg_pool2d(const Tensor& input, const AvgPool2dFuncOptions& options) { return pool::kAverage(input, options); }

}  // namespace kernlet::nn::functional
