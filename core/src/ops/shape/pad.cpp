// pad, and unfold, which pads as it goes.
#include <kernlet/ops/shape.h>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "ops/shape/strided_copy.h"
#include "ops/tensor/convert.h"

namespace kernlet::nn::functional {
namespace {

/// Cells of the output along one dimension that come from evenly spaced cells of the input, or are all the constant.
struct Stretch {
  std::int64_t count;
  std::int64_t first;
  std::int64_t step;
  bool is_constant;
};

/// The stretch that starts at `cell`, counted from the input's first, and goes at most to `end`. Reflecting and
/// wrapping go on for as long as is asked.
Stretch stretch_at(std::int64_t cell, std::int64_t end, std::int64_t size, PaddingMode mode) {
  if (cell >= 0 && cell < size) return {std::min(end, size) - cell, cell, 1, false};
  const std::int64_t most = (cell < 0 ? std::min<std::int64_t>(end, 0) : end) - cell;
  if (mode == kConstant) return {most, 0, 0, true};
  if (mode == kReplicate || size == 1) return {most, cell < 0 ? 0 : size - 1, 0, false};
  const std::int64_t period = mode == kCircular ? size : 2 * size - 2;
  const std::int64_t place = floor_mod(cell, period);
  if (mode == kCircular || place < size - 1) return {std::min(most, size - place), place, 1, false};
  return {std::min(most, period - place + 1), period - place, -1, false};
}

/// Fills `target` from `source`, whose dimensions before `dim` have been dealt with.
// NOLINTNEXTLINE(misc-no-recursion): one level for each dimension.
void pad_from(std::size_t dim, const StridedView& source, const StridedView& target, const Shape& pads,
              PaddingMode mode, const Tensor& constant) {
  const std::size_t rank = source.sizes.size();
  if (dim == rank) return copy(source, target);
  const std::int64_t before = pads[2 * (rank - 1 - dim)];
  const std::int64_t after = pads[2 * (rank - 1 - dim) + 1];
  // Only the circular mode crops before it pads.
  const std::int64_t cropped = mode == kCircular ? std::max<std::int64_t>(-before, 0) : 0;
  const std::int64_t size = source.sizes[dim] - cropped + (mode == kCircular ? std::min<std::int64_t>(after, 0) : 0);
  const std::int64_t origin = -before - cropped;
  for (std::int64_t done = 0; done < target.sizes[dim];) {
    const Stretch stretch = stretch_at(origin + done, origin + target.sizes[dim], size, mode);
    const StridedView part = StridedView(target).take(dim, done, stretch.count);
    if (stretch.is_constant) {
      StridedView everywhere(constant);
      for (const std::int64_t count : part.sizes) everywhere.repeat_at(everywhere.sizes.size(), count);
      copy(everywhere, part);
    } else {
      pad_from(dim + 1, StridedView(source).take(dim, cropped + stretch.first, stretch.count, stretch.step), part, pads,
               mode, constant);
    }
    done += stretch.count;
  }
}

Tensor check_pad(const Tensor& input, const Shape& pads, const PadFuncOptions& options) {
  require_defined(input, "input");
  Shape shape = input.sizes();
  const PaddingMode mode = options.mode();
  require(pads.size() % 2 == 0 && pads.size() / 2 <= shape.size(),
          "expected two pads for each of the last dimensions of ", shape, ", got ", pads);
  require(mode == kConstant || options.value().real() == 0, "expected no value with mode ", name_of(mode));
  require_fits(options.value(), "value", input.dtype());
  for (std::size_t back = 0; back < pads.size() / 2; ++back) {
    std::int64_t& size = shape[shape.size() - 1 - back];
    const Pair both(pads[2 * back], pads[2 * back + 1]);
    require_at_least(both, "each pad", -kMaxOption);
    const std::int64_t kept = size + std::min<std::int64_t>(both[0], 0) + std::min<std::int64_t>(both[1], 0);
    const std::int64_t most = mode == kReflect ? size - 1 : mode == kCircular ? kept : kMaxOption;
    require(std::max(both[0], both[1]) <= most, "expected pads of at most ", most, " to ", name_of(mode), " a side of ",
            size, ", got ", pads);
    const std::int64_t padded = size + both[0] + both[1];
    require(mode == kConstant || mode == kCircular ? kept >= 0 : size > 0 && padded > 0, "pads ", pads,
            " leave nothing of input ", input.sizes());
    size = padded;
  }
  return placeholder(std::move(shape), input.dtype());
}

void run_pad(const Tensor& output, const Tensor& input, const Shape& pads, const PadFuncOptions& options) {
  double element = 0;
  store_scalar(options.value(), &element, input.dtype());
  pad_from(input.sizes().size() - pads.size() / 2, StridedView(input), StridedView(output), pads, options.mode(),
           from_blob(&element, {}, input.dtype()));
}

/// How many windows there are down and across.
Pair windows_of(const Tensor& input, const UnfoldFuncOptions& options) {
  const auto along = [&](int side) {
    const std::int64_t extent = options.dilation()[side] * (options.kernel_size()[side] - 1) + 1;
    return floor_div(input.size(side - 2) + 2 * options.padding()[side] - extent, options.stride()[side]) + 1;
  };
  return {along(0), along(1)};
}

Tensor check_unfold(const Tensor& input, const UnfoldFuncOptions& options) {
  require_images(input, "input");
  const Pair& kernel = options.kernel_size();
  require_at_least(kernel, "kernel_size", 1);
  require_at_least(options.dilation(), "dilation", 1);
  require_at_least(options.padding(), "padding", 0);
  require_at_least(options.stride(), "stride", 1);
  const Pair windows = windows_of(input, options);
  require(std::min(windows[0], windows[1]) > 0, "no window of kernel_size ", kernel, " and dilation ",
          options.dilation(), " fits input ", input.sizes(), " with padding ", options.padding());
  checked_numel({batch_of(input), input.size(-3), kernel[0], kernel[1], windows[0], windows[1]}, input.dtype());
  Shape shape{input.size(-3) * kernel[0] * kernel[1], windows[0] * windows[1]};
  if (input.dim() == 4) shape.insert(shape.begin(), input.size(0));
  return placeholder(std::move(shape), input.dtype());
}

void run_unfold(const Tensor& output, const Tensor& input, const UnfoldFuncOptions& options) {
  const Pair& kernel = options.kernel_size();
  const Pair windows = windows_of(input, options);
  if (options.padding() != Pair(0)) fill_with_zeros(output);
  const StridedView planes(input.view({-1, 1, input.size(-2), input.size(-1)}));
  const StridedView columns(output.view({-1, kernel[0] * kernel[1], windows[0], windows[1]}));
  for (std::int64_t tap = 0; tap < kernel[0] * kernel[1]; ++tap) {
    StridedView source = planes;
    StridedView target = StridedView(columns).take(1, tap, 1);
    for (int side = 0; side < 2; ++side) {
      const std::int64_t stride = options.stride()[side];
      const std::int64_t origin =
          (side == 0 ? tap / kernel[1] : tap % kernel[1]) * options.dilation()[side] - options.padding()[side];
      const std::int64_t first = std::max<std::int64_t>(0, ceil_div(-origin, stride));
      const std::int64_t end = std::min(windows[side], ceil_div(input.size(side - 2) - origin, stride));
      const std::int64_t count = std::max<std::int64_t>(end - first, 0);
      source.take(2 + side, origin + first * stride, count, stride);
      target.take(2 + side, first, count);
    }
    copy(source, target);
  }
}

constexpr Operator kPad{{"pad", "input pads options?", Gives::kSame}, check_pad, run_pad};
constexpr Operator kUnfold{{"unfold", "input options", Gives::kFloating}, check_unfold, run_unfold};
const Registration kRegistration("shape", {&kPad, &kUnfold});

}  // namespace

Tensor pad(const Tensor& input, const PadFuncOptions& options) { return kPad(input, options.pad(), options); }
Tensor unfold(const Tensor& input, const UnfoldFuncOptions& options) { return kUnfold(input, options); }

}  // namespace kernlet::nn::functional
