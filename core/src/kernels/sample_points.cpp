#include "kernels/sample_points.h"

namespace kernlet::kernels::KERNLET_TARGET {

bool Points::locate(const SampleBlock& block, bool exact) {
  const float shift = block.align_corners ? 0.0F : -0.5F;
  const auto scale = [&](int axis) {
    return static_cast<float>(block.sizes[axis] - (block.align_corners ? 1 : 0)) / 2;
  };
  const float* const grid = block.grid;

  if (block.axes == 2) {
    const float scales[] = {scale(0), scale(1)};
    const auto to_pixels = [&](Floats coordinate, int axis) {
      const Floats moved = coordinate + constant<1.0F>();
      return exact && !kFusesMultiplyAdd ? exact_multiply_add(moved, Floats(scales[axis]), Floats(shift))
                                         : xsimd::fma(moved, Floats(scales[axis]), Floats(shift));
    };
    for (int v = 0, count = vectors_; v < count; ++v) {
      const auto [x, y] = deinterleave(load(grid + 2 * start(v)), load(grid + 2 * start(v) + kLanes));
      pixels_[0][v] = to_pixels(x, 0);
      pixels_[1][v] = to_pixels(y, 1);
    }
    return true;
  }

  static constexpr std::int32_t kEveryThird[] = {0, 3, 6, 9, 12, 15, 18, 21};
  Mask tame(true);
  for (int axis = 0; axis < 3; ++axis) {
    const Floats axis_scale(scale(axis));
    for (int v = 0; v < vectors_; ++v) {
      const Floats pixel =
          (gather(grid + 3 * start(v) + axis, kEveryThird) + constant<1.0F>()) * axis_scale + Floats(shift);
      tame = tame & (xsimd::abs(pixel) < constant<2.0F * kLongestSampledSide>());
      pixels_[axis][v] = pixel;
    }
  }
  return xsimd::all(tame);
}

void Points::pad(const SampleBlock& block) {
  if (block.padding == SamplePadding::kZeros) return;
  for (int axis = 0; axis < block.axes; ++axis) {
    const Padder padder(block, axis);
    for (int v = 0, count = vectors_; v < count; ++v) pixels_[axis][v] = padder(pixels_[axis][v]);
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
