#include "base/operator.h"
#include "ops/backward.h"
#include "ops/resize/axis.h"

namespace kernlet::nn::functional {
namespace {

using resize::AddTap;
using resize::ResizeAxis;

bool picks_pixels(Interpolation mode) { return mode == kNearest || mode == kNearestExact; }

Tensor check(const Tensor& input, const InterpolateFuncOptions& options) {
  const Interpolation mode = options.mode();
  if (mode == kArea || input.dtype() != kUInt8) require_floating(input, "input");
  // PyTorch would read three dimensions as [N, C, L] and resize only the last.
  require(input.dim() == 4, "expected input to be [N, C, H, W], got ", input.sizes(),
          "; reshape one image to [1, C, H, W]");
  require(input.size(1) > 0, "expected input to have channels, got ", input.sizes());
  require_at_least({input.size(2), input.size(3)}, "the input's sides", 1);
  require(options.size().has_value() != options.scale_factor().has_value(),
          "expected either size or scale_factor, got ", options.size() ? "both" : "neither");
  require(!options.size() || options.recompute_scale_factor() != true,
          "expected no recompute_scale_factor with a size");
  require(mode == kBilinear || mode == kBicubic || !(options.align_corners() || options.antialias()),
          "expected mode bilinear or bicubic with ", options.antialias() ? "antialias" : "align_corners", ", got ",
          name_of(mode));
  return placeholder(with_sides(input, ResizeAxis(input, options, 0).output, ResizeAxis(input, options, 1).output),
                     input.dtype());
}

void run(const Tensor& output, const Tensor& input, const InterpolateFuncOptions& options) {
  const auto axes = resize::axes_of(input, options);
  if (input.dtype() == kUInt8 && !picks_pixels(options.mode())) return resize_bytes(input, output, axes[0], axes[1]);
  resize::resample(input, output,
                   [&](int side, std::int64_t cell, AddTap add_tap) { axes[side].add_taps(cell, add_tap); });
}

InputGradients check_gradient(const Tensor& grad_output, const Tensor& input, const InterpolateFuncOptions& options,
                              Only only) {
  require_floating(input, "input");
  check_backward(grad_output, check(input, options), only, {kInput}, options.out());
  return {gradient_for(input, only.wants(kInput))};
}

/// The gradient resamples too: each input cell sums the output cells that have it as a tap.
class ReversedAxis {
 public:
  explicit ReversedAxis(const ResizeAxis& axis) : starts_(static_cast<std::size_t>(axis.input) + 2) {
    for (std::int64_t cell = 0; cell < axis.output; ++cell)
      axis.add_taps(cell, [&](std::int64_t at, double) { ++starts_[at + 2]; });
    for (std::size_t at = 2; at < starts_.size(); ++at) starts_[at] += starts_[at - 1];
    taps_.resize(static_cast<std::size_t>(starts_.back()));
    for (std::int64_t cell = 0; cell < axis.output; ++cell)
      axis.add_taps(cell, [&](std::int64_t at, double weight) { taps_[starts_[at + 1]++] = {cell, weight}; });
  }

  void add_taps(std::int64_t cell, AddTap add_tap) const {
    for (std::int64_t tap = starts_[cell]; tap < starts_[cell + 1]; ++tap) add_tap(taps_[tap].first, taps_[tap].second);
  }

 private:
  std::vector<std::int64_t> starts_;
  std::vector<std::pair<std::int64_t, double>> taps_;
};

void run_gradient(const InputGradients& gradients, const Tensor& grad_output, const Tensor& input,
                  const InterpolateFuncOptions& options, Only /*only*/) {
  const ReversedAxis axes[] = {ReversedAxis({input, options, 0}), ReversedAxis({input, options, 1})};
  resize::resample(grad_output, gradients.input,
                   [&](int side, std::int64_t cell, AddTap add_tap) { axes[side].add_taps(cell, add_tap); });
}

constexpr Operator kInterpolate{{"interpolate", "input options", Gives::kSame}, check, run};
constexpr Operator kBackward{
    {"interpolate_backward", "grad_output input options only?", Gives::kFloating}, check_gradient, run_gradient};
const Registration kRegistration("resize", {&kInterpolate, &kBackward});

}  // namespace

Tensor interpolate(const Tensor& input, const InterpolateFuncOptions& options) { return kInterpolate(input, options); }

InputGradients interpolate_backward(const Tensor& grad_output, const Tensor& input,
                                    const InterpolateFuncOptions& options, Only only) {
  return kBackward(grad_output, input, options, only);
}

}  // namespace kernlet::nn::functional

kernlet::Tensor kernlet::resize::check_interpolate(const Tensor& input, const InterpolateFuncOptions& options) {
  return nn::functional::check(input, options);
}
