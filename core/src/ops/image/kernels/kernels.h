#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// torchvision's ToTensor and Normalize: (byte / 255 * span + low - mean) / deviation, rounded step by step.
struct Normalization {
  float low;
  float span;
  float mean;
  float deviation;
};

/// In place of a channel, for ITU-R 601 luma.
inline constexpr int kLuma = -1;

/// Pixels are four bytes, RGBA, at any address.
struct ImageKernels {
  /// From 1 (grey) or 3 bytes for each pixel.
  void (*widen)(const std::uint8_t* source, int bytes, std::ptrdiff_t count, std::uint8_t* pixels);
  void (*unpack)(const std::uint8_t* pixels, std::ptrdiff_t count, int channel, Normalization, float* plane);
  /// `planes` are 1 (grey), 3 or 4. A value becomes the byte (value - low) * scale, rounded and clamped.
  void (*pack)(const float* const* planes, int channels, std::ptrdiff_t count, float low, float scale,
               std::uint8_t* pixels);
};

}  // namespace kernlet::kernels
