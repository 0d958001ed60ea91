#pragma once

#include <kernlet/options.h>

#include <algorithm>
#include <array>

#include "base/arithmetic.h"
#include "base/cubic.h"

namespace kernlet::sample {

/// The pixels of one axis that a sample reads.
template <class T>
struct AxisTaps {
  static constexpr std::int64_t kOutside = -1;

  int count = 0;
  /// Where the first tap would be if taps were not padded; the others follow it.
  T first = 0;
  /// kOutside reads as a true 0, whatever its weight.
  std::array<std::int64_t, 4> index{};
  std::array<T, 4> weight{};
};

/// One axis of grid_sample, rounded step for step as PyTorch does: any other order moves nearest's ties.
template <class T>
struct SampleAxis {
  std::int64_t size;
  PaddingMode padding;
  bool align_corners;
  /// PyTorch samples volumes with another kernel, which rounds differently and sends NaN to the last pixel.
  bool in_volume;

  /// Pixels for each unit of the grid.
  T scale() const { return static_cast<T>(align_corners ? size - 1 : size) / 2; }

  /// From the grid's -1..1 to pixels.
  T to_pixels(T coordinate) const {
    if (align_corners) return (coordinate + 1) * scale();
    if (in_volume) return ((coordinate + 1) * static_cast<T>(size) - 1) / 2;
    return fused_multiply_add(coordinate + 1, scale(), T(-0.5));
  }

  /// For a volume. PyTorch counts the flips in an int, where x86 makes every count that overflows even.
  bool flips_oddly(T distance) const {
    const T flips = std::floor(distance / (2 * scale()));
    return flips < T(0x1p31) && std::fmod(flips, T(2)) == 1;
  }

  T reflect(T pixel) const {
    const T low = align_corners ? 0 : T(-0.5);
    const T span = 2 * scale();
    if (span == 0) return 0;
    const T distance = std::abs(pixel - low);
    if (in_volume) {
      const T rest = std::fmod(distance, span);
      return (flips_oddly(distance) ? span - rest : rest) + low;
    }
    const T rest = fused_multiply_add(-std::trunc(distance / (2 * span)), 2 * span, distance);
    return std::min(rest, 2 * span - rest) + low;
  }

  T pad(T pixel) const {
    if (padding == kZeros) return pixel;
    if (padding == kReflection) pixel = reflect(pixel);
    const auto last = static_cast<T>(size - 1);
    if (std::isnan(pixel)) return in_volume ? last : 0;
    return std::clamp<T>(pixel, 0, last);
  }

  std::int64_t index_of(T whole_pixel) const {
    // Compared before the cast, which is undefined for wild values, and after it, as `size` may have been rounded.
    if (!(whole_pixel >= 0 && whole_pixel <= static_cast<T>(size))) return AxisTaps<T>::kOutside;
    const auto index = static_cast<std::int64_t>(whole_pixel);
    return index < size ? index : AxisTaps<T>::kOutside;
  }

  AxisTaps<T> taps(T coordinate, Interpolation mode) const {
    // Bicubic pads each tap; the others pad the point.
    const T pixel = mode == kBicubic ? to_pixels(coordinate) : pad(to_pixels(coordinate));
    if (mode == kNearest) {
      const T nearest = std::nearbyint(pixel);
      return {1, nearest, {index_of(nearest)}, {1}};
    }
    const T floor = std::floor(pixel);
    const T fraction = pixel - floor;
    if (mode == kBilinear) {
      if (in_volume && !std::isfinite(pixel)) return {};
      return {2, floor, {index_of(floor), index_of(floor + 1)}, {1 - fraction, fraction}};
    }
    AxisTaps<T> result{4, floor - 1, {}, cubic_weights(fraction)};
    for (int tap = 0; tap < 4; ++tap) result.index[tap] = index_of(pad(floor + static_cast<T>(tap - 1)));
    return result;
  }
};

/// Where affine_grid puts cell `cell` of `size`, from -1 to 1, with the rounding of PyTorch's linspace.
template <class T>
T base_grid_coordinate(std::int64_t cell, std::int64_t size, bool align_corners) {
  if (size <= 1) return 0;
  const T step = T(2) / static_cast<T>(size - 1);
  const T aligned = cell < size / 2 ? fused_multiply_add(step, static_cast<T>(cell), T(-1))
                                    : fused_multiply_add(-step, static_cast<T>(size - 1 - cell), T(1));
  return align_corners ? aligned : aligned * static_cast<T>(size - 1) / static_cast<T>(size);
}

}  // namespace kernlet::sample
