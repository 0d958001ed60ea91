// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/sample_nearest.h"
#include "kernels/sample_patches.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// An engine may round the product all the same, and then finds 1 - 2^-46 to be 1.
KERNLET_INLINE bool engine_fuses() {
  return multiply_add(constant<1 + 0x1p-23F>(), constant<1 - 0x1p-23F>(), constant<-1.0F>()).get(0) != 0;
}

}  // namespace

[[clang::export_name("locate0"), gnu::flatten]] bool locate(const SampleBlock& block, Points& points) {
  if (!engine_fuses()) return false;
  points.locate_in_image(block, [](Floats, Floats) { return false; });
  return true;
}

/// Where the sides fit in 16 bits, a point's x and y stay in one lane, and are checked and combined together.
[[clang::export_name("pick0"), gnu::flatten]] bool pick(const SampleBlock& block, NearestPixels& pixels) {
  const std::int32_t width = block.sizes[0];
  const std::int32_t height = block.sizes[1];
  if (block.axes != 2 || block.padding != SamplePadding::kZeros || (width | height) > INT16_MAX || !engine_fuses())
    return false;
  const Floats scales = xsimd::zip_lo(Floats(scale_of(block, 0)), Floats(scale_of(block, 1)));
  const Floats shift(shift_of(block));
  const Ints last((height - 1) << 16 | (width - 1));
  const Ints steps(width << 16 | 1);
  const float* const grid = block.grid;
  ptrdiff_t vector = 0;
  for_each_vector(block.points, [&](ptrdiff_t point) {
    const auto two_points = [&](ptrdiff_t first) {
      return nearest_int(multiply_add(load(grid + 2 * first) + constant<1.0F>(), scales, shift));
    };
    // Narrowing saturates, so a wild index stays outside. So does a negative one, read without its sign.
    const Ints pairs(wasm_i16x8_narrow_i32x4(two_points(point), two_points(point + 2)));
    const Ints within(wasm_i32x4_eq(wasm_u16x8_min(pairs, last), pairs));
    store(pixels.offsets + vector * kLanes, Ints(wasm_i32x4_dot_i16x8(pairs, steps)) & within);
    pixels.inside[vector++] = from_bits(within);
  });
  return true;
}

[[clang::export_name("weigh0"), gnu::flatten]] void weigh(const Points& points, Patch* patches) {
  weigh_patches(points, patches);
}

[[clang::export_name("blend0"), gnu::flatten]] void blend(const SampleBlock& block, const Points& points,
                                                          const Patch* patches, ptrdiff_t channel, ptrdiff_t end) {
  blend_inside<true>(block, points, patches, channel, end);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
