#include "ops/create/kernels/kernels.h"
#include "simd/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void ramp(float origin, float step, std::int32_t first, std::int32_t end, float* target) {
  static constexpr float kCounting[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const ptrdiff_t count = end - first;
  const auto values_at = [&](ptrdiff_t i) {
    return exact_multiply_add(Floats(static_cast<float>(first + i)) + load(kCounting), Floats(step), Floats(origin));
  };
  if (count < kLanes) return store_first(target, values_at(0), count);
  for_each_vector(count, [&](ptrdiff_t i) { store(target + i, values_at(i)); });
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(CreateKernels, own::ramp);
