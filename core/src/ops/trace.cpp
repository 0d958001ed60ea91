#include <kernlet/trace.h>

#include "geometry/broadcast.h"
#include "geometry/conv_axis.h"
#include "geometry/poisson_terms.h"
#include "geometry/pool_windows.h"
#include "geometry/quantized_range.h"
#include "geometry/sample_axis.h"
#include "runtime/call.h"

namespace kernlet::trace {
namespace {

namespace F = nn::functional;

double element(const Tensor& tensor, std::int64_t index) {
  return runtime::with_element_type(
      tensor.dtype(), [&]<class T>(T) { return static_cast<double>(static_cast<const T*>(tensor.data_ptr())[index]); });
}

double traced_element(const Tensor& output, std::int64_t index) {
  runtime::Call("trace").require(index >= 0 && index < output.numel(), "expected an index below ", output.numel(),
                                 " for a result of shape ", output.sizes(), ", got ", index);
  return element(output, index);
}

/// The number of elements in the dimensions from `dim` on.
std::int64_t elements_from(const Tensor& tensor, std::int64_t dim) {
  std::int64_t count = 1;
  for (; dim < tensor.dim(); ++dim) count *= tensor.size(dim);
  return count;
}

/// Replaces each tap so far with one for each of this axis's taps. `stride` is the axis's, in the input.
template <class T>
void add_axis(GridSample& trace, const geometry::SampleAxis<T>& axis, T coordinate, Interpolation mode,
              std::int64_t stride) {
  const T pixel = axis.to_pixels(coordinate);
  trace.axes.push_back({coordinate, pixel, mode == kBicubic ? pixel : axis.pad(pixel)});
  const geometry::AxisTaps<T> along = axis.taps(coordinate, mode);
  std::vector<GridSample::Tap> taps;
  for (int step = 0; step < along.count; ++step) {
    for (GridSample::Tap tap : trace.taps) {
      tap.position.push_back(along.first + static_cast<T>(step));
      tap.source = tap.source < 0 || along.index[step] < 0 ? -1 : tap.source + along.index[step] * stride;
      tap.weight *= along.weight[step];
      taps.push_back(std::move(tap));
    }
  }
  trace.taps = std::move(taps);
}

/// The input cell that `tap` links to output cell `cell`, or -1.
std::int64_t linked_cell(const geometry::ConvAxis& axis, std::int64_t cell, std::int64_t tap) {
  const std::int64_t source = (cell - axis.fine_cell(0, tap)) / axis.stride;
  return source >= 0 && source < axis.coarse && axis.fine_cell(source, tap) == cell ? source : -1;
}

std::int64_t broadcast_source(const Tensor& operand, const Tensor& result, std::int64_t index) {
  std::int64_t found = 0;
  geometry::Broadcast(operand.sizes(), result.sizes())
      .for_each_run(index, 1, [&](std::int64_t, std::int64_t source, std::int64_t, bool) { found = source; });
  return found;
}

template <class Code>
void add_recoding(QuantizedConcat& trace, geometry::RealRange from, geometry::RealRange to) {
  const geometry::Decoder<Code> decoder(from);
  const geometry::Encoder<Code> encoder(to);
  trace.step = decoder.step;
  trace.base = decoder.base;
  trace.real = decoder(static_cast<Code>(trace.code));
  trace.copied = from == to;
  trace.scale = encoder.scale;
  trace.offset = encoder.offset;
}

}  // namespace

GridSample grid_sample(const Tensor& input, const Tensor& grid, std::int64_t index,
                       const F::GridSampleFuncOptions& options) {
  const Tensor output = F::grid_sample(input, grid, options);
  GridSample trace{{}, {}, traced_element(output, index)};
  const std::int64_t rank = input.dim() - 2;
  const std::int64_t points = elements_from(output, 2);
  const std::int64_t plane = index / points;
  const std::int64_t point = plane / input.size(1) * points + index % points;
  trace.taps.push_back({{}, plane * elements_from(input, 2), 0, 1});
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    runtime::with_floating_type(input.dtype(), [&]<class T>(T) {
      add_axis<T>(trace, {input.size(-1 - axis), options.padding_mode(), options.align_corners(), rank == 3},
                  static_cast<T>(element(grid, point * rank + axis)), options.mode(),
                  elements_from(input, input.dim() - axis));
    });
  }
  for (GridSample::Tap& tap : trace.taps) tap.value = tap.source < 0 ? 0 : element(input, tap.source);
  return trace;
}

