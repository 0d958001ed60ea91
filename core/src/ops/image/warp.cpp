#include "ops/image/kernels/warp.h"

#include <kernlet/ops/image.h>

#include "base/parallel.h"
#include "ops/sample/grid_sample.h"
#include "ops/sample/pixel_matrix.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet {
namespace {

using sample::Sampling;

constexpr std::int64_t kBlock = kernels::kMostSamplePoints / 2;

Tensor check(const Tensor& image, const Tensor& map, const WarpImageOptions& options) {
  require_defined(image, "image");
  require(image.dtype() == kUInt8 && image.dim() == 3 && image.size(2) == 4 && image.numel() > 0,
          "expected a uint8 image of [H, W, 4] that is not empty, got ", image.dtype(), " ", image.sizes());
  require_floating(map, "map");
  const bool is_grid = map.dim() == 4 && map.size(0) == 1 && map.size(3) == 2;
  require(is_grid || map.sizes() == Shape{2, 3} || map.sizes() == Shape{3, 3},
          "expected map to be a [2, 3] or [3, 3] matrix or a [1, H, W, 2] grid, got ", map.sizes());
  const Tensor& model = options.out().dim() == 3 ? options.out() : image;
  const Pair own = is_grid ? Pair(map.size(1), map.size(2)) : Pair(model.size(0), model.size(1));
  const Pair size = options.size().value_or(own);
  require(!is_grid || (size == own && !options.inverse_map()),
          "expected no inverse_map, and no other size, with a grid of ", own);
  require_at_least(size, "size", 1);
  return placeholder({size[0], size[1], 4}, kUInt8);
}

void warp_fallback(const Sampling& sampling, const std::uint8_t* input, const float* point, std::uint8_t* pixel) {
  const auto x = sampling.axis<float>(0).taps(point[0], sampling.options.mode());
  const auto y = sampling.axis<float>(1).taps(point[1], sampling.options.mode());
  float accumulators[4] = {};
  for (int j = 0; j < y.count; ++j) {
    for (int i = 0; i < x.count; ++i) {
      if (x.index[i] < 0 || y.index[j] < 0) continue;
      const std::uint8_t* const source = input + 4 * (y.index[j] * sampling.sizes[0] + x.index[i]);
      for (int k = 0; k < 4; ++k) accumulators[k] += x.weight[i] * y.weight[j] * static_cast<float>(source[k]);
    }
  }
  // NaN becomes 0.
  for (int k = 0; k < 4; ++k)
    pixel[k] = accumulators[k] > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(accumulators[k], 255.0F))) : 0;
}

void warp_block(const Sampling& sampling, const std::uint8_t* input, const float* points, std::int64_t count,
                std::uint8_t* output) {
  if (!sampling.suits_kernels() || count < kernels::kFewestSamplePoints) {
    for (std::int64_t point = 0; point < count; ++point)
      warp_fallback(sampling, input, points + 2 * point, output + 4 * point);
    return;
  }
  std::int16_t left_out[kernels::kMostSamplePoints];
  const Interpolation mode = sampling.options.mode();
  const int taps = mode == kNearest ? 1 : mode == kBilinear ? 2 : 4;
  const int left = dispatch<kernels::WarpKernels>().warp(
      {sample_block(sampling, nullptr, points, sample::kNoNeighbours, count, 1), taps, input, output, left_out});
  for (const std::ptrdiff_t point : std::span(left_out, static_cast<std::size_t>(left)))
    warp_fallback(sampling, input, points + 2 * point, output + 4 * point);
}

void run(const Tensor& output, const Tensor& image, const Tensor& map, const WarpImageOptions& options) {
  const std::int64_t height = output.size(0);
  const std::int64_t width = output.size(1);
  const auto sample_options = sample::GridSampleFuncOptions()
                                  .mode(options.mode())
                                  .padding_mode(options.padding_mode())
                                  .align_corners(options.align_corners());
  const Sampling sampling(placeholder({1, 1, image.size(0), image.size(1)}, kUInt8),
                          placeholder({1, height, width, 2}, kUInt8), sample_options);
  std::optional<sample::PixelMap> matrix;
  if (map.dim() == 2) {
    matrix.emplace(map, 0, Pair(image.size(0), image.size(1)),
                   PerspectiveGridOptions().align_corners(options.align_corners()).inverse_map(options.inverse_map()));
  }
  // Neighbouring rows read nearly the same cache lines, so a strip goes down before the next one starts.
  constexpr std::int64_t kStripRows = 16;
  const std::int64_t part = ceil_div(width, ceil_div(width, kBlock));
  parallel_blocks(height, kStripRows, 2.0 * static_cast<double>(width), [&](std::int64_t top, std::int64_t rows) {
    float points[2 * kBlock];
    for (std::int64_t x = 0; x < width; x += part) {
      const std::int64_t count = std::min(part, width - x);
      for (std::int64_t y = top; y < top + rows; ++y) {
        const std::int64_t first = y * width + x;
        if (matrix) {
          matrix->points(y, x, count, points);
        } else {
          convert(bytes_of(map) + 2 * first * element_size(map.dtype()), map.dtype(), points, kFloat32, 2 * count);
        }
        warp_block(sampling, elements<std::uint8_t>(image), points, count, elements<std::uint8_t>(output) + 4 * first);
      }
    }
  });
}

constexpr Operator kWarpImage{{"warp_image", "image map options?", Gives::kOther}, check, run};
const Registration kRegistration("image", {&kWarpImage});

}  // namespace

Tensor warp_image(const Tensor& image, const Tensor& map, const WarpImageOptions& options) {
  return kWarpImage(image, map, options);
}

}  // namespace kernlet
