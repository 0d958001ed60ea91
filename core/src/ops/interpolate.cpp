#include <kernlet/interpolate.h>

#include "geometry/sample_axis.h"
#include "ops/images.h"
#include "ops/resample/resample.h"
#include "runtime/call.h"

namespace kernlet::nn::functional {
namespace {

using resample::add_tap;
using resample::Taps;

constexpr runtime::Call kCall("interpolate");

/// One axis of a resize. Positions are rounded step for step as PyTorch rounds them, since the last bit picks
/// nearest's pixel and, far from the origin, shows in the others' weights.
struct ResizeAxis {
  std::int64_t input;
  std::int64_t output;
  /// Input cells for each output cell.
  double scale;
  bool align_corners;
  bool is_float32;

  double rounded(double value) const { return is_float32 ? static_cast<float>(value) : value; }
  /// PyTorch takes this floor in float32 whatever the dtype.
  std::int64_t cell_at(double position) const {
    return static_cast<std::int64_t>(
        std::min<double>(std::floor(static_cast<float>(position)), static_cast<double>(input - 1)));
  }
  double position(std::int64_t cell) const {
    const auto at = static_cast<double>(cell);
    return rounded(align_corners ? scale * at : scale * (at + 0.5) - 0.5);
  }

  /// PyTorch has two kernels that round differently, and chooses by the size of the result.
  std::int64_t nearest(std::int64_t cell, bool exact, bool is_small) const {
    const auto at = static_cast<double>(cell);
    if (!is_small) return cell_at(exact ? std::max(position(cell), 0.0) + 0.5 : scale * at);
    if (!exact && (output == input || output == 2 * input)) return cell / (output / input);
    return cell_at(static_cast<float>(scale) * (exact ? at + 0.5 : at));
  }

  void add_plain_taps(std::int64_t cell, bool is_cubic, Taps& taps) const {
    // A side that keeps its size is copied by bilinear, whatever the scale factor.
    const bool copies = !is_cubic && input == output;
    const double at = copies ? static_cast<double>(cell) : is_cubic ? position(cell) : std::max(position(cell), 0.0);
    const std::int64_t before = copies ? cell : cell_at(at);
    const double fraction = std::clamp(at - static_cast<double>(before), 0.0, 1.0);
    const auto weights = is_cubic ? geometry::cubic_weights(fraction) : std::array{0.0, 1 - fraction, fraction, 0.0};
    for (int tap = is_cubic ? 0 : 1; tap < (is_cubic ? 4 : 3); ++tap) {
      add_tap(taps, copies ? cell : std::clamp<std::int64_t>(before + tap - 1, 0, input - 1), weights[tap]);
    }
  }

  /// Pillow's filters, stretched by the scale when shrinking.
  void add_antialiased_taps(std::int64_t cell, bool is_cubic, Taps& taps) const {
    if (input == output) return add_tap(taps, cell, 1);
    const double stretch = std::max(scale, 1.0);
    const double support = is_cubic ? 2 * stretch : stretch;
    const double centre = rounded(scale * (static_cast<double>(cell) + 0.5));
    const auto edge = [&](double at) { return static_cast<std::int64_t>(std::floor(rounded(at) + 0.5)); };
    const std::int64_t begin = std::clamp<std::int64_t>(edge(centre - support), 0, input - 1);
    const std::int64_t end = std::clamp(edge(centre + support), begin + 1, input);
    const auto filter = [&](std::int64_t at) {
      const double distance =
          std::abs(rounded((rounded(static_cast<double>(at) - centre) + 0.5) * rounded(1 / stretch)));
      if (distance >= (is_cubic ? 2 : 1)) return 0.0;
      if (!is_cubic) return 1 - distance;
      return geometry::cubic_weights(distance < 1 ? distance : distance - 1, -0.5)[distance < 1 ? 1 : 0];
    };
    double total = 0;
    for (std::int64_t at = begin; at < end; ++at) total += filter(at);
    for (std::int64_t at = begin; at < end; ++at) add_tap(taps, at, total != 0 ? filter(at) / total : filter(at));
  }
};

ResizeAxis check_axis(const Tensor& input, const InterpolateFuncOptions& options, int axis) {
  ResizeAxis result{input.size(axis - 2), 0, 0, options.align_corners().value_or(false), input.dtype() != kFloat64};
  const auto side = static_cast<double>(result.input);
  if (const auto& size = options.size()) {
    kCall.require_at_least(*size, "size", 1);
    result.output = (*size)[axis];
    result.scale = side / static_cast<double>(result.output);
  } else if (const auto& factors = options.scale_factor()) {
    const double factor = (*factors)[axis];
    kCall.require(side * factor >= 1 && side * factor <= runtime::kMaxOption,
                  "expected scale_factor to give sides from 1 to ", runtime::kMaxOption, ", got ", factor,
                  " for input ", input.sizes());
    result.output = static_cast<std::int64_t>(side * factor);
    result.scale = 1 / factor;
  }
  if (result.align_corners) result.scale = result.output > 1 ? (side - 1) / static_cast<double>(result.output - 1) : 0;
  result.scale = result.rounded(result.scale);
  return result;
}

}  // namespace

Tensor interpolate(const Tensor& input, const InterpolateFuncOptions& options) {
  const Interpolation mode = options.mode();
  const bool is_nearest = mode == kNearest || mode == kNearestExact;
  const Tensor source = is_nearest && input.defined() && input.dtype() == kUInt8 ? input.to(kFloat32) : input;
  kCall.require_floating(source, "input");
  // PyTorch would read three dimensions as [N, C, L] and resize only the last.
  kCall.require(input.dim() == 4, "expected input to be [N, C, H, W], got ", input.sizes(),
                "; reshape one image to [1, C, H, W]");
  kCall.require_images(source, "input");
  kCall.require_at_least({input.size(2), input.size(3)}, "the input's sides", 1);
  kCall.require(options.size().has_value() != options.scale_factor().has_value(),
                "expected either size or scale_factor, got ", options.size() ? "both" : "neither");
  kCall.require(!is_nearest || !(options.align_corners() || options.antialias()),
                "expected mode bilinear or bicubic with ", options.antialias() ? "antialias" : "align_corners",
                ", got ", name_of(mode));

  const ResizeAxis axes[] = {check_axis(input, options, 0), check_axis(input, options, 1)};
  const bool is_small = axes[0].output + axes[1].output <= 128;
  const Tensor output = kCall.empty(ops::with_sides(input, axes[0].output, axes[1].output), source.dtype());
  resample::resample(source, output, [&](int axis, std::int64_t cell, Taps& taps) {
    if (is_nearest) {
      add_tap(taps, axes[axis].nearest(cell, mode == kNearestExact, is_small), 1);
    } else if (options.antialias()) {
      axes[axis].add_antialiased_taps(cell, mode == kBicubic, taps);
    } else {
      axes[axis].add_plain_taps(cell, mode == kBicubic, taps);
    }
  });
  return output.to(input.dtype());
}

}  // namespace kernlet::nn::functional
