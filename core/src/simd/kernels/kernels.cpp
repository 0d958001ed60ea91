#include "simd/kernels/kernels.h"

#include "simd/intrinsics.h"

#define KERNLET_QUOTE(name) #name
#define KERNLET_NAME_OF(target) KERNLET_QUOTE(target)

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

bool is_exact() {
  // Rounded, this product is 1.
  const volatile float above = 1 + 0x1p-23F;
  return !kFusesMultiplyAdd || multiply_add(Floats(above), Floats(1 - 0x1p-23F), Floats(-1.0F)).get(0) != 0;
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(BuildKernels, .name = KERNLET_NAME_OF(KERNLET_TARGET), .is_exact = own::is_exact);
