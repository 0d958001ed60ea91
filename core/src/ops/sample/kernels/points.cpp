#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {

Floats exact_rest(Floats distance, Floats turns, Floats period) { return exact_multiply_add(-turns, period, distance); }

bool Points::locate(const SampleBlock& block, Rounding rounding) {
  if (block.axes == 2) {
    const bool reflects = block.padding == SamplePadding::kReflection;
    if (kFusesMultiplyAdd || block.align_corners || (rounding == Rounding::kLoose && !reflects)) {
      locate_in_image(block, [](Floats, Floats) { return false; });
      return true;
    }
    // Taking a half from the rounded product is exact, and the fused result differs only if it lies among finer floats
    // than the product, just below a power of two. Of those, only 0.5 has two nearest pixels at stake.
    const bool only_at_half = rounding == Rounding::kSameNearest && !reflects;
    const Floats half = constant<0.5F>();
    // Far out a float's last bit is coarser than anywhere in the image, where a reflection brings it back.
    const std::int32_t far_out =
        lesser(2 * (block.sizes[0] < block.sizes[1] ? block.sizes[1] : block.sizes[0]), 1 << 12);
    const Floats limit(rounding == Rounding::kLoose ? static_cast<float>(far_out) : -1.0F);
    locate_in_image(block, [&](Floats x, Floats y) {
      return xsimd::any(only_at_half ? (x == half) | (y == half) : (xsimd::abs(x) > limit) | (xsimd::abs(y) > limit));
    });
    return true;
  }

  static constexpr std::int32_t kEveryThird[] = {0, 3, 6, 9, 12, 15, 18, 21};
  Mask tame(true);
  for (int axis = 0; axis < 3; ++axis) {
    const Floats axis_scale(scale_of(block, axis));
    for (int v = 0; v < vectors_; ++v) {
      const Floats pixel = (gather(block.grid + 3 * start(v) + axis, kEveryThird) + constant<1.0F>()) * axis_scale +
                           Floats(shift_of(block));
      tame = tame & (xsimd::abs(pixel) < constant<2.0F * kLongestSampledSide>());
      pixels_[axis][v] = pixel;
    }
  }
  return xsimd::all(tame);
}

void OutsideVectors::write_zeros(const SampleBlock& block) const {
  const std::int32_t* const end = starts_ + count_;
  if (count_ == 0) return;
  for (ptrdiff_t channel = 0; channel < block.channels; ++channel) {
    float* const output = block.output + channel * block.output_plane;
    KERNLET_SCALAR
    for (const std::int32_t* start = starts_; start != end; ++start) store(output + *start, Floats(0.0F));
  }
}

template <class Pixel>
void LaterPixels::fetch_from(const Pixel* plane, ptrdiff_t planes, ptrdiff_t plane_step) const {
  const std::uint32_t* const end = offsets_ + (count_ & -4);
  for (; planes > 0; --planes, plane += plane_step) {
    for (const std::uint32_t* offset = offsets_; offset != end; offset += 4) {
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) fetch(plane + offset[i]);
    }
  }
}

template void LaterPixels::fetch_from(const float*, ptrdiff_t, ptrdiff_t) const;
template void LaterPixels::fetch_from(const double*, ptrdiff_t, ptrdiff_t) const;

void Points::pad(const SampleBlock& block) {
  if (block.padding == SamplePadding::kZeros) return;
  for (int axis = 0; axis < block.axes; ++axis) {
    const Padder padder(block, axis);
    for (int v = 0, count = vectors_; v < count; ++v) pixels_[axis][v] = padder(pixels_[axis][v]);
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
