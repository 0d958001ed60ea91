// Sampling on bytes. A pixel is one lane of a vector of integers.
#include "ops/image/kernels/warp.h"

#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE Ints gather_pixels(const std::uint8_t* pixels, const std::int32_t* offsets) {
  std::int32_t lanes[kLanes];
  KERNLET_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) __builtin_memcpy(lanes + lane, pixels + 4 * ptrdiff_t{offsets[lane]}, 4);
  return load(lanes);
}

/// Two channels at a time, in 16 bits of which the lower 7 are a fraction.
KERNLET_INLINE Ints blend_bilinearly(const std::uint8_t* pixels, ptrdiff_t width, const std::int32_t* offsets,
                                     Floats across, Floats down) {
  const auto weight = [](Floats fraction) {
    const Ints scaled = nearest_int(fraction * constant<32767.0F>());
    return xsimd::bitwise_cast<std::int16_t>(scaled | scaled << 16);
  };
  const Shorts right = weight(across);
  const Shorts below = weight(down);
  // Only copied as bytes.
  const auto* const cells = reinterpret_cast<const float*>(pixels);
  const FloatsPair rows[] = {load_pairs(cells, offsets), load_pairs(cells + width, offsets)};
  const auto blend = [&](const auto& levels_of) __attribute__((always_inline)) {
    const auto between = [](Shorts from, Shorts to, Shorts share) { return from + scale_shorts(to - from, share); };
    const auto levels = [&](Floats four) {
      return xsimd::bitwise_cast<std::int16_t>(levels_of(bits_of(four)) & int_constant<0x7f807f80>());
    };
    const Shorts sum = between(between(levels(rows[0].first), levels(rows[0].second), right),
                               between(levels(rows[1].first), levels(rows[1].second), right), below);
    return xsimd::bitwise_cast<std::int32_t>(sum + xsimd::bitwise_cast<std::int16_t>(int_constant<0x00400040>())) &
           int_constant<0x7f807f80>();
  };
  return blend([](Ints bytes) { return bytes << 7; }) >> 7 | blend([](Ints bytes) { return bytes >> 1; }) << 1;
}

[[gnu::noinline]] Ints blend_bicubically(const std::uint8_t* pixels, ptrdiff_t width, const std::int32_t* offsets,
                                         Floats across, Floats down) {
  Floats weights[2][4];
  cubic_weights(across, weights[0]);
  cubic_weights(down, weights[1]);
  Floats accumulators[4] = {Floats(0.0F), Floats(0.0F), Floats(0.0F), Floats(0.0F)};
  for (int tap = 0; tap < 16; ++tap) {
    const Ints bytes = gather_pixels(pixels + 4 * (tap / 4 * width + tap % 4), offsets);
    const Floats weight = weights[0][tap % 4] * weights[1][tap / 4];
    KERNLET_UNROLL
    for (int k = 0; k < 4; ++k)
      accumulators[k] = multiply_add(xsimd::to_float(bytes >> 8 * k & int_constant<255>()), weight, accumulators[k]);
  }
  Ints result(0);
  KERNLET_UNROLL
  for (int k = 0; k < 4; ++k) result |= nearest_int(clamp(accumulators[k], Floats(0.0F), constant<255.0F>())) << 8 * k;
  return result;
}

int warp(const WarpBlock& job) {
  const SampleBlock& block = job.points;
  const int taps = job.taps;
  Points points(block);
  points.locate(block, taps == 1 ? Rounding::kSameNearest : Rounding::kLoose);
  // Bicubic pads its taps and not its points, so a point near an edge is left to the caller.
  if (taps < 4) points.pad(block);

  // The offsets and fractions first, since a vector that was just stored is slow to read lane by lane.
  enum class Place : std::uint8_t { kInside, kOutside, kAstride };
  Place places[Points::kMostVectors];
  std::int32_t offsets[Points::kMostVectors][kLanes];
  Floats fractions[Points::kMostVectors][2];
  const Floats before(taps == 4 ? 1.0F : 0.0F);
  const Floats last[] = {Floats(static_cast<float>(block.sizes[0] - taps)),
                         Floats(static_cast<float>(block.sizes[1] - taps))};
  const Floats beyond(static_cast<float>(taps));
  const Ints width(block.sizes[0]);
  for (int v = 0; v < points.vectors(); ++v) {
    Floats first[2];
    KERNLET_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      const Floats pixel = points.along(axis, v);
      const Floats whole = taps == 1 ? xsimd::nearbyint(pixel) : xsimd::floor(pixel);
      first[axis] = whole - before;
      // A point on the last pixel is all the way from the one before it.
      if (taps == 2) first[axis] = xsimd::select(pixel == last[axis] + constant<1.0F>(), last[axis], whole);
      fractions[v][axis] = pixel - (first[axis] + before);
    }
    const Floats zero(0.0F);
    if (xsimd::all((first[0] >= zero) & (first[1] >= zero) & (first[0] <= last[0]) & (first[1] <= last[1])))
        [[likely]] {
      places[v] = Place::kInside;
      store(offsets[v], nearest_int(first[1]) * width + nearest_int(first[0]));
      continue;
    }
    const Mask is_far =
        (first[0] <= -beyond) | (first[1] <= -beyond) | (first[0] >= last[0] + beyond) | (first[1] >= last[1] + beyond);
    places[v] = block.padding == SamplePadding::kZeros && xsimd::all(is_far) ? Place::kOutside : Place::kAstride;
  }

  int left_out = 0;
  const std::uint8_t* const input = job.input;
  std::uint8_t* const output = job.output;
  const ptrdiff_t pitch = block.sizes[0];
  for (int v = 0; v < points.vectors(); ++v) {
    Ints pixels(0);
    if (places[v] == Place::kInside) [[likely]] {
      pixels = taps == 2   ? blend_bilinearly(input, pitch, offsets[v], fractions[v][0], fractions[v][1])
               : taps == 1 ? gather_pixels(input, offsets[v])
                           : blend_bicubically(input, pitch, offsets[v], fractions[v][0], fractions[v][1]);
    } else if (places[v] == Place::kAstride) {
      for (int lane = 0; lane < kLanes; ++lane)
        job.left_out[left_out++] = static_cast<std::int16_t>(points.start(v) + lane);
    }
    store(output + 4 * points.start(v), xsimd::bitwise_cast<std::uint8_t>(pixels));
  }
  return left_out;
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(WarpKernels, own::warp);
