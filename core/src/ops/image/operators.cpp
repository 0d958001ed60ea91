#include <kernlet/ops/image.h>

#include <cmath>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "base/parallel.h"
#include "ops/image/kernels/kernels.h"
#include "ops/resize/axis.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet {
namespace {

constexpr std::int64_t kBlock = kL1Floats / 4;
constexpr double kPixelNanoseconds = 1;
constexpr float kTopByte = 255;

void require_channels(std::int64_t channels) {
  require(channels == 1 || channels == 3 || channels == 4, "expected 1, 3 or 4 channels, got ", channels);
}

void require_range(const std::vector<double>& range) {
  require(range.size() == 2, "expected range to be [low, high], got ", range.size(), " values");
  require(std::isfinite(range[1] - range[0]) && range[0] != range[1],
          "expected the ends of range to be finite and to differ, got [", range[0], ", ", range[1], "]");
}

double of_channel(const std::vector<double>& values, const char* name, std::int64_t channels, std::int64_t channel) {
  require(values.size() == 1 || std::ssize(values) == channels, "expected ", name, " to hold 1 or ", channels,
          " values, got ", values.size());
  const double value = values[values.size() == 1 ? 0 : static_cast<std::size_t>(channel)];
  require(std::isfinite(value), "expected ", name, " to be finite, got ", value);
  return value;
}

std::array<kernels::Normalization, 4> normalizations_of(const FromImageDataOptions& options) {
  const std::int64_t channels = options.channels();
  const std::vector<double>& range = options.range();
  require_channels(channels);
  require_range(range);
  std::array<kernels::Normalization, 4> all{};
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    const auto mean = static_cast<float>(of_channel(options.mean(), "mean", channels, channel));
    const auto deviation = static_cast<float>(of_channel(options.std(), "std", channels, channel));
    require(deviation != 0, "expected std not to be 0");
    all[channel] = {static_cast<float>(range[0]), static_cast<float>(range[1] - range[0]), mean, deviation};
  }
  return all;
}

nn::functional::InterpolateFuncOptions resize_of(const FromImageDataOptions& options) {
  return nn::functional::InterpolateFuncOptions()
      .size(options.size())
      .mode(options.mode())
      .antialias(options.antialias());
}

Tensor check_from(const Tensor& image, const FromImageDataOptions& options) {
  require_defined(image, "image");
  require(image.dtype() == kUInt8 && image.dim() == 3, "expected a uint8 image of [H, W, C], got ", image.dtype(), " ",
          image.sizes());
  require_channels(image.size(2));
  normalizations_of(options);
  const Tensor whole = placeholder({1, options.channels(), image.size(0), image.size(1)}, kFloat32);
  return options.size() ? resize::check_interpolate(whole, resize_of(options)) : whole;
}

/// Writes the pixels [first, first + count) of the image to planes that are `plane` apart.
void unpack(const Tensor& image, const FromImageDataOptions& options, std::int64_t first, std::int64_t count,
            float* planes, std::int64_t plane) {
  const auto normalizations = normalizations_of(options);
  const kernels::ImageKernels& table = dispatch<kernels::ImageKernels>();
  const auto bytes = static_cast<int>(image.size(2));
  parallel_blocks(count, kBlock, kPixelNanoseconds, [&](std::int64_t done, std::int64_t length) {
    std::uint8_t widened[4 * kBlock];
    const std::uint8_t* const source = elements<std::uint8_t>(image) + bytes * (first + done);
    if (bytes < 4) table.widen(source, bytes, offset(length), widened);
    for (int channel = 0; channel < options.channels(); ++channel) {
      table.unpack(bytes < 4 ? widened : source, offset(length), options.channels() == 1 ? kernels::kLuma : channel,
                   normalizations[channel], planes + channel * plane + done);
    }
  });
}

