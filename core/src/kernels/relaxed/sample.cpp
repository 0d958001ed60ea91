// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/sample_patches.h"

namespace kernlet::kernels::KERNLET_TARGET {

[[clang::export_name("locate0"), gnu::flatten]] bool locate(const SampleBlock& block, Points& points) {
  // An engine may round the product all the same, and then finds 1 - 2^-46 to be 1.
  const Floats rest = multiply_add(constant<1 + 0x1p-23F>(), constant<1 - 0x1p-23F>(), constant<-1.0F>());
  if (rest.get(0) == 0) return false;
  points.locate_in_image(block, [](Floats, Floats) { return false; });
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
