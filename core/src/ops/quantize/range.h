#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include "base/arithmetic.h"

// TensorFlow's MIN_FIRST arithmetic. Every rounding here is needed to get its quantized values.
namespace kernlet::quantization {

struct RealRange {
  float min;
  float max;

  bool operator==(const RealRange&) const = default;
};

template <class Q>
struct QuantizedRange {
  static constexpr float kLowest = static_cast<float>(std::numeric_limits<Q>::lowest());
  /// The largest float that is still a quantized value.
  static constexpr float kHighest = std::is_same_v<Q, std::uint8_t> ? 255.0F : 2147483520.0F;
  static constexpr double kSteps = std::numeric_limits<std::make_unsigned_t<Q>>::max();
};

/// std::round, but without the library call that it is on most targets.
inline float round_half_away(float value) {
  const float nudged = value + std::copysign(0.49999997F, value);
  return std::abs(value) < 0x1p23F ? static_cast<float>(static_cast<std::int32_t>(nudged)) : value;
}

/// From quantized values to the real values they stand for.
template <class Q>
struct Dequantizer {
  explicit Dequantizer(RealRange range)
      : step(static_cast<float>((range.max - range.min) / QuantizedRange<Q>::kSteps)) {
    const float first = range.min == range.max ? range.min : round_half_away(range.min / step) * step;
    base = first - QuantizedRange<Q>::kLowest * step;
  }

  float operator()(Q q) const { return fused_multiply_add(static_cast<float>(q), step, base); }

  float step;
  float base;
};

/// From real values to the nearest quantized values. NaN gets the lowest.
template <class Q>
struct Quantizer {
  explicit Quantizer(RealRange range)
      : scale(range.min == range.max ? 0 : static_cast<float>(QuantizedRange<Q>::kSteps / (range.max - range.min))),
        offset(round_half_away(range.min * scale) - QuantizedRange<Q>::kLowest) {}

  Q operator()(float value) const {
    const float q = round_half_away(value * scale) - offset;
    return static_cast<Q>(std::min(QuantizedRange<Q>::kHighest, std::max(QuantizedRange<Q>::kLowest, q)));
  }

  float scale;
  float offset;
};

/// The range of QuantizedConcat's result, given the lowest minimum and the highest maximum of its inputs.
inline RealRange concat_range(RealRange all, bool is_signed) {
  const float min = std::min(0.0F, all.min);
  if (!is_signed) return {min, all.max};
  const float largest = std::max(std::abs(min), std::abs(all.max));
  return {-largest, largest};
}

/// The range that QuantizeV2 uses when asked for `wanted`: it holds 0 and is not too narrow.
inline RealRange quantize_range(RealRange wanted) {
  constexpr float kLeastWidth = 0.01F;
  const float min = std::min(0.0F, wanted.min);
  const float magnitude = std::max({1.0F, std::abs(wanted.min), std::abs(wanted.max)});
  return {min, std::max({0.0F, wanted.max, fused_multiply_add(magnitude, kLeastWidth, min)})};
}

}  // namespace kernlet::quantization
