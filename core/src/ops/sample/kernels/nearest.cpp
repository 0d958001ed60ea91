#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// The pixel of each of a block's points, in the order of its vectors.
struct NearestPixels {
  /// Points outside all read the first pixel: down the input's edge they would miss the cache for nothing.
  std::int32_t offsets[kMostSamplePoints];
  Floats inside[Points::kMostVectors];
};

bool pick(const SampleBlock& block, Points& points, NearestPixels& pixels) {
  if (!points.locate(block, Rounding::kSameNearest)) return false;
  points.pad(block);
  const Ints lasts[] = {Ints(block.sizes[0] - 1), Ints(block.sizes[1] - 1), Ints(block.sizes[2] - 1)};
  const Ints width(block.sizes[0]);
  const Ints height(block.sizes[1]);
  const bool is_volume = block.axes == 3;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    // A wild coordinate gives a wild index, never one inside. Either term is negative for an index outside.
    Ints outside(0);
    const auto index_along = [&](int axis) {
      const Ints index = nearest_int(points.along(axis, v));
      outside |= index | (lasts[axis] - index);
      return index;
    };
    const Ints x = index_along(0);
    const Ints y = index_along(1);
    const Ints z = is_volume ? index_along(2) : Ints(0);
    const Ints within = ~outside >> 31;
    pixels.inside[v] = from_bits(within);
    Ints row = y & within;
    if (is_volume) row += (z & within) * height;
    store(pixels.offsets + v * kLanes, (x & within) + row * width);
    prefetch(block.grid, 2 * (block.points + v * kLanes));
  }
  return true;
}

}  // namespace

bool nearest(const SampleBlock& block) {
  Points points(block);
  NearestPixels pixels;
  if (!pick(block, points, pixels)) return false;

  const LaterPixels later(block, kPrefetchesAmongLoads ? 0 : points.vectors(),
                          [&](int v) { return pixels.offsets[v * kLanes]; });
  const int count = block.points;
  const ptrdiff_t drift = block.drift;
  for (ptrdiff_t channel = 0; channel < block.channels; ++channel) {
    const float* const input = block.input + channel * block.input_plane;
    float* const output = block.output + channel * block.output_plane;
    if constexpr (!kPrefetchesAmongLoads) later.fetch_from(input, 1, 0);
    const std::int32_t* offset = pixels.offsets;
    const Floats* mask = pixels.inside;
    for_each_vector(count, [&](ptrdiff_t point) __attribute__((always_inline)) {
      prefetch(output, count + point);
      for (int lane = 0; lane < kLanes; lane += 4) prefetch(input, offset[lane] + drift);
      store(output + point, gather(input, offset) & *mask++);
      offset += kLanes;
    });
  }
  return true;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
