#include "ops/trace.h"

#include "ops/sample/axis.h"

namespace kernlet::trace {
namespace {

namespace F = nn::functional;
using sample::AxisTaps;
using sample::SampleAxis;

/// Replaces each tap so far with one for each of this axis's taps. `stride` is the axis's, in the input.
template <class T>
void add_axis(GridSample& trace, const SampleAxis<T>& axis, T coordinate, Interpolation mode, std::int64_t stride) {
  const T pixel = axis.to_pixels(coordinate);
  trace.axes.push_back({coordinate, pixel, mode == kBicubic ? pixel : axis.pad(pixel)});
  const AxisTaps<T> along = axis.taps(coordinate, mode);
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

GridSample explain(const Tensor& input, const Tensor& grid, std::int64_t index,
                   const F::GridSampleFuncOptions& options) {
  const Tensor output = F::grid_sample(input, grid, options);
  GridSample trace{{}, {}, traced_element(output, index)};
  const std::int64_t rank = input.dim() - 2;
  const std::int64_t points = product(output.sizes(), 2);
  const std::int64_t plane = index / points;
  const std::int64_t point = plane / input.size(1) * points + index % points;
  trace.taps.push_back({{}, plane * product(input.sizes(), 2), 0, 1});
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    with_floating_type(input.dtype(), [&]<class T>(T) {
      add_axis<T>(trace, {input.size(-1 - axis), options.padding_mode(), options.align_corners(), rank == 3},
                  static_cast<T>(element(grid, point * rank + axis)), options.mode(),
                  product(input.sizes(), input.dim() - axis));
    });
  }
  for (GridSample::Tap& tap : trace.taps) tap.value = tap.source < 0 ? 0 : element(input, tap.source);
  return trace;
}

constexpr Operator kGridSample{{"trace_grid_sample", "input grid index options?", Gives::kOther}, explain};
const Registration kRegistration("sample", {&kGridSample});

}  // namespace

GridSample grid_sample(const Tensor& input, const Tensor& grid, std::int64_t index,
                       const F::GridSampleFuncOptions& options) {
  return kGridSample(input, grid, index, options);
}

}  // namespace kernlet::trace
