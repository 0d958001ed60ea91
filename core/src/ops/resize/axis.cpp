#include "ops/resize/axis.h"

#include <cmath>

#include "base/checks.h"
#include "base/cubic.h"

namespace kernlet::resize {

ResizeAxis::ResizeAxis(const Tensor& images, const InterpolateFuncOptions& options, int side)
    : input(images.size(side - 2)),
      mode(options.mode()),
      align_corners(options.align_corners().value_or(false)),
      antialias(options.antialias()),
      is_float32(images.dtype() == kFloat32 ||
                 (images.dtype() == kUInt8 && (mode == kNearest || mode == kNearestExact))) {
  const auto cells = static_cast<double>(input);
  if (const auto& size = options.size()) {
    require_at_least(*size, "size", 1);
    output = (*size)[side];
  } else if (const auto& factors = options.scale_factor()) {
    const double factor = (*factors)[side];
    require(cells * factor >= 1 && cells * factor <= kMaxOption, "expected scale_factor to give sides from 1 to ",
            kMaxOption, ", got ", factor, " for input ", images.sizes());
    output = static_cast<std::int64_t>(cells * factor);
    if (options.recompute_scale_factor() != true) scale = 1 / factor;
  }
  if (scale == 0) scale = cells / static_cast<double>(output);
  if (align_corners) scale = output > 1 ? (cells - 1) / static_cast<double>(output - 1) : 0;
  scale = rounded(scale);
}

std::array<ResizeAxis, 2> axes_of(const Tensor& images, const InterpolateFuncOptions& options) {
  std::array axes{ResizeAxis(images, options, 0), ResizeAxis(images, options, 1)};
  axes[0].rounds_as_small = axes[1].rounds_as_small = axes[0].output + axes[1].output <= 128;
  return axes;
}

void ResizeAxis::add_taps(std::int64_t cell, AddTap add_tap) const {
  if (mode == kNearest || mode == kNearestExact) return add_tap(nearest(cell), 1);
  if (mode == kArea) return add_area_taps(input, output, cell, add_tap);
  antialias ? add_antialiased_taps(cell, add_tap) : add_plain_taps(cell, add_tap);
}

/// PyTorch takes this floor in float32 whatever the dtype.
std::int64_t ResizeAxis::cell_at(double position) const {
  return static_cast<std::int64_t>(
      std::min<double>(std::floor(static_cast<float>(position)), static_cast<double>(input - 1)));
}

double ResizeAxis::position(std::int64_t cell) const {
  const auto at = static_cast<double>(cell);
  return rounded(align_corners ? scale * at : scale * (at + 0.5) - 0.5);
}

std::int64_t ResizeAxis::nearest(std::int64_t cell) const {
  const bool exact = mode == kNearestExact;
  const auto at = static_cast<double>(cell);
  if (!rounds_as_small) return cell_at(exact ? std::max(position(cell), 0.0) + 0.5 : scale * at);
  if (!exact && (output == input || output == 2 * input)) return cell / (output / input);
  return cell_at(static_cast<float>(scale) * (exact ? at + 0.5 : at));
}

void ResizeAxis::add_plain_taps(std::int64_t cell, AddTap add_tap) const {
  const bool is_cubic = mode == kBicubic;
  // A side that keeps its size is copied by bilinear, whatever the scale factor.
  const bool copies = !is_cubic && input == output;
  const double at = copies ? static_cast<double>(cell) : is_cubic ? position(cell) : std::max(position(cell), 0.0);
  const std::int64_t before = copies ? cell : cell_at(at);
  const double fraction = std::clamp(at - static_cast<double>(before), 0.0, 1.0);
  const auto weights = is_cubic ? cubic_weights(fraction) : std::array{0.0, 1 - fraction, fraction, 0.0};
  for (int tap = is_cubic ? 0 : 1; tap < (is_cubic ? 4 : 3); ++tap) {
    add_tap(copies ? cell : std::clamp<std::int64_t>(before + tap - 1, 0, input - 1), weights[tap]);
  }
}

/// Pillow's filters, stretched by the scale when shrinking.
void ResizeAxis::add_antialiased_taps(std::int64_t cell, AddTap add_tap) const {
  if (input == output) return add_tap(cell, 1);
  const bool is_cubic = mode == kBicubic;
  const double stretch = std::max(scale, 1.0);
  const double support = is_cubic ? 2 * stretch : stretch;
  const double centre = rounded(scale * (static_cast<double>(cell) + 0.5));
  const auto edge = [&](double at) { return static_cast<std::int64_t>(std::floor(rounded(at) + 0.5)); };
  const std::int64_t begin = std::clamp<std::int64_t>(edge(centre - support), 0, input - 1);
  const std::int64_t end = std::clamp(edge(centre + support), begin + 1, input);
  const auto filter = [&](std::int64_t at) {
    const double distance = std::abs(rounded((rounded(static_cast<double>(at) - centre) + 0.5) * rounded(1 / stretch)));
    if (distance >= (is_cubic ? 2 : 1)) return 0.0;
    if (!is_cubic) return 1 - distance;
    return cubic_weights(distance < 1 ? distance : distance - 1, -0.5)[distance < 1 ? 1 : 0];
  };
  double total = 0;
  for (std::int64_t at = begin; at < end; ++at) total += filter(at);
  for (std::int64_t at = begin; at < end; ++at) add_tap(at, total != 0 ? filter(at) / total : filter(at));
}

}  // namespace kernlet::resize
