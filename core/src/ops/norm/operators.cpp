#include <kernlet/ops/elementwise.h>
#include <kernlet/ops/norm.h>
#include <kernlet/ops/reduce.h>

#include <cmath>

#include "base/arithmetic.h"
#include "ops/elementwise/expression.h"
#include "ops/norm/kernels/kernels.h"
#include "ops/reduce/reduce.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet::nn::functional {
namespace {

using elementwise::Expression;

template <class Options>
Tensor check_channels(const Tensor& input, const Options& options, std::int64_t least_rank) {
  require_floating(input, "input");
  require(input.dim() >= least_rank, "expected input to be [N, C, ...], got ", input.sizes());
  require(options.eps() >= 0, "expected eps to be 0 or more, got ", options.eps());
  if (const Tensor& weight = options.weight(); weight.defined()) {
    require(weight.dim() != 1 || weight.numel() == input.size(1), "expected input to have the weight's ",
            weight.numel(), " channels, got ", input.sizes());
    require_per_channel(weight, "weight", input, input.size(1));
  }
  if (options.bias().defined()) require_per_channel(options.bias(), "bias", input, input.size(1));
  return placeholder_like(input);
}

/// Of an optional tensor.
double value_or(const Tensor& values, std::int64_t index, double fallback) {
  return values.defined() ? element_of(values, index).real() : fallback;
}

Tensor check_batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                        const BatchNormFuncOptions& options) {
  Tensor output = check_channels(input, options, 2);
  require(!options.training(), "expected training to be false: modules run as in eval()");
  require_per_channel(running_mean, "running_mean", input, input.size(1));
  require_per_channel(running_var, "running_var", input, input.size(1));
  return output;
}

Expression batch_norm_of(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                         const BatchNormFuncOptions& options) {
  const Tensor scale = empty(running_mean.sizes(), input.dtype());
  const Tensor shift = empty(running_mean.sizes(), input.dtype());
  for (std::int64_t channel = 0; channel < scale.numel(); ++channel) {
    const double factor =
        value_or(options.weight(), channel, 1) / std::sqrt(value_or(running_var, channel, 1) + options.eps());
    const double term = value_or(options.bias(), channel, 0) - value_or(running_mean, channel, 0) * factor;
    with_floating_type(input.dtype(), [&]<class T>(T) {
      elements<T>(scale)[channel] = static_cast<T>(factor);
      elements<T>(shift)[channel] = static_cast<T>(term);
    });
  }
  return {Formula::scale_and_shift,
          {input, elementwise::along_channels(scale, input), elementwise::along_channels(shift, input)}};
}

std::optional<Expression> lower_batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                                           const BatchNormFuncOptions& options) {
  for (const Tensor* values : {&running_mean, &running_var, &options.weight(), &options.bias()}) {
    if (values->defined() && !is_constant(*values)) return {};
  }
  return batch_norm_of(input, running_mean, running_var, options);
}

template <class T>
void normalise(const kernels::NormRow<T>& row) {
  if constexpr (std::is_same_v<T, float>) {
    if (uses_kernels()) return dispatch<kernels::NormKernels>().normalise(row);
  }
  for (std::ptrdiff_t i = 0; i < row.count; ++i) {
    const T value = (row.input[i] - row.centre) * row.scale + row.shift;
    row.output[i] = value * (row.weight != nullptr ? row.weight[i] : 1) + (row.bias != nullptr ? row.bias[i] : 0);
  }
}

/// Rows of `length` elements, each normalised by its own moments.
struct Rows {
  std::int64_t length;
  /// Of the whole input, and in each row. With 0, the weight and bias have a value for each element of a row instead.
  std::int64_t channels;
  std::int64_t row_channels;
  const Tensor& weight;
  const Tensor& bias;
  double eps;
};

template <class T>
void normalise_row(const T* input, T* output, std::int64_t row, const reduce::Moments& moments, const Rows& rows) {
  const double scale = 1 / std::sqrt(moments.sum_of_squares / static_cast<double>(rows.length) + rows.eps);
  const auto centre = static_cast<T>(moments.mean);
  const double shift = (centre - moments.mean) * scale;
  if (rows.channels == 0) {
    return normalise<T>({input, output, offset(rows.length), centre, static_cast<T>(scale), static_cast<T>(shift),
                         elements<T>(rows.weight), elements<T>(rows.bias)});
  }
  const std::int64_t plane = rows.length / rows.row_channels;
  for (std::int64_t i = 0; i < rows.row_channels; ++i) {
    const std::int64_t channel = (row * rows.row_channels + i) % rows.channels;
    const double weight = value_or(rows.weight, channel, 1);
    normalise<T>({input + i * plane, output + i * plane, offset(plane), centre, static_cast<T>(scale * weight),
                  static_cast<T>(shift * weight + value_or(rows.bias, channel, 0)), nullptr, nullptr});
  }
}

void normalise_rows(const Tensor& output, const Tensor& input, const Rows& rows) {
  reduce::for_each_tile(Around({input.numel() / rows.length, rows.length}, 1), 0.5, [&](const reduce::Tile& tile) {
    reduce::Moments moments[kernels::kMostColumns];
    reduce::moments_of_tile(input, tile, moments);
    with_floating_type(input.dtype(), [&]<class T>(T) {
      for (std::int64_t line = 0; line < tile.shape.count; ++line) {
        const std::int64_t first = tile.place(line, 0);
        normalise_row(elements<T>(input) + first, elements<T>(output) + first, tile.first_line + line, moments[line],
                      rows);
      }
    });
  });
}

