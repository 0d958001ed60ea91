#include <kernlet/image.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/call.h"
#include "runtime/parallel.h"

namespace kernlet {
namespace {

using runtime::Call;

// A pixel is handled as one word, which lets the compiler vectorise the loops.
static_assert(std::endian::native == std::endian::little);
using Pixel = std::uint32_t;

constexpr std::int64_t kBlock = 4096;
constexpr double kPixelNanoseconds = 1;
constexpr float kTopByte = 255;

void require_channels(const Call& call, std::int64_t channels) {
  call.require(channels == 1 || channels == 3 || channels == 4, "expected 1, 3 or 4 channels, got ", channels);
}

void require_range(const Call& call, const std::vector<double>& range) {
  call.require(range.size() == 2, "expected range to be [low, high], got ", range.size(), " values");
  call.require(std::isfinite(range[1] - range[0]) && range[0] != range[1],
               "expected the ends of range to be finite and to differ, got [", range[0], ", ", range[1], "]");
}

double of_channel(const Call& call, const std::vector<double>& values, const char* name, std::int64_t channels,
                  std::int64_t channel) {
  call.require(values.size() == 1 || std::ssize(values) == channels, "expected ", name, " to hold 1 or ", channels,
               " values, got ", values.size());
  const double value = values[values.size() == 1 ? 0 : static_cast<std::size_t>(channel)];
  call.require(std::isfinite(value), "expected ", name, " to be finite, got ", value);
  return value;
}

/// torchvision's ToTensor and Normalize, rounded step by step as they are.
struct Normalization {
  float operator()(Pixel byte) const {
    return (static_cast<float>(static_cast<std::int32_t>(byte)) / kTopByte * span + low - mean) / deviation;
  }
  float low, span, mean, deviation;
};

Pixel pixel_at(const std::uint8_t* bytes, std::int64_t index) {
  Pixel pixel = 0;
  std::memcpy(&pixel, bytes + 4 * index, sizeof pixel);
  return pixel;
}

/// ITU-R 601, in the fixed point of Pillow's convert("L").
Pixel luma(Pixel pixel) {
  return ((pixel & 255) * 19595 + (pixel >> 8 & 255) * 38470 + (pixel >> 16 & 255) * 7471 + 0x8000) >> 16;
}

void unpack(const std::uint8_t* bytes, std::int64_t count, bool grey, std::int64_t channel, Normalization normalize,
            float* plane) {
  if (grey) {
    for (std::int64_t at = 0; at < count; ++at) plane[at] = normalize(luma(pixel_at(bytes, at)));
    return;
  }
  const auto shift = static_cast<int>(8 * channel);
  for (std::int64_t at = 0; at < count; ++at) plane[at] = normalize(pixel_at(bytes, at) >> shift & 255);
}

/// Adds a channel's byte to each pixel, at each place where `places` has a 1.
void pack(const float* plane, std::int64_t count, float low, float scale, Pixel places, Pixel* pixels) {
  for (std::int64_t at = 0; at < count; ++at) {
    // With 0 first, std::max gives 0 for NaN.
    const float level = std::min(std::max(0.F, (plane[at] - low) * scale + 0.5F), kTopByte);
    pixels[at] += static_cast<Pixel>(static_cast<std::int32_t>(level)) * places;
  }
}

}  // namespace

Tensor from_image_data(const Tensor& image, const FromImageDataOptions& options) {
  constexpr Call kCall("from_image_data");
  kCall.require_defined(image, "image");
  kCall.require(image.dtype() == kUInt8 && image.dim() == 3 && image.size(2) == 4,
                "expected a uint8 image of [H, W, 4], got ", image.dtype(), " ", image.sizes());
  const std::int64_t channels = options.channels();
  require_channels(kCall, channels);
  const std::vector<double>& range = options.range();
  require_range(kCall, range);

  std::array<Normalization, 4> normalizations{};
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    const auto mean = static_cast<float>(of_channel(kCall, options.mean(), "mean", channels, channel));
    const auto deviation = static_cast<float>(of_channel(kCall, options.std(), "std", channels, channel));
    kCall.require(deviation != 0, "expected std not to be 0");
    normalizations[channel] = {static_cast<float>(range[0]), static_cast<float>(range[1] - range[0]), mean, deviation};
  }

  Tensor output = kCall.empty({1, channels, image.size(0), image.size(1)}, kFloat32);
  const std::int64_t area = image.numel() / 4;
  const std::uint8_t* bytes = image.data_ptr<std::uint8_t>();
  float* planes = output.data_ptr<float>();
  runtime::parallel_blocks(area, kBlock, kPixelNanoseconds, [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      unpack(bytes + 4 * first, count, channels == 1, channel, normalizations[channel],
             planes + channel * area + first);
    }
  });
  return output;
}

Tensor to_image_data(const Tensor& input, const ToImageDataOptions& options) {
  constexpr Call kCall("to_image_data");
  kCall.require_defined(input, "input");
  kCall.require(input.numel() > 0 && (input.dim() == 2 || input.dim() == 3 || (input.dim() == 4 && input.size(0) == 1)),
                "expected one image of [1, C, H, W], [C, H, W] or [H, W] that is not empty, got ", input.sizes());
  const std::int64_t channels = input.dim() == 2 ? 1 : input.size(-3);
  require_channels(kCall, channels);
  const bool floating = input.dtype() == kFloat32 || input.dtype() == kFloat64;
  const std::vector<double> range = options.range().value_or(std::vector<double>{0, floating ? 1 : kTopByte});
  require_range(kCall, range);
  const auto low = static_cast<float>(range[0]);
  const auto scale = static_cast<float>(kTopByte / (range[1] - range[0]));

  Tensor output = kCall.empty({input.size(-2), input.size(-1), 4}, kUInt8);
  const Tensor values = input.to(kFloat32);
  const std::int64_t area = output.numel() / 4;
  const float* planes = values.data_ptr<float>();
  auto* pixels = static_cast<Pixel*>(output.data_ptr());
  runtime::parallel_blocks(area, kBlock, kPixelNanoseconds, [&](std::int64_t first, std::int64_t count) {
    std::fill_n(pixels + first, count, channels == 4 ? 0 : 0xFF000000);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      const Pixel places = channels == 1 ? 0x010101 : Pixel{1} << 8 * channel;
      pack(planes + channel * area + first, count, low, scale, places, pixels + first);
    }
  });
  return output;
}

}  // namespace kernlet