/// A band of rows at a time, so that only its part of the image is ever floats.
void unpack_resized(const Tensor& output, const Tensor& image, const FromImageDataOptions& options) {
  const Tensor whole = placeholder({1, 1, image.size(0), image.size(1)}, kFloat32);
  const std::array<resize::ResizeAxis, 2> axes = resize::axes_of(whole, resize_of(options));
  const std::int64_t width = image.size(1);
  const std::int64_t band = std::max<std::int64_t>(8, kL2Floats / 4 / width * axes[0].output / axes[0].input);
  for (std::int64_t top = 0; top < axes[0].output; top += band) {
    const std::int64_t rows = std::min(band, axes[0].output - top);
    std::int64_t first = INT64_MAX;
    std::int64_t end = 0;
    for (std::int64_t row = top; row < top + rows; ++row) {
      axes[0].add_taps(row, [&](std::int64_t at, double /*weight*/) {
        first = std::min(first, at);
        end = std::max(end, at + 1);
      });
    }
    const std::int64_t plane = (end - first) * width;
    const Buffer<float> planes(options.channels() * plane);
    unpack(image, options, first * width, plane, planes.data(), plane);
    for (std::int64_t channel = 0; channel < options.channels(); ++channel) {
      float* const target = elements<float>(output) + (channel * axes[0].output + top) * axes[1].output;
      resize::resample(
          from_blob(planes.data() + channel * plane, {end - first, width}), from_blob(target, {rows, axes[1].output}),
          [&](int side, std::int64_t cell, resize::AddTap add_tap) {
            if (side == 1) return axes[1].add_taps(cell, add_tap);
            axes[0].add_taps(top + cell, [&](std::int64_t at, double weight) { add_tap(at - first, weight); });
          });
    }
  }
}

void run_from(const Tensor& output, const Tensor& image, const FromImageDataOptions& options) {
  if (options.size()) return unpack_resized(output, image, options);
  const std::int64_t area = image.size(0) * image.size(1);
  unpack(image, options, 0, area, elements<float>(output), area);
}

Tensor check_to(const Tensor& input, const ToImageDataOptions& options) {
  require_defined(input, "input");
  require(input.numel() > 0 && (input.dim() == 2 || input.dim() == 3 || (input.dim() == 4 && input.size(0) == 1)),
          "expected one image of [1, C, H, W], [C, H, W] or [H, W] that is not empty, got ", input.sizes());
  require_channels(input.dim() == 2 ? 1 : input.size(-3));
  if (const auto& range = options.range()) require_range(*range);
  return placeholder({input.size(-2), input.size(-1), 4}, kUInt8);
}

void run_to(const Tensor& output, const Tensor& input, const ToImageDataOptions& options) {
  const auto& range = options.range();
  const double low = range ? (*range)[0] : 0;
  const double high = range ? (*range)[1] : is_floating_point(input.dtype()) || input.dtype() == kBool ? 1 : kTopByte;
  const auto pack = dispatch<kernels::ImageKernels>().pack;
  const std::int64_t area = output.numel() / 4;
  const auto channels = static_cast<int>(input.numel() / area);
  const Broadcast in_order(input.sizes(), input.sizes());
  parallel_blocks(area, kBlock, kPixelNanoseconds, [&](std::int64_t first, std::int64_t count) {
    float spare[4][kBlock];
    const float* planes[4] = {};
    for (int channel = 0; channel < channels; ++channel)
      planes[channel] = read_converted(input, in_order, channel * area + first, count, spare[channel]);
    pack(planes, channels, offset(count), static_cast<float>(low), static_cast<float>(kTopByte / (high - low)),
         elements<std::uint8_t>(output) + 4 * first);
  });
}

constexpr Operator kFromImageData{{"from_image_data", "image options?", Gives::kFloat32}, check_from, run_from};
constexpr Operator kToImageData{{"to_image_data", "input options?", Gives::kOther}, check_to, run_to};
const Registration kRegistration("image", {&kFromImageData, &kToImageData});

}  // namespace

Tensor from_image_data(const Tensor& image, const FromImageDataOptions& options) {
  return kFromImageData(image, options);
}

Tensor to_image_data(const Tensor& input, const ToImageDataOptions& options) { return kToImageData(input, options); }

}  // namespace kernlet