Tensor check_instance_norm(const Tensor& input, const InstanceNormFuncOptions& options) {
  Tensor output = check_channels(input, options, 3);
  require(product(input.sizes(), 2) != 1, "expected more than one value in each channel, got ", input.sizes());
  return output;
}

void run_instance_norm(const Tensor& output, const Tensor& input, const InstanceNormFuncOptions& options) {
  normalise_rows(output, input,
                 {product(input.sizes(), 2), input.size(1), 1, options.weight(), options.bias(), options.eps()});
}

Tensor check_group_norm(const Tensor& input, const GroupNormFuncOptions& options) {
  Tensor output = check_channels(input, options, 2);
  require(options.num_groups() > 0 && input.size(1) % options.num_groups() == 0,
          "expected num_groups to be a positive divisor of the ", input.size(1), " channels, got ",
          options.num_groups());
  return output;
}

void run_group_norm(const Tensor& output, const Tensor& input, const GroupNormFuncOptions& options) {
  const std::int64_t row_channels = input.size(1) / options.num_groups();
  normalise_rows(output, input,
                 {row_channels * product(input.sizes(), 2), input.size(1), row_channels, options.weight(),
                  options.bias(), options.eps()});
}

Tensor check_layer_norm(const Tensor& input, const LayerNormFuncOptions& options) {
  require_floating(input, "input");
  const Shape& last = options.normalized_shape().values;
  require(!last.empty() && std::ssize(last) <= input.dim() &&
              input.sizes().slice(input.sizes().size() - last.size()) == last,
          "expected normalized_shape to be the last sizes of input ", input.sizes(), ", got ", last);
  require(options.eps() >= 0, "expected eps to be 0 or more, got ", options.eps());
  for (const auto& [tensor, name] : {std::pair(&options.weight(), "weight"), std::pair(&options.bias(), "bias")}) {
    if (!tensor->defined()) continue;
    require_same_dtype(*tensor, name, input, "input");
    require(tensor->sizes() == last, "expected ", name, " to be ", last, ", got ", tensor->sizes());
  }
  return placeholder_like(input);
}

void run_layer_norm(const Tensor& output, const Tensor& input, const LayerNormFuncOptions& options) {
  normalise_rows(
      output, input,
      {product(options.normalized_shape().values, 0), 0, 0, options.weight(), options.bias(), options.eps()});
}

Tensor check_normalize(const Tensor& input, const NormalizeFuncOptions& options) {
  require_floating(input, "input");
  checked_dims(input.sizes(), options.dim().values);
  return placeholder_like(input);
}

Tensor norms_of(const Tensor& input, double p, const Integers& dim) {
  if (p == 0) return sum(ne(input, 0), dim, true).to(input.dtype());
  if (std::isinf(p)) return p > 0 ? amax(abs(input), dim, true) : amin(abs(input), dim, true);
  if (p != 2) return pow(sum(pow(abs(input), p), dim, true), 1 / p);
  const reduce::Reduced reduced(input, dim.values);
  const auto [values, around] = reduced.lined_up();
  const Tensor squares = empty(reduced.result_shape(true), input.dtype());
  convert(reduce::reduce(values, around, reduce::Reducer::kSumOfSquares).data(), kFloat64, bytes_of(squares),
          input.dtype(), squares.numel());
  return sqrt(squares);
}

void run_normalize(const Tensor& output, const Tensor& input, const NormalizeFuncOptions& options) {
  Expression(Formula::div, {input, clamp(norms_of(input, options.p(), options.dim()), options.eps())}).evaluate(output);
}

constexpr Operator kBatchNorm{{"batch_norm", "input running_mean running_var options?", Gives::kFloating, nullptr,
                               [](ArgumentList list) {
                                 return with_typed<Tensor, Tensor, Tensor, BatchNormFuncOptions>(list,
                                                                                                 lower_batch_norm);
                               }},
                              check_batch_norm,
                              elementwise::Lowered<batch_norm_of>::run};
constexpr Operator kInstanceNorm{
    {"instance_norm", "input options?", Gives::kFloating}, check_instance_norm, run_instance_norm};
constexpr Operator kGroupNorm{{"group_norm", "input options", Gives::kFloating}, check_group_norm, run_group_norm};
constexpr Operator kLayerNorm{{"layer_norm", "input options", Gives::kFloating}, check_layer_norm, run_layer_norm};
constexpr Operator kNormalize{{"normalize", "input options?", Gives::kFloating}, check_normalize, run_normalize};
const Registration kRegistration("norm", {&kBatchNorm, &kInstanceNorm, &kGroupNorm, &kLayerNorm, &kNormalize});

}  // namespace

Tensor batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                  const BatchNormFuncOptions& options) {
  return kBatchNorm(input, running_mean, running_var, options);
}
Tensor instance_norm(const Tensor& input, const InstanceNormFuncOptions& options) {
  return kInstanceNorm(input, options);
}
Tensor group_norm(const Tensor& input, const GroupNormFuncOptions& options) { return kGroupNorm(input, options); }
Tensor layer_norm(const Tensor& input, const LayerNormFuncOptions& options) { return kLayerNorm(input, options); }
Tensor normalize(const Tensor& input, const NormalizeFuncOptions& options) { return kNormalize(input, options); }

}  // namespace kernlet::nn::functional