ConvTranspose2d conv_transpose2d(const Tensor& input, const Tensor& weight, std::int64_t index,
                                 const F::ConvTranspose2dFuncOptions& options) {
  const Tensor output = F::conv_transpose2d(input, weight, options);
  ConvTranspose2d trace{{}, 0, traced_element(output, index)};
  const auto axis = [&](std::size_t side) -> geometry::ConvAxis {
    const std::int64_t dim = side == 0 ? -2 : -1;
    return {input.size(dim),        output.size(dim),        weight.size(dim),
            options.stride()[side], options.padding()[side], options.dilation()[side]};
  };
  const geometry::ConvAxis rows = axis(0);
  const geometry::ConvAxis columns = axis(1);
  const std::int64_t plane = index / (rows.fine * columns.fine);
  const std::int64_t channel = plane % output.size(-3);
  const std::int64_t group_inputs = weight.size(0) / options.groups();
  const std::int64_t first_input = channel / weight.size(1) * group_inputs;
  if (options.bias().defined()) trace.bias = element(options.bias(), channel);

  for (std::int64_t in = first_input; in < first_input + group_inputs; ++in) {
    const std::int64_t input_plane = plane / output.size(-3) * weight.size(0) + in;
    const std::int64_t kernel = in * weight.size(1) + channel % weight.size(1);
    // A later tap links an earlier input cell.
    for (std::int64_t tap = rows.kernel * columns.kernel - 1; tap >= 0; --tap) {
      const std::int64_t y = linked_cell(rows, index / columns.fine % rows.fine, tap / columns.kernel);
      const std::int64_t x = linked_cell(columns, index % columns.fine, tap % columns.kernel);
      if (y < 0 || x < 0) continue;
      const std::int64_t source = (input_plane * rows.coarse + y) * columns.coarse + x;
      const std::int64_t weight_index = kernel * rows.kernel * columns.kernel + tap;
      trace.terms.push_back({source, weight_index, element(input, source), element(weight, weight_index)});
    }
  }
  return trace;
}

AdaptiveMaxPool2d adaptive_max_pool2d(const Tensor& input, std::int64_t index,
                                      const F::AdaptiveMaxPool2dFuncOptions& options) {
  const auto [output, indices] = F::adaptive_max_pool2d_with_indices(input, options);
  const double value = traced_element(output, index);
  const std::int64_t height = output.size(-2);
  const std::int64_t width = output.size(-1);
  const geometry::Window rows = geometry::PoolAxis{input.size(-2), height}.window(index / width % height);
  const geometry::Window columns = geometry::PoolAxis{input.size(-1), width}.window(index % width);
  const std::int64_t plane_start = index / (height * width) * input.size(-2) * input.size(-1);
  return {{rows.begin, rows.end},
          {columns.begin, columns.end},
          plane_start + indices.data_ptr<std::int64_t>()[index],
          value};
}

PoissonNllLoss poisson_nll_loss(const Tensor& input, const Tensor& target, std::int64_t index,
                                const F::PoissonNLLLossFuncOptions& options) {
  const Tensor losses = F::poisson_nll_loss(input, target, F::PoissonNLLLossFuncOptions(options).reduction(kNone));
  PoissonNllLoss trace{};
  trace.value = traced_element(losses, index);
  trace.source = broadcast_source(input, losses, index);
  trace.target_source = broadcast_source(target, losses, index);
  trace.input = element(input, trace.source);
  trace.target = element(target, trace.target_source);
  runtime::with_floating_type(input.dtype(), [&]<class T>(T) {
    const auto terms_at = [&](double count) {
      return geometry::PoissonTerms<T>(static_cast<T>(trace.input), static_cast<T>(count), options.log_input(),
                                       options.full(), static_cast<T>(options.eps()));
    };
    const geometry::PoissonTerms<T> terms = terms_at(trace.target);
    trace.rate = terms.rate;
    trace.log_rate = terms_at(1).likelihood;
    trace.stirling = terms.stirling;
  });
  return trace;
}

QuantizedConcat quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                                 const std::vector<float>& input_mins, const std::vector<float>& input_maxes,
                                 std::int64_t index) {
  const auto [output, min, max] = kernlet::quantized_concat(concat_dim, values, input_mins, input_maxes);
  QuantizedConcat trace{};
  trace.value = traced_element(output, index);
  const std::int64_t joined_run = elements_from(output, concat_dim);
  std::int64_t along = index % joined_run;
  std::size_t input = 0;
  for (; along >= elements_from(values[input], concat_dim); ++input) along -= elements_from(values[input], concat_dim);
  trace.input = static_cast<std::int64_t>(input);
  trace.source = index / joined_run * elements_from(values[input], concat_dim) + along;
  trace.code = element(values[input], trace.source);
  const auto recode = output.dtype() == kUInt8 ? add_recoding<std::uint8_t> : add_recoding<std::int32_t>;
  recode(trace, {input_mins[input], input_maxes[input]}, {min, max});
  return trace;
}

}  // namespace kernlet::trace
