#include "ops/trace.h"

#include "ops/conv/axis.h"

namespace kernlet::trace {
namespace {

namespace F = nn::functional;
using conv::ConvAxis;

/// The input cell that `tap` links to output cell `cell`, or -1.
std::int64_t linked_cell(const ConvAxis& axis, std::int64_t cell, std::int64_t tap) {
  const std::int64_t source = (cell - axis.dense_cell(0, tap)) / axis.stride;
  return source >= 0 && source < axis.strided && axis.dense_cell(source, tap) == cell ? source : -1;
}

ConvTranspose2d explain(const Tensor& input, const Tensor& weight, std::int64_t index,
                        const F::ConvTranspose2dFuncOptions& options) {
  const Tensor output = F::conv_transpose2d(input, weight, options);
  ConvTranspose2d trace{{}, 0, traced_element(output, index)};
  const auto axis = [&](std::size_t side) -> ConvAxis {
    const std::int64_t dim = side == 0 ? -2 : -1;
    return {input.size(dim),        output.size(dim),        weight.size(dim),
            options.stride()[side], options.padding()[side], options.dilation()[side]};
  };
  const ConvAxis rows = axis(0);
  const ConvAxis columns = axis(1);
  const std::int64_t plane = index / (rows.dense * columns.dense);
  const std::int64_t channel = plane % output.size(-3);
  const std::int64_t group_inputs = weight.size(0) / options.groups();
  const std::int64_t first_input = channel / weight.size(1) * group_inputs;
  if (options.bias().defined()) trace.bias = element(options.bias(), channel);

  for (std::int64_t in = first_input; in < first_input + group_inputs; ++in) {
    const std::int64_t input_plane = plane / output.size(-3) * weight.size(0) + in;
    const std::int64_t kernel = in * weight.size(1) + channel % weight.size(1);
    // A later tap links an earlier input cell.
    for (std::int64_t tap = rows.kernel * columns.kernel - 1; tap >= 0; --tap) {
      const std::int64_t y = linked_cell(rows, index / columns.dense % rows.dense, tap / columns.kernel);
      const std::int64_t x = linked_cell(columns, index % columns.dense, tap % columns.kernel);
      if (y < 0 || x < 0) continue;
      const std::int64_t source = (input_plane * rows.strided + y) * columns.strided + x;
      const std::int64_t weight_index = kernel * rows.kernel * columns.kernel + tap;
      trace.terms.push_back({source, weight_index, element(input, source), element(weight, weight_index)});
    }
  }
  return trace;
}

constexpr Operator kConvTranspose2d{{"trace_conv_transpose2d", "input weight index options?", Gives::kOther}, explain};
const Registration kRegistration("conv", {&kConvTranspose2d});

}  // namespace

ConvTranspose2d conv_transpose2d(const Tensor& input, const Tensor& weight, std::int64_t index,
                                 const F::ConvTranspose2dFuncOptions& options) {
  return kConvTranspose2d(input, weight, index, options);
}

}  // namespace kernlet::trace
