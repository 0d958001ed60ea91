#include "nn/forward.h"

#include <kernlet/tensor_methods.h>

#include "ops/conv/checks.h"

namespace kernlet::nn {
namespace {

namespace F = functional;

/// A layer's weight is used again and again, so it keeps the form in which the kernels read it.
Tensor packed(const Tensor& weight) {
  if (weight.defined()) Storage::of(weight)->keep_packed();
  return weight;
}

template <class FuncOptions>
FuncOptions with_geometry(const auto& options, const Tensor& bias) {
  FuncOptions result;
  result.stride(options.stride()).padding(options.padding()).dilation(options.dilation()).groups(options.groups());
  return result.bias(bias);
}

Pair output_padding_for(const Shape& output_size, const Tensor& input, const ConvTranspose2dOptions& options) {
  require_images(input, "input");
  require(output_size.size() == 2 || std::ssize(output_size) == input.dim(), "expected output_size to have 2 or ",
          input.dim(), " entries, got ", output_size);
  for (const Pair& option : {options.kernel_size(), options.stride(), options.padding(), options.dilation()})
    require_at_least(option, "each option", 0);
  const auto extra = [&](int side) {
    const conv::ConvAxis axis{.strided = std::min(input.size(side - 2), kMaxOption),
                              .dense = 0,
                              .kernel = options.kernel_size()[side],
                              .stride = options.stride()[side],
                              .padding = options.padding()[side],
                              .dilation = options.dilation()[side]};
    const std::int64_t least = axis.transposed_size();
    const std::int64_t most = least + axis.stride - 1;
    const std::int64_t wanted = output_size[output_size.size() - 2 + side];
    require(wanted >= least && wanted <= most, "expected output_size to have a ", side == 0 ? "height" : "width",
            " from ", least, " to ", most, " for input ", input.sizes(), ", got ", output_size);
    return wanted - least;
  };
  return {extra(0), extra(1)};
}

template <class FuncOptions>
FuncOptions with_affine(FuncOptions result, double eps, const auto& tensors) {
  return result.eps(eps).weight(tensors.weight).bias(tensors.bias);
}

/// By the stored statistics if there are any, and otherwise by those of each of the input's samples.
Tensor normalise(const Tensor& input, double eps, const RunningStatistics& tensors) {
  if (!tensors.running_mean.defined())
    return F::instance_norm(input, with_affine(F::InstanceNormFuncOptions(), eps, tensors));
  return F::batch_norm(input, tensors.running_mean, tensors.running_var,
                       with_affine(F::BatchNormFuncOptions(), eps, tensors));
}

Tensor batch_norm_layer(const Tensor& input, const BatchNormOptions& options, const RunningStatistics& tensors) {
  if (tensors.running_mean.defined()) return normalise(input, options.eps(), tensors);
  // The batch's own statistics are those of one sample that holds all of it.
  return normalise(input.transpose(0, 1).unsqueeze(0), options.eps(), tensors).squeeze(0).transpose(0, 1);
}

Tensor pad2d(const Tensor& input, const Integers& padding, PaddingMode mode, double value = 0) {
  const Shape& cells = padding.values;
  require(!padding.is_list || cells.size() == 4,
          "expected padding to be one integer or [left, right, top, bottom], got ", cells);
  return F::pad(input, F::PadFuncOptions(padding.is_list ? cells : Shape(4, cells[0])).mode(mode).value(value));
}

}  // namespace

Tensor conv2d_layer(const Tensor& input, const Conv2dOptions& options, const WeightAndBias& tensors) {
  auto geometry = with_geometry<F::Conv2dFuncOptions>(options, tensors.bias);
  if (options.padding_mode() == kZeros) return F::conv2d(input, packed(tensors.weight), geometry);
  // The convolution's own checks, of a padding that it is then spared.
  const conv::Convolution work = conv::convolution_of(input, tensors.weight, geometry);
  const auto cells = [&](int side, const conv::ConvAxis& axis) {
    return conv::padding_of(options.padding(), side, axis.dilation * (axis.kernel - 1) + 1);
  };
  const Pair rows = cells(0, work.rows);
  const Pair columns = cells(1, work.columns);
  const Tensor padded = pad2d(input, {columns[0], columns[1], rows[0], rows[1]}, options.padding_mode());
  return F::conv2d(padded, packed(tensors.weight), geometry.padding(0));
}

Tensor conv_transpose2d_layer(const Tensor& input, const ConvTranspose2dOptions& options, const WeightAndBias& tensors,
                              const ForwardOptions& given) {
  const Pair extra =
      given.output_size ? output_padding_for(*given.output_size, input, options) : options.output_padding();
  return F::conv_transpose2d(input, packed(tensors.weight),
                             with_geometry<F::ConvTranspose2dFuncOptions>(options, tensors.bias).output_padding(extra));
}

Tensor max_unpool2d_layer(const Tensor& input, const Tensor& indices, const MaxUnpool2dOptions& options,
                          const ForwardOptions& given) {
  return F::max_unpool2d(input, indices,
                         given.output_size ? MaxUnpool2dOptions(options).output_size(given.output_size) : options);
}

Tensor linear_layer(const Tensor& input, const LinearOptions& /*options*/, const WeightAndBias& tensors) {
  return linear(input, packed(tensors.weight), tensors.bias);
}

Tensor batch_norm1d_layer(const Tensor& input, const BatchNormOptions& options, const RunningStatistics& tensors) {
  require(input.dim() == 2 || input.dim() == 3, "expected input to be [N, C] or [N, C, L], got ", input.sizes());
  return batch_norm_layer(input, options, tensors);
}

Tensor batch_norm2d_layer(const Tensor& input, const BatchNormOptions& options, const RunningStatistics& tensors) {
  require(input.dim() == 4, "expected input to be [N, C, H, W], got ", input.sizes());
  return batch_norm_layer(input, options, tensors);
}

Tensor instance_norm2d_layer(const Tensor& input, const InstanceNormOptions& options,
                             const RunningStatistics& tensors) {
  require_images(input, "input");
  if (input.dim() == 3) return normalise(input.unsqueeze(0), options.eps(), tensors).squeeze(0);
  return normalise(input, options.eps(), tensors);
}

Tensor group_norm_layer(const Tensor& input, const GroupNormOptions& options, const WeightAndBias& tensors) {
  return F::group_norm(input, with_affine(F::GroupNormFuncOptions(options.num_groups()), options.eps(), tensors));
}

Tensor layer_norm_layer(const Tensor& input, const LayerNormOptions& options, const WeightAndBias& tensors) {
  return F::layer_norm(input, with_affine(F::LayerNormFuncOptions(options.normalized_shape()), options.eps(), tensors));
}

Tensor prelu_layer(const Tensor& input, const PReLUOptions& /*options*/, const Weight& tensors) {
  return prelu(input, tensors.weight);
}

Tensor identity_layer(const Tensor& input) { return input; }

Tensor flatten_layer(const Tensor& input, const FlattenOptions& options) {
  return flatten(input, options.start_dim(), options.end_dim());
}

Tensor pixel_shuffle_layer(const Tensor& input, const PixelShuffleOptions& options) {
  return pixel_shuffle(input, options.upscale_factor());
}

Tensor pixel_unshuffle_layer(const Tensor& input, const PixelUnshuffleOptions& options) {
  return pixel_unshuffle(input, options.downscale_factor());
}

Tensor zero_pad_layer(const Tensor& input, const Pad2dOptions& options) {
  return pad2d(input, options.padding(), kConstant);
}

Tensor constant_pad_layer(const Tensor& input, const ConstantPad2dOptions& options) {
  return pad2d(input, options.padding(), kConstant, options.value());
}

Tensor reflection_pad_layer(const Tensor& input, const Pad2dOptions& options) {
  return pad2d(input, options.padding(), kReflect);
}

Tensor replication_pad_layer(const Tensor& input, const Pad2dOptions& options) {
  return pad2d(input, options.padding(), kReplicate);
}

Tensor circular_pad_layer(const Tensor& input, const Pad2dOptions& options) {
  return pad2d(input, options.padding(), kCircular);
}

Tensor softmax_layer(const Tensor& input, const SoftmaxOptions& options) { return F::softmax(input, options); }

Tensor log_softmax_layer(const Tensor& input, const SoftmaxOptions& options) { return F::log_softmax(input, options); }

}  // namespace kernlet::nn
